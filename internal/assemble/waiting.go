package assemble

import (
	"context"
	"strings"
	"time"

	"regstream/consumer"
)

// Waiting is a version whose pages are still coming.
type Waiting struct {
	Name      string    `json:"name"`
	Pages     int       `json:"pages"`
	PageCount int       `json:"page_count"`
	LastPage  time.Time `json:"last_page_at"`
	TraceID   string    `json:"trace_id"`
}

// WaitingFor reads a partition of the state topic for one document's open versions.
func WaitingFor(ctx context.Context, read func(context.Context, func(consumer.Record) error) error, id string) (all []Waiting, err error) {
	l := newLedger()
	err = read(ctx, func(r consumer.Record) error {
		if a, _ := parseAddress(r.Key); a.document == id {
			return l.apply(r)
		}
		return nil
	})
	if err != nil || l.documents[id] == nil {
		return nil, err
	}
	for _, v := range l.documents[id].versions() {
		numbers, last := map[int]bool{}, v.pages[len(v.pages)-1].value
		for _, p := range v.pages {
			numbers[p.value.Number] = true
		}
		w := Waiting{Name: strings.TrimSpace(v.Name), Pages: len(numbers), PageCount: last.Count, LastPage: last.Time}
		if parts := strings.Split(last.Trace, "-"); len(parts) > 1 {
			w.TraceID = parts[1]
		}
		all = append(all, w)
	}
	return all, nil
}

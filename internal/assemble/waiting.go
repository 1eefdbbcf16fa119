package assemble

import (
	"context"
	"strings"
	"time"

	"regstream/consumer"
	"regstream/internal/kafka/events"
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
func WaitingFor(ctx context.Context, client *events.Client, partition int, documentID string) ([]Waiting, error) {
	state := newPartitionState()
	err := client.ReadPartition(ctx, client.Config.Topics.State, partition, func(r consumer.Record) error {
		if key, _ := parseKey(r.Key); key.documentID == documentID {
			return state.apply(r)
		}
		return nil
	})
	d := state.documents[documentID]
	if err != nil || d == nil {
		return nil, err
	}
	var all []Waiting
	for _, v := range d.pendingVersions() {
		last := v.lastPage()
		all = append(all, Waiting{
			Name:      strings.TrimSpace(v.Name),
			Pages:     len(v.Numbers()),
			PageCount: last.Count,
			LastPage:  last.Time,
			TraceID:   traceID(last.Trace),
		})
	}
	return all, nil
}

// traceID gives the second field of a traceparent, or "".
func traceID(traceparent string) string {
	_, rest, _ := strings.Cut(traceparent, "-")
	id, _, _ := strings.Cut(rest, "-")
	return id
}

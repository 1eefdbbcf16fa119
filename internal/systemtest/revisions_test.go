package systemtest

import (
	"encoding/json"
	"fmt"
	"log/slog"
	"maps"
	"strings"
	"testing"

	"regstream/config"
	"regstream/inference"
	"regstream/internal/catalog"
	"regstream/internal/fixture"
	"regstream/internal/kafkatest"
	"regstream/internal/revision"
	"regstream/schemas"
)

// revisions is what the document tier should make of some page results.
type revisions struct {
	t                  *testing.T
	changes, documents []schemas.Event
	current            map[string]string // by key, in both compacted topics
}

// cleanRevisions takes results in which each document's versions are whole and in order.
func cleanRevisions(t *testing.T, results string) revisions {
	t.Helper()
	cfg := config.Default()
	cfg.Device = "cpu"
	model, err := inference.Open(t.Context(), cfg, slog.New(slog.DiscardHandler))
	fixture.Must(t, err)
	defer func() { fixture.Must(t, model.Close()) }()
	judge, err := revision.NewJudge(cfg, model)
	fixture.Must(t, err)
	want, pages, latest := revisions{t: t, current: map[string]string{}}, map[string][]*schemas.PageResult{}, map[string]*revision.Revision{}
	for line := range strings.Lines(results) {
		page := new(schemas.PageResult)
		fixture.Must(t, json.Unmarshal([]byte(line), page))
		id := page.DocumentID
		if pages[id] = append(pages[id], page); page.PageNumber < page.PageCount {
			continue
		}
		latest[id], err = revision.Next(t.Context(), latest[id], pages[id], judge)
		fixture.Must(t, err)
		pages[id], want.documents = nil, append(want.documents, &latest[id].Document)
		for _, change := range latest[id].Changes {
			want.changes = append(want.changes, change)
		}
	}
	for id, r := range latest {
		want.current[id] = want.describe(&r.Document)
		for _, p := range r.Version.Provisions() {
			want.current[id+"/"+p.ID] = want.describe(p)
		}
	}
	return want
}

func (r revisions) describe(event schemas.Event) string {
	if d, ok := event.(*schemas.Document); ok {
		return fmt.Sprint(d.Revision)
	}
	text, err := json.Marshal(event)
	fixture.Must(r.t, err)
	return string(text)
}

// compacted says how the last record of each key differs from the current revisions, or "".
func (r revisions) compacted(s *kafkatest.Space) string {
	writers, err := catalog.New(s.Config, s.Log)
	fixture.Must(r.t, err)
	last, got, decoder := map[string][]byte{}, map[string]string{}, schemas.Decoder{Lookup: writers.Lookup}
	for _, record := range append(s.Records(s.Config.Topics.Provisions), s.Records(s.Config.Topics.Documents)...) {
		last[string(record.Key)] = record.Value
	}
	for key, value := range last {
		if value != nil {
			event, err := decoder.Decode(r.t.Context(), value)
			fixture.Must(r.t, err)
			got[key] = r.describe(event)
		}
	}
	if maps.Equal(got, r.current) {
		return ""
	}
	return fmt.Sprintf("the compacted topics have %d keys, which are not the %d of the current revisions", len(got), len(r.current))
}

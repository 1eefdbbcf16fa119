package systemtest

import (
	"encoding/json"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"testing"

	"regstream/config"
	"regstream/internal/document/revision"
	"regstream/internal/kafka/events"
	"regstream/internal/page"
	"regstream/internal/testkit/fixture"
	"regstream/internal/testkit/kafkatest"
	"regstream/schemas"
)

// revisions is what the document tier should make of some page results.
type revisions struct {
	t                  *testing.T
	changes, documents []schemas.Event
	current            map[string]string // by key, in the compacted topics
	written            map[string]writes // by topic: the clauses and the provisions
}

// writes has each document's records in order.
type writes map[string][]string

// add takes "" as the value of a tombstone.
func (w writes) add(document, id, value string) { w[document] = append(w[document], id+" "+value) }

// cleanRevisions takes results in which each document's versions are whole and in order.
func cleanRevisions(t *testing.T, topics config.Topics, results []*schemas.PageResult) revisions {
	t.Helper()
	cfg := config.Default()
	cfg.Device = "cpu"
	model, err := page.Open(t.Context(), cfg, slog.New(slog.DiscardHandler))
	fixture.Must(t, err)
	defer func() { fixture.Must(t, model.Close()) }()
	judge, err := model.Judge(cfg)
	fixture.Must(t, err)
	want := revisions{t: t, current: map[string]string{}}
	want.written = map[string]writes{topics.Clauses: {}, topics.Provisions: {}}
	pages := map[string][]*schemas.PageResult{}
	latest := map[string]*revision.Revision{}
	for _, page := range results {
		id := page.DocumentID
		pages[id] = append(pages[id], page)
		if page.PageNumber < page.PageCount {
			continue
		}
		latest[id], err = revision.Next(t.Context(), latest[id], pages[id], judge)
		fixture.Must(t, err)
		pages[id] = nil
		want.noteWrites(topics, latest[id])
		want.documents = append(want.documents, &latest[id].Document)
		for _, change := range latest[id].Changes {
			want.changes = append(want.changes, change)
		}
	}
	for id, r := range latest {
		want.current[topics.Documents+" "+id] = want.describe(&r.Document)
		for _, p := range r.Version.Provisions {
			want.current[topics.Provisions+" "+id+"/"+p.ID] = want.describe(p)
		}
		for _, clause := range r.Version.Events(&r.Document) {
			want.current[topics.Clauses+" "+id+"/"+clause.ID] = want.describe(clause)
		}
	}
	return want
}

func (r revisions) noteWrites(topics config.Topics, next *revision.Revision) {
	document := next.Document.DocumentID
	clauses, provisions := r.written[topics.Clauses], r.written[topics.Provisions]
	for _, clause := range next.Version.Events(&next.Document) {
		clauses.add(document, clause.ID, r.describe(clause))
	}
	for _, id := range next.GoneClauses {
		clauses.add(document, id, "")
	}
	for _, p := range next.Version.Provisions {
		provisions.add(document, p.ID, r.describe(p))
	}
	for _, id := range next.Gone {
		provisions.add(document, id, "")
	}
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
	writers, err := events.New(s.Config, s.Log)
	fixture.Must(r.t, err)
	defer writers.Close()
	last, got, decoder := map[string][]byte{}, map[string]string{}, schemas.Decoder{Lookup: writers.Lookup}
	partitions := map[string]int32{}
	topics := s.Config.Topics
	records := slices.Concat(s.Records(topics.Clauses), s.Records(topics.Provisions), s.Records(topics.Documents))
	for _, record := range records {
		key := record.Topic + " " + string(record.Key)
		if partition, seen := partitions[key]; seen && partition != record.Partition {
			return fmt.Sprintf("%s is in the partitions %d and %d, so compaction would keep both",
				key, partition, record.Partition)
		}
		partitions[key] = record.Partition
		last[key] = record.Value
	}
	for key, value := range last {
		if value != nil {
			event, err := decoder.Decode(r.t.Context(), value)
			fixture.Must(r.t, err)
			got[key] = r.describe(event)
		}
	}
	for _, key := range slices.Concat(slices.Sorted(maps.Keys(got)), slices.Sorted(maps.Keys(r.current))) {
		if got[key] != r.current[key] {
			return fmt.Sprintf("compaction would leave %s as %q, want %q", key, got[key], r.current[key])
		}
	}
	return ""
}

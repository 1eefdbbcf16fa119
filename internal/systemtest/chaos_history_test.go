package systemtest

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"

	"regstream/internal/testkit/fixture"
	"regstream/internal/testkit/kafkatest"
	"regstream/pipeline"
	"regstream/schemas"
)

// history is what a chaos run left in Kafka, and what is wrong with it.
type history struct {
	t        *testing.T
	space    *kafkatest.Space
	sources  map[string]string // by an event's id: the partition of its page, or the id itself if it has several
	problems []string
}

// checkHistory returns every way in which the topics differ from what a run with no faults would have left.
func checkHistory(
	t *testing.T, s *kafkatest.Space, load workload, clean []*schemas.PageResult, want revisions,
) []string {
	t.Helper()
	h := &history{t: t, space: s, sources: map[string]string{}}
	var results, snippets []schemas.Event
	for _, result := range clean {
		partition := load.pages[keyOf(&result.Page)].Partition
		results = append(results, result)
		h.noteSource(result, partition)
		for _, snippet := range (&pipeline.Output{Result: result}).Snippets() {
			snippets = append(snippets, snippet)
			h.noteSource(snippet, partition)
		}
	}
	h.compare(s.Config.Topics.Snippets, snippets)
	h.compare(s.Config.Topics.PageResults, results)
	h.compare(s.Config.Topics.Changes, want.changes)
	h.compare(s.Config.Topics.Documents, want.documents)
	if isExactlyOnce() {
		h.compareWrites(s.Config.Topics.Clauses, want)
		h.compareWrites(s.Config.Topics.Provisions, want)
	}
	if problem := want.compacted(s); problem != "" {
		h.problem("%s", problem)
	}
	h.deadLetters(load)
	h.commits()
	return h.problems
}

func (h *history) problem(format string, args ...any) {
	h.problems = append(h.problems, fmt.Sprintf(format, args...))
}

// noteSource records which partition of the pages an event came from. Kafka keeps an order only within one.
func (h *history) noteSource(event schemas.Event, partition int32) {
	_, id := identify(event)
	source := fmt.Sprint("partition ", partition)
	if earlier, seen := h.sources[id]; seen && earlier != source { // two versions have this snippet
		source = id
	}
	h.sources[id] = source
}

// identify gives an event's document, and an id that only its duplicates share.
func identify(event schemas.Event) (document, id string) {
	switch e := event.(type) {
	case *schemas.Snippet:
		return e.DocumentID, e.ID
	case *schemas.PageResult:
		return e.DocumentID, fmt.Sprint(e.DocumentID, " in ", e.PublicationID, " page ", e.PageNumber)
	case *schemas.Change:
		return e.DocumentID, e.ID
	case *schemas.Document:
		return e.DocumentID, fmt.Sprint(e.DocumentID, " revision ", e.Revision)
	}
	return "", ""
}

// content gives an event's JSON, without the fields that a clean run does not have.
func (h *history) content(event schemas.Event) string {
	switch e := event.(type) {
	case *schemas.PageResult:
		e.SourcePartition = nil
		e.SourceOffset = nil
		e.SourceTime = time.Time{}
	case *schemas.Change:
		e.DetectedAt = time.Time{}
	case *schemas.Document:
		e.AssembledAt = time.Time{}
		e.TraceID = ""
	}
	text, err := json.Marshal(event)
	fixture.Must(h.t, err)
	return string(text)
}

// stream is the events that must keep their order. The document tier's have no source, so all of a document's do.
type stream struct{ document, source string }

// streams lists each stream's events in order. A duplicate must equal the first copy, and is left out unless delivery
// is exactly-once.
func (h *history) streams(events []schemas.Event) (streams map[stream][]string, distinct int) {
	streams = map[stream][]string{}
	first := map[string]string{}
	for _, event := range events {
		document, id := identify(event)
		content := h.content(event)
		earlier, seen := first[id]
		if !seen {
			first[id] = content
		} else if earlier != content {
			h.problem("the copies of %s differ", id)
		}
		if !seen || isExactlyOnce() {
			key := stream{document, h.sources[id]}
			streams[key] = append(streams[key], content)
		}
	}
	return streams, len(first)
}

func (h *history) compare(topic string, clean []schemas.Event) {
	records := h.space.Records(topic)
	if topic == h.space.Config.Topics.Snippets { // a document's snippets move when partitions are added
		slices.SortStableFunc(records, func(a, b *kgo.Record) int { return a.Timestamp.Compare(b.Timestamp) })
	}
	events := kafkatest.Decode[schemas.Event](h.space, records)
	got, distinct := h.streams(events)
	want, wanted := h.streams(clean)
	h.t.Logf("%s: %d events for the clean run's %d, and %d that were aborted",
		topic, len(events), len(clean), len(h.space.UncommittedRecords(topic))-len(events))
	if len(clean) == 0 || !maps.EqualFunc(got, want, slices.Equal) {
		h.problem("%s has %d events, %d of them distinct, which are not the clean run's %d and %d in its order",
			topic, len(events), distinct, len(clean), wanted)
	}
}

// compareWrites checks every record of a compacted topic, and not only the last of each key.
func (h *history) compareWrites(topic string, want revisions) {
	records := h.space.Records(topic)
	isTombstone := func(r *kgo.Record) bool { return r.Value == nil }
	events := kafkatest.Decode[schemas.Event](h.space, slices.DeleteFunc(slices.Clone(records), isTombstone))
	got := writes{}
	for _, record := range records {
		document, id, _ := strings.Cut(string(record.Key), "/")
		value := ""
		if !isTombstone(record) {
			value = want.describe(events[0])
			events = events[1:]
		}
		got.add(document, id, value)
	}
	h.t.Logf("%s: %d records", topic, len(records))
	if len(records) == 0 || !maps.EqualFunc(got, want.written[topic], slices.Equal) {
		h.problem("%s has %d records, which are not the clean run's in its order", topic, len(records))
	}
}

func (h *history) deadLetters(load workload) {
	got, want := map[string]bool{}, map[string]bool{}
	letters := kafkatest.Events[*schemas.DeadLetter](h.space, h.space.Config.Topics.DeadLetters)
	for _, letter := range letters {
		got[fmt.Sprint(letter.SourcePartition, letter.SourceOffset, letter.Reason, string(letter.Value))] = true
	}
	for record, reason := range load.poison {
		want[fmt.Sprint(record.Partition, record.Offset, reason, string(record.Value))] = true
	}
	h.t.Logf("%d dead letters for %d poison records", len(letters), len(want))
	if len(want) == 0 || !maps.Equal(got, want) || (isExactlyOnce() && len(letters) != len(want)) {
		h.problem("the %d dead letters are not exactly the %d poison records", len(letters), len(want))
	}
}

// commits reads every commit that the broker accepted, from its own log of them.
func (h *history) commits() {
	last := map[string]int64{}
	count := 0
	for _, record := range h.space.Records("__consumer_offsets") {
		var key kmsg.OffsetCommitKey
		var value kmsg.OffsetCommitValue
		if version := record.Key[1]; version > 1 { // a group's membership
			continue
		}
		fixture.Must(h.t, key.ReadFrom(record.Key))
		fixture.Must(h.t, value.ReadFrom(record.Value))
		partition := fmt.Sprint(key.Topic, " partition ", key.Partition)
		if value.Offset < last[partition] {
			h.problem("%s was committed at %d after %d", partition, value.Offset, last[partition])
		}
		last[partition] = value.Offset
		count++
	}
	h.t.Logf("%d commits", count)
	if len(last) < 12 { // six in each tier, and any that were added
		h.problem("%d partitions were committed, want at least 12", len(last))
	}
}

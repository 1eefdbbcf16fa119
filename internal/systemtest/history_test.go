package systemtest

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kmsg"

	"regstream/internal/fixture"
	"regstream/internal/kafkatest"
	"regstream/pipeline"
	"regstream/schemas"
)

// history is what a chaos run left in Kafka, and what is wrong with it.
type history struct {
	t        *testing.T
	space    *kafkatest.Space
	problems []string
}

// checkHistory returns every way in which the topics differ from what a run with no faults would have left.
func checkHistory(t *testing.T, s *kafkatest.Space, load workload, cleanResults string, want revisions) []string {
	t.Helper()
	h := &history{t: t, space: s}
	var results, snippets []schemas.Event
	for line := range strings.Lines(cleanResults) {
		result := new(schemas.PageResult)
		fixture.Must(t, json.Unmarshal([]byte(line), result))
		results = append(results, result)
		for _, snippet := range (&pipeline.Output{Result: result}).Snippets() {
			snippets = append(snippets, snippet)
		}
	}
	h.compare(s.Config.Topics.Snippets, snippets)
	h.compare(s.Config.Topics.PageResults, results)
	h.compare(s.Config.Topics.Changes, want.changes)
	h.compare(s.Config.Topics.Documents, want.documents)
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

// firstCopies lists each document's events in order, without duplicates. A duplicate must equal the first copy.
func (h *history) firstCopies(events []schemas.Event) (byDocument map[string][]string, distinct int) {
	byDocument, first := map[string][]string{}, map[string]string{}
	for _, event := range events {
		var document, id string
		switch e := event.(type) {
		case *schemas.Snippet:
			document, id = e.DocumentID, e.ID
		case *schemas.PageResult:
			document, id = e.DocumentID, fmt.Sprint(e.DocumentID, " in ", e.PublicationID, " page ", e.PageNumber)
			e.SourcePartition, e.SourceOffset = nil, nil // the clean run has none
		case *schemas.Change:
			document, id = e.DocumentID, e.ID
		case *schemas.Document:
			document, id = e.DocumentID, fmt.Sprint(e.DocumentID, " revision ", e.Revision)
			e.AssembledAt, e.TraceID = time.Time{}, ""
		}
		text, err := json.Marshal(event)
		fixture.Must(h.t, err)
		if earlier, seen := first[id]; !seen {
			first[id], byDocument[document] = string(text), append(byDocument[document], string(text))
		} else if earlier != string(text) {
			h.problem("the copies of %s differ", id)
		}
	}
	return byDocument, len(first)
}

func (h *history) compare(topic string, clean []schemas.Event) {
	events := kafkatest.Events[schemas.Event](h.space, topic)
	got, distinct := h.firstCopies(events)
	want, _ := h.firstCopies(clean)
	h.t.Logf("%s: %d events, and %d duplicates", topic, distinct, len(events)-distinct)
	if len(clean) == 0 || !maps.EqualFunc(got, want, slices.Equal) {
		h.problem("%s has %d distinct events, which are not the clean run's %d in its order", topic, distinct, len(clean))
	}
}

func (h *history) deadLetters(load workload) {
	got, want := map[string]bool{}, map[string]bool{}
	for _, event := range kafkatest.Events[schemas.Event](h.space, h.space.Config.Topics.DeadLetters) {
		letter := event.(*schemas.DeadLetter)
		got[fmt.Sprint(letter.SourcePartition, letter.SourceOffset, letter.Reason, string(letter.Value))] = true
	}
	for record, reason := range load.poison {
		want[fmt.Sprint(record.Partition, record.Offset, reason, string(record.Value))] = true
	}
	h.t.Logf("%d dead letters for %d poison records", len(got), len(want))
	if len(want) == 0 || !maps.Equal(got, want) {
		h.problem("the %d dead letters are not exactly the %d poison records", len(got), len(want))
	}
}

// commits reads every commit that the broker accepted, from its own log of them.
func (h *history) commits() {
	last, count := map[string]int64{}, 0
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
		last[partition], count = value.Offset, count+1
	}
	h.t.Logf("%d commits", count)
	if len(last) != 12 {
		h.problem("%d partitions were committed", len(last))
	}
}

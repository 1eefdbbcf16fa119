// Package laws makes the events that the document tier would write for made-up documents, with no model.
package laws

import (
	"fmt"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"regstream/config"
	"regstream/internal/testkit/fixture"
	"regstream/internal/testkit/kafkatest"
	"regstream/schemas"
)

const partitions = 2

// Topics gives those that a revision is written to.
func Topics(names config.Topics) []string {
	return []string{names.Documents, names.Changes, names.Clauses, names.Provisions}
}

// CreateTopics makes them.
func CreateTopics(s *kafkatest.Space) {
	for _, topic := range Topics(s.Config.Topics) {
		s.CreateTopic(topic, partitions)
	}
}

// Records gives the records of some events. A Document's attribute "step" gives that header.
func Records(t *testing.T, names config.Topics, all ...[]schemas.Event) []*kgo.Record {
	t.Helper()
	var records []*kgo.Record
	for _, event := range slices.Concat(all...) {
		value, err := schemas.Encoder{}.Encode(event)
		fixture.Must(t, err)
		r := &kgo.Record{Value: value}
		var id string
		switch event := event.(type) {
		case *schemas.Document:
			r.Topic, id = names.Documents, event.DocumentID
			r.Headers = []kgo.RecordHeader{{Key: "step", Value: []byte(event.Attributes["step"])}}
		case *schemas.Change:
			r.Topic, id = names.Changes, event.DocumentID
		case *schemas.Clause:
			r.Topic, id = names.Clauses, event.DocumentID
		case *schemas.Provision:
			r.Topic, id = names.Provisions, event.DocumentID
		case *schemas.PageResult:
			r.Topic, id = names.PageResults, event.DocumentID
		}
		r.Key = []byte(id)
		r.Partition = int32(len(id) % partitions)
		records = append(records, r)
	}
	return records
}

// Day reads a date such as 2026-03-31.
func Day(date string) time.Time {
	t, _ := time.Parse(time.DateOnly, date)
	return t
}

// Rule is a provision, whose id is its citation. Options add to it.
func Rule(citation, text string, options ...func(*schemas.Provision)) *schemas.Provision {
	p := &schemas.Provision{ID: citation, Citation: citation, Text: text, Kind: "obligation"}
	for _, option := range options {
		option(p)
	}
	return p
}

// Law makes the events of a document's revisions.
type Law struct {
	schemas.Document
	last []*schemas.Provision
}

// New gives a Law with no revision yet.
func New(id, title, jurisdiction string) *Law {
	about := schemas.Metadata{Title: title, Jurisdiction: jurisdiction, Publisher: jurisdiction + " Gazette"}
	return &Law{Document: schemas.Document{DocumentID: id, State: schemas.StateCurrent, Metadata: about}}
}

// Revise gives the next revision's changes, clauses, provisions and Document. It is published and read on one date.
func (l *Law) Revise(date string, rules ...*schemas.Provision) []schemas.Event {
	l.Revision++
	l.PublishedAt = Day(date)
	l.AssembledAt = Day(date).Add(time.Hour)
	l.Attributes = map[string]string{"step": strconv.FormatInt(10*l.Revision, 10)}
	var now []*schemas.Provision
	var rest []schemas.Event
	for i, given := range rules {
		p := *given
		p.DocumentID = l.DocumentID
		p.Revision = l.Revision
		p.Position = i + 1
		p.Metadata = l.Metadata
		now = append(now, &p)
		rest = append(rest, &p, &schemas.Clause{
			DocumentID: p.DocumentID, ID: "clause " + p.ID, Revision: p.Revision, Position: p.Position,
			Role: schemas.RoleParagraph, Citation: p.Citation, Text: p.Text, ProvisionID: p.ID,
		})
	}
	changes := l.changesTo(now)
	l.last = now
	l.Provisions = len(now)
	l.Clauses = len(now)
	l.Changes = len(changes)
	return slices.Concat(changes, rest, []schemas.Event{new(l.Document)})
}

func (l *Law) changesTo(now []*schemas.Provision) (changes []schemas.Event) {
	add := func(kind, id string, before, after *schemas.Provision) {
		changes = append(changes, &schemas.Change{
			DocumentID: l.DocumentID, ID: fmt.Sprint(l.Revision, id), Revision: l.Revision, Type: kind,
			Role: schemas.RoleProvision, ProvisionID: id, Before: before, After: after, FirstVersion: l.Revision == 1,
			DetectedAt: l.AssembledAt, Metadata: l.Metadata,
		})
	}
	old := map[string]*schemas.Provision{}
	for _, p := range l.last {
		old[p.ID] = p
	}
	for _, p := range now {
		switch before := old[p.ID]; {
		case before == nil:
			add(schemas.ChangeAdded, p.ID, nil, p)
		case before.Text != p.Text:
			add(schemas.ChangeAmended, p.ID, before, p)
		}
		delete(old, p.ID)
	}
	for _, p := range l.last {
		if old[p.ID] != nil {
			add(schemas.ChangeRemoved, p.ID, p, nil)
		}
	}
	return changes
}

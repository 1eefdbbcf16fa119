// Package status says what Kafka holds of one document, and what became of a publication.
package status

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"regstream/consumer"
	"regstream/internal/assemble"
	"regstream/internal/kafka/events"
	"regstream/schemas"
)

// Status is a document's latest revision, the versions that are on their way, and what went wrong.
type Status struct {
	DocumentID string `json:"document_id"`
	// State is the revision's, or "assembling", "held" or "failed" if there is none.
	State       string             `json:"state"`
	Document    *schemas.Document  `json:"document"`
	Held        *schemas.Held      `json:"held"`
	Waiting     []assemble.Waiting `json:"waiting"`
	DeadLetters []Letter           `json:"dead_letters"`
}

// Letter is a dead letter without its record.
type Letter struct {
	Time       time.Time `json:"time"`
	PageNumber int       `json:"page_number"`
	Reason     string    `json:"reason"`
	Message    string    `json:"message"`
}

// addLetter leaves out a duplicate.
func addLetter(letters []Letter, letter *schemas.DeadLetter, at time.Time) []Letter {
	if slices.ContainsFunc(letters, func(l Letter) bool { return l.Message == letter.Message }) {
		return letters
	}
	return append(letters, Letter{at, letter.PageNumber, letter.Reason, letter.Message})
}

// ErrUnknown is the error for a document of which the topics have nothing.
var ErrUnknown = errors.New("no such document: check the id, and that `regstream run` has read its pages")

// Status looks through the document's partition of the state and of the documents, and through the dead letters.
func (t *Topics) Status(ctx context.Context, id string) (*Status, error) {
	home, err := t.home(ctx, id)
	if err != nil {
		return nil, err
	}
	s := &Status{DocumentID: id, State: "failed", DeadLetters: []Letter{}}
	// This is first, so that a version which closes meanwhile is found as a revision.
	if s.Waiting, err = t.waiting(ctx, id, home); err != nil {
		return nil, err
	}
	err = t.client.ReadFrom(ctx, t.names.DeadLetters, events.Offsets{}, func(r consumer.Record) error {
		letter, err := eventOf[*schemas.DeadLetter](ctx, t, id, r)
		if letter != nil {
			s.DeadLetters = addLetter(s.DeadLetters, letter, r.Time)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	latest, err := t.latest(ctx, id, home)
	if err != nil {
		return nil, err
	}
	if latest != nil {
		s.Held = latest.Held
	}
	switch {
	case latest != nil && latest.Revision > 0:
		s.Document = latest
		s.State = latest.State
	case len(s.Waiting) > 0:
		s.State = "assembling"
	case s.Held != nil:
		s.State = "held"
	case len(s.DeadLetters) == 0:
		return nil, fmt.Errorf("%s: %w", id, ErrUnknown)
	}
	return s, nil
}

func (t *Topics) waiting(ctx context.Context, id string, home int) ([]assemble.Waiting, error) {
	waiting, err := assemble.WaitingFor(ctx, t.client, home, id)
	return append([]assemble.Waiting{}, waiting...), err
}

// latest gives the document's last event, or nil.
func (t *Topics) latest(ctx context.Context, id string, home int) (latest *schemas.Document, err error) {
	err = t.client.ReadPartition(ctx, t.names.Documents, home, func(r consumer.Record) error {
		d, err := eventOf[*schemas.Document](ctx, t, id, r)
		if d != nil && (latest == nil || d.Revision >= latest.Revision) {
			latest = d
		}
		return err
	})
	return latest, err
}

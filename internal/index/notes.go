package index

import (
	"context"
	"fmt"
	"strings"
	"time"
)

// notes gives what the reader of a first page should know.
func (s *search) notes(ctx context.Context, found int) ([]string, error) {
	notes, err := s.notesOnAnswer(ctx, s.query, found)
	if err != nil {
		return nil, err
	}
	if s.isInGroups {
		notes = append(notes, fmt.Sprintf("Over %d provisions match, so they are ranked in groups of that many, "+
			"and a better one may come later. Add a word or a filter.", s.rankedTogether))
	}
	if s.query.AsOf.IsZero() {
		return notes, nil
	}
	history, err := s.describeHistory(ctx)
	return append(notes, history...), err
}

// notesOnAnswer says why a list of provisions or of changes may lack something.
func (x *Index) notesOnAnswer(ctx context.Context, q Query, found int) (notes []string, err error) {
	const mostNamed = 3
	notes = []string{}
	if found == 0 {
		if notes, err = x.explainNothing(ctx, q); err != nil {
			return nil, err
		}
	}
	waiting, err := x.Waiting(ctx)
	if len(waiting) == 0 {
		return notes, err
	}
	names := clip(strings.Join(waiting[:min(len(waiting), mostNamed)], ", "))
	if len(waiting) > mostNamed {
		names += " and others"
	}
	return append(notes, "A revision of "+names+" has not come whole, so this answer leaves it out."), err
}

// describeHistory says when the history of the query's documents starts, or that of the whole index.
func (s *search) describeHistory(ctx context.Context) ([]string, error) {
	var notes []string
	for _, text := range s.query.Documents {
		ids, err := s.documentsCalled(ctx, text)
		if err != nil {
			return nil, err
		}
		for _, id := range ids {
			var start time.Time
			err := s.row(ctx, `select min(valid_from) from revisions where document_id = ?`, id).Scan((*timeColumn)(&start))
			if err != nil {
				return nil, err
			}
			notes = append(notes, fmt.Sprintf("The history of %.200s starts on %s.", id, start.Format(time.DateOnly)))
		}
	}
	if s.query.Documents != nil {
		return notes, nil
	}
	var start time.Time
	if err := s.row(ctx, `select min(valid_from) from revisions`).Scan((*timeColumn)(&start)); err != nil {
		return nil, err
	}
	if start.IsZero() {
		return []string{"The index has no history yet."}, nil
	}
	const note = "The index's history starts on %s. A document whose own history starts after %s is left out."
	return []string{fmt.Sprintf(note, start.Format(time.DateOnly), s.query.AsOf.UTC().Format(time.DateOnly))}, nil
}

package status

import (
	"context"
	"time"

	"regstream/consumer"
	"regstream/internal/app/publish"
	"regstream/internal/assemble"
	"regstream/internal/kafka/events"
	"regstream/internal/retry"
	"regstream/schemas"
)

const pollEvery = 200 * time.Millisecond

// Outcome is what became of a publication.
type Outcome struct {
	DocumentID string `json:"document_id"`
	// Done is false if the wait ended first.
	Done bool `json:"done"`
	// Document is the revision that is current after it, if there is one. Unchanged says that it was before it too.
	Document  *schemas.Document `json:"document"`
	Unchanged bool              `json:"unchanged"`
	// Unreadable says that the revision counts each of its pages as missing, since none has text that can be read.
	Unreadable  bool          `json:"unreadable"`
	Held        *schemas.Held `json:"held"`
	DeadLetters []Letter      `json:"dead_letters"`
}

// TookEffect reports whether the publication is in the current revision.
func (o Outcome) TookEffect() bool {
	return o.Done && o.Held == nil && !o.Unreadable && len(o.DeadLetters) == 0
}

// Watch follows the Document events and the dead letters from one moment on.
type Watch struct {
	topics             *Topics
	documents, letters events.Offsets
}

// Watch must be called before the pages are published. It gives up after connect_timeout.
func (t *Topics) Watch(ctx context.Context) (*Watch, error) {
	ctx, cancel := t.client.WithPatience(ctx)
	defer cancel()
	documents, err := t.client.Ends(ctx, t.names.Documents)
	if err != nil {
		return nil, err
	}
	letters, err := t.client.Ends(ctx, t.names.DeadLetters)
	if err != nil {
		return nil, err
	}
	return &Watch{topics: t, documents: documents, letters: letters}, nil
}

// Outcomes waits until each publication has one, or ctx ends. Publications that are held together share an outcome. An
// error is of reading the topics.
func (w *Watch) Outcomes(ctx context.Context, publications []publish.Publication) ([]Outcome, error) {
	byDocument := map[string]*documentAnswers{}
	watched := make([]*publication, len(publications))
	for i, p := range publications {
		if byDocument[p.DocumentID] == nil {
			byDocument[p.DocumentID] = &documentAnswers{unwritten: map[int64][]Letter{}}
		}
		watched[i] = byDocument[p.DocumentID].watch(p)
	}
	outcomes := make([]Outcome, len(watched))
	for {
		err := w.poll(ctx, byDocument)
		done := true
		for i, p := range watched {
			outcomes[i] = p.outcome()
			done = done && outcomes[i].Done
		}
		if done || ctx.Err() != nil {
			return joinHeld(outcomes), nil //nolint:nilerr // a read that ctx cut short is no failure
		}
		if err != nil {
			return joinHeld(outcomes), err
		}
		retry.Sleep(ctx, pollEvery)
	}
}

// joinHeld leaves one outcome for each event that held a version. Pages with no publication_id that are sent among each
// other count as many publications, which the service holds as one.
func joinHeld(outcomes []Outcome) []Outcome {
	var joined []Outcome
	indexes := map[*schemas.Held]int{}
	for _, o := range outcomes {
		if i, isRepeat := indexes[o.Held]; isRepeat && o.Held != nil {
			joined[i].DeadLetters = append(joined[i].DeadLetters, o.DeadLetters...)
			continue
		}
		indexes[o.Held] = len(joined)
		joined = append(joined, o)
	}
	return joined
}

// poll reads the dead letters last, since a page's is written before the revision that lacks the page.
func (w *Watch) poll(ctx context.Context, byDocument map[string]*documentAnswers) error {
	t := w.topics
	err := t.client.ReadFrom(ctx, t.names.Documents, w.documents, func(r consumer.Record) error {
		answers := byDocument[string(r.Key)]
		if answers == nil {
			return nil
		}
		event, err := events.As[*schemas.Document](ctx, t.client, r)
		if event != nil {
			answers.events = append(answers.events, answer{
				Document:  event,
				firstPage: assemble.FirstPage(r),
				lastPage:  assemble.LastPage(r),
				repeated:  assemble.Repeats(r),
			})
		}
		return err
	})
	if err != nil {
		return err
	}
	return t.client.ReadFrom(ctx, t.names.DeadLetters, w.letters, func(r consumer.Record) error {
		answers := byDocument[string(r.Key)]
		if answers == nil {
			return nil
		}
		letter, err := events.As[*schemas.DeadLetter](ctx, t.client, r)
		if letter == nil {
			return err
		}
		return w.noteLetter(ctx, answers, letter, r.Time)
	})
}

// noteLetter gives a dead letter of either tier to the page or the revision that it is about.
func (w *Watch) noteLetter(ctx context.Context, to *documentAnswers, letter *schemas.DeadLetter, at time.Time) error {
	names := w.topics.names
	switch letter.SourceTopic {
	case names.Pages:
		to.refuse(letter.SourceOffset, letter, at)
	case names.Clauses, names.Provisions, names.Changes:
		revision := -letter.SourceOffset
		to.unwritten[revision] = addLetter(to.unwritten[revision], letter, at)
	case names.PageResults:
		if letter.Truncated {
			to.refuse(to.pendingOffset(letter.PageNumber), letter, at)
			return nil
		}
		var result schemas.PageResult
		err := w.topics.client.DecodeInto(ctx, letter.Value, &result)
		if err != nil && !events.IsBadRecord(err) {
			return err
		}
		// A stored page has a negative offset here. Its version has failed, and an event follows to say so.
		isHeld := letter.SourceOffset < 0 && !result.Withdrawn
		if result.SourceOffset != nil && !isHeld {
			to.refuse(*result.SourceOffset, letter, at)
		}
	}
	return nil
}

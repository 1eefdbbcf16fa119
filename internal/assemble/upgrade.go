package assemble

import (
	"context"
	"maps"
	"slices"

	"regstream/internal/document"
	"regstream/internal/document/revision"
	"regstream/internal/guard"
	"regstream/schemas"
)

// Format 1 stored no clauses. The owner gives them to each such document before it does anything else for it,
// and to the others in between its work on pages.

// lacksClauses reports whether the snapshot is from before there were clauses.
func (c checkpoint) lacksClauses() bool { return len(c.Snapshot) > 0 && c.Format < formatWithClauses }

// toUpgrade gives the documents that lack clauses. The channel is never closed, so it is not ready once it is empty.
func (o *owner) toUpgrade() <-chan string {
	ids := slices.DeleteFunc(slices.Sorted(maps.Keys(o.documents)), func(id string) bool {
		return !o.documents[id].current().lacksClauses()
	})
	queue := make(chan string, len(ids))
	for _, id := range ids {
		queue <- id
	}
	return queue
}

// upgrade writes a document's clauses at its current revision, repeats its event with their count, and stores them.
func (o *owner) upgrade(ctx context.Context, documentID string) error {
	release, err := o.takeStepSlot(ctx)
	if err != nil {
		return err
	}
	defer release()
	stop := o.keepProgressing(ctx)
	defer stop()

	s := &step{owner: o, documentID: documentID, after: o.documents[documentID].current()}
	now, err := o.loadSnapshot(ctx, documentID)
	if err != nil {
		return err
	}
	if len(now.Version.Paragraphs) == 0 {
		return s.finish(ctx, now)
	}
	now.Version, err = o.withClauses(ctx, now)
	if err != nil {
		return err
	}
	d := &now.Document
	d.Clauses = len(now.Version.Clauses)
	if err := o.writeEvents(ctx, o.config.Topics.Clauses, d, clauseOutputs(d, now.Version)); err != nil {
		return err
	}
	headers := []schemas.Header{numberHeader(headerStep, s.after.EventStep), schemas.TextHeader(headerRepeat, "true")}
	if err := o.writeEvents(ctx, o.config.Topics.Documents, d, []output{{documentID, d}}, headers...); err != nil {
		return err
	}
	return s.finish(ctx, now)
}

// withClauses falls back on the stored paragraphs, so that one document can't stop its partition.
func (o *owner) withClauses(ctx context.Context, stored *snapshot) (*document.Version, error) {
	limit := guard.Limit{Timeout: o.config.Assemble.Timeout, Setting: "assemble.timeout"}
	d, paragraphs := stored.Document, stored.Version
	v, err := guard.Run(ctx, limit, "assemble", func(context.Context) (*document.Version, error) {
		return revision.Upgrade(&d, paragraphs, stored.Pages), nil
	})
	if err == nil || ctx.Err() != nil {
		return v, err
	}
	o.log.ErrorContext(ctx, "cannot build a stored document's tree, so its clauses are its paragraphs for now",
		"document_id", d.DocumentID, "error", err)
	return revision.AsClauses(&d, paragraphs), nil
}

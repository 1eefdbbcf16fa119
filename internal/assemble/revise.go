package assemble

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"runtime/debug"
	"slices"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/trace"

	"regstream/internal/retry"
	"regstream/internal/revision"
	"regstream/internal/tracing"
	"regstream/producer"
	"regstream/schemas"
)

// carryOut writes a plan's changes, then its provisions, then the document's event, and last the head. Each is
// acknowledged before the next, so a crash repeats work and loses none.
func (o *owner) carryOut(ctx context.Context, id string, due entry[plan]) (err error) {
	p, next := due.value, o.documents[id].head()
	if next.Step, next.Plan = p.Step, due.stamp; p.Through != nil && (next.Through == nil || *p.Through > *next.Through) {
		next.Through = p.Through
	}
	mark := func(before ...producer.Message) error {
		return o.write(ctx, append(before, o.message(address{kindHead, o.stamp(), id}, mustJSON(next)))...)
	}
	if p.Older {
		o.log.Warn("passing over a version that is older than the current one", "document_id", id, "version", p.Edition.Name)
		o.metrics.passedOver(ctx, "older", len(p.Pages))
		return mark()
	}
	select {
	case o.building <- struct{}{}:
		defer func() { <-o.building }()
	case <-ctx.Done():
		return ctx.Err()
	}
	start := time.Now()
	ctx, span := o.tracer.Start(tracing.Extract(ctx, []schemas.Header{{Key: "traceparent", Value: []byte(p.Trace)}}), "assemble",
		trace.WithAttributes(attribute.String("regstream.document_id", id)))
	defer func() { tracing.End(span, err) }()

	previous, err := o.load(ctx, id)
	if err != nil {
		return err
	}
	pages, changed, err := o.gather(ctx, id, p, previous)
	if err != nil {
		return err
	}
	if next.follow(p.Edition, pages); !changed {
		return mark()
	}
	r, err := o.revise(ctx, previous, pages)
	if crash, ok := errors.AsType[*schemas.RecordError](err); ok {
		return o.giveUp(ctx, id, p, crash)
	} else if err != nil {
		return err
	}
	if r.Document.AssembledAt = p.Time; span.SpanContext().HasTraceID() && p.Trace != "" {
		r.Document.TraceID = span.SpanContext().TraceID().String()
	}
	span.SetAttributes(attribute.Int64("regstream.revision", r.Document.Revision), attribute.Int("regstream.provisions", r.Document.Provisions), attribute.Int("regstream.changes", r.Document.Changes))
	if err := o.emit(ctx, r); err != nil {
		return err
	}
	records, stamps, err := o.pieces(id, snapshot{r.Document, r.Version, pages})
	if err != nil {
		return err
	}
	next.Revision, next.Text, next.Missing = r.Document.Revision, stamps, r.Document.MissingPages
	if err := mark(records...); err != nil {
		return err
	}
	o.progress.Store(o.partition, time.Now())
	o.metrics.revised(ctx, r, time.Since(start))
	o.log.DebugContext(ctx, "revision emitted", "document_id", id, "revision", next.Revision, "state", r.Document.State, "changes", r.Document.Changes)
	return nil
}

// follow makes a head that of a version. One with no date keeps the last, so that no older one can follow it. A
// withdrawal doesn't, and so is the way back from a date that was mistyped.
func (h *head) follow(e edition, pages []*schemas.PageResult) {
	if e.PublishedAt.IsZero() && !pages[0].Withdrawn {
		e.PublishedAt = h.Edition.PublishedAt
	}
	h.Edition, h.Model, h.Count = e, pages[0].Model, 0
	for _, page := range pages {
		if h.Count = max(h.Count, page.PageCount); page.Model != h.Model {
			h.Model = ""
		}
	}
}

// gather gives the latest result for each page of a plan's version, and whether any is not the snapshot's.
func (o *owner) gather(ctx context.Context, id string, p plan, previous *snapshot) (pages []*schemas.PageResult, changed bool, err error) {
	values, err := o.read(ctx, o.documents[id].offsets(p.Pages))
	if err != nil {
		return nil, false, err
	}
	byNumber := map[int]*schemas.PageResult{}
	var latest *schemas.PageResult
	add := func(page *schemas.PageResult) {
		if other := byNumber[page.PageNumber]; other == nil || editionOf(page).compareArrival(editionOf(other)) >= 0 {
			byNumber[page.PageNumber] = page
		}
		if latest == nil || editionOf(page).compareArrival(editionOf(latest)) >= 0 {
			latest = page
		}
	}
	var known []*schemas.PageResult
	if previous != nil && o.documents[id].head().Edition.Name == p.Edition.Name {
		known = previous.Pages
	}
	for _, page := range known {
		add(page)
	}
	for _, value := range values {
		page, err := o.decode(ctx, value)
		if err != nil {
			return nil, false, fmt.Errorf("a stored page of %.200s: %w", id, err)
		}
		add(page)
	}
	// A version that is published again under its name may be shorter, or may be a withdrawal.
	maps.DeleteFunc(byNumber, func(_ int, page *schemas.PageResult) bool {
		return page != latest && (page.Withdrawn || latest.Withdrawn || (latest.PageCount > 0 && page.PageCount > 0 && page.PageCount != latest.PageCount))
	})
	pages = slices.SortedFunc(maps.Values(byNumber), func(a, b *schemas.PageResult) int { return a.PageNumber - b.PageNumber })
	return pages, !slices.EqualFunc(pages, known, sameResult), nil
}

// sameResult takes no notice of where a page was in its topic.
func sameResult(a, b *schemas.PageResult) bool {
	if a == b {
		return true
	}
	x, errX := a.Digest()
	y, errY := b.Digest()
	ids := func(r *schemas.PageResult) (spans []schemas.Span) {
		for _, s := range r.Snippets {
			spans = append(spans, schemas.Span{Start: s.Start, End: s.End})
		}
		return spans
	}
	return errX == nil && errY == nil && x == y && a.Model == b.Model && reflect.DeepEqual(ids(a), ids(b))
}

// revise tries a model that fails a few times, as the page tier does. A panic is a *schemas.RecordError.
func (o *owner) revise(ctx context.Context, previous *snapshot, pages []*schemas.PageResult) (r *revision.Revision, err error) {
	ctx, span := o.tracer.Start(ctx, "compare")
	defer func() {
		if cause := recover(); cause != nil {
			o.log.ErrorContext(ctx, "the document tier panicked", "stack", string(debug.Stack()))
			err = &schemas.RecordError{Reason: schemas.ReasonPanic, Message: fmt.Sprintf("assemble panicked with a %T", cause)}
		}
		tracing.End(span, err)
	}()
	var before *revision.Revision
	if previous != nil {
		before = &revision.Revision{Document: previous.Document, Version: previous.Version}
	}
	for try := 0; ; try++ {
		if r, err = revision.Next(ctx, before, pages, o.judge); err == nil || try == 5 || ctx.Err() != nil {
			return r, err
		}
		retry.Sleep(ctx, 200*time.Millisecond<<try)
	}
}

// giveUp moves a plan's pages to the dead letters, from where redrive can bring them back.
func (o *owner) giveUp(ctx context.Context, id string, p plan, fault *schemas.RecordError) error {
	values, err := o.read(ctx, o.documents[id].offsets(p.Pages))
	var letters, tombstones []producer.Message
	for i, value := range values {
		letter, letterErr := o.deadLetter(ctx, schemas.DeadLetter{
			Reason: fault.Reason, Message: fmt.Sprintf("a page of %.200s: %s", id, fault.Message), DocumentID: id,
			SourceTopic: o.config.Topics.PageResults, SourcePartition: o.partition, SourceOffset: -1 - int64(i), Key: []byte(id), Value: value,
		})
		err, letters = errors.Join(err, letterErr), append(letters, letter)
		tombstones = append(tombstones, o.message(address{kindPage, p.Pages[i], id}, nil))
	}
	if err == nil {
		err = o.writer.Write(ctx, letters)
	}
	if err == nil {
		err = o.write(ctx, tombstones...)
	}
	return err
}

package assemble

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/trace"

	"regstream/internal/document/revision"
	"regstream/internal/document/version"
	"regstream/internal/telemetry/tracing"
	"regstream/producer"
	"regstream/schemas"
)

// step is the carrying out of one plan. It ends in a revision, in a version that is held, or in no change.
type step struct {
	*owner
	documentID string
	plan       plan

	// These three have an item for each of the plan's pages, in the order that they came.
	records []record[pageHeader]
	encoded [][]byte
	pages   []*schemas.PageResult

	before, after checkpoint
	previous      *snapshot // that of before
}

// carryOut writes a plan's changes, its clauses, its provisions, the Document event, and last the checkpoint. Each is
// acknowledged before the next, so a crash repeats work and loses none.
func (o *owner) carryOut(ctx context.Context, documentID string, planned record[plan]) (err error) {
	s := o.newStep(documentID, planned)
	if s.isReplay() && (s.plan.Older || s.plan.Mixed) {
		return s.skipReplay(ctx)
	}
	release, err := o.takeStepSlot(ctx)
	if err != nil {
		return err
	}
	defer release()
	ctx = tracing.Extract(ctx, []schemas.Header{{Key: "traceparent", Value: []byte(s.plan.Trace)}})
	named := trace.WithAttributes(attribute.String("regstream.document_id", documentID))
	ctx, span := o.tracer.Start(ctx, "assemble", named)
	defer func() { tracing.End(span, err) }()

	if err := s.load(ctx); err != nil {
		return err
	}
	isOnlyPage := s.before.Revision == 0 && len(o.documents[documentID].pages) == 1
	switch {
	case s.plan.Older:
		return s.holdAsOlder(ctx)
	case s.plan.Mixed:
		return s.hold(ctx, schemas.HeldMixed, whyMixed, nil)
	case s.pages[0].Withdrawn && isOnlyPage:
		return s.withdrawNothing(ctx)
	}
	return s.applyPages(ctx)
}

// takeStepSlot waits until another document may be in memory.
func (o *owner) takeStepSlot(ctx context.Context) (release func(), err error) {
	select {
	case o.stepSlots <- struct{}{}:
		return func() { <-o.stepSlots }, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (o *owner) newStep(documentID string, planned record[plan]) *step {
	d := o.documents[documentID]
	s := &step{
		owner:      o,
		documentID: documentID,
		plan:       planned.value,
		records:    d.pages.findAll(planned.value.Pages),
		before:     d.current(),
		after:      d.current(),
	}
	s.after.Step = s.plan.Step
	s.after.Plan = planned.id
	s.after.Used = s.before.Used.raisedTo(s.records)
	return s
}

// isReplay reports whether all the pages have had their answer before.
func (s *step) isReplay() bool {
	return !slices.ContainsFunc(s.records, func(page record[pageHeader]) bool { return !page.value.Replay })
}

func (s *step) skipReplay(ctx context.Context) error {
	s.metrics.skipped(ctx, skippedDuplicate, len(s.records))
	return s.finish(ctx, nil)
}

// lastPage is the page that came last.
func (s *step) lastPage() pageHeader { return s.records[len(s.records)-1].value }

// isOfCurrentVersion reports whether the pages have the current version's name.
func (s *step) isOfCurrentVersion() bool { return s.plan.Version.Same(s.before.Version) }

// load reads the document's snapshot and the plan's pages.
func (s *step) load(ctx context.Context) (err error) {
	s.previous, err = s.loadSnapshot(ctx, s.documentID)
	if err != nil {
		return err
	}
	s.encoded, err = s.read(ctx, offsetsOf(s.records))
	if err != nil {
		return err
	}
	for i, value := range s.encoded {
		page, err := s.decode(ctx, value)
		if err != nil {
			return fmt.Errorf("a stored page of %.200s: %w", s.documentID, err)
		}
		if described := s.records[i].value; !described.Misdated.IsZero() {
			page.SourceTime = described.Time
		}
		s.pages = append(s.pages, page)
	}
	return nil
}

// applyPages joins the plan's pages to those that are known of their version, and revises the document if it may.
func (s *step) applyPages(ctx context.Context) error {
	sent := s.pages
	if s.isReplay() && s.lastPage().replaysCurrent(s.before) {
		sent = version.Belonging(s.previous.Pages, sent)
		if sent == nil {
			return s.skipReplay(ctx)
		}
	}
	sent = version.Merge(sent)
	if s.isOlderText(sent) {
		return s.holdAsOlder(ctx)
	}
	if s.isStray(sent) {
		return s.hold(ctx, schemas.HeldMixed, whyStray, sent)
	}
	pages := version.Join(s.knownPages(sent), sent)
	if s.isPartOfEarlierVersion(pages) {
		return s.hold(ctx, schemas.HeldOlder, whyEarlier, pages)
	}
	if s.changesNothing(pages) {
		s.after.setVersion(s.plan.Version, pages)
		return s.repeatRevision(ctx, nil, nil)
	}
	return s.revise(ctx, pages)
}

// knownPages gives the stored pages that the sent ones may correct or complete: those of a version that is held, or of
// the current one.
func (s *step) knownPages(sent []*schemas.PageResult) []*schemas.PageResult {
	var known []*schemas.PageResult
	switch {
	case s.continuesHeld(sent):
		known = slices.Clone(s.previous.Held)
	case s.isOfCurrentVersion():
		known = slices.Clone(s.previous.Pages)
	}
	last := s.lastPage().Version.Arrival
	for i, page := range known {
		// Past the watermark and yet before a stored page: the topic was made anew, and only timestamps compare.
		if !s.before.Used.cover(last) && last.Compare(version.Of(page).Arrival) < 0 {
			unplaced := *page
			unplaced.SourcePartition = nil
			unplaced.SourceOffset = nil
			known[i] = &unplaced
		}
	}
	return known
}

// changesNothing reports whether the pages are those of the current revision.
func (s *step) changesNothing(pages []*schemas.PageResult) bool {
	newlyConfirmed := revision.IsConfirmed(pages) && !revision.IsConfirmed(s.previous.Pages)
	if newlyConfirmed && s.before.MissingPages != nil { // an empty page now counts as present
		return false
	}
	return s.isOfCurrentVersion() && slices.EqualFunc(pages, s.previous.Pages, sameResult)
}

// sameResult takes no notice of where a page was in its topic.
func sameResult(a, b *schemas.PageResult) bool {
	if a == b {
		return true
	}
	sameSpan := func(x, y schemas.Finding) bool { return x.Start == y.Start && x.End == y.End }
	return version.SamePage(a, b) && a.Model == b.Model && slices.EqualFunc(a.Snippets, b.Snippets, sameSpan)
}

// revise makes the next revision and writes it, unless that fails or the text is unrelated.
func (s *step) revise(ctx context.Context, pages []*schemas.PageResult) error {
	start := time.Now()
	r, err := s.compute(ctx, s.previous, pages)
	if fault, ok := errors.AsType[*schemas.RecordError](err); ok {
		return s.holdAsFailed(ctx, fault)
	}
	if err != nil {
		return err
	}
	if r.Unrelated() && !revision.IsConfirmed(pages) {
		return s.hold(ctx, schemas.HeldUnrelated, whyUnrelated(r.Overlap), pages)
	}

	d := &r.Document
	d.AssembledAt = s.plan.Time
	for _, c := range r.Changes {
		c.DetectedAt = s.plan.Time
	}
	s.linkToTrace(ctx, d)
	if err := s.writeRevision(ctx, r); err != nil {
		return err
	}
	if err := s.writeDocumentEvent(ctx, d); err != nil {
		return err
	}
	s.after.setVersion(s.plan.Version, pages)
	s.after.Revision = d.Revision
	s.after.MissingPages = d.MissingPages
	now := &snapshot{Document: *d, Version: r.Version, Pages: pages, Earlier: s.previous.Earlier}
	if !s.isOfCurrentVersion() {
		now.Earlier = s.previous.earlierWith(s.before.Version)
	}
	if err := s.finish(ctx, now); err != nil {
		return err
	}
	s.metrics.revised(ctx, r, time.Since(start))
	s.log.DebugContext(ctx, "revision emitted",
		"document_id", s.documentID, "revision", d.Revision, "state", d.State, "changes", d.Changes)
	return nil
}

// linkToTrace gives a revision its trace's id, and the span the revision's counts.
func (s *step) linkToTrace(ctx context.Context, d *schemas.Document) {
	span := trace.SpanFromContext(ctx)
	if span.SpanContext().HasTraceID() && s.plan.Trace != "" {
		d.TraceID = span.SpanContext().TraceID().String()
	}
	span.SetAttributes(
		attribute.Int64("regstream.revision", d.Revision),
		attribute.Int("regstream.provisions", d.Provisions),
		attribute.Int("regstream.changes", d.Changes),
	)
}

func (s *step) writeDocumentEvent(ctx context.Context, d *schemas.Document) error {
	s.after.EventStep = s.plan.Step
	headers := []schemas.Header{numberHeader(headerStep, s.plan.Step)}
	if d.Revision == s.before.Revision {
		headers = append(headers, schemas.TextHeader(headerRepeat, "true"))
	}
	headers = append(headers, answeredHeaders(s.records)...)
	return s.writeEvents(ctx, s.config.Topics.Documents, d, []output{{s.documentID, d}}, headers...)
}

// finish stores the new snapshot, if there is one, and the checkpoint.
func (s *step) finish(ctx context.Context, now *snapshot) (err error) {
	var messages []producer.Message
	if now != nil {
		s.after.Format = stateFormat
		messages, s.after.Snapshot, err = s.snapshotMessages(s.documentID, *now)
		if err != nil {
			return err
		}
	}
	messages = append(messages, s.message(s.newKey(kindCheckpoint, s.documentID), mustJSON(s.after)))
	if err := s.write(ctx, messages...); err != nil {
		return err
	}
	s.noteProgress()
	return nil
}

// setVersion makes a version the current one. If it has no date, or only the day of the last, the last date stays, so
// that no older version can follow. A withdrawal with no date clears it.
func (c *checkpoint) setVersion(v version.Identity, pages []*schemas.PageResult) {
	isVaguer := v.ComparePublished(c.Version) == 0 && v.PublishedAt.Before(c.Version.PublishedAt)
	if isVaguer && !pages[0].Withdrawn {
		v.PublishedAt = c.Version.PublishedAt
	}
	c.Version = v
	c.PageCount = version.PageCount(pages)
	c.Undercounted = c.PageCount > 0 && pages[len(pages)-1].PageNumber > c.PageCount
	c.Model = pages[0].Model
	if slices.ContainsFunc(pages, func(page *schemas.PageResult) bool { return page.Model != c.Model }) {
		c.Model = ""
	}
}

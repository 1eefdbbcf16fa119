package assemble

import (
	"context"
	"fmt"
	"slices"
	"time"

	"regstream/internal/document/revision"
	"regstream/internal/document/version"
	"regstream/schemas"
)

const (
	whyMixed = "its pages may be of two publications that came at the same time, and nothing tells them apart: " +
		"publish the right one again, and give each publication a publication_id"
	whyStray = "it has no first page, and may be the rest of another publication than the current one: " +
		"publish the whole document again, and give each publication a publication_id"
	whyEarlier = "it is only a part of a version that a later one has replaced: " +
		"if that version is to be the current text again, publish all its pages"
)

func whyUnrelated(overlap revision.Overlap) string {
	const advice = "check its id, or publish it again with replace if it is the new text"
	why := fmt.Sprintf("it keeps %.0f%% of the current text", 100*overlap.Kept)
	if overlap.Retitled {
		why += ", under another title"
	}
	return why + ": " + advice
}

func whyOlder(own, current version.Identity) string {
	if own.ComparePublished(current) == 0 && own.CompareDates(current) < 0 {
		const advice = "check the publishers' clocks, and send it again once that time has passed"
		return fmt.Sprintf("its observed_at, %s, is before the current version's, %s: %s",
			own.ObservedAt.UTC().Format(time.RFC3339), current.ObservedAt.UTC().Format(time.RFC3339), advice)
	}
	if own.ComparePublished(current) >= 0 {
		return "it was sent before the current version, and came after it: if it is the later text, publish it again"
	}
	const advice = "if it is the later text, publish it again with a later date or none"
	return fmt.Sprintf("its published_at, %s, is before the current version's, %s: %s",
		own.PublishedAt.UTC().Format(time.RFC3339), current.PublishedAt.UTC().Format(time.RFC3339), advice)
}

// isOlderText reports whether pages have the current version's name, an earlier date and another text. With the same
// text they only mend the date.
func (s *step) isOlderText(sent []*schemas.PageResult) bool {
	if !s.isOfCurrentVersion() || s.plan.Version.CompareDates(s.before.Version) >= 0 {
		return false
	}
	return version.ChangesText(s.previous.Pages, sent) || s.changesPageCount(sent)
}

// isPartOfEarlierVersion reports whether pages have come late for a version that is no longer the current one. Only all
// its pages bring it back, or a later date, which shows that its name is used for a new text.
func (s *step) isPartOfEarlierVersion(pages []*schemas.PageResult) bool {
	isEarlier := !s.isOfCurrentVersion() && slices.Contains(s.previous.Earlier, s.plan.Version.Name)
	if !isEarlier || s.plan.Version.ComparePublished(s.before.Version) > 0 {
		return false
	}
	lacksPages := pages[0].PageNumber != 1 || len(pages) < version.PageCount(pages)
	return lacksPages && !pages[0].Withdrawn
}

func (s *step) changesPageCount(sent []*schemas.PageResult) bool {
	count := version.PageCount(sent)
	return count > 0 && s.before.PageCount > 0 && count != s.before.PageCount
}

// isStray reports whether pages with no publication_id and no first page may be the rest of a publication that was held
// or overtaken. They must not pass for corrections of the current text.
func (s *step) isStray(sent []*schemas.PageResult) bool {
	if s.plan.Version.HasPublicationID() || sent[0].PageNumber == 1 || s.isReplay() {
		return false
	}
	switch {
	case s.nameIsHeldAs(schemas.HeldMixed):
		return true
	case s.continuesHeld(sent) || !s.isOfCurrentVersion():
		return false
	case s.nameIsHeldAs(schemas.HeldUnrelated):
		heldIsWhole := len(s.previous.Held) == version.PageCount(s.previous.Held)
		return !heldIsWhole || s.changesPageCount(sent)
	}
	return s.changesPageCount(sent)
}

// nameIsHeldAs reports whether a version with the pages' name is held for a reason.
func (s *step) nameIsHeldAs(reason string) bool {
	held := s.previous.Document.Held
	if held == nil || held.Reason != reason {
		return false
	}
	page := s.pages[0]
	return held.PublicationID == page.PublicationID && held.Version == page.Version
}

// continuesHeld reports whether pages belong with those that are held. If the current version has the same name, only
// their page count can show that.
func (s *step) continuesHeld(sent []*schemas.PageResult) bool {
	held := s.previous.Held
	if held == nil || !s.plan.Version.Same(version.Of(held[0])) {
		return false
	}
	// Stray pages belong only with a first page that was sent before them, and has been redriven.
	if s.nameIsHeldAs(schemas.HeldMixed) && s.plan.Version.Compare(version.Of(held[0]).Arrival) >= 0 {
		return false
	}
	if !s.isOfCurrentVersion() {
		return true
	}
	lacksPages := len(held) < version.PageCount(held)
	return lacksPages && s.changesPageCount(sent) && version.PageCount(sent) == version.PageCount(held)
}

// hold leaves the current revision as it is, and says why. heldPages is kept for a later step to complete.
func (s *step) hold(ctx context.Context, reason, message string, heldPages []*schemas.PageResult) error {
	if s.isReplay() && reason != schemas.HeldFailed {
		return s.finish(ctx, nil)
	}
	last := s.pages[len(s.pages)-1]
	held := &schemas.Held{Version: last.Version, PublicationID: last.PublicationID, Reason: reason, Message: message}
	if err := s.repeatRevision(ctx, held, heldPages); err != nil {
		return err
	}
	s.metrics.versionHeld(ctx, reason)
	s.log.WarnContext(ctx, "version held", "document_id", s.documentID, "reason", reason, "cause", message)
	return nil
}

func (s *step) holdAsOlder(ctx context.Context) error {
	s.metrics.skipped(ctx, skippedOlder, len(s.records))
	s.previous.Earlier = s.previous.earlierWith(s.plan.Version)
	return s.hold(ctx, schemas.HeldOlder, whyOlder(s.plan.Version, s.before.Version), s.previous.Held)
}

// holdAsFailed moves the pages to the dead letters, from where redrive can bring them back.
func (s *step) holdAsFailed(ctx context.Context, fault *schemas.RecordError) error {
	if err := s.deadLetterPages(ctx, fault); err != nil {
		return err
	}
	s.after.Used = s.before.Used // or they would come back as duplicates
	message := fault.Message + ": its pages are dead letters, which redrive can send again"
	return s.hold(ctx, schemas.HeldFailed, message, s.previous.Held)
}

// repeatRevision answers pages that make no revision. It writes the current revision's event again, with what is held
// now, if anything.
func (s *step) repeatRevision(ctx context.Context, held *schemas.Held, heldPages []*schemas.PageResult) error {
	if held == nil && s.isReplay() {
		return s.finish(ctx, nil)
	}
	now := *s.previous
	now.Document.Held = held
	now.Held = heldPages
	if err := s.writeDocumentEvent(ctx, &now.Document); err != nil {
		return err
	}
	if held == nil && s.previous.Document.Held == nil {
		return s.finish(ctx, nil)
	}
	return s.finish(ctx, &now)
}

// withdrawNothing answers the withdrawal of a document that was never published. It makes no revision, but keeps its
// place in the order, since the pages that it follows may yet come from another partition.
func (s *step) withdrawNothing(ctx context.Context) error {
	if !s.isReplay() {
		fault := &schemas.RecordError{
			Reason:  schemas.ReasonInvalidPage,
			Message: "it withdraws a document that has no revision: check the id",
		}
		if err := s.deadLetterPages(ctx, fault); err != nil {
			return err
		}
	}
	s.after.setVersion(s.plan.Version, s.pages)
	return s.finish(ctx, nil)
}

func (s *step) deadLetterPages(ctx context.Context, fault *schemas.RecordError) error {
	letters := make([]deadLetter, len(s.pages))
	for i, page := range s.pages {
		letters[i] = deadLetter{ctx, schemas.DeadLetter{
			Reason:          fault.Reason,
			Message:         fmt.Sprintf("page %d of %.200s: %s", page.PageNumber, s.documentID, fault.Message),
			DocumentID:      s.documentID,
			PageNumber:      page.PageNumber,
			Key:             []byte(s.documentID),
			Value:           s.encoded[i],
			SourceTopic:     s.config.Topics.PageResults,
			SourcePartition: s.partition,
			// Its offset among the page results is not known. This one is no other letter's.
			SourceOffset: -1 - s.records[i].offset,
		}}
	}
	return s.writeDeadLetters(ctx, letters...)
}

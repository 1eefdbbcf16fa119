package index

import (
	"cmp"
	"context"
	"time"

	"regstream/internal/document/version"
	"regstream/schemas"
)

// validFrom gives the time from which the next revision is what its document says.
func (w *documentWriter) validFrom(ctx context.Context, d *schemas.Document) (time.Time, error) {
	if w.seq == 0 {
		return ownDate(d), nil
	}
	var lastFrom time.Time
	var event []byte
	row := w.row(ctx, `select valid_from, event from revisions where seq = ?`, w.seq)
	err := row.Scan((*timeColumn)(&lastFrom), &event)
	if err != nil {
		return time.Time{}, err
	}
	last, err := decode[*schemas.Document](ctx, w.session, event)
	switch {
	case err != nil:
		return time.Time{}, err
	case !ownDate(d).Equal(ownDate(last)):
		return ownDate(d), nil
	case isNewText(d, last) && seenAt(d).After(lastFrom):
		// Consolidated texts often keep the dates of the first, which then don't tell when the text changed.
		return seenAt(d), nil
	}
	return lastFrom, nil
}

// isNewText is false of a revision that only reads the last again, corrects its pages or completes them.
func isNewText(d, last *schemas.Document) bool {
	isSameVersion := d.PublicationID == last.PublicationID && d.Version == last.Version
	isNamed := d.PublicationID != "" || d.Version != ""
	isCorrection := last.State == schemas.StateIncomplete || (isNamed && isSameVersion)
	return d.Changes > 0 && !isCorrection
}

// ownDate is the time from which a revision counts by its own dates.
func ownDate(d *schemas.Document) time.Time {
	published := version.OfRevision(d).PublishedAt
	switch {
	case d.State == schemas.StateWithdrawn: // its other dates are those of the text that it withdraws
		return seenAt(d)
	case d.EffectiveFrom.After(published):
		return d.EffectiveFrom
	}
	return cmp.Or(published, seenAt(d))
}

func seenAt(d *schemas.Document) time.Time {
	return cmp.Or(version.OfRevision(d).ObservedAt, d.AssembledAt, time.Unix(0, 0))
}

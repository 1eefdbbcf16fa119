package revision

import (
	"slices"

	"regstream/schemas"
)

// Reading is how a revision's pages were made from a file, as far as they say.
type Reading struct {
	readers []string // sorted, each once
	sha256  string   // of the file, if every page names the same one
}

// ReadingOf gives the reading of a version's pages.
func ReadingOf(pages []*schemas.PageResult) Reading {
	var reading Reading
	for i, page := range pages {
		reading.readers = append(reading.readers, page.Reader)
		if i == 0 {
			reading.sha256 = page.SourceSHA256
		} else if page.SourceSHA256 != reading.sha256 {
			reading.sha256 = ""
		}
	}
	slices.Sort(reading.readers)
	reading.readers = slices.Compact(reading.readers)
	return reading
}

// allowForReader deals with the changes that another reader may have caused. They are dropped only if both revisions
// are the whole of one file, and are marked otherwise.
func (r *Revision) allowForReader(previous *Revision) {
	hadText := previous.Document.Revision > 0 && previous.Document.State != schemas.StateWithdrawn
	if !hadText || slices.Equal(previous.Reading.readers, r.Reading.readers) {
		return
	}
	sameFile := r.Reading.sha256 != "" && r.Reading.sha256 == previous.Reading.sha256
	bothWhole := previous.Document.State == schemas.StateCurrent && r.Document.State == schemas.StateCurrent
	// A version that is partly corrected has pages of both readers, and may have some text twice or not at all.
	oneReaderEach := len(previous.Reading.readers) == 1 && len(r.Reading.readers) == 1
	if !sameFile || !bothWhole || !oneReaderEach {
		for _, change := range r.Changes {
			change.ReaderChanged = true
		}
		return
	}
	r.Changes = nil
	r.Overlap = Overlap{Kept: 1, Inherited: 1}
	d := &r.Document
	d.Changes, d.Added, d.Amended, d.Renumbered, d.Removed = 0, 0, 0, 0, 0
}

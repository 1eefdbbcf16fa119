package assemble

import (
	"slices"
	"time"

	"regstream/internal/document/version"
)

// isDuplicate reports whether a page is a replay that can change nothing.
func (d *documentState) isDuplicate(page pageHeader) bool {
	if !page.Replay {
		return false
	}
	current := d.current()
	if page.Version.Same(current.Version) {
		mayBeLate := current.PageCount == 0 || slices.Contains(current.MissingPages, page.Number)
		return !mayBeLate && page.Model == current.Model
	}
	return !slices.ContainsFunc(d.pages, func(other record[pageHeader]) bool {
		return other.value.Version.Same(page.Version)
	})
}

// replaysCurrent reports whether a page is a replay with no publication_id, under the current version's name. It may be
// of any publication that had this name, so it joins no new pages.
func (page pageHeader) replaysCurrent(current checkpoint) bool {
	return page.Replay && !page.Version.HasPublicationID() && page.Version.Same(current.Version)
}

// pendingVersion is a version whose pages no step has used yet.
type pendingVersion struct {
	*version.Version
	records []record[pageHeader]
}

// pendingVersions gives any replays of the current version, and then the others in the order that they began to come.
func (d *documentState) pendingVersions() []pendingVersion {
	current := d.current()
	var replayed, others []record[pageHeader]
	for _, page := range d.pages {
		if page.value.replaysCurrent(current) {
			replayed = append(replayed, page)
		} else {
			others = append(others, page)
		}
	}
	return append(groupByVersion(replayed), groupByVersion(others)...)
}

func groupByVersion(stored []record[pageHeader]) []pendingVersion {
	pages := make([]version.Page, len(stored))
	for i, page := range stored {
		pages[i] = page.value.Page
	}
	var all []pendingVersion
	for _, v := range version.Group(pages) {
		pending := pendingVersion{Version: v}
		for _, i := range v.Indexes {
			pending.records = append(pending.records, stored[i])
		}
		all = append(all, pending)
	}
	return all
}

// lastPage is the page that came last.
func (v pendingVersion) lastPage() pageHeader { return v.records[len(v.records)-1].value }

// isReady reports whether the version need wait for nothing: all its pages have come, or all that the current revision
// lacks of it. A few corrected pages must wait, since the rest of a new text may follow. So must a version
// of a document whose last count was too low, since the pages past the count would seem to be removed.
func (v pendingVersion) isReady(current checkpoint) bool {
	if current.Undercounted && !v.Same(current.Version) {
		return false
	}
	return !v.Doubtful() && (v.Whole() || v.completes(current))
}

// fillsGaps reports whether the current revision lacks every one of the pages.
func (v pendingVersion) fillsGaps(current checkpoint) bool {
	if !v.Same(current.Version) || v.Latest().Count != current.PageCount {
		return false
	}
	for number := range v.Numbers() {
		if !slices.Contains(current.MissingPages, number) {
			return false
		}
	}
	return true
}

// completes reports whether the pages are just those that the current revision lacks.
func (v pendingVersion) completes(current checkpoint) bool {
	return current.PageCount > 0 && len(v.Numbers()) == len(current.MissingPages) && v.fillsGaps(current)
}

// isOlder reports whether the version comes before the current one.
func (v pendingVersion) isOlder(current checkpoint) bool {
	if !v.Same(current.Version) {
		if order := v.CompareDates(current.Version); order != 0 {
			return order < 0
		}
		return v.wasSentBefore(current)
	}
	if v.HasPublicationID() || v.fillsGaps(current) {
		return false
	}
	if order := v.Latest().Version.CompareDates(current.Version); order != 0 {
		// A named version may be mending its date. The step tells that from an older text, once it has read both.
		return order < 0 && v.Unnamed()
	}
	return v.wasSentBefore(current)
}

func (v pendingVersion) wasSentBefore(current checkpoint) bool {
	if v.SamePartition(current.Version.Arrival) && !current.Used.cover(v.Arrival) {
		return false // whatever its offset, since the topic may have been made anew
	}
	return v.Compare(current.Version.Arrival) < 0
}

// plan closes the version.
func (v pendingVersion) plan(current checkpoint) plan {
	p := plan{
		Step:    current.Step + 1,
		Version: current.Version,
		Time:    time.Now().UTC().Truncate(time.Microsecond),
		Trace:   v.lastPage().Trace,
	}
	for _, page := range v.records {
		p.Pages = append(p.Pages, page.id)
	}
	if v.lastPage().replaysCurrent(current) {
		return p
	}
	p.Version = v.Identity
	p.Older = v.isOlder(current)
	p.Mixed = v.Mixed()
	publishedAgain := !v.HasPublicationID() && v.HasFirstPage() && !v.fillsGaps(current)
	if v.Same(current.Version) && !publishedAgain { // a correction has its version's place in the order
		p.Version.Arrival = current.Version.Arrival
	}
	return p
}

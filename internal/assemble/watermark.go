package assemble

import (
	"slices"
	"time"

	"regstream/internal/document/version"
)

// clockSkew is how far a publisher's clock may be ahead of ours.
const clockSkew = 5 * time.Minute

// watermark is how far a document's steps have used one partition of the pages topic. A page below it is a replay.
type watermark struct {
	Partition int       `json:"partition"`
	Offset    int64     `json:"offset"`
	Time      time.Time `json:"time"` // no record that was used has a later timestamp
}

// watermarks has one for each partition that the document's pages have come from. That is more than one once
// partitions have been added.
type watermarks []watermark

func (w watermarks) index(a version.Arrival) int {
	return slices.IndexFunc(w, func(mark watermark) bool {
		return a.Partition != nil && mark.Partition == *a.Partition
	})
}

// cover reports whether a record is at or before the watermark. One with an old offset and a new timestamp is not:
// the topic was made anew.
func (w watermarks) cover(a version.Arrival) bool {
	i := w.index(a)
	return i >= 0 && *a.Offset <= w[i].Offset && !a.Time.After(w[i].Time)
}

// raisedTo gives watermarks that cover the pages too.
func (w watermarks) raisedTo(pages []record[pageHeader]) watermarks {
	w = slices.Clone(w)
	for _, page := range pages {
		w = w.raised(page.value.Version.Arrival, page.value.Time)
		w = w.raised(page.value.latestRecord(), page.value.Time)
	}
	return w
}

// raised changes the watermarks to cover a record, whose result was written at a time.
func (w watermarks) raised(a version.Arrival, written time.Time) watermarks {
	if a.Partition == nil || w.cover(a) {
		return w
	}
	mark := watermark{*a.Partition, *a.Offset, a.Time}
	if a.Time.IsZero() {
		mark.Time = written.Add(clockSkew)
	}
	i := w.index(a)
	if i < 0 {
		return append(w, mark)
	}
	if w[i].Time.After(mark.Time) {
		mark.Time = w[i].Time
	}
	w[i] = mark
	return w
}

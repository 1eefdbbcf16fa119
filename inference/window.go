package inference

import (
	"slices"

	"regstream/internal/onnx"
)

// Window is a run of a page that the model reads at once. It counts groups, which are tokens unless the model skims.
type Window struct {
	page   *Page
	groups onnx.Range
}

// Len is the number of groups that the model reads, special tokens included.
func (w *Window) Len() int { return w.groups.Len() + w.page.specials() }

func (w *Window) tokens() int {
	return w.page.edges[w.groups.End] - w.page.edges[w.groups.Start] + w.page.specials()
}

// newFeed lays out a batch of padding in a buffer, which it grows as needed.
func newFeed(buffer *[]int64, rows, groups, tokens int, padID int64) onnx.Feed {
	byToken, byGroup := rows*tokens, rows*groups
	size := 4*byToken + 2*byGroup
	*buffer = slices.Grow((*buffer)[:0], size)[:size]
	clear(*buffer)
	rest := *buffer
	take := func(n int) []int64 {
		taken := rest[:n]
		rest = rest[n:]
		return taken
	}
	feed := onnx.Feed{
		Batch: rows, Rows: groups,
		IDs: take(byToken), Layout: take(byToken), Types: take(byToken), Cues: take(byToken),
		Mask: take(byGroup), Sizes: take(byGroup),
	}
	for i := range feed.IDs {
		feed.IDs[i] = padID
	}
	return feed
}

// fill writes the window at the start of a row of a feed.
func (w *Window) fill(feed onnx.Feed, row int) {
	page := w.page
	prefix := page.prefix
	from, to := page.edges[w.groups.Start], page.edges[w.groups.End]

	firstToken := row * len(feed.IDs) / feed.Batch
	ids := feed.IDs[firstToken:]
	copy(ids, prefix)
	copy(ids[len(prefix):], page.encoding.IDs[from:to])
	copy(ids[len(prefix)+to-from:], page.suffix)
	copy(feed.Layout[firstToken+len(prefix):], page.encoding.Layout[from:to])
	if page.cues != nil {
		copy(feed.Cues[firstToken+len(prefix):], page.cues[from:to])
	}

	mask, sizes := feed.Mask[row*feed.Rows:], feed.Sizes[row*feed.Rows:]
	for i := range w.Len() {
		mask[i], sizes[i] = 1, 1
	}
	for i := range w.groups.Len() {
		group := w.groups.Start + i
		sizes[len(prefix)+i] = int64(page.edges[group+1] - page.edges[group])
	}
}

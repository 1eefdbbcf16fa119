package inference

import "slices"

// Window is a run of a page that the model reads at once. It counts groups, which are tokens unless the model skims.
type Window struct {
	page       *Page
	start, end int
	// The groups that have more context here than in any other window, and so take their prediction from it.
	keepStart, keepEnd int
}

// planWindows covers n groups with the fewest windows of at most size, all about as long as each other, so that none
// is left with little context. overlap must be less than size.
func planWindows(n, size, overlap int) []*Window {
	if n == 0 {
		return nil
	}
	if n <= size {
		return []*Window{{end: n, keepEnd: n}}
	}
	stride := size - overlap
	windows := make([]*Window, (n-overlap+stride-1)/stride)
	edge := func(i int) int { return i * (n - overlap) / len(windows) }
	for i := range windows {
		windows[i] = &Window{start: edge(i), end: edge(i+1) + overlap, keepStart: edge(i) + overlap/2, keepEnd: edge(i+1) + overlap/2}
	}
	windows[0].keepStart, windows[len(windows)-1].keepEnd = 0, n
	return windows
}

// Len is the number of groups that the model reads, special tokens included.
func (w *Window) Len() int { return w.end - w.start + w.page.tokenizer.specials() }

// fill writes the window at the start of a row of each input. ids has so many slots for each group.
func (w *Window) fill(ids, mask, layout []int64, slots int) {
	p, n := w.page, 0
	put := func(tokens []int64, layoutID int64) {
		copy(ids[n*slots:], tokens)
		mask[n], layout[n] = 1, layoutID
		n++
	}
	for special := range slices.Chunk(p.tokenizer.prefix, 1) {
		put(special, 0)
	}
	for i := w.start; i < w.end; i++ {
		put(p.ids[p.edges[i]:p.edges[i+1]], p.layout[p.edges[i]])
	}
	for special := range slices.Chunk(p.tokenizer.suffix, 1) {
		put(special, 0)
	}
}

// keep stores the window's share of its logits in the page.
func (w *Window) keep(logits []float32, width int) {
	for i := w.keepStart; i < w.keepEnd; i++ {
		group := logits[(len(w.page.tokenizer.prefix)+i-w.start)*width:]
		for head, spec := range w.page.specs {
			n := len(spec.Classes)
			copy(w.page.logits[head][i*n:], group[:n])
			group = group[n:]
		}
	}
}

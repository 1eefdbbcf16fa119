package inference

import "slices"

// Window is a run of a page that the model reads at once. It counts groups, which are tokens unless the model skims.
type Window struct {
	page       *Page
	start, end int
	// The groups that have more context here than in any other window, and so take their prediction from it.
	keepStart, keepEnd int
}

// planWindows covers n tokens with the fewest windows of at most size, all about as long as each other, so that none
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

// cut gives a page its windows, and groups that don't cross their edges.
func (p *Page) cut(size, overlap int, groups grouping) {
	p.Windows, p.edges = planWindows(len(p.ids), size, overlap), groups.edges(p.ids, p.layout)
	for _, w := range p.Windows {
		p.edges = append(p.edges, w.start, w.end, w.keepStart, w.keepEnd)
	}
	slices.Sort(p.edges)
	p.edges = slices.Compact(p.edges)
	for _, w := range p.Windows {
		w.page = p
		for _, edge := range []*int{&w.start, &w.end, &w.keepStart, &w.keepEnd} {
			*edge, _ = slices.BinarySearch(p.edges, *edge)
		}
	}
}

// Len is the number of groups that the model reads, special tokens included.
func (w *Window) Len() int { return w.end - w.start + w.page.tokenizer.specials() }

func (w *Window) tokens() int {
	return w.page.edges[w.end] - w.page.edges[w.start] + w.page.tokenizer.specials()
}

// fill writes the window at the start of a row of each input: ids and layout by token, and the others by group.
func (w *Window) fill(ids, layout, mask, sizes []int64) {
	p, before := w.page, len(w.page.tokenizer.prefix)
	from, to := p.edges[w.start], p.edges[w.end]
	copy(ids, p.tokenizer.prefix)
	copy(ids[before:], p.ids[from:to])
	copy(ids[before+to-from:], p.tokenizer.suffix)
	copy(layout[before:], p.layout[from:to])
	for i := range w.Len() {
		mask[i], sizes[i] = 1, 1
	}
	for i := w.start; i < w.end; i++ {
		sizes[before+i-w.start] = int64(p.edges[i+1] - p.edges[i])
	}
}

// keep stores the window's share of its logits in the page.
func (w *Window) keep(logits []float32, width int) {
	if sum := w.page.sum; sum != nil {
		for row := range slices.Chunk(logits[:w.Len()*width], width) {
			for i, value := range row {
				sum[i] += value
			}
		}
		return
	}
	for i := w.keepStart; i < w.keepEnd; i++ {
		group := logits[(len(w.page.tokenizer.prefix)+i-w.start)*width:]
		for head, spec := range w.page.specs {
			n := len(spec.Classes)
			copy(w.page.logits[head][i*n:], group[:n])
			group = group[n:]
		}
	}
}

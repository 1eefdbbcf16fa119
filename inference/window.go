package inference

// Window is a run of a page's tokens that the model reads at once.
type Window struct {
	page       *Page
	start, end int
	// The tokens that have more context here than in any other window, and so take their prediction from it.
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

// Len is the number of tokens that the model reads, special ones included.
func (w *Window) Len() int { return w.end - w.start + w.page.tokenizer.specials() }

// fill writes the window at the start of a row of each input.
func (w *Window) fill(ids, mask, layout []int64) {
	n := copy(ids, w.page.tokenizer.prefix)
	copy(layout[n:], w.page.layout[w.start:w.end])
	n += copy(ids[n:], w.page.ids[w.start:w.end])
	n += copy(ids[n:], w.page.tokenizer.suffix)
	for i := range n {
		mask[i] = 1
	}
}

// keep stores the window's share of its logits in the page.
func (w *Window) keep(logits []float32, width int) {
	for i := w.keepStart; i < w.keepEnd; i++ {
		row := w.page.rows[i]
		if row < 0 {
			continue
		}
		token := logits[(len(w.page.tokenizer.prefix)+i-w.start)*width:]
		for head, spec := range w.page.specs {
			n := len(spec.Classes)
			copy(w.page.logits[head][row*n:], token[:n])
			token = token[n:]
		}
	}
}

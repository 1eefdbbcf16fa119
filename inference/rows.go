package inference

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"regstream/internal/tagging"
)

// rowsScheme names how a page becomes rows: internal/heading makes their texts and cues, and this file their tokens.
// training/regstream_training/taggers/pieces.py does the same.
const rowsScheme = "pieces-cues/1"

// A row is read as its first and last tokens, and as many cues.
const (
	rowSlots = 12
	rowFirst = 9
)

func (t *tagger) TagRows(ctx context.Context, texts []string, cues []int64) (map[string]tagging.Head, error) {
	if len(cues) != rowSlots*len(texts) {
		return nil, fmt.Errorf("%d cues for %d rows", len(cues), len(texts))
	}
	m := t.model
	m.inUse.RLock()
	defer m.inUse.RUnlock()
	if m.closed {
		return nil, errClosed
	}
	ids, layout, err := m.tokenizer.slots(texts)
	if err != nil {
		return nil, err
	}
	page := &Page{specs: m.heads, logits: make([][]float32, len(m.heads))}
	for _, w := range planWindows(len(texts), m.window, m.overlap) {
		from, to := w.start*rowSlots, w.end*rowSlots
		err := m.session.feed(ctx, [][]int64{ids[from:to], nil, layout[from:to], nil, cues[from:to]}, 1, w.end-w.start, nil, func(logits []float32) {
			page.appendRows(w, logits, m.session.width)
		})
		if err != nil {
			return nil, err
		}
	}
	return headsAs[tagging.Head](page), nil
}

// slots gives each text's token ids and layout ids. The first tokens come first and the last ones last, with 0 between.
func (t *tokenizer) slots(texts []string) (ids, layout []int64, err error) {
	page, err := t.encode(strings.Join(texts, "\n"))
	if err != nil {
		return nil, nil, err
	} else if len(page.ids) != len(page.Tokens.ID) {
		return nil, nil, fmt.Errorf("%s makes tokens of white space, which rows cannot have", tokenizerFile)
	}
	ids, layout = make([]int64, rowSlots*len(texts)), make([]int64, rowSlots*len(texts))
	first, offset := 0, 0
	for row, text := range texts {
		offset += utf8.RuneCountInString(text) + 1
		end, _ := slices.BinarySearch(page.Tokens.Start, offset)
		last := max(first, end-(rowSlots-rowFirst))
		for _, pair := range [][2][]int64{{ids, page.ids}, {layout, page.layout}} {
			copy(pair[0][row*rowSlots:][:rowFirst], pair[1][first:end])
			copy(pair[0][(row+1)*rowSlots-(end-last):], pair[1][last:end])
		}
		first = end
	}
	return ids, layout, nil
}

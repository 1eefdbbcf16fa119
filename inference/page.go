package inference

import (
	"slices"
	"sync"

	"regstream/internal/onnx"
	"regstream/internal/text/tagging"
)

// Tokens describes a page's tokens in parallel slices: their ID, Start and End in code points, and whether each opens a
// word or a line. Tokens of white space alone, which byte-level tokenizers make, are read by the model but left out.
type Tokens = tagging.Tokens

// Head is one of the model's predictions: its Classes, and their Probabilities for each of a page's [Tokens].
type Head = tagging.Head

// Page is a tokenized text on its way through a [Model].
type Page struct {
	Tokens  Tokens
	Windows []*Window // none if the text is blank

	prefix, suffix []int64 // the special tokens around a window
	cues           []int64 // for each of the encoding's tokens, if the model reads rows
	encoding       onnx.Encoding
	edges          []int // where each group starts among the encoding's tokens, and then their end
	// logits has a row for each group. It is most of a page's memory, so it is made when the first window has run.
	logits func() onnx.Logits
}

// logitsOnce makes room for so many rows at its first call.
func (m *Model) logitsOnce(rows int) func() onnx.Logits {
	return sync.OnceValue(func() onnx.Logits { return m.bundle.NewLogits(rows) })
}

func (p *Page) specials() int { return len(p.prefix) + len(p.suffix) }

// cut gives a page its windows, and groups that don't cross their edges.
func (p *Page) cut(windowing onnx.Windowing, groups onnx.Groups) {
	ranges := windowing.Cover(len(p.encoding.IDs))
	p.edges = groupEdges(groups, p.encoding)
	for _, r := range ranges {
		p.edges = append(p.edges, r.Start, r.End, r.KeepStart, r.KeepEnd)
	}
	slices.Sort(p.edges)
	p.edges = slices.Compact(p.edges)

	groupAt := func(token int) int {
		group, _ := slices.BinarySearch(p.edges, token)
		return group
	}
	for _, r := range ranges {
		p.Windows = append(p.Windows, &Window{page: p, groups: onnx.Range{
			Start: groupAt(r.Start), End: groupAt(r.End), KeepStart: groupAt(r.KeepStart), KeepEnd: groupAt(r.KeepEnd),
		}})
	}
}

// Heads returns the probabilities by head name. A head named in pooled may keep its logits instead, which is quicker.
// Call it once, after every window has run: it works in place.
func (p *Page) Heads(pooled ...string) map[string]Head {
	logits := p.logits()
	groups := len(p.edges) - 1
	if groups == len(p.encoding.IDs) && groups == len(p.Tokens.ID) {
		return logits.Heads(pooled...)
	}
	heads := logits.Heads()
	for name, head := range heads {
		heads[name] = p.spread(head)
	}
	return heads
}

// spread gives each of Tokens the row of its group.
func (p *Page) spread(byGroup Head) Head {
	width := len(byGroup.Classes)
	byToken := make([]float32, 0, len(p.Tokens.ID)*width)
	for group := range len(p.edges) - 1 {
		for _, row := range p.encoding.Rows[p.edges[group]:p.edges[group+1]] {
			if row >= 0 {
				byToken = append(byToken, byGroup.Probabilities[group*width:][:width]...)
			}
		}
	}
	return Head{Classes: byGroup.Classes, Probabilities: byToken}
}

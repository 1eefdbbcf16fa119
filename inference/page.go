package inference

import (
	"math"
	"slices"

	"regstream/internal/snippet"
	"regstream/internal/tagging"
)

// Tokens describes a page's tokens in parallel slices. Tokens of white space alone, which byte-level tokenizers
// make, are read by the model but left out here.
type Tokens struct {
	ID         []int64
	Start, End []int  // in code points of the text as it was given
	OpensWord  []bool // white space comes before it
	OpensLine  []bool // a line break comes before it
	InLongLine []bool // its line is longer than a printed one, or is the page's only line
}

// Head is one of the model's predictions for each of a page's [Tokens].
type Head struct {
	Classes       []string
	Probabilities []float32 // token by token, len(Classes) for each
}

// Page is a tokenized text on its way through a [Model].
type Page struct {
	Tokens  Tokens
	Windows []*Window // none if the text is blank

	model       *Model // whose graph its windows run on
	tokenizer   *tokenizer
	ids, layout []int64
	rows        []int // where each id is in Tokens, or -1
	edges       []int // where each group starts in ids, and then their end
	specs       []headSpec
	logits      [][]float32 // by head, a row for each group; each window writes rows of its own
	sum         []float32   // of all its rows, which an encoder keeps in place of logits
}

// Heads returns the probabilities by head name. Call it once, after every window has run: it works in place.
func (p *Page) Heads() map[string]Head {
	heads := make(map[string]Head, len(p.specs))
	for i, spec := range p.specs {
		for row := range slices.Chunk(p.logits[i], len(spec.Classes)) {
			softmax(row)
		}
		heads[spec.Name] = Head{spec.Classes, p.spread(p.logits[i], len(spec.Classes))}
	}
	p.logits = nil
	if tags, ok := heads[tagsHead]; ok && len(heads) == 1 {
		return splitTags(tags)
	}
	return heads
}

// headsAs is [Page.Heads] in the type of a text package.
func headsAs[H tagging.Head | snippet.Head](p *Page) map[string]H {
	heads := map[string]H{}
	for name, head := range p.Heads() {
		heads[name] = H(head)
	}
	return heads
}

// appendRows keeps a window's share of its logits, for a model that reads rows with no special tokens around them.
func (p *Page) appendRows(w *Window, logits []float32, width int) {
	for row := range slices.Chunk(logits[(w.keepStart-w.start)*width:(w.keepEnd-w.start)*width], width) {
		for i, head := range p.specs {
			p.logits[i], row = append(p.logits[i], row[:len(head.Classes)]...), row[len(head.Classes):]
		}
	}
}

// spread gives each of Tokens the row of its group.
func (p *Page) spread(groups []float32, width int) []float32 {
	if p.edges == nil || (len(p.edges)-1 == len(p.ids) && len(p.ids) == len(p.Tokens.ID)) {
		return groups
	}
	tokens := make([]float32, 0, len(p.Tokens.ID)*width)
	for group := range len(p.edges) - 1 {
		for _, row := range p.rows[p.edges[group]:p.edges[group+1]] {
			if row >= 0 {
				tokens = append(tokens, groups[group*width:][:width]...)
			}
		}
	}
	return tokens
}

func softmax(row []float32) {
	top := slices.Max(row)
	var sum float32
	for i, logit := range row {
		row[i] = float32(math.Exp(float64(logit - top)))
		sum += row[i]
	}
	for i := range row {
		row[i] /= sum
	}
}

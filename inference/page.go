package inference

import (
	"math"
	"slices"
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

	tokenizer   *tokenizer
	ids, layout []int64
	rows        []int // where each id is in Tokens, or -1
	specs       []headSpec
	logits      [][]float32 // by head; each window writes rows of its own
}

// Heads returns the probabilities by head name. Call it once, after every window has run: it works in place.
func (p *Page) Heads() map[string]Head {
	heads := make(map[string]Head, len(p.specs))
	for i, spec := range p.specs {
		for row := range slices.Chunk(p.logits[i], len(spec.Classes)) {
			softmax(row)
		}
		heads[spec.Name] = Head{spec.Classes, p.logits[i]}
	}
	p.logits = nil
	if tags, ok := heads[tagsHead]; ok && len(heads) == 1 {
		return splitTags(tags)
	}
	return heads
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

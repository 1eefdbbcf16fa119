// Package tagging is a text's tokens and spans, and what a model says of them. It needs no model itself.
package tagging

import (
	"slices"
	"unicode"
)

// Tokens describes a text's tokens in parallel slices.
type Tokens struct {
	ID         []int64
	Start, End []int  // in code points of the text as it was given
	OpensWord  []bool // white space comes before it
	OpensLine  []bool // a line break comes before it
	InLongLine []bool // its line is longer than a printed one, or is the text's only line
}

// Head is one of a model's predictions: a probability for each class of each row. A row is a token, a piece of a line
// or a sentence. The zero Head stands for one that the model lacks.
type Head struct {
	Classes       []string
	Probabilities []float32 // row by row
	// Logits stands in the place of Probabilities in a head that is only pooled, which needs no softmax.
	Logits []float32
}

// At is the probability that a row has one of the classes. It is 0 for a class that the head lacks.
func (h Head) At(row int, classes ...string) (sum float64) {
	for _, class := range classes {
		if column := slices.Index(h.Classes, class); column >= 0 {
			sum += float64(h.Probabilities[row*len(h.Classes)+column])
		}
	}
	return sum
}

// Label is one valid path through the ontology.
type Label struct{ Theme, Topic, Subtopic string }

// EvidencePieces is how many facts about a snippet its confidence is computed from.
const EvidencePieces = 6

// Calibration is fitted on pages that were kept from training. It makes a model's confidences into probabilities,
// and is zero for a model that has none.
type Calibration struct {
	Confidence       []float64 `json:"confidence"` // the weight of each piece of a snippet's evidence
	LabelTemperature float64   `json:"label_temperature"`
	KindTemperature  float64   `json:"kind_temperature"`
	// PartSiblings says that the labels have each entry of a list or a glossary apart, more often than the model does.
	PartSiblings bool `json:"part_siblings"`
}

// Text is a text and its tokens.
type Text struct {
	Runes []rune
	Tokens
}

// InsideWord reports whether a token goes on with the word or the number of the one before it.
func (t Text) InsideWord(token int) bool {
	if token == 0 {
		return false
	}
	at := t.Start[token]
	return at < t.End[token-1] || (at > 0 && inWord(t.Runes[at-1]) && inWord(t.Runes[at]))
}

func inWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) }

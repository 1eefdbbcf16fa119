// Package sentence cuts a text into sentences, from a tagger's begin and end tags.
package sentence

import (
	"regstream/internal/marker"
	"regstream/internal/tagging"
	"regstream/schemas"
)

// Split gives sentences that together hold all of the text but the blanks between them. The tags are B, I, E, and S for
// a sentence of one token.
func Split(text tagging.Text, tags tagging.Head) []schemas.Span {
	var sentences []schemas.Span
	start := 0
	for i := 1; i < len(text.Start); i++ {
		if tags.At(i-1, "E", "S")+tags.At(i, "B", "S") <= 1 || text.InsideWord(i) {
			continue
		}
		sentence := tagging.Trim(text.Runes, start, text.Start[i])
		// Court decisions count a paragraph's number as a sentence, and a provision's belongs to its text.
		if sentences != nil || !marker.Is(tagging.Words(text.Runes, sentence)) {
			sentences, start = append(sentences, sentence), text.Start[i]
		}
	}
	if last := tagging.Trim(text.Runes, start, len(text.Runes)); last.Start < last.End {
		sentences = append(sentences, last)
	}
	return sentences
}

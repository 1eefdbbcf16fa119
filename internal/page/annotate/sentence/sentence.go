// Package sentence cuts a text into sentences, from a tagger's begin and end tags.
package sentence

import (
	"regexp"

	"regstream/internal/text/marker"
	"regstream/internal/text/tagging"
	"regstream/schemas"
)

// Split gives sentences that together hold all of the text but the blanks between them. The tags are B, I, E, and S for
// a sentence of one token.
func Split(text tagging.Text, tags tagging.Head) []schemas.Span {
	var sentences []schemas.Span
	start := 0
	for i := 1; i < len(text.Start); i++ {
		isTagged := tags.At(i-1, "E", "S")+tags.At(i, "B", "S") > 1
		isBoundary := isTagged || endsInInitials(text.Runes, text.Start[i])
		if !isBoundary || text.InsideWord(i) {
			continue
		}
		sentence := tagging.Trim(text.Runes, start, text.Start[i])
		// Court decisions count a paragraph's number as a sentence, and a provision's belongs to its text.
		if sentences != nil || !marker.Is(tagging.Words(text.Runes, sentence)) {
			sentences = append(sentences, sentence)
			start = text.Start[i]
		}
	}
	if last := tagging.Trim(text.Runes, start, len(text.Runes)); last.Start < last.End {
		sentences = append(sentences, last)
	}
	return sentences
}

var (
	initials = regexp.MustCompile(`\s(?:[A-Z]\.){2,3}\s+$`)
	opener   = regexp.MustCompile(`^(?:The|An?|It|Its|This|These|They|If|In|Each|Every|Any|Such|When|Where|However),?\s`)
)

// endsInInitials reports whether a sentence ends in such as "U.S." before an offset, where the next word shows it.
func endsInInitials(text []rune, at int) bool {
	const reach = 10
	if at < len("U.S. ") || text[at-2] != '.' && text[at-3] != '.' {
		return false
	}
	before, after := text[max(at-reach, 0):at], text[at:min(at+reach, len(text))]
	return initials.MatchString(string(before)) && opener.MatchString(string(after))
}

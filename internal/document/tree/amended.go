package tree

import (
	"regstream/internal/document/tree/numbering"
	"regstream/internal/document/tree/passage"
)

// quoteNewWording takes the numbers from the new words that an amendment gives without quotation marks. Words that open
// with a whole citation, such as "501.1736" or "Section 4", keep it.
func quoteNewWording(text []*passage.Passage, numbers []*numbering.Number) {
	for i := 0; i+1 < len(text); i++ {
		first := numbers[i+1]
		if first == nil || first.Parent != i || first.Rank <= numbering.Section || first.Rank == numbering.Dotted {
			continue
		}
		if text[i+1].Evidence == passage.Stated || !text[i].AnnouncesNewWords() || !isInAmendment(text, numbers, i) {
			continue
		}
		last := i + 1
		for j := last; j < len(text) && (numbers[j] == nil || numbers[j].Parent >= i); j++ {
			if numbers[j] != nil {
				last = j
			}
		}
		for j := i + 1; j <= last; j++ {
			text[j].Quoted, numbers[j] = true, nil
		}
		i = last
	}
	for _, number := range numbers {
		if number != nil && number.Previous != numbering.None && numbers[number.Previous] == nil {
			number.Previous, number.Fit = numbering.None, numbering.Breaks
		}
	}
}

// isInAmendment reports whether a numbered passage, or one that it is in, amends another text.
func isInAmendment(text []*passage.Passage, numbers []*numbering.Number, at int) bool {
	for ; at != numbering.None; at = numbers[at].Parent {
		if text[at].IsInstruction() {
			return true
		}
	}
	return false
}

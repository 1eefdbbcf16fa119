package reference

import (
	"strings"
	"unicode"

	"regstream/internal/page/annotate/prose"
	"regstream/schemas"
)

var otherKinds = prose.SetOf(`rule regulation order policy principles requirements norms terms treaty agreement protocol
	statute bill scheme instrument resolution resolutions decision note notes notices release rts its gls tariff
	legislation regs directives accord bulletin folio proclamation notification instruction`)

// isKind is true of a word for a kind of text, in lower case.
func isKind(word string) bool {
	return instruments[word] || openers[word] || closers[word] || otherKinds[word]
}

// withWholeNames gives each act of the tagger's its whole name. A name does not start or end among capitalised words or
// inside a bracket, and the sentence's own words after it are no part of it.
func (r reader) withWholeNames(found []schemas.Reference) []schemas.Reference {
	var whole []schemas.Reference
	for k, ref := range found {
		start, end := r.wordAt(ref.Start), r.wordAt(ref.End-1)+1
		if ref.Type == Act && end > start+1 && end <= len(r.Words) {
			floor, ceiling := 0, len(r.Words)
			if k > 0 {
				floor = r.wordAt(whole[k-1].End-1) + 1
			}
			if k+1 < len(found) {
				ceiling = r.wordAt(found[k+1].Start)
			}
			if first := r.nameStart(start, end, floor); first < start {
				ref.Start = r.Words[first].Start
			}
			if last := r.nameEnd(start, end, ceiling); last != end {
				ref.End = r.Words[last-1].End
			}
		}
		whole = append(whole, ref)
	}
	return whole
}

// nameStart gives the first word of the name that has the words from start up to end, but none before word floor.
func (r reader) nameStart(start, end, floor int) int {
	for i := start; i < end; i++ {
		if r.At(i) != ")" {
			continue
		}
		if bracket := r.openingBracket(i, max(floor, start-longestTitle)); bracket < start && bracket >= floor {
			if first := r.titleStart(i+1, floor); first < bracket {
				return first
			}
		}
	}
	for start > floor && r.isInName(start-1) && !isKind(r.At(start-1)) && !isPossessive(r.At(start-1)) &&
		r.IsWord(start-2) {
		start--
	}
	return start
}

func isPossessive(word string) bool {
	return strings.HasSuffix(word, "’s") || strings.HasSuffix(word, "'s")
}

// nameEnd gives the word after the name that has the words from start up to end, but none from word ceiling on.
func (r reader) nameEnd(start, end, ceiling int) int {
	if isKind(r.At(end-1)) || !r.IsWord(end-1) || strings.ContainsFunc(r.At(end-1), unicode.IsDigit) {
		return end
	}
	if r.startsWithCapital(end - 1) {
		for end < ceiling && r.isInName(end) && !isKind(r.At(end-1)) {
			end++
		}
		return end
	}
	// Words in lower case end a title only as its subject or its date.
	last := end - 1
	for last > start && !r.HasCapital(last) && !prose.StartsWithDigit(r.At(last)) {
		last--
	}
	if isKind(r.At(last)) && last > start && !opensSubject[r.At(last+1)] {
		return last + 1
	}
	return end
}

// isInName is true of a word whose capital may be that of a title.
func (r reader) isInName(i int) bool {
	return r.startsWithCapital(i) && !notInTitle[r.At(i)] && !isPossessiveInitials(r.Text(i))
}

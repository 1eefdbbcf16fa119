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

var beforeNextTitle = prose.PhrasesOf("and, and the, or, or the, the")

// withTitlesApart parts the tagger's "Ferry Convention and the Harbour Code" in two. Each part has a word for its kind,
// and the second ends in it.
func (r reader) withTitlesApart(found []schemas.Reference) []schemas.Reference {
	var apart []schemas.Reference
	for _, ref := range found {
		start, end := r.wordAt(ref.Start), r.wordAt(ref.End-1)+1
		if ref.Type == Act && isKind(r.At(end-1)) && r.HasCapital(end-1) {
			if first, second := r.secondTitle(start, end); second < end-1 {
				span := schemas.Span{Start: ref.Start, End: r.Words[first].End}
				apart = append(apart, schemas.Reference{Span: span, Type: Act})
				ref.Start = r.Words[second].Start
			}
		}
		apart = append(apart, ref)
	}
	return apart
}

// secondTitle gives the last word of one title and the first of the next, among the words from start up to end. second
// is end if they are one title.
func (r reader) secondTitle(start, end int) (first, second int) {
	second = end - 1
	for second > start && r.isInName(second-1) {
		second--
	}
	gap := r.Ending(beforeNextTitle, second)
	isPartOfSubject := gap == 1 && r.Text(second-1) == "the"
	first = r.lastWord(second - gap)
	if gap == 0 || isPartOfSubject || first <= start || !r.Has(headsOfTitles, start, first+1) {
		return 0, end
	}
	return first, second
}

var headsOfTitles = prose.SetOf("act law code convention regulations directive guidelines scheme rulebook")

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
	for start > floor && r.isInName(start-1) && !isKind(r.At(start-1)) && !prose.IsPossessive(r.At(start-1)) &&
		r.IsWord(start-2) {
		start--
	}
	return start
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

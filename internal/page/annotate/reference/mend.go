package reference

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"regstream/internal/page/annotate/prose"
	"regstream/internal/text/citation"
	"regstream/schemas"
)

// reader is a text and its words.
type reader struct {
	prose.Words
	text []rune
}

// wordAt gives the first word that ends after an offset.
func (r reader) wordAt(offset int) int {
	i, _ := slices.BinarySearchFunc(r.Words, offset+1, func(w prose.Word, end int) int { return w.End - end })
	return i
}

// mend corrects the tagger where the form of a reference leaves no doubt.
func mend(text []rune, tagged []schemas.Reference) []schemas.Reference {
	r := reader{prose.Split(text), text}
	found := withWholeEnds(text, overlay(tagged, codeUnits(text), keepLongerEnd))
	found, suggested := r.withoutBareInitials(found)
	found = r.withWholeNames(r.withTitlesApart(found))
	found = slices.DeleteFunc(found, func(ref schemas.Reference) bool { return !r.isPlausible(ref) })
	found = overlay(found, r.statutoryCitations(), replace)
	found = overlay(found, r.unitsOfModules(), keepLongerEnd)
	found = overlay(found, r.plainUnits(), fillGap)
	found = overlay(found, r.titlesOfActs(found), replace)
	found = overlay(found, r.titlesWithSubjects(found), widen)
	found = overlay(found, r.titlesOfGuides(found), widen)
	found = overlay(found, r.otherTitles(found), fillGap)
	found = overlay(found, r.quotedTitles(), replace)
	found = overlay(found, r.numberedActs(), widen)
	found = r.withoutActNumbers(found)
	return overlay(found, r.shortNames(found, suggested), fillGap)
}

// rule says what becomes of a reference that a fixed form gives, where it overlaps some that are already found.
type rule int

const (
	fillGap       rule = iota // it is left out
	replace                   // it takes their place
	keepLongerEnd             // it takes their place, with the rest of one that goes on after it
	widen                     // it does so too, unless one of them starts before it or is of another type
)

// overlay merges two lists of references. Each is in order and has no overlap, and so is the result.
func overlay(found, fixed []schemas.Reference, how rule) []schemas.Reference {
	var all []schemas.Reference
	for i, ref := range fixed {
		for len(found) > 0 && found[0].End <= ref.Start {
			all = append(all, found[0])
			found = found[1:]
		}
		overlaps := len(found) > 0 && found[0].Start < ref.End
		yields := how == fillGap || (how == widen && !covers(ref, found))
		if (overlaps && yields) || (len(all) > 0 && all[len(all)-1].End > ref.Start) {
			continue
		}
		end := ref.End
		for ; len(found) > 0 && found[0].Start < end; found = found[1:] {
			if first := found[0]; how == keepLongerEnd && first.Start < ref.Start-longestLeadIn {
				first.End = ref.Start // an earlier member of a list
				all = append(all, first)
			}
			if how != replace && found[0].Type == ref.Type {
				ref.End = max(ref.End, found[0].End)
			}
		}
		if i+1 < len(fixed) && fixed[i+1].Start >= end && fixed[i+1].Start < ref.End {
			ref.End = fixed[i+1].Start
			if how == widen {
				ref.End = end
			}
		}
		all = append(all, ref)
	}
	return append(all, found...)
}

// covers reports whether a reference holds the start of each that it overlaps, and all of one of another type.
// None of those ends before it.
func covers(ref schemas.Reference, found []schemas.Reference) bool {
	for ; len(found) > 0 && found[0].Start < ref.End; found = found[1:] {
		if found[0].Start < ref.Start || (found[0].End > ref.End && found[0].Type != ref.Type) {
			return false
		}
	}
	return true
}

// longestLeadIn, in code points, is what may stand before a fixed form and be no reference of its own.
const longestLeadIn = 2

var (
	closing       = regexp.MustCompile(`^[0-9A-Za-z. ]{0,12}\)`)
	numberGoesOn  = regexp.MustCompile(`^(?:[./\-][0-9][0-9A-Za-z]*|` + citation.Bracket + `)*`)
	serialGoesOn  = regexp.MustCompile(`^(?:(?:[/_\-]|/\s)[0-9A-Z][0-9A-Za-z]*)*`)
	serialFollows = regexp.MustCompile(`^\.\s?[0-9A-Z]+(?:(?:[/_\-]|/\s)[0-9A-Z][0-9A-Za-z]*)*`)
	looseEnd      = regexp.MustCompile(`(?:[\s,;:(\[\-–—./]|\s(?:and|or|to|of|the|on))$`)
	// A line's number or a footnote's mark, which the tagger has taken for part of a unit.
	strayNumber  = regexp.MustCompile(`[0-9)](\s(?:of|for)\s[0-9]{1,3}|\.\s[a-z])$|\)(\.[0-9]{1,3})$`)
	endsInNumber = regexp.MustCompile(`[\sA-Z-][0-9]+$`)
	// A title's short name, which is a reference of its own.
	bracketedInitials = regexp.MustCompile(`\s\([A-Z]{3,7}\)[0-9]{0,3}$`)
	leadIn            = regexp.MustCompile(`^(?:[Tt]he|[Ii]n|[Uu]nder|[Ss]ee|to|requirement in)\s+`)
	// The number of the next provision, after the end of a sentence.
	nextProvision = regexp.MustCompile(`(?:\)|\.[0-9]+)(\.\s\([0-9a-z]+\))$`)
)

// withWholeEnds joins the pieces of a title, and moves each end that is in the wrong place.
func withWholeEnds(text []rune, found []schemas.Reference) []schemas.Reference {
	var mended []schemas.Reference
	for _, ref := range found {
		if last := len(mended) - 1; last >= 0 {
			before := mended[last]
			if ref.Type == Act && before.Type == Act && isOneTitle(text, before.Span, ref.Span) {
				ref.Start = before.Start
				mended = mended[:last]
			} else if ref.Start < before.End {
				continue
			}
		}
		ref.Start += utf8.RuneCountInString(leadIn.FindString(string(text[ref.Start:ref.End])))
		ref.End = wholeEnd(text, ref)
		mended = append(mended, ref)
	}
	return mended
}

// isOneTitle is true of two spans that overlap, that a hyphen joins, or where the second closes a bracket that opens
// between them.
func isOneTitle(text []rune, a, b schemas.Span) bool {
	if b.Start < a.End {
		return b.End > a.End
	}
	gap, second := string(text[a.End:b.Start]), string(text[b.Start:b.End])
	return gap == "-" || (strings.TrimSpace(gap) == "(" && openBrackets(second) < 0 && !strings.HasSuffix(second, ")"))
}

func openBrackets(text string) int { return strings.Count(text, "(") - strings.Count(text, ")") }

// wholeEnd moves an end that is inside a number or a bracket, or after a joining word.
func wholeEnd(text []rune, ref schemas.Reference) int {
	const reach = 60
	own := strings.TrimRight(string(text[ref.Start:ref.End]), ".-/")
	if ref.Type == Unit {
		own = withinSentence(own)
	}
	end := ref.Start + utf8.RuneCountInString(own)
	after := string(text[end:min(end+reach, len(text))])
	take := func(pattern *regexp.Regexp) {
		more := pattern.FindString(after)
		own += more
		after = after[len(more):]
	}
	if openBrackets(own) > 0 {
		take(closing)
	}
	switch lastWord := own[strings.LastIndex(own, " ")+1:]; {
	case ref.Type == Unit:
		take(numberGoesOn)
		own += restOfList(own, after)
		if stray := strayNumber.FindStringSubmatch(own); stray != nil {
			own = strings.TrimSuffix(own, stray[1]+stray[2])
		}
	case strings.HasSuffix(own, " No"):
		take(serialFollows)
	case strings.Contains(lastWord, "/"):
		take(serialGoesOn)
	case endsInNumber.MatchString(own):
		take(numberGoesOn)
	default:
		own = own[:len(own)-prose.FootnoteMark(lastWord)]
	}
	if short := bracketedInitials.FindString(own); ref.Type == Act && short != own {
		own = strings.TrimSuffix(own, short)
	}
	return ref.Start + utf8.RuneCountInString(withoutLooseEnd(own))
}

// withinSentence cuts a unit at a bracket that closes around it, as in "(see paragraph 5), (b)", and before the next
// provision's number.
func withinSentence(unit string) string {
	depth := 0
	for at, r := range unit {
		switch {
		case r == '(':
			depth++
		case r == ')' && depth > 0:
			depth--
		case r == ')' && !itemLetter.MatchString(unit[:at]):
			return unit[:at]
		}
	}
	if next := nextProvision.FindStringSubmatch(unit); next != nil {
		return strings.TrimSuffix(unit, next[1])
	}
	return unit
}

// itemLetter matches "point a", whose bracket is its own.
var itemLetter = regexp.MustCompile(`\s(?:[a-z]|[ivx]+)$`)

func withoutLooseEnd(text string) string {
	for {
		trimmed := looseEnd.ReplaceAllString(text, "")
		// A last bracket that closes nothing of its own is the sentence's.
		if openBrackets(trimmed) < 0 && strings.Contains(trimmed, "(") == strings.HasSuffix(trimmed, "))") {
			trimmed = strings.TrimSuffix(trimmed, ")")
		}
		if trimmed == text {
			return text
		}
		text = trimmed
	}
}

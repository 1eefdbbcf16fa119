package reference

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"regstream/internal/tagging"
	"regstream/schemas"
)

var (
	closing       = regexp.MustCompile(`^[0-9A-Za-z. ]{0,12}\)`)
	numberGoesOn  = regexp.MustCompile(`^(?:[./\-][0-9][0-9A-Za-z]*|` + bracket + `)*`)
	serialGoesOn  = regexp.MustCompile(`^(?:(?:[/_\-]|/\s)[0-9A-Z][0-9A-Za-z]*)*`)
	serialFollows = regexp.MustCompile(`^\.\s?[0-9A-Z]+(?:(?:[/_\-]|/\s)[0-9A-Z][0-9A-Za-z]*)*`)
	looseEnd      = regexp.MustCompile(`(?:[\s,;:(\[\-–—./]|\s(?:and|or|to|of|the|on))$`)
	codeUnit      = regexp.MustCompile(`(?:\b[0-9]{1,2}\s(?:C\.?F\.?R\.?|U\.?S\.?C\.?)\s*(?:§+\s*|[Pp]arts?\s)?|§+[\s\p{Zs}]*)[0-9][0-9A-Za-z]*`)
	ownNumber     = regexp.MustCompile(`^§[\s\p{Zs}]*\S+\s+[A-Z]`)
	oneWord       = regexp.MustCompile(`^[A-Z]?[a-z]+$`)
	article       = regexp.MustCompile(`(?i)\b(?:an?|each|every|any)\s$`)
)

// mend corrects the tagger where the form of a reference leaves no doubt.
func mend(text []rune, tagged []schemas.Reference) (mended []schemas.Reference) {
	for _, r := range withCodes(text, tagged) {
		if n := len(mended) - 1; n >= 0 && r.Type == Act && mended[n].Type == Act && oneTitle(text, mended[n].Span, r.Span) {
			r.Start, mended = mended[n].Start, mended[:n]
		} else if n >= 0 && r.Start < mended[n].End {
			continue
		}
		r.End = wholeEnd(text, r.Span, r.Type)
		mended = append(mended, r)
	}
	return slices.DeleteFunc(mended, func(r schemas.Reference) bool { return !plausible(text, r) })
}

// withCodes makes each citation of the CFR or the US Code, and each section sign, the start of a unit, since their form is fixed.
func withCodes(text []rune, tagged []schemas.Reference) []schemas.Reference {
	whole, offset, done := string(text), 0, 0
	if !slices.ContainsFunc([]string{"§", "CFR", "C.F.R", "USC", "U.S.C"}, func(code string) bool { return strings.Contains(whole, code) }) {
		return tagged
	}
	var all []schemas.Reference
	for _, m := range codeUnit.FindAllStringIndex(whole, -1) {
		if m[0] == 0 && ownNumber.MatchString(whole) {
			continue
		}
		offset, done = offset+utf8.RuneCountInString(whole[done:m[0]]), m[0]
		code := schemas.Reference{Span: schemas.Span{Start: offset, End: offset + utf8.RuneCountInString(whole[m[0]:m[1]])}, Type: Unit}
		for ; len(tagged) > 0 && tagged[0].Start < code.End; tagged = tagged[1:] {
			all = append(all, tagged[0])
		}
		for end, n := code.End, len(all)-1; n >= 0 && all[n].End > code.Start; n-- {
			if all[n].Type == Unit && all[n].End > end {
				code.End = all[n].End // the rest of a list
			}
			if all[n].End = code.Start; all[n].Start >= code.Start {
				all = all[:n]
			}
		}
		all = append(all, code)
	}
	return append(all, tagged...)
}

// oneTitle is true of two spans that overlap, or where the second closes a bracket that opens between them.
func oneTitle(text []rune, a, b schemas.Span) bool {
	if b.Start < a.End {
		return b.End > a.End
	}
	second := string(text[b.Start:b.End])
	return strings.TrimSpace(string(text[a.End:b.Start])) == "(" && strings.Count(second, ")") > strings.Count(second, "(") && !strings.HasSuffix(second, ")")
}

// wholeEnd moves an end that is inside a number or a bracket, or after a joining word.
func wholeEnd(text []rune, span schemas.Span, kind string) int {
	own, after := string(text[span.Start:span.End]), string(text[span.End:min(span.End+60, len(text))])
	take := func(pattern *regexp.Regexp) {
		more := pattern.FindString(after)
		own, after = own+more, after[len(more):]
	}
	if strings.Count(own, "(") > strings.Count(own, ")") {
		take(closing)
	}
	switch {
	case kind == Unit:
		take(numberGoesOn)
	case strings.HasSuffix(own, " No"):
		take(serialFollows)
	case strings.Contains(own[strings.LastIndex(own, " ")+1:], "/"):
		take(serialGoesOn)
	}
	for trimmed := ""; trimmed != own; {
		trimmed, own = own, looseEnd.ReplaceAllString(own, "")
		if strings.Count(own, ")") > strings.Count(own, "(") && strings.Contains(own, "(") == strings.HasSuffix(own, "))") {
			own = strings.TrimSuffix(own, ")")
		}
	}
	return span.Start + utf8.RuneCountInString(own)
}

// plausible is false for a unit with no number, a title with no name, and the initials of a sort of firm: "an LFI".
func plausible(text []rune, r schemas.Reference) bool {
	words := tagging.Words(text, r.Span)
	if r.Type == Unit {
		_, numbers := splitUnit(words)
		return len(targets(numbers, false)) > 0
	}
	return len(words) > 1 && strings.ContainsFunc(words, unicode.IsLetter) && !instrumentWord.MatchString(words) && (words == "Constitution" || !oneWord.MatchString(words)) &&
		(strings.Contains(words, " ") || !article.MatchString(string(text[max(r.Start-7, 0):r.Start])))
}

package link

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"regstream/internal/text/marker"
	"regstream/schemas"
)

// scope is what the words after a reference say that it is in.
type scope struct {
	this       string // the unit of "of this Chapter"
	that       string // the unit of "of that Article"
	instrument string // another's name
	// ifNotOurs is the instrument that it is in if this document has no such unit.
	ifNotOurs string
}

const (
	unitWords = `(?i:(?:sub-?)?(?:article|section|paragraph|clause|regulation|rule|chapter|part)` +
		`|title|division|schedule|annex|appendix|point)`
	of = `^,? ?(?:(?:first|second|third|fourth|fifth|last) (?:sub)?paragraph,? )?(?:of|to|in) `
)

var (
	ofUnit  = regexp.MustCompile(of + `(this|that|the said|the same) (` + unitWords + `)\b`)
	ofNamed = regexp.MustCompile(`^,? ?of ((?:the|that|those|such) )?(\p{Lu}[\pL\d/-]*(?: \p{Lu}[\pL\d/-]*)*)`)
	ofOther = regexp.MustCompile(`^,? ?of (?:an?|any|that|such|the said|the (?:principal|repealed|former)) \pL+`)

	// What stands between two references:
	partOf   = regexp.MustCompile(`^,? (?:of|in) (?:the )?$`)
	listed   = regexp.MustCompile(`^,? ?(?:(?:and|or|and/or|to) )?(?:the )?$`)
	readWith = regexp.MustCompile(`^,? (?:read |in conjunction |together )+with (?:the )?$`)

	anaphor      = regexp.MustCompile(`\b(?:[Tt]hat|[Tt]hose) (` + unitWords + `)s?\b`)
	ordinalAnnex = regexp.MustCompile(`\b(\p{Lu}\p{Ll}+(?:th|st|nd|rd)) (Schedule|Annex|Appendix)\b`)

	instrumentWords = []string{"regulation", "rule"}             // "that Regulation" may as well be an instrument
	partsOfACode    = []string{"title", "chapter", "subchapter"} // which are larger than most documents
)

// readScopes reads each link's scope. In "paragraph 2 and point (a) of that Article", the first has the second's.
func (r *resolver) readScopes() {
	const enough = 120 // code points
	r.scopes = make([]scope, len(r.links))
	for i, link := range slices.Backward(r.links) {
		if link.Type != unitReference {
			continue
		}
		after := r.text[link.End:min(link.End+enough, len(r.text))]
		r.scopes[i] = scopeOf(string(after))
		if r.scopes[i] != (scope{}) || i+1 == len(r.links) || r.links[i+1].Type != unitReference {
			continue
		}
		next := r.links[i+1]
		gap := string(after[:min(max(next.Start-link.End, 0), len(after))])
		switch {
		case partOf.MatchString(gap):
			r.scopes[i] = r.scopes[i+1]
			if link.Within == "" && len(next.Targets) == 1 {
				r.links[i].Within = strings.TrimSpace(next.Within + " " + next.Unit + " " + next.Targets[0])
			}
		case listed.MatchString(gap) && (next.Unit == link.Unit || next.Within != ""):
			r.scopes[i] = r.scopes[i+1]
		case readWith.MatchString(gap) && !isSubdivision(link.Unit):
			r.scopes[i].ifNotOurs = next.Instrument
		}
	}
}

// scopeOf reads the words after a reference.
func scopeOf(after string) scope {
	if match := ofUnit.FindStringSubmatch(after); match != nil {
		unit := unitName(match[2])
		if match[1] == "this" && slices.Contains(partsOfACode, match[2]) {
			return scope{this: unit, ifNotOurs: "this " + unit}
		} else if match[1] == "this" {
			return scope{this: unit}
		}
		return scope{that: unit}
	}
	if match := ofNamed.FindStringSubmatch(after); match != nil {
		word, _, _ := strings.Cut(match[2], " ")
		isUnit := marker.UnitOf(strings.TrimSuffix(word, "s")).Class != 0 || marker.Ordinal(word) > 0
		if !isUnit && !isSubdivision(unitName(word)) {
			return scope{instrument: match[1] + match[2]}
		}
		return scope{}
	}
	words := ofOther.FindString(after)
	return scope{instrument: strings.TrimPrefix(strings.TrimLeft(words, ", "), "of ")}
}

func unitName(word string) string { return strings.ReplaceAll(strings.ToLower(word), "-", "") }

// withWordedReferences adds the references that have no number in figures: "that Article" and "First Schedule".
func withWordedReferences(text string, references []schemas.Reference) []schemas.Reference {
	all := slices.Clone(references)
	if strings.Contains(text, "Schedule") || strings.Contains(text, "Annex") || strings.Contains(text, "Appendix") {
		for _, match := range matchesOf(ordinalAnnex, text) {
			if value := marker.Ordinal(match.groups[1]); value > 0 {
				match.Unit, match.Targets = unitName(match.groups[2]), []string{strconv.Itoa(value)}
				all = replace(all, match.Reference, text)
			}
		}
	}
	if len(references) == 0 {
		return all
	}
	for _, match := range matchesOf(anaphor, text) {
		match.Unit = unitName(match.groups[1])
		at, overlaps := place(all, match.Span)
		earlier := all[max(at-farthestAntecedent, 0):at]
		isNamed := slices.ContainsFunc(earlier, func(r schemas.Reference) bool { return r.Unit == match.Unit })
		if !overlaps && isNamed && !slices.Contains(instrumentWords, match.Unit) && !match.isFollowedByOf {
			all = slices.Insert(all, at, match.Reference)
		}
	}
	return all
}

// worded is a match of a pattern, as a reference.
type worded struct {
	schemas.Reference
	groups         []string
	isFollowedByOf bool // as in "that part of the firm"
}

func matchesOf(pattern *regexp.Regexp, text string) []worded {
	var all []worded
	offset, done := 0, 0
	for _, at := range pattern.FindAllStringIndex(text, -1) {
		offset += utf8.RuneCountInString(text[done:at[0]])
		done = at[0]
		words := text[at[0]:at[1]]
		span := schemas.Span{Start: offset, End: offset + utf8.RuneCountInString(words)}
		all = append(all, worded{
			Reference:      schemas.Reference{Span: span, Text: words, Type: unitReference},
			groups:         pattern.FindStringSubmatch(words),
			isFollowedByOf: strings.HasPrefix(text[at[1]:], " of "),
		})
	}
	return all
}

// place gives where a span goes among references, and whether it overlaps the one there.
func place(references []schemas.Reference, span schemas.Span) (at int, overlaps bool) {
	at, _ = slices.BinarySearchFunc(references, span.Start, func(r schemas.Reference, start int) int {
		return r.End - 1 - start
	})
	return at, at < len(references) && references[at].Start < span.End
}

// replace puts a reference to an annex in the place of one that has its words. It takes the instrument that follows.
func replace(references []schemas.Reference, annex schemas.Reference, text string) []schemas.Reference {
	at, overlaps := place(references, annex.Span)
	if overlaps && (references[at].Start < annex.Start-len("the ") || references[at].End > annex.End) {
		return references
	}
	if overlaps {
		references = slices.Delete(references, at, at+1)
	}
	isBeforeAct := at < len(references) && references[at].Type != unitReference
	if isBeforeAct && references[at].Start-annex.End <= len(" to the ") {
		gap := string([]rune(text)[annex.End:references[at].Start])
		if strings.HasPrefix(gap, " to ") || strings.HasPrefix(gap, " of ") {
			annex.Instrument, annex.Identifier = references[at].Instrument, references[at].Identifier
		}
	}
	if at > 0 && references[at-1].Instrument == "" && annex.Start-references[at-1].End <= len(" of the ") {
		references[at-1].Instrument, references[at-1].Identifier = annex.Instrument, annex.Identifier
	}
	return slices.Insert(references, at, annex)
}

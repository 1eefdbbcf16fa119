package reference

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"regstream/internal/page/annotate/prose"
	"regstream/internal/text/chars"
	"regstream/internal/text/citation"
	"regstream/internal/text/tagging"
	"regstream/schemas"
)

// The ranks of unit that rules name.
const (
	sectionRank = 6
	pointRank   = 11
)

// ranks orders the kinds of unit from the largest, so that "Article 4, point (18)" is a point of an article.
var ranks = map[string]int{
	"title": 1, "schedule": 1, "annex": 1, "appendix": 1, "part": 2, "chapter": 3, "subpart": 3, "division": 4,
	"section": 5, "article": sectionRank, "regulation": sectionRank, "rule": sectionRank,
	"subsection": 7, "paragraph": 8, "subparagraph": 9, "clause": 10, "point": pointRank, "item": pointRank,
}

const (
	instrumentWords = `(?:Act|Regulations?|Directives?|Decision|Law|Code|Rules?|Order|Ordinance|Notice|Guidelines?` +
		`|Convention|Treaty|Statute|Circular|Standard)`
	unnumbered = `(?:first|second|third|fourth|fifth|last) (?:sub-?)?paragraph`
)

var (
	instrumentWord  = regexp.MustCompile(`^(?i)` + instrumentWords + `$`)
	namesInstrument = regexp.MustCompile(instrumentWords)
	notTheEUs       = regexp.MustCompile(`^(?i:level|delegated|implementing)`)

	// What stands between two references, or after one.
	partOf = regexp.MustCompile(`^,? ?(?:et seq\.,? )?(?:respectively,? )?(?:` + unnumbered + `,? )?` +
		`(?:of|in|under|to) (?:the )?(?:` + unnumbered + ` of )?[‘“'"]?$`)
	listed     = regexp.MustCompile(`^(?:,|,? ?(?:and|or|and/or|to|as well as)(?: in| of)?) ?$`)
	adjoining  = regexp.MustCompile(`^,? ?(?:` + unnumbered + `, )?$`)
	namedAfter = regexp.MustCompile(`^,? ?(?:` + unnumbered + `, )?(?:(?:of|to|in) ` +
		`((?:that|such|the said|the same|those|the) (?:[A-Z][a-z]+ |principal |[0-9]{4} )?` + instrumentWords + `)\b` +
		`|(thereof)\b)`)
)

const (
	longestWithin = 80 // in bytes; it ends a chain of "of"
	longestGap    = 80 // in code points, of what is read after a reference
	actsInMind    = 8  // that "that Regulation" can mean
)

// mention is a reference while it is parsed.
type mention struct {
	*schemas.Reference
	after   string               // the start of what follows it, up to the next
	earlier []*schemas.Reference // the last few acts before it
}

// Parse fills in references that have only their span and type.
func Parse(text []rune, found []schemas.Reference) []schemas.Reference {
	if len(found) == 0 {
		return nil
	}
	all := mentionsOf(text, found)
	// "Point (a) of the first subparagraph of Article 2" is a point of that article.
	numbered := slices.DeleteFunc(slices.Clone(all), func(m mention) bool { return isUnnumbered(m.Reference) })
	readGaps(text, numbered)
	relate(numbered)
	readGaps(text, all)
	for i, m := range all {
		if isUnnumbered(m.Reference) {
			placeUnnumbered(all, i)
		}
	}
	return found
}

// mentionsOf parses each reference by itself.
func mentionsOf(text []rune, found []schemas.Reference) []mention {
	mentions := make([]mention, len(found))
	var acts []*schemas.Reference
	previous := "" // the last act's identifier
	for i := range found {
		ref := &found[i]
		ref.Text = tagging.Words(text, ref.Span)
		mentions[i] = mention{Reference: ref, earlier: acts[max(len(acts)-actsInMind, 0):]}
		if ref.Type == Unit {
			parseUnit(ref)
			continue
		}
		ref.Instrument = ref.Text
		if !isNamesake(text, ref) {
			ref.Identifier = citation.CELEX(ref.Text, previous)
		}
		previous = ref.Identifier
		acts = append(acts, ref)
	}
	return mentions
}

// isNamesake is true of the short name in "UK GDPR" and "MiFID II Delegated Regulation".
func isNamesake(text []rune, act *schemas.Reference) bool {
	if !citation.IsShortName(act.Text) {
		return false
	}
	before := string(text[max(act.Start-len("UK "), 0):act.Start])
	return before == "UK " || notTheEUs.MatchString(gap(text, act.End, len(text)))
}

func readGaps(text []rune, mentions []mention) {
	for i := range mentions {
		end := len(text)
		if i+1 < len(mentions) {
			end = mentions[i+1].Start
		}
		mentions[i].after = gap(text, mentions[i].End, end)
	}
}

// gap gives the start of a stretch of text on one line, with a space at its end if it has a blank there.
func gap(text []rune, start, end int) string {
	end = min(end, start+longestGap)
	words := tagging.Words(text, schemas.Span{Start: start, End: end})
	if end > start && chars.IsBlank(text[end-1]) {
		return words + " "
	}
	return words
}

// relate gives each unit the instrument and the larger unit that its neighbours name.
func relate(mentions []mention) {
	// An instrument is named after its units, so it is handed back from the end.
	for i, m := range slices.Backward(mentions) {
		if m.Type != Unit || m.Instrument != "" || takeNamedInstrument(m) {
			continue
		}
		if i+1 < len(mentions) {
			takeFromNext(m, mentions[i+1].Reference)
		}
	}
	for i := 1; i < len(mentions); i++ {
		if before, m := mentions[i-1], mentions[i]; m.Type == Unit && adjoining.MatchString(before.after) {
			takeFromPrevious(m.Reference, before)
		}
	}
}

// takeNamedInstrument reads "of the Act", "of that Regulation" or "thereof", and reports whether one follows.
func takeNamedInstrument(m mention) bool {
	named := namedAfter.FindStringSubmatch(m.after)
	if named == nil {
		return false
	}
	name := named[1]
	m.Instrument = name
	if strings.HasPrefix(name, "the ") && !strings.HasPrefix(name, "the sa") {
		return true
	}
	// "That Regulation" is the last one named, or an act that goes by its initials.
	word := strings.TrimSuffix(name[strings.LastIndex(name, " ")+1:], "s")
	for _, act := range slices.Backward(m.earlier) {
		if strings.Contains(act.Text, word) || !namesInstrument.MatchString(act.Text) {
			belong(m.Reference, act)
			break
		}
	}
	return true
}

func takeFromNext(m mention, next *schemas.Reference) {
	switch between := strings.TrimSpace(m.after); {
	case next.Type == Act && m.Unit == "title" && len(m.Targets) == 1 && codeName.MatchString(next.Text):
		m.Instrument = codeTitle(m.Targets[0], codeName.FindStringSubmatch(next.Text)[1] != "")
		m.Identifier = m.Instrument
	case next.Type == Unit && next.Unit == m.Unit && between == "to", next.Type == Act && between == "":
		belong(m.Reference, next)
	case partOf.MatchString(m.after):
		takeAsPart(m.Reference, next)
	case next.Type == Unit && !codeCitation.MatchString(next.Text):
		if (listed.MatchString(m.after) || adjoining.MatchString(m.after)) && sharesInstrument(m.Reference, next) {
			belong(m.Reference, next)
		}
	}
}

func takeAsPart(part, whole *schemas.Reference) {
	belong(part, whole)
	isTitleOfCode := whole.Unit == "title" && codeCitation.MatchString(whole.Instrument)
	if whole.Type == Unit && len(whole.Targets) == 1 && !isTitleOfCode && len(whole.Within) < longestWithin {
		part.Within = citationOf(whole)
	}
}

// sharesInstrument is false in "paragraph 2 and Article 5 of the GDPR", where the paragraph is this document's.
func sharesInstrument(ref, next *schemas.Reference) bool {
	isWhole := len(ref.Targets) > 0 && prose.StartsWithDigit(ref.Targets[0]) && strings.Contains(ref.Targets[0], "(")
	rank := cmp.Or(ranks[ref.Unit], sectionRank)
	return isWhole || rank <= sectionRank || rank >= pointRank || next.Unit == ref.Unit || ranks[next.Unit] > sectionRank
}

// takeFromPrevious reads "CTA Sch 7" and "Article 4, point (18)".
func takeFromPrevious(ref *schemas.Reference, before mention) {
	isSmaller := ranks[ref.Unit] > ranks[before.Unit] && ref.Unit != "subsection"
	switch {
	case before.Type == Act && ref.Instrument == "" && !strings.Contains(before.after, ","):
		belong(ref, before.Reference)
	case before.Type == Unit && len(before.Targets) == 1 && ref.Within == "" && isSmaller:
		ref.Within = citationOf(before.Reference)
		if ref.Instrument == "" {
			belong(ref, before.Reference)
		}
	}
}

// placeUnnumbered reads "Article 4(2), second subparagraph" and "second subparagraph of Article 4(2)".
func placeUnnumbered(mentions []mention, i int) {
	m := mentions[i]
	switch {
	case i > 0 && mentions[i-1].Type == Unit && strings.TrimSpace(mentions[i-1].after) == ",":
		takeAsPart(m.Reference, mentions[i-1].Reference)
	case i+1 < len(mentions) && partOf.MatchString(m.after):
		takeAsPart(m.Reference, mentions[i+1].Reference)
	}
}

// belong gives a unit the instrument of another reference.
func belong(ref, other *schemas.Reference) {
	ref.Instrument, ref.Identifier = other.Instrument, other.Identifier
	if codeCitation.MatchString(ref.Instrument) && (ref.Unit == "section" || ref.Unit == "part") {
		ref.Identifier = codeIdentifier(ref)
	}
}

// citationOf names a unit of one target, inside whatever it is within: "article 4 paragraph 2".
func citationOf(ref *schemas.Reference) string {
	return strings.Join(strings.Fields(ref.Within+" "+ref.Unit+" "+ref.Targets[0]), " ")
}

package reference

import (
	"cmp"
	"slices"
	"strings"

	"regstream/internal/tagging"
	"regstream/schemas"
)

// ranks orders the kinds of unit from the largest, so that "Article 4, point (18)" is a point of an article.
var ranks = map[string]int{
	"title": 1, "schedule": 1, "annex": 1, "appendix": 1, "part": 2, "chapter": 3, "subpart": 3, "division": 4, "section": 5, "article": 6, "regulation": 6, "rule": 6,
	"subsection": 7, "paragraph": 8, "subparagraph": 9, "clause": 10, "point": 11, "item": 11,
}

// longestWithin, in bytes, ends a chain of "of".
const longestWithin = 80

// Parse fills in references that have only their span and type.
func Parse(text []rune, found []schemas.Reference) []schemas.Reference {
	if len(found) == 0 {
		return nil
	}
	after := make([]string, len(found))                 // the start of what follows each, up to the next
	earlier := make([][]*schemas.Reference, len(found)) // the last few acts before each
	var acts []*schemas.Reference
	var act *schemas.Reference
	for i := range found {
		r := &found[i]
		end := len(text)
		if i+1 < len(found) {
			end = found[i+1].Start
		}
		r.Text, earlier[i] = tagging.Words(text, r.Span), acts[max(len(acts)-8, 0):]
		if after[i] = tagging.Words(text, schemas.Span{Start: r.End, End: min(end, r.End+80)}); end > r.End && tagging.IsBlank(text[min(end, r.End+80)-1]) {
			after[i] += " "
		}
		if r.Type == Act {
			r.Instrument, r.Identifier, act, acts = r.Text, celex(r.Text, act), r, append(acts, r)
			if shortNames[r.Text] != "" && (notTheEUs.MatchString(after[i]) || strings.HasSuffix(string(text[max(r.Start-3, 0):r.Start]), "UK ")) {
				r.Identifier = ""
			}
		} else {
			parseUnit(r)
		}
	}
	// An instrument is named after its units, so it is handed back from the end.
	for i := range slices.Backward(found) {
		if r := &found[i]; r.Type == Unit && r.Instrument == "" {
			takeInstrument(r, after[i], found[i+1:], earlier[i])
		}
	}
	for i := 1; i < len(found); i++ {
		switch before, r := &found[i-1], &found[i]; {
		case r.Type != Unit || !adjoining.MatchString(after[i-1]):
		case before.Type == Act && r.Instrument == "" && !strings.Contains(after[i-1], ","): // CTA Sch 7
			belong(r, before)
		case before.Type == Unit && len(before.Targets) == 1 && r.Within == "" && ranks[r.Unit] > ranks[before.Unit] && r.Unit != "subsection":
			if r.Within = citation(before); r.Instrument == "" {
				belong(r, before)
			}
		}
	}
	return found
}

func parseUnit(r *schemas.Reference) {
	kind, numbers := splitUnit(r.Text)
	code := codeCitation.FindStringSubmatch(r.Text)
	// In 240.10b-5, or "section 5-10", a hyphen is part of the number.
	r.Unit, r.Targets = kind, targets(numbers, code == nil && isPlural.MatchString(r.Text))
	if code != nil {
		r.Instrument = codeTitle(code[1], code[2][0] == 'U')
		r.Identifier = codeIdentifier(r)
	} else if book := sourcebook.FindStringSubmatch(r.Text); book != nil && kind == strings.TrimSuffix(strings.ToLower(book[1]), "s") && ranks[kind] == 0 {
		r.Unit, r.Instrument = "", book[1]
	}
}

func takeInstrument(r *schemas.Reference, after string, later []schemas.Reference, earlier []*schemas.Reference) {
	if named := namedAfter.FindStringSubmatch(after); named != nil {
		r.Instrument = named[1]
		word := strings.TrimSuffix(named[1][strings.LastIndex(named[1], " ")+1:], "s")
		for _, act := range slices.Backward(earlier) {
			// "That Regulation" is the last one named, or an act that goes by its initials.
			if (!strings.HasPrefix(named[1], "the ") || strings.HasPrefix(named[1], "the sa")) && (strings.Contains(act.Text, word) || !namesInstrument.MatchString(act.Text)) {
				belong(r, act)
				break
			}
		}
		return
	} else if len(later) == 0 {
		return
	}
	switch next := &later[0]; {
	case next.Type == Act && r.Unit == "title" && len(r.Targets) == 1 && codeName.MatchString(next.Text):
		r.Instrument = codeTitle(r.Targets[0], codeName.FindStringSubmatch(next.Text)[1] != "")
		r.Identifier = r.Instrument
	case next.Type == Unit && next.Unit == r.Unit && strings.TrimSpace(after) == "to":
		belong(r, next)
	case partOf.MatchString(after):
		titleOfCode := next.Unit == "title" && codeCitation.MatchString(next.Instrument)
		if belong(r, next); next.Type == Unit && len(next.Targets) == 1 && !titleOfCode && len(next.Within) < longestWithin {
			r.Within = citation(next)
		}
	case next.Type == Act && strings.TrimSpace(after) == "":
		belong(r, next)
	case next.Type == Unit && !codeCitation.MatchString(next.Text) && (listed.MatchString(after) || adjoining.MatchString(after)):
		// In "paragraph 2 and Article 5 of the GDPR", the paragraph is this document's.
		if cmp.Or(ranks[r.Unit], 6) <= 6 || ranks[r.Unit] >= ranks["point"] || next.Unit == r.Unit || ranks[next.Unit] > 6 || (len(r.Targets) > 0 && isDigit(r.Targets[0][0]) && strings.Contains(r.Targets[0], "(")) {
			belong(r, next)
		}
	}
}

// belong gives a unit the instrument of another reference.
func belong(r, other *schemas.Reference) {
	if r.Instrument, r.Identifier = other.Instrument, other.Identifier; codeCitation.MatchString(r.Instrument) && (r.Unit == "section" || r.Unit == "part") {
		r.Identifier = codeIdentifier(r)
	}
}

// citation names a unit of one target, inside whatever it is within: "article 4 paragraph 2".
func citation(r *schemas.Reference) string {
	return strings.Join(strings.Fields(r.Within+" "+r.Unit+" "+r.Targets[0]), " ")
}

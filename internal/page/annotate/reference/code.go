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

// The names of the Code of Federal Regulations and the United States Code, and of a title's appendix.
const (
	cfr      = `C\.?\s?F\.?\s?R\b\.?`
	usc      = `U\.?\s?S\.?\s?C\b\.?(?:\s?A\.)?`
	appendix = `\s?App(?:endix|\.|\b)`
)

var (
	codeUnit = regexp.MustCompile(`(?:\b[0-9]{1,2}\s(?:` + cfr + `|` + usc + `(?:` + appendix + `)?)\s*` +
		`(?:§+\s*|(?:[Pp]arts?|[Ss]ections?|[Ss]ecs?\.|[Cc]hapter)\s)?|§+[\s\p{Zs}]*)` +
		`[0-9][0-9A-Za-z]*(?:(?:-[0-9]+|` + citation.Bracket + `)*\snotes?\b)?`)
	ownSection   = regexp.MustCompile(`^§[\s\p{Zs}]*\S+\s+[A-Z]`)
	codeCitation = regexp.MustCompile(`^(?:[Tt]itle )?([0-9]{1,2}),? ?(?:` + cfr + `|(` + usc + `)(` + appendix + `)?) ?`)
	codeName     = regexp.MustCompile(
		`(?i)^(?:(United States Code|` + usc + `|U\.?S\.? Code)|Code of Federal Regulations|` + cfr + `)$`)
	codeNames = prose.PhrasesOf("united states code, code of federal regulations")
	codeSigns = []string{"§", "CFR", "C.F.R", "C. F. R", "USC", "U.S.C", "U. S. C"}
)

// codeUnits finds each citation of the CFR or the US Code, and each section sign, since their form is fixed.
func codeUnits(text []rune) []schemas.Reference {
	whole := string(text)
	if !slices.ContainsFunc(codeSigns, func(sign string) bool { return strings.Contains(whole, sign) }) {
		return nil
	}
	var units []schemas.Reference
	offset, done := 0, 0 // in code points and in bytes
	for _, at := range codeUnit.FindAllStringIndex(whole, -1) {
		if at[0] == 0 && ownSection.MatchString(whole) {
			continue
		}
		offset += utf8.RuneCountInString(whole[done:at[0]])
		done = at[0]
		span := schemas.Span{Start: offset, End: offset + utf8.RuneCountInString(whole[at[0]:at[1]])}
		units = append(units, schemas.Reference{Span: span, Type: Unit})
	}
	return units
}

// statutoryCitations finds the title and the code of "section 1692 of title 15, United States Code".
func (r reader) statutoryCitations() []schemas.Reference {
	var found []schemas.Reference
	for i := range r.Words {
		if r.At(i) != "title" || !prose.StartsWithDigit(r.At(i+1)) {
			continue
		}
		name := r.Skip(beforeCodeName, i+2)
		if length := r.Starting(codeNames, name); length > 0 {
			found = append(found,
				schemas.Reference{Span: r.Span(i, i+2), Type: Unit},
				schemas.Reference{Span: r.Span(name, name+length), Type: Act})
		}
	}
	return found
}

var beforeCodeName = prose.SetOf(", of the")

// titleOfCode gives the instrument that a citation opens with, such as "46 U.S.C. App.", or "".
func titleOfCode(text string) string {
	found := codeCitation.FindStringSubmatch(text)
	if found == nil {
		return ""
	}
	title := codeTitle(found[1], found[2] != "")
	if found[3] != "" {
		title += " App."
	}
	return title
}

func codeTitle(number string, isStatutes bool) string {
	if isStatutes {
		return number + " U.S.C."
	}
	return number + " CFR"
}

// codeIdentifier cites a unit of the CFR or the US Code.
func codeIdentifier(ref *schemas.Reference) string {
	parts := []string{ref.Instrument}
	if ref.Unit != "section" {
		parts = append(parts, ref.Unit)
	}
	parts = append(parts, strings.Join(ref.Targets, ", "))
	return strings.Join(strings.Fields(strings.Join(parts, " ")), " ")
}

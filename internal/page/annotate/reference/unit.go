package reference

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"regstream/internal/page/annotate/prose"
	"regstream/internal/text/citation"
	"regstream/internal/text/marker"
	"regstream/schemas"
)

var unitNames = map[string]string{
	"§": "section", "§§": "section", "s": "section", "ss": "section", "sec": "section", "secs": "section",
	"subs": "subsection", "art": "article", "arts": "article", "¶": "paragraph", "¶¶": "paragraph", "par": "paragraph",
	"pars": "paragraph", "para": "paragraph", "paras": "paragraph", "subpara": "subparagraph", "subd": "subdivision",
	"reg": "regulation", "regs": "regulation", "r": "rule", "sch": "schedule", "ch": "chapter", "cl": "clause",
	"pt": "part", "annex": "annex", "annexes": "annex", "appendices": "appendix", "class": "class",
}

var (
	brokenWord = regexp.MustCompile(`([a-z])[\-\x{ad}] ([a-z])`)
	unitWord   = regexp.MustCompile(
		`^(?:§+|¶+|[Ss]ub[ \-]+[A-Za-z]+|[A-Z]{2,}|[A-Za-z][a-z]*)\.?(?: Nos?\.?)?[ \-]*`)
	notInName  = strings.NewReplacer(" Nos", "", " No", "", ".", "", " ", "", "-", "")
	isPlural   = regexp.MustCompile(`^(?:[A-Za-z-]+s|ss)\b`)
	sourcebook = regexp.MustCompile(`^([A-Z]{3,6}) [0-9]`) // of the FCA's Handbook
	module     = regexp.MustCompile(`^([A-Z]{3,5}) [Rr]ules? [0-9A]`)
)

// parseUnit fills in what a unit's own words say.
func parseUnit(ref *schemas.Reference) {
	if parseOrdinal(ref) {
		return
	}
	words, isNote := strings.CutSuffix(ref.Text, " note")
	kind, numbers := splitUnit(inFigures(words))
	title := titleOfCode(words)
	ref.Unit = kind
	ref.Targets = citation.Targets(numbers, title == "" && isPlural.MatchString(words))
	if last := len(ref.Targets) - 1; isNote && last >= 0 {
		ref.Targets[last] += " note"
	}
	book, rule := sourcebook.FindStringSubmatch(words), module.FindStringSubmatch(words)
	switch {
	case title != "":
		ref.Instrument = title
		ref.Identifier = codeIdentifier(ref)
	case rule != nil:
		ref.Instrument = rule[1]
	case book != nil && kind == strings.TrimSuffix(strings.ToLower(book[1]), "s") && ranks[kind] == 0:
		ref.Unit = ""
		ref.Instrument = book[1]
	}
}

// inFigures writes "section eighty-four B" as "section 84B".
func inFigures(words string) string {
	parts := strings.Fields(words)
	if len(parts) < 2 || spelledNumber(parts[1]) == "" {
		return words
	}
	return parts[0] + " " + spelledNumber(parts[1]) + strings.Join(parts[2:], "")
}

// spelledNumber gives a word such as "eighty-four" in figures, or "".
func spelledNumber(word string) string {
	parts := prose.SplitFine([]rune(word))
	value, end, ok := parts.Number(0)
	if !ok || end < len(parts) || value < 1 || prose.StartsWithDigit(word) {
		return ""
	}
	return strconv.Itoa(int(value))
}

// parseOrdinal reads "Fifth Schedule" as schedule 5. The target of "second subparagraph" is "second", since that
// counts units which have no numbers.
func parseOrdinal(ref *schemas.Reference) bool {
	first, rest, _ := strings.Cut(strings.ToLower(ref.Text), " ")
	if !ordinalWords[first] {
		return false
	}
	ref.Unit = strings.NewReplacer("-", "", " ", "", "\u00ad", "").Replace(rest)
	ref.Targets = []string{first}
	if marker.UnitOf(ref.Unit).Class == marker.Annex {
		ref.Targets[0] = strconv.Itoa(marker.Ordinal(first))
	}
	return true
}

// isUnnumbered is true of "second subparagraph", once it is parsed.
func isUnnumbered(ref *schemas.Reference) bool {
	return len(ref.Targets) == 1 && ordinalWords[ref.Targets[0]]
}

// splitUnit parts "Articles 10 to 14" into "article" and "10 to 14". A bare number has no kind.
func splitUnit(words string) (kind, numbers string) {
	words = brokenWord.ReplaceAllString(strings.ReplaceAll(words, "\u00ad ", ""), "$1$2")
	if code := codeCitation.FindString(words); code != "" {
		kind = "section"
		words = words[len(code):]
	}
	for {
		word := unitWord.FindString(words)
		name := strings.ToLower(notInName.Replace(word))
		if word == "" || (kind != "" && len(name) == 1) {
			return kind, words
		}
		rest := words[len(word):]
		standsApart := strings.ContainsAny(word, " .-") || rest == "" || rest[0] == '('
		isRoman := marker.Value(strings.ToUpper(name), "I") > 0
		switch {
		case unitNames[name] != "" && (standsApart || len(name) > 1 || unicode.IsLower(rune(word[0]))):
			kind = unitNames[name]
		case standsApart && len(name) > 2 && !isRoman:
			kind = strings.TrimSuffix(name, "s")
		default:
			return kind, words
		}
		words = rest
	}
}

var (
	ordinalWords = prose.SetOf(`first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth
		thirteenth fourteenth fifteenth`)
	countedUnits = prose.SetOf("subparagraph sub-paragraph paragraph indent")
	// With a capital and a number or a letter, these are always references.
	labelledUnits = prose.SetOf(`annex annexure appendix schedule attachment exhibit table figure part chapter volume
		article section rule regulation recommendation principle requirement item clause paragraph`)
	// With no capital, these are references before a number in brackets.
	smallUnits = prose.SetOf(`paragraph subparagraph sub-paragraph subsection sub-section sub-article sub-regulation
		sub-rule clause sub-clause point subdivision`)
	// With a full stop, these are references before any number.
	shortUnits = prose.SetOf("art arts par pars para paras sub subs subd")
	label      = regexp.MustCompile(`^(?:[A-Z]?[0-9]{1,4}[A-Za-z]?(?:\.[0-9]+)*|[IVX]{1,5}[A-Za-z]?|[A-Z])$`)
	hyphenated = regexp.MustCompile(`^(?:Annex|Annexure|Appendix|Schedule)-(?:[A-Z]|[IVX]+|[0-9]+)$`)
)

// plainUnits finds the units that leave no doubt: "Annex IIIA", "par. (a)", "Fifth Schedule", "second subparagraph".
func (r reader) plainUnits() []schemas.Reference {
	var units []schemas.Reference
	for i := 0; i < len(r.Words); i++ {
		if end := r.endOfPlainUnit(i); end > i {
			units = append(units, schemas.Reference{Span: r.Span(i, end), Type: Unit})
			i = end - 1
		}
	}
	return units
}

// endOfPlainUnit gives the word after the unit that starts at word i, or i if none does.
func (r reader) endOfPlainUnit(i int) int {
	switch word := r.At(i); {
	case ordinalWords[word]:
		isAnnex := (r.HasCapital(i) || r.At(i+1) == "schedule") && marker.UnitOf(r.At(i+1)).Class == marker.Annex
		if countedUnits[r.At(i+1)] || (isAnnex && !r.isOwnNumber(i, i+2)) {
			return i + 2
		}
	case word == "section" && spelledNumber(r.At(i+1)) != "" && !articles[r.At(i-1)] && r.At(i-1) != "this":
		if label.MatchString(r.Text(i+2)) && r.HasCapital(i+2) {
			return i + 3
		}
		return i + 2
	case labelledUnits[word] && r.HasCapital(i):
		isNumbered := label.MatchString(r.Text(i+1)) && !year.MatchString(r.At(i+1)) &&
			(word != "regulation" || prose.StartsWithDigit(r.At(i+1)))
		if end := r.afterBrackets(i + 2); isNumbered && i > 0 && !r.isOwnNumber(i, end) {
			return end
		}
	case smallUnits[word], shortUnits[strings.TrimPrefix(word, "sub-")]:
		return r.endOfSmallUnit(i)
	case formUnits[word] && prose.StartsWithDigit(r.At(i+1)) && !r.isOwnNumber(i, i+2) && r.At(i-1) != "po":
		return i + 2
	case strings.Contains(word, "-") && i > 0 && hyphenated.MatchString(r.Text(i)):
		return i + 1
	case pointers[r.At(i-1)]:
		return r.endOfBareNumber(i)
	}
	return i
}

// endOfSmallUnit gives the word after "sub-rule (2)" or "Art. 12", or i if no number follows word i.
func (r reader) endOfSmallUnit(i int) int {
	number := i + 1
	isShort := r.At(number) == "." && shortUnits[strings.TrimPrefix(r.At(i), "sub-")]
	if isShort {
		number++
	}
	end := i
	switch {
	case r.At(i-1) == "this":
	case r.isBracketedNumber(number):
		end = r.afterBrackets(number + 3)
	case isShort && prose.StartsWithDigit(r.At(number)) && label.MatchString(r.Text(number)):
		end = r.afterBrackets(number + 1)
	}
	if end > i && isShort && r.isOwnNumber(i, end) {
		return i
	}
	return end
}

func (r reader) isBracketedNumber(i int) bool {
	return r.At(i) == "(" && r.At(i+2) == ")" && marker.Is("("+r.Text(i+1)+")")
}

var (
	formUnits = prose.SetOf("box heading subheading example")
	pointers  = prose.SetOf("in under to see at")
	pointsAt  = prose.PhrasesOf(`referred to in, specified in, mentioned in, described in, set out in, subject to,
		defined in, listed in, see`)
	// After these, a number can't have opened an item of a list.
	afterNumber = prose.SetOf(". ; , above below must shall should may is are")
	decimal     = regexp.MustCompile(`^[1-9][0-9]?(?:\.[0-9]{1,3})+$`)
)

// endOfBareNumber gives the word after the number in "the matters in (i);", "referred to in (4)" or "in 4.1 above",
// or i if none starts at word i.
func (r reader) endOfBareNumber(i int) int {
	isPointedAt := r.Ending(pointsAt, i) > 0
	switch {
	case r.isBracketedNumber(i):
		end := r.afterBrackets(i + 3)
		opensList := r.At(i+1) == "a" || r.At(i+1) == "i"
		if (isPointedAt && !opensList) || (afterNumber[r.At(end)] && r.At(i-1) != "to") {
			return end
		}
	case decimal.MatchString(r.At(i)):
		end := r.afterBrackets(i + 1)
		if (isPointedAt && r.At(i-1) != "to") || r.At(end) == "above" || r.At(end) == "below" {
			return end
		}
	}
	return i
}

// afterBrackets passes over the "(1)(a)" that is joined to a number.
func (r reader) afterBrackets(i int) int {
	for r.At(i) == "(" && r.At(i+2) == ")" && r.Touches(i) && r.IsWord(i+1) {
		i += 3
	}
	return i
}

// unitsOfModules finds "GEN Rule 5.3.24", whose initials name a module of a rulebook or its maker.
func (r reader) unitsOfModules() []schemas.Reference {
	var units []schemas.Reference
	for i := range r.Words {
		if r.At(i+1) != "rule" && r.At(i+1) != "rules" {
			continue
		}
		isNumber := strings.ContainsFunc(r.At(i+2), unicode.IsDigit)
		if isNumber && r.Text(i+1) != "RULE" && module.MatchString(r.Text(i)+" "+r.Text(i+1)+" "+r.Text(i+2)) {
			units = append(units, schemas.Reference{Span: r.Span(i, r.afterBrackets(i+3)), Type: Unit})
		}
	}
	return units
}

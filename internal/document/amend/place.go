package amend

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"regstream/internal/text/citation"
	"regstream/internal/text/marker"
)

// step is a unit, or a list of units of one kind.
type step struct {
	word    string   // as it is written, such as "Articles"
	numbers []string // such as "2(1)". An only annex has ""
}

// path is a place in an instrument, from its largest unit.
type path []step

// The sizes of unit, from the largest.
const (
	annexSize = iota
	divisionSize
	sectionSize
	subdivisionSize
)

var subdivisions = strings.Fields(`subsection paragraph subparagraph point subpoint clause subclause item subitem
	subregulation subrule subarticle table`)

// kindOf gives the kind of unit that a word names, in lower case and singular, or "".
func kindOf(word string) string {
	word = strings.ToLower(strings.ReplaceAll(word, "-", ""))
	for _, form := range []string{word, strings.TrimSuffix(word, "s"), strings.TrimSuffix(word, "es")} {
		if strings.HasPrefix(form, "§") {
			return "section"
		}
		if unit := marker.UnitOf(form); unit.Class != 0 && unit.Class != marker.Commentary {
			return unit.Word
		}
		if slices.Contains(subdivisions, form) {
			return form
		}
	}
	return ""
}

func (s step) size() int {
	if s.numbers[0] == "" {
		return annexSize
	}
	kind := kindOf(s.word)
	isEUDivision := (s.word == "Section" && len(s.numbers[0]) < 5 && !strings.ContainsAny(s.numbers[0], "0123456789")) ||
		(kind == "subsection" && unicode.IsUpper(rune(s.numbers[0][0])))
	switch class := marker.UnitOf(kind).Class; {
	case class == marker.Annex:
		return annexSize
	case class == marker.Division, isEUDivision, kind == "table":
		return divisionSize
	case class == marker.Section && s.numbers[0][0] != '(':
		return sectionSize
	}
	return subdivisionSize
}

const unitNumber = `(?:[0-9]+[A-Za-z]{0,4}(?:[.-][0-9]+[A-Za-z]?)*\b` +
	`|[IVXL]+[a-z]?\b|[A-Z]\b|` + citation.Bracket + `)` +
	`(?: ?` + citation.Bracket + `)*`

var (
	numberedUnit = regexp.MustCompile(`^(§§?|[A-Za-z-]+) ?(` + unitNumber +
		`(?:(?:,|,? and|,? or| to| through) ` + unitNumber + `)*)`)
	namedAnnex = regexp.MustCompile(`^(?:[Tt]he )((?:\p{Lu}\p{Ll}+ )?(?:Annex|Schedule|Appendix)` +
		`(?: of \p{Lu}\p{Ll}+s)?)\b`)
	ofLarger = regexp.MustCompile(`^ (?:of|to) (?:the (?:\w+ (?:sub)?paragraph of )?)?$`)
)

// readStep reads the unit that opens a text, and gives how many bytes it takes, or 0.
func readStep(text string) (unit step, length int) {
	if found := numberedUnit.FindStringSubmatch(text); found != nil && kindOf(found[1]) != "" {
		if numbers := citation.Targets(found[2], false); numbers != nil {
			return step{found[1], numbers}, len(found[0])
		}
	}
	if found := namedAnnex.FindStringSubmatch(text); found != nil && !numberedUnit.MatchString(text[len("the "):]) {
		return step{found[1], []string{""}}, len(found[0])
	}
	return step{}, 0
}

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

var (
	// The words that say where, apart from units and instruments.
	grammar = wordSet(`in at of to for after before the a an and or each that those end beginning following new existing
		first second third fourth fifth sixth last final opening introductory closing part portion wording phrase words word
		figures figure letters brackets expression sentence sentences indent proviso heading column entry entries item items
		definition definitions relating table appropriate place places both occurs occur appears appear wherever they it
		there shall namely immediately text form forms thereof therein said sections reference references as so much`)
	// A unit after one of these only says where the words go.
	pointing = regexp.MustCompile(`\b(?:after|before|following|relating to|entry for|entries for` +
		`|reference to) (?:that )?$`)
	// The rest of "in the entry for regulation 4, for the modification that…" is not about this instrument's units.
	insideEntry = regexp.MustCompile(`\bthe entr(?:y|ies) (?:for|relating to)\b.*|\b[Ff]orms? [0-9A-Z]\b.*` +
		`|\bmake the existing\b.*`)
)

// readPlace gives the units that a subject names, the unit of "that rule", and how many of its words are strange.
func readPlace(subject string) (place path, thatUnit string, strays int) {
	subject = insideEntry.ReplaceAllString(subject, "")
	var chain path // of units that "of" joins
	chainEnd := 0
	previous := ""
	for at := 0; at < len(subject); {
		if unit, length := readStep(subject[at:]); length > 0 {
			if !ofLarger.MatchString(subject[chainEnd:at]) {
				place = append(place, chain...)
				chain = nil
			}
			if !pointing.MatchString(strings.ToLower(subject[:at])) {
				chain = slices.Insert(chain, 0, unit)
			}
			at += length
			chainEnd = at
			continue
		}
		word, length := firstWord(subject[at:])
		at += length
		switch kind := kindOf(word); {
		case word == "":
			continue
		case kind != "" && previous == "that" && thatUnit == "" && place == nil && chain == nil:
			thatUnit = kind
		case kind == "" && !grammar[word]:
			strays++
		}
		previous = word
	}
	place = append(place, chain...)
	if !slices.ContainsFunc(place, func(s step) bool { return s.size() == annexSize }) {
		slices.SortStableFunc(place, func(a, b step) int { return a.size() - b.size() })
	}
	return place, thatUnit, strays
}

// firstWord gives the word that opens a text in lower case, or "" and the length of the character that does.
func firstWord(text string) (word string, length int) {
	length = strings.IndexFunc(text+" ", func(r rune) bool { return !unicode.IsLetter(r) && r != '-' })
	if length == 0 {
		_, length = utf8.DecodeRuneInString(text)
		return "", length
	}
	return strings.ToLower(text[:length]), length
}

// with gives the place that some units name inside a path. A section or an annex takes the place of another.
func (p path) with(inner path) path {
	if len(inner) == 0 {
		return p
	}
	first := inner[0]
	same := slices.IndexFunc(p, func(s step) bool {
		return kindOf(s.word) == kindOf(first.word) && s.size() == first.size()
	})
	if same >= 0 && first.size() != subdivisionSize && first.numbers[0] != "" {
		p = p[:same]
	}
	return slices.Concat(p, inner)
}

// upTo gives a path as far as its unit of a kind.
func (p path) upTo(kind string) path {
	for i, s := range slices.Backward(p) {
		if kindOf(s.word) == kind {
			return p[:i+1]
		}
	}
	return p
}

// last gives the number of the smallest unit, or "".
func (p path) last() string {
	if len(p) == 0 {
		return ""
	}
	return p[len(p)-1].numbers[0]
}

const mostTargets = 200

// citations writes out each unit of a path. identifier is the instrument's.
func (p path) citations(identifier string) []string {
	if len(p) == 0 {
		return nil
	}
	// Outside an annex, a section is cited without the divisions that it is in.
	if at := slices.IndexFunc(p, isSection); at > 0 && p[0].size() == divisionSize && !p.isEUDivision(at, identifier) {
		p = p[at:]
	}
	all := []string{""}
	for i, s := range p {
		var longer []string
		for _, outer := range all {
			for _, number := range s.numbers {
				longer = append(longer, outer+p.piece(i, number, identifier))
			}
		}
		all = longer[:min(len(longer), mostTargets)]
	}
	return all
}

func isSection(s step) bool { return s.size() == sectionSize }

// isEUDivision is true of the "Section 3" of a chapter in an act that has a CELEX number, and so has articles.
func (p path) isEUDivision(i int, identifier string) bool {
	return kindOf(p[i].word) == "section" && identifier != "" && !strings.Contains(identifier, " ")
}

// piece writes step i of a citation.
func (p path) piece(i int, number, identifier string) string {
	s := p[i]
	if i > 0 && s.size() == subdivisionSize && p[i-1].size() >= sectionSize {
		if number[0] == '(' {
			return number
		}
		outer, inner, _ := strings.Cut(number, "(")
		return "(" + outer + ")" + strings.TrimSuffix("("+inner, "(")
	}
	named := strings.TrimSpace(s.citedWord() + " " + number)
	switch isCode := strings.HasSuffix(identifier, "U.S.C.") || strings.HasSuffix(identifier, "CFR"); {
	case i > 0:
		return ", " + named
	case isCode && isSection(s):
		return identifier + " " + number
	case isCode:
		return identifier + " " + strings.ToLower(s.citedWord()) + " " + number
	}
	return named
}

// citedWord is in the singular, and has a capital if an annex, a division or an article is written with one.
func (s step) citedWord() string {
	if s.numbers[0] == "" {
		return s.word
	}
	kind := kindOf(s.word)
	if unicode.IsUpper(rune(s.word[0])) && (s.size() < sectionSize || kind == "article" || kind == "section") {
		return strings.ToUpper(kind[:1]) + kind[1:]
	}
	return kind
}

// Package outline follows a document's numbering and headings, to say where each paragraph stands.
package outline

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// Paragraph is what the outline needs of one.
type Paragraph struct {
	Text  string
	First string   // its first line
	Inner []string // its later lines that may start with a number of their own

	Heading, Aside    bool
	IsTitle, Contents bool // of the document
	Level             int  // of a heading in markup
}

// Place is where a paragraph stands. Its JSON is stored.
type Place struct {
	Annex   string   `json:"annex,omitempty"`   // such as "Schedule 2"
	Section string   `json:"section,omitempty"` // such as "Article 13" or "6.2"
	Items   []string `json:"items,omitempty"`   // such as "1" and "a"
	Lead    int      `json:"lead,omitempty"`    // the bytes of the numbers that open its text
	Path    []string `json:"-"`
}

// Citation writes a place as a lawyer would.
func (p Place) Citation() string {
	text := p.Section
	for _, item := range p.Items {
		text += "(" + item + ")"
	}
	if p.Annex != "" && text != "" {
		return p.Annex + ", " + text
	}
	return p.Annex + text
}

// Numbers is the section's number and the items.
func (p Place) Numbers() []string {
	if p.Section == "" {
		return p.Items
	}
	return append([]string{p.Section[strings.LastIndex(p.Section, " ")+1:]}, p.Items...)
}

const unitNumber = `([0-9]+[A-Za-z]{0,2}(?:[.\-][0-9]+[A-Za-z]?)*|[IVXLC]+[A-Za-z]?(?:\.[0-9]+)?|[A-Z](?:-[0-9]+)?)`

var unitHeading = regexp.MustCompile(`^(§|(?i:(?:sub-?)?(?:article|section|sec\.|rule|regulation|principle|recommendation|guideline|book|title|part|chapter|division|annex|annexure|schedule|appendix))) ?` +
	unitNumber + `\.?(?:$|[ :—–\-]+(\p{Lu}|[‘“\[]))|^(?:ANNEX|SCHEDULE|APPENDIX|Annex|Schedule|Appendix)$`)

// NamesUnit reports whether a line has the form of a heading such as "Article 5" or "PART II Reports".
func NamesUnit(text string) bool {
	return len(text) < 200 && unitHeading.MatchString(text) && (!strings.ContainsAny(text[len(text)-1:], ".,;:") || strings.HasPrefix(text, "§") || len(text) < 16)
}

// IsAnnex reports whether a word names something that is numbered apart from the body.
func IsAnnex(word string) bool {
	return slices.Contains([]string{"annex", "annexure", "schedule", "appendix"}, strings.ToLower(word))
}

// Reader reads a document's paragraphs in order.
type Reader struct {
	annex, section string
	source         source
	items          []level // the open lists, from the outermost
	base           int     // how many of those an unnumbered paragraph is in
	articles       bool    // the document has articles, so a section is a division
	announced      bool    // the last paragraph ended in a colon
	quoted         int     // paragraphs so far of a quotation
	path           path
}

// source is what gave the section its number.
type source int

const (
	ownNumber     source = iota // "6.2 A bank must"
	numberHeading               // "6 Reports"
	unitName                    // "Article 6"
)

type level struct {
	reading
	name string
}

// Read gives a paragraph's place.
func (r *Reader) Read(p Paragraph) Place {
	if r.quoted > 0 && instruction.MatchString(p.Text) {
		r.quoted = 0
	}
	if r.quoted > 0 || (r.announced && opensQuotation(p.Text)) {
		return r.readQuoted(p)
	}
	r.announced = strings.HasSuffix(p.Text, ":")
	named := (p.Heading || NamesUnit(p.Text)) && !p.Contents && r.readName(p.Text, p.Heading)
	marks, rest := Marks(p.Text)
	switch {
	case named:
	case p.Aside:
	case p.Heading:
		r.readHeading(marks)
	default:
		r.path.bodyCame()
		if own, ok := underHeading(p); marks == nil && ok {
			r.readName(p.First, false)
			marks, p.Inner = own, p.Inner[1:]
		}
		r.readMarks(marks, rest)
	}
	if p.Heading || named {
		r.path.add(p, marks)
	}
	place := r.place(marks != nil)
	place.Lead = len(p.Text) - len(rest)
	for i, inner := range p.Inner {
		if opensQuotation(inner) && (strings.HasSuffix(p.First, ":") || (i > 0 && strings.HasSuffix(p.Inner[i-1], ":"))) {
			r.quoted = 1
		}
		if r.quoted > 0 && !instruction.MatchString(inner) {
			r.quoted = count(!closesQuotation(inner))
		} else if marks, _ := Marks(inner); !p.Heading && !p.Aside {
			r.quoted = 0
			r.readInner(inner, marks)
		}
	}
	if r.quoted > 0 && closesQuotation(p.Text[max(len(p.Text)-12, 0):]) {
		r.quoted = 0
	}
	return place
}

func (r *Reader) place(numbered bool) Place {
	place := Place{Annex: r.annex, Section: r.section, Path: r.path.titles()}
	for i, l := range r.items {
		if numbered || i < r.base {
			place.Items = append(place.Items, l.name)
		}
	}
	return place
}

// An amending provision quotes text whose numbers are another instrument's. A quotation that is never closed is given
// up after so many paragraphs.
const longestQuotation = 60

var quotationEnd = regexp.MustCompile(`[.;:)][’”"]|[’”"][.;]?$`)

var instruction = regexp.MustCompile(`^\(\w+\) [^.]{0,120}\b(?:is|are) (?:amended|replaced|inserted|added|deleted)\b`)

func closesQuotation(text string) bool { return quotationEnd.MatchString(text) }

func opensQuotation(text string) bool {
	rest := strings.TrimLeft(text, `‘“"`)
	marks, _ := Marks(rest)
	return rest != text && (marks != nil || NamesUnit(rest))
}

func (r *Reader) readQuoted(p Paragraph) Place {
	if r.quoted, r.announced = r.quoted+1, false; r.quoted > longestQuotation || closesQuotation(p.Text) {
		r.quoted = 0
	}
	return r.place(true)
}

func count(yes bool) int {
	if yes {
		return 1
	}
	return 0
}

// underHeading gives the numbers on a paragraph's second line, if the first is a heading that the model took for text.
func underHeading(p Paragraph) ([]string, bool) {
	if len(p.Inner) == 0 || len(p.First) > 100 || strings.ContainsAny(p.First, ".:;—") || !strings.HasPrefix(p.Text, p.First+" "+p.Inner[0][:1]) {
		return nil, false
	}
	marks, rest := Marks(p.Inner[0])
	first := firstRune(rest)
	return marks, marks != nil && !unicode.IsLower(first)
}

// readName takes a heading such as "Article 5".
func (r *Reader) readName(text string, sure bool) bool {
	m := unitHeading.FindStringSubmatch(text)
	if m == nil || (!sure && !NamesUnit(text)) {
		return false
	}
	word := strings.ToLower(m[1])
	if word == "" {
		word = strings.ToLower(m[0])
	}
	name := strings.TrimSpace(strings.ToUpper(word[:1]) + word[1:] + " " + m[2])
	switch r.articles = r.articles || word == "article"; {
	case word == "§":
		r.start("§ "+m[2], unitName)
	case IsAnnex(word):
		r.annex = name
		r.start("", ownNumber)
	case word == "sec.":
		r.start("Section "+m[2], unitName)
	case slices.Contains([]string{"article", "rule", "regulation", "principle", "recommendation", "guideline"}, word), word == "section" && !r.articles && m[2][0] <= '9':
		r.start(name, unitName)
	default:
		r.start("", ownNumber)
	}
	return true
}

func (r *Reader) start(section string, from source) {
	r.section, r.source, r.items, r.base = section, from, nil, 0
}

func isSection(mark string) bool {
	return !strings.HasSuffix(mark, ")") && strings.ContainsAny(mark, "0123456789")
}

func (r *Reader) readHeading(marks []string) {
	switch {
	case marks != nil && isSection(marks[0]) && r.source != unitName:
		r.start(strings.TrimSuffix(marks[0], "."), numberHeading)
		r.readMarks(marks[1:], "")
	case marks != nil && (r.source == unitName || strings.HasPrefix(marks[0], "(")):
		r.readMarks(marks, "")
	}
}

// readMarks takes the numbers that open a paragraph.
func (r *Reader) readMarks(marks []string, rest string) {
	for i, mark := range marks {
		numbered := strings.HasSuffix(mark, ".") // "1.", as against "1" and "1.2"
		switch {
		case mark == "•":
			r.items = r.items[:min(r.base, len(r.items))]
			return
		case i == 0 && isSection(mark) && (r.source != unitName || (!numbered && !r.articles)) && (!numbered || !r.continuesList(mark)):
			r.start(strings.TrimSuffix(mark, "."), ownNumber)
		default:
			r.push(mark)
		}
	}
	// What follows an item that is part of a sentence belongs to that sentence's paragraph.
	if first := firstRune(rest); marks != nil && (first < 'a' || first > 'z' || r.base > len(r.items)) {
		r.base = len(r.items)
	}
}

// continuesList is true of "2." after a "1." inside the section, and of a "1." that starts over inside one.
func (r *Reader) continuesList(mark string) bool {
	own := readings(mark)[0]
	return (own.value == 1 && r.section != "" && r.source == ownNumber && strings.Contains(r.section, ".")) ||
		slices.ContainsFunc(r.items, func(l level) bool { return l.style == own.style && l.value+1 == own.value })
}

// readInner takes a line inside a paragraph. It is mostly an item, but the model may have run two provisions together.
func (r *Reader) readInner(text string, marks []string) {
	if NamesUnit(text) && len(text) < 20 && r.readName(text, false) {
		return
	}
	for _, mark := range marks {
		if !isSection(mark) || (strings.HasSuffix(mark, ".") && r.source == unitName) {
			r.push(mark)
		} else if follows(r.section, strings.TrimSuffix(mark, ".")) {
			r.start(strings.TrimSuffix(mark, "."), ownNumber)
		}
	}
}

// follows is true of 6.3 after 6.2, and of 7 after 6.
func follows(section, next string) bool {
	cut := strings.LastIndex(next, ".") + 1
	return strings.HasPrefix(section, next[:cut]) && len(section) > cut && cut < len(next) && IsNextItem([]string{section[cut:]}, next[cut:], false)
}

// push puts an item in the open list that it goes on with, or starts a list inside the others.
func (r *Reader) push(mark string) {
	if mark == "•" {
		return
	}
	name, all := strings.Trim(mark, "()."), readings(mark)
	best, at, cost := all[0], len(r.items), 1000
	for _, own := range all {
		// To start a list costs a little, so (i) after (h) is a letter. To start one past its first item costs more.
		if c := 1 + 20*(own.value-1); c < cost && (own.value == 1 || !r.has(own.style)) && (len(r.items) == 0 || r.items[len(r.items)-1].style != own.style) {
			best, at, cost = own, len(r.items), c
		}
		for i, l := range slices.Backward(r.items) {
			c := 3 * (own.value - l.value - 1)
			if own.value == l.value && name != l.name {
				c = 0 // 2a after 2
			} else if own.value <= l.value {
				c = 15
			}
			if l.style == own.style && c < cost {
				best, at, cost = own, i, c
			}
		}
	}
	r.items = append(r.items[:min(at, 8):min(at, 8)], level{best, name})
	r.base = min(r.base, len(r.items))
}

func (r *Reader) has(style string) bool {
	return slices.ContainsFunc(r.items, func(l level) bool { return l.style == style })
}

package terms

import (
	"regexp"
	"slices"
	"strings"

	"regstream/internal/text/citation"
	"regstream/schemas"
)

// A longer name is cut short.
const longestName = 60 // words

var (
	celexNumber   = regexp.MustCompile(`^(?i)(?:celex:? ?)?(3[0-9]{4}[A-Z][0-9]{4})$`)
	bareEUNumber  = regexp.MustCompile(`^(?:\(\w+\) )?(?:No\.? )?[0-9]{1,4}/[0-9]{1,4}(?:/\w+)?$`)
	codeCitation  = regexp.MustCompile(`^(?i)([0-9]{1,2}) (C\.? ?F\.? ?R|U\.? ?S\.? ?C)\b\.? ?(?:part |§+ ?)?(.*)$`)
	leadingNumber = regexp.MustCompile(`^[0-9]+`)
	lastBracket   = regexp.MustCompile(`\s*[(\[][^()\[\]]*[)\]]\s*$`)
	numberAndYear = regexp.MustCompile(` (?:(?:no )?[0-9]{1,3} )?(?:of )?([0-9]{4})$`)
	yearAndNumber = regexp.MustCompile(`^[0-9]{4} no [0-9]+$`)
	actNumber     = regexp.MustCompile(`\bno ([0-9]{1,4}) of ([0-9]{4})$`)
	year          = regexp.MustCompile(` [0-9]{4}$`)
)

// code is a citation of the CFR or the US Code.
type code struct{ title, section string }

func codeOf(text string) code {
	found := codeCitation.FindStringSubmatch(text)
	if found == nil {
		return code{}
	}
	return code{title: found[1] + " " + strings.Join(Words(found[2]), ""), section: found[3]}
}

// part names the part of a title that a section is in, which is the usual document.
func (c code) part() string {
	return strings.TrimSpace(c.title + " " + leadingNumber.FindString(c.section))
}

// title gives one form to "the Banking Act, 2013 (Cap. 4)" and "Banking Act 4 of 2013".
func title(name string) string {
	words := Words(lastBracket.ReplaceAllString(name, ""))
	if len(words) > 0 && words[0] == "the" {
		words = words[1:]
	}
	return numberAndYear.ReplaceAllString(strings.Join(words[:min(len(words), longestName)], " "), " $1")
}

// numbered gives the form of a CELEX number or a part of a code, or "".
func numbered(identifier string) string {
	if found := celexNumber.FindStringSubmatch(identifier); found != nil {
		return strings.ToUpper(found[1])
	}
	return codeOf(identifier).part()
}

// Undated gives a name without the year at its end.
func Undated(name string) string { return year.ReplaceAllString(name, "") }

// NamesOfInstrument gives the names under which a reference or an amendment is found. targets are its citations there.
func NamesOfInstrument(instrument, identifier string, targets []string) []string {
	names := []string{numbered(identifier), citation.CELEX(instrument, ""), title(instrument)}
	for _, text := range []string{identifier, instrument} {
		found := codeOf(text)
		if found.title == "" {
			continue
		}
		names = append(names, found.title, found.part())
		for _, target := range targets {
			if path := PathOf(target); len(path) > 0 {
				names = append(names, code{found.title, strings.TrimPrefix(path[0], "part ")}.part())
			}
		}
	}
	if found := actNumber.FindStringSubmatch(strings.Join(Words(instrument), " ")); found != nil {
		names = append(names, found[2]+" no "+found[1])
	}
	return distinct(names)
}

// Name is a name of a document.
type Name struct {
	Text string
	// IsLocal is true of one that other countries may have too, such as "Data Protection Act" or "2013 No. 4".
	IsLocal bool
}

// NamesOfDocument gives the names that others cite a document by.
func NamesOfDocument(d *schemas.Document) []Name {
	var texts []string
	for _, identifier := range d.Identifiers {
		if number := numbered(identifier); number != "" {
			texts = append(texts, number)
		} else {
			texts = append(texts, strings.Join(Words(identifier), " "))
		}
	}
	for _, name := range append([]string{d.Title}, d.Aliases...) {
		texts = append(texts, title(name), Undated(title(name)))
	}
	var names []Name
	for _, text := range distinct(texts) {
		isUnique := numbered(text) != "" || (year.MatchString(text) && !yearAndNumber.MatchString(text))
		names = append(names, Name{Text: text, IsLocal: !isUnique})
	}
	return names
}

// NamesTyped gives the names that a user may mean, and the citation that "31 CFR 1020.220" has in it.
func NamesTyped(text string) (names []string, section string) {
	if found := codeOf(text); found.title != "" {
		if leadingNumber.FindString(found.section) != found.section {
			section = found.section
		}
		return []string{found.part()}, section
	}
	names = []string{
		numbered(text), title(text), strings.Join(Words(text), " "),
		citation.CELEX(text, ""), citation.CELEX(text+"/EU", ""), citation.CELEX(strings.ToUpper(text), ""),
	}
	if bareEUNumber.MatchString(text) {
		names = append(names, citation.CELEX("Directive "+text+"/EU", ""), citation.CELEX("Regulation "+text+"/EU", ""))
	}
	return distinct(names), ""
}

func distinct(names []string) []string {
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == "" })
}

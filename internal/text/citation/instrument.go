package citation

import (
	"regexp"
	"slices"
	"strings"
)

// Instrument is the name of a law in a text. Its offsets count bytes.
type Instrument struct {
	Start, End int
	Name       string
	Identifier string // a CELEX number or a title of a code, or ""
}

const (
	euNumber = `(?:\((?:EU|EC|EEC|Euratom)(?:, ?\w+)?\) )?(?:No\.? )?[0-9]{1,4}/[0-9]{1,4}(?:/[A-Z]{2,4})?`
	euName   = `(?:(?:Commission|Council|Delegated|Implementing|Framework) )*` +
		`(?:Regulation|Directive|Decision)s? ` + euNumber
	codeName = `[Tt]itle ([0-9]{1,2})(?:,| of the) (United States Code|Code of Federal Regulations)` +
		`|\b([0-9]{1,2}) (?:CFR|C\.F\.R\.)`
	titleWord = `(?:\p{Lu}[\pL’'-]*,?|[0-9]{4}|\(\p{Lu}(?:[^()]|\([^()]*\)){0,90}\))`
	titleHead = `(?:Act|Regulations|Rules|Order|Ordinance|Code|Directions|Law|Scheme|Decree)`
	title     = `\b[Tt]he (` + titleWord + ` (?:(?:` + titleWord + `|of|and|for|to|on|in) )*?` + titleHead +
		`\b(?:(?: ` + titleWord + `)* ` + titleHead + `\b)?(?:(?:, ?| of | )[0-9]{4}\b)?)`
)

var (
	instrument = regexp.MustCompile(`(` + euName + `)|` + codeName + `|` + title)
	nextInList = regexp.MustCompile(`^(?:,| and|, and) (` + euNumber + `)`)
	// In "the First Schedule to the Bank Act", the title starts later than it seems to.
	unitFirst = regexp.MustCompile(`^(?:\pL+ )?(?:Schedule|Annex|Appendix|Table)(?: \w{1,4})? (?:of|to|in) `)
)

// Instruments finds the laws that a line of text names in full: by an EU number, a title of a code, or a title.
func Instruments(text string) []Instrument {
	var all []Instrument
	for _, at := range instrument.FindAllStringSubmatchIndex(text, -1) {
		group := func(n int) string { return text[max(at[2*n], 0):max(at[2*n+1], 0)] }
		found := Instrument{Start: at[0], End: at[1], Name: text[at[0]:at[1]]}
		switch {
		case group(1) != "":
			all = append(all, euList(text, found)...)
			continue
		case group(3) == "United States Code":
			found.Identifier = group(2) + " U.S.C."
		case group(5) == "":
			found.Identifier = group(2) + group(4) + " CFR"
		default:
			unit := unitFirst.FindString(group(5))
			found.Name = group(5)[len(unit):]
			found.Identifier = shortNames[found.Name]
			if unit != "" {
				found.Start = found.End - len(found.Name)
			}
		}
		all = append(all, found)
	}
	return all
}

// euList gives each act of "Directives 2005/60/EC and 2006/70/EC", or the one act that is named.
func euList(text string, first Instrument) []Instrument {
	kind, number, isList := strings.Cut(first.Name, "s ")
	if isList {
		first.Name = kind + " " + number
	}
	first.Identifier = CELEX(first.Name, "")
	all := []Instrument{first}
	for end := first.End; isList; {
		next := nextInList.FindStringSubmatch(text[end:])
		if next == nil {
			break
		}
		name := kind + " " + next[1]
		all = append(all, Instrument{Start: end, End: end + len(next[0]), Name: name, Identifier: CELEX(name, "")})
		end += len(next[0])
	}
	return all
}

// ShortNames gives the names, such as GDPR, that stand for the act with a CELEX number, in order.
func ShortNames(celex string) []string {
	var names []string
	for name, number := range shortNames {
		if number == celex {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

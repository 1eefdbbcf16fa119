package link_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"regstream/internal/document"
	"regstream/internal/document/amend"
	"regstream/internal/document/glossary"
	"regstream/internal/testkit/marked"
	"regstream/schemas"
)

var simpleReference = regexp.MustCompile(`(Article|Annex|section) (\d+|I+)`)

// linksOf gives where each reference in a paragraph of an ASCII document points.
func linksOf(text string) (links []string) {
	v := document.Read(marked.Pages(strings.ReplaceAll(text, "\n", "\n\n")))
	amends := amend.Find(v.Nodes(), glossary.Read(v.Nodes()).Instrument)
	for i := range v.Clauses {
		c := &v.Clauses[i]
		if c.Role == schemas.RoleHeading {
			continue
		}
		c.ProvisionID, c.Amends = c.Text, amends[i]
		p := &schemas.Provision{ID: c.ProvisionID, Text: c.Text}
		for _, at := range simpleReference.FindAllStringIndex(c.Text, -1) {
			words := c.Text[at[0]:at[1]]
			unit, number, _ := strings.Cut(words, " ")
			reference := mention(words, strings.ToLower(unit), "", number)
			reference.Span = schemas.Span{Start: at[0], End: at[1]}
			p.References = append(p.References, schemas.Link{Reference: reference})
		}
		v.Provisions = append(v.Provisions, p)
	}
	v.Link()
	for _, p := range v.Provisions {
		for _, l := range p.References {
			links = append(links, l.Text+": "+strings.Join(l.Citations, "; ")+l.Instrument)
		}
	}
	return links
}

func TestAnAmendmentsReferencesAreToTheAmendedInstrument(t *testing.T) {
	for text, want := range map[string][]string{
		`Article 1
Directive 2031/7/EU is amended as follows:
(1) Article 2 is amended as follows:
(a) paragraph 1 is replaced by the following:
"1. A ferry referred to in Article 1 of this Directive must carry a bell.";
(b) in paragraph 2, the words "under Article 1" are replaced by "under Article 2";
(2) Annex II is replaced by the text in Annex I.
Article 2
Member States shall apply Article 1 from May.
ANNEX I
A bell must be of brass.`: {
			"Article 2: Directive 2031/7/EU", "Article 1: Directive 2031/7/EU", "Article 1: Directive 2031/7/EU",
			"Article 2: Directive 2031/7/EU", "Annex II: Directive 2031/7/EU", "Annex I: Annex I",
			"Article 1: Article 1",
		},
		`1. In the Ferries Act 2031, section 2 is amended as follows.
2. In subsection (1), for "a bell" substitute "a horn under section 3".
3. This Act, but for section 2, comes into force in May.`: {
			"section 2: Ferries Act 2031", "section 3: Ferries Act 2031", "section 2: 2",
		},
		// The last section is another Act's, and so is the section that it names.
		`1. A ferry must carry a bell.
2. A fee is due under section 1.
RELATED PROVISIONS
— 2031, c. 3, s. 40
40. An old ferry is exempt from section 1.`: {"section 1: 1", "section 1: "},
		// No instrument is named.
		`1. For "section 2" substitute "section 3".
2. At the end there is inserted:
"(4) A ferry under section 1 must carry a bell."
3. A fee is due under section 1.`: {"section 2: ", "section 3: ", "section 1: ", "section 1: 1"},
	} {
		if got := linksOf(text); !slices.Equal(got, want) {
			t.Errorf("%s\nhas the links %q, want %q", text, got, want)
		}
	}
}

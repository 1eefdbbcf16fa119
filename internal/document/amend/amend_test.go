package amend_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"regstream/internal/document"
	"regstream/internal/document/amend"
	"regstream/internal/document/glossary"
	"regstream/internal/testkit/marked"
)

// amendments gives each as "action targets | instrument | identifier | new words".
func amendments(text string) []string {
	clauses := document.Read(marked.Pages(text)).Nodes()
	found := amend.Find(clauses, glossary.Read(clauses).Instrument)
	var all []string
	for i := range clauses {
		for _, a := range found[i] {
			targets := strings.Join(a.Targets, "; ")
			all = append(all, fmt.Sprintf("%s %s|%s|%s|%s", a.Action, targets, a.Instrument, a.Identifier, a.Text))
		}
	}
	return all
}

func TestInstructionsAreReadInEachStyleOfDrafting(t *testing.T) {
	for name, c := range map[string]struct {
		text string
		want []string
	}{
		"EU": {`Article 1
Directive (EU) 2031/849 is amended as follows:
(1) Article 2(1) is amended as follows:
(a) point (a) is replaced by the following:
‘(a) auditors;’;
(b) the following points are added:
‘(g) wallets;
(h) dealers.’;
(2) in Article 8, paragraphs 2 and 3 are deleted.
Article 2
In the Annex to Delegated Regulation (EU) 2031/1675, in point I, the table is replaced by the table in the Annex.
Article 3
Directives 2005/60/EC and 2006/70/EC are repealed.`, []string{
			"replace Article 2(1)(a)|Directive (EU) 2031/849|32031L0849|(a) auditors;",
			"insert Article 2(1)(g); Article 2(1)(h)|Directive (EU) 2031/849|32031L0849|(g) wallets; (h) dealers.",
			"delete Article 8(2); Article 8(3)|Directive (EU) 2031/849|32031L0849|",
			"replace Annex, point I|Delegated Regulation (EU) 2031/1675|32031R1675|",
			"repeal |Directive 2005/60/EC|32005L0060|",
			"repeal |Directive 2006/70/EC|32006L0070|",
		}},
		"UK": {`1. In these Regulations, “the 2030 Regulations” means the Ferry (Fares) Regulations 2030.
2. The 2030 Regulations are amended as follows.
3. In Schedule 3, in rule 20 (notice of fares), in paragraph (1), for “seven” substitute “ten”.
4. In that rule, omit paragraph (2).
5. In Schedule 4, in the Appendix of Forms—
(a) for Form 1 substitute the like form in Schedule 2 to these Regulations; and
(b) for Forms 2 to 4 and 6 substitute Forms 1 to 4 in Schedule 1 to these Regulations (but keep their numbers).`, []string{
			"replace Schedule 3, rule 20(1)|Ferry (Fares) Regulations 2030||ten",
			"delete Schedule 3, rule 20(2)|Ferry (Fares) Regulations 2030||",
			"replace Schedule 4, Appendix of Forms|Ferry (Fares) Regulations 2030||",
			"replace Schedule 4, Appendix of Forms|Ferry (Fares) Regulations 2030||",
		}},
		"US": {`SEC. 1. FERRIES.
(a) FARES.—Section 5318(h) of title 46, United States Code, is amended—
(1) in paragraph (2), by striking ‘‘60 days’’ and inserting ‘‘90 days’’; and
(2) by inserting ‘‘or order’’ after ‘‘regulation’’.
(b) RAFTS.—Section 5319 of title 46, United States Code, is amended by—
(1) in paragraph (3), by striking ‘‘and’’.`, []string{
			"replace 46 U.S.C. 5318(h)(2)|title 46, United States Code|46 U.S.C.|90 days",
			"insert 46 U.S.C. 5318(h)|title 46, United States Code|46 U.S.C.|or order",
			"delete 46 U.S.C. 5319(3)|title 46, United States Code|46 U.S.C.|",
		}},
		"Commonwealth": {`1. This Act shall be read with the Ferries Act, 2010, in this Act referred to as the principal Act.
2. Section 8 of the principal Act is amended by the deletion of subsection (2).
3. In section 9 of the principal Act, after the words “a boat”, the words “or a raft” shall be inserted.`, []string{
			"delete Section 8(2)|Ferries Act, 2010||",
			"insert section 9|Ferries Act, 2010||or a raft",
		}},
		"no instructions": {`1. If a licence under the Ferries Act is revoked, the operator must stop.
2. Section 4 of this Act is repealed.
3. The CAA proposes to add a checklist to the manual.
4. In the manual, remove the old fares.`, nil},
	} {
		if got := amendments(c.text); !slices.Equal(got, c.want) {
			t.Errorf("%s: got\n%s\nwant\n%s", name, strings.Join(got, "\n"), strings.Join(c.want, "\n"))
		}
	}
}

func TestAnInstructionSaysWhatGoesIfThatIsNotAWholeUnit(t *testing.T) {
	for instruction, want := range map[string]string{
		"Section 5 is repealed.": "",
		"In section 5, in the first subparagraph, point (a) is deleted.":          "",
		"In section 5, in the definition of “boat”, omit paragraph (b).":          "",
		"In section 5, after “boat” insert “or raft”.":                            "",
		"In section 5, the second subparagraph is deleted.":                       "the second subparagraph",
		"In section 5, omit the definition of “boat”.":                            "the definition of “boat”",
		"In section 5, in the definition of “boat”, for “oar” substitute “sail”.": "“oar”",
		"In section 5, substitute “sail” for “oar”.":                              "“oar”",
		"In section 5, omit the words from “or” to the end.":                      "the words from “or” to the end",
		"In section 5, the word “or” shall be omitted.":                           "the word “or”",
		"In section 5, for the word “oar”, the word “sail” shall be substituted.": "the word “oar”",
		"In Schedule 1, for Forms 2 and 4 substitute the forms in Schedule 3.":    "Forms 2 and 4",
		"Section 5 is amended by striking “or” after “oar”.":                      "“or”",
		"Section 5 is amended by striking the section heading.":                   "the section heading",
		"Section 5 is amended by striking “or” and all that follows through “oar” and inserting “sail”.": "“or” and all " +
			"that follows through “oar”",
	} {
		clauses := document.Read(marked.Pages("1. The Ferries Act is amended as follows.\n2. " + instruction)).Nodes()
		found := amend.Find(clauses, glossary.Read(clauses).Instrument)[len(clauses)-1]
		if len(found) != 1 || found[0].Part != want {
			t.Errorf("%s gave %+v, want one amendment with the part %q", instruction, found, want)
		}
	}
}

func TestAnyAmendmentNamesItsInstrument(t *testing.T) {
	words := strings.Split("In |section 5|(a) |paragraph (2)| of |the Bank Act|the Annex|that rule| is amended"+
		"| by striking |by adding |the following|after |omit |insert |is repealed|existing |"+
		"“|”|‘‘|’’|:|—|, |\n|§ |İ|\ue000|Article I", "|")
	rng := rand.New(rand.NewPCG(21, 0))
	for range 1000 {
		text := []string{"", "The Bank Act is amended as follows:\n"}[rng.IntN(2)]
		for range rng.IntN(16) + 1 {
			text += words[rng.IntN(len(words))]
		}
		for _, a := range amendments(text) {
			if strings.Split(a, "|")[1] == "" {
				t.Fatalf("%q gave %q, want an instrument", text, a)
			}
		}
	}
}

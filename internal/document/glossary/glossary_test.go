package glossary_test

import (
	"slices"
	"strings"
	"testing"

	"regstream/internal/document"
	"regstream/internal/document/glossary"
	"regstream/internal/page/annotate/duty"
	"regstream/internal/testkit/marked"
	"regstream/schemas"
)

const definitions = `1. “Regulated Entities” (REs) means:
(a) all commercial banks and co-operative banks licensed under section 22; and
(b) any insurer which sells life policies.
2. For the purposes of these Rules, a Relevant Person means an Authorised Firm or a Registered Auditor.
3. “Bank” means the Bank of Zambia established under section 3.
4. “Act” means the Ferries Act, 2010.
5. A firm must follow Directive (EU) 2015/849 (“AMLD”).
6. 14 “payer” means a natural or legal person who pays.
7. “Board” means the Ferries Board established under section 9.
8. “Minister” means the Cabinet member responsible for ferries.
9. “controller” means an individual who, or legal entity that, decides.`

func read() *glossary.Glossary {
	return glossary.Read(document.Read(marked.Pages(definitions)).Nodes())
}

// resolved gives an actor's type and what it covers.
func resolved(g *glossary.Glossary, name, kind string) string {
	p := &schemas.Provision{Actor: &schemas.Actor{Text: name, Type: kind}}
	g.Resolve([]*schemas.Provision{p}, duty.Party)
	return p.Actor.Type + ": " + strings.Join(p.Actor.Covers, ", ")
}

func TestAnActorCoversWhatItsDefinitionNames(t *testing.T) {
	for name, want := range map[string]string{
		"REs":              "firm: commercial banks, co-operative banks, insurer",
		"regulated entity": "firm: commercial banks, co-operative banks, insurer",
		"Relevant Person":  "firm: Authorised Firm, Registered Auditor",
		"Bank":             "authority: Bank of Zambia",
		"bank":             "firm: ",
		"ordering RE":      "firm: commercial banks, co-operative banks, insurer",
		"foreign Bank":     "firm: ",
	} {
		if got := resolved(read(), name, schemas.ActorFirm); got != want {
			t.Errorf("%s is %q, want %q", name, got, want)
		}
	}
}

func TestADefinitionThatLeavesTheTypeOpenDoesNotChangeIt(t *testing.T) {
	for _, c := range [][3]string{
		{"payer", "", ": natural person, legal person"},
		{"Minister", schemas.ActorAuthority, "authority: Cabinet member"},
		{"controller", schemas.ActorFirm, "firm: individual, legal entity"},
		{"Board", schemas.ActorFirm, "authority: Ferries Board"},
	} {
		if got := resolved(read(), c[0], c[1]); got != c[2] {
			t.Errorf("%s is %q, want %q", c[0], got, c[2])
		}
	}
}

func TestAnArticleOnScopeDefinesThoseWhomItBinds(t *testing.T) {
	g := glossary.Read(document.Read(marked.Pages(`Article 1

1. This Regulation applies to the following listed entities:
(a) ferry operators;
(b) insurers;
(c) auditors.

2. Entities referred to in paragraph 1, points (a) to (b), shall collectively be referred to as ‘carriers’.`)).Nodes())
	for name, want := range map[string]string{
		"listed entities": "firm: ferry operators, insurers, auditors",
		"Carriers":        "firm: ferry operators, insurers",
	} {
		if got := resolved(g, name, schemas.ActorFirm); got != want {
			t.Errorf("%s is %q, want %q", name, got, want)
		}
	}
}

func TestADefinitionFollowsItsListsWhereverTheyAre(t *testing.T) {
	g := glossary.Read(document.Read(marked.Pages(`Article 1

1. This Directive applies to the following listed entities:
(a) ferry operators;
(b) the following persons, when they act for a client:
(i) auditors;
(ii) notaries.

2. There are these categories of lender:
(a) credit institutions;
(b) pawnbrokers.

Article 2

1. ‘lender’ means a body referred to in Article 1(2).

2. ‘guarantor’ means a body referred to in Article 1(2) of Directive 2031/7/EU.`)).Nodes())
	for name, want := range map[string]string{
		"listed entities": "firm: ferry operators, auditors, notaries",
		"lender":          "firm: credit institutions, pawnbrokers",
		"guarantor":       "firm: body",
	} {
		if got := resolved(g, name, schemas.ActorFirm); got != want {
			t.Errorf("%s is %q, want %q", name, got, want)
		}
	}
}

func TestShortNamesGiveWayToTheirInstrument(t *testing.T) {
	var provisions []*schemas.Provision
	for _, ref := range []schemas.Reference{
		{Type: "unit", Instrument: "the Act"},
		{Type: "act", Instrument: "AMLD"},
		{Type: "unit", Instrument: "that Directive"},
		{Type: "unit", Instrument: "that Regulation"},
	} {
		provisions = append(provisions, &schemas.Provision{References: []schemas.Link{{Reference: ref}}})
	}
	read().Resolve(provisions, duty.Party)
	var got []string
	for _, p := range provisions {
		got = append(got, p.References[0].Instrument+"|"+p.References[0].Identifier)
	}
	const directive = "Directive (EU) 2015/849|32015L0849"
	if want := []string{"Ferries Act, 2010|", directive, directive, "that Regulation|"}; !slices.Equal(got, want) {
		t.Errorf("the instruments are %q, want %q", got, want)
	}
}

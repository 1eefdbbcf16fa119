package revision_test

import (
	"reflect"
	"strings"
	"testing"

	"regstream/internal/document/revision"
	"regstream/internal/testkit/fixture"
	"regstream/schemas"
)

func TestAProvisionGoesOnPastAColumnInAnotherLanguage(t *testing.T) {
	for _, french := range []string{"7 La banque conserve les documents.", "7 La banque conserve les documents que le"} {
		pages := given("⟦7 A bank shall keep each record that⟧\n\n" + french + "\f⟦the Minister names.⟧")
		pages[0].Snippets[0].Continues, pages[1].Snippets[0].Continued = true, true
		all := after(t, nil, pages).Version.Provisions
		if len(all) != 1 || all[0].Text != "7 A bank shall keep each record that the Minister names." {
			t.Errorf("past %q: got %+v, want one whole provision", french, all)
		}
	}
}

func TestCitationsAreAsALawyerWritesThem(t *testing.T) {
	for _, c := range []struct{ text, want string }{
		{
			"⟪CHAPTER II⟫\n⟪Article 13⟫\n⟪Checks⟫\n⟦1. Firms shall check:\n(a) names; and\n(b) dates.⟧\n" +
				"⟦They shall record it.⟧\n⟦2. States may waive it.⟧",
			"Article 13(1) | Article 13(1) | Article 13(2)",
		},
		{
			"⟪6 DUE DILIGENCE⟫\n⟦6.1 A bank shall check.⟧\n⟦6.2 A bank shall record.⟧",
			"6.1 | 6.2",
		},
		{
			"⟦9.4 (1) A bank shall check.⟧\n⟪Records⟫\n⟦(2) It shall record.⟧\n⟦(2.1) It may copy.⟧\n" +
				"⟦10 A bank shall file.⟧",
			"9.4(1) | 9.4(2) | 9.4(2.1) | 10",
		},
		{
			"⟪§ 1005.3 Coverage.⟫\n⟦(h) Banks must file.⟧\n⟦(i) Banks must keep.⟧\n⟦(1) They may copy.⟧\n" +
				"⟦(i) Copies must last.⟧",
			"§ 1005.3(h) | § 1005.3(i) | § 1005.3(i)(1) | § 1005.3(i)(1)(i)",
		},
		{
			"2 In this Act:\n⟦bank means a lender.⟧\n⟪SCHEDULE 1⟫\n⟦1 A bank shall file.⟧",
			"2 | Schedule 1, 1",
		},
		{
			"⟪Article 9⟫\n(1) Article 2 is replaced by:\n‘Article 2\n⟦1. Firms shall file.’;⟧\n" +
				"⟦(2) Article 3 is deleted.⟧",
			"Article 9(1) | Article 9(2)",
		},
	} {
		var got []string
		for _, p := range after(t, nil, given(c.text)).Version.Provisions {
			got = append(got, p.Citation)
		}
		if strings.Join(got, " | ") != c.want {
			t.Errorf("%q: got %q, want %q", c.text, got, c.want)
		}
	}
}

func TestAnAmendingInstructionIsAProvisionThoughTheModelMissedIt(t *testing.T) {
	const instruction = "1. Section 8 of the Ferries Act, 2010 is repealed."
	pages := given(instruction + "\n⟦2. This Act may be cited as the Boats Act.⟧")
	pages[0].Roles = []schemas.Role{{End: len(instruction), Role: "footnote"}}

	r, err := revision.Next(t.Context(), nil, pages, revision.NoModel{})
	fixture.Must(t, err)

	want := []schemas.Amendment{{Instrument: "Ferries Act, 2010", Targets: []string{"Section 8"}, Action: "delete"}}
	if got := r.Version.Provisions[0].Amends; !reflect.DeepEqual(got, want) {
		t.Errorf("the first provision amends %+v, want %+v", got, want)
	}
	if got := r.Document.Aliases; len(got) != 1 || got[0] != "Boats Act" {
		t.Errorf("the document's aliases are %q, want its short title", got)
	}
}

package provision_test

import (
	"context"
	"slices"
	"strings"
	"testing"

	"regstream/internal/document"
	"regstream/internal/document/provision"
	"regstream/internal/testkit/marked"
	"regstream/schemas"
)

// byWords is a judge that goes by a text's words, and notes what it was asked to label.
type byWords struct{ labelled []string }

func (j *byWords) Label(_ context.Context, text, _ string) (schemas.Finding, error) {
	j.labelled = append(j.labelled, text)
	if strings.Contains(text, "must not") {
		return schemas.Finding{Kind: "prohibition", KindConfidence: 0.8, Confidence: 0.9}, nil
	}
	return schemas.Finding{Kind: "obligation", KindConfidence: 0.7, Confidence: 0.9}, nil
}

func (*byWords) Annotate(context.Context, string, schemas.Metadata) (schemas.Annotations, error) {
	return schemas.Annotations{}, nil
}

func (*byWords) IsWord(string) bool { return false }

func (*byWords) HasLabel(_, topic, _ string) bool { return topic == "records" }

func (*byWords) Party(string) *schemas.Actor { return nil }

func find(t *testing.T, pages []*schemas.PageResult) ([]provision.Found, *byWords) {
	t.Helper()
	v, judge := document.Read(pages), new(byWords)
	found, err := provision.Find(t.Context(), v, pages, make([]provision.Past, len(v.Clauses)), judge)
	if err != nil {
		t.Fatal(err)
	}
	return found, judge
}

func TestTheTreeMendsTheSnippets(t *testing.T) {
	for name, c := range map[string]struct{ text, want string }{
		"a sentence across pages": {
			"⟦1 A bank must keep each record that⟧\n\nPage 1 of 2\fVale Handbook\n\n⟦the Minister names.⟧",
			"1: 1 A bank must keep each record that the Minister names.",
		},
		"a list across pages": {
			"⟦1 A bank must keep:\n(a) names;⟧\f(b) dates; and\n⟦(c) sums.⟧\n⟦2 It must file them.⟧",
			"1: 1 A bank must keep: (a) names; (b) dates; and (c) sums. | 2: 2 It must file them.",
		},
		"a missed lead-in": {
			"1 A bank must keep:\n⟦(a) names; and\n(b) dates.⟧",
			"1: 1 A bank must keep: (a) names; and (b) dates.",
		},
		"a list that a whole sentence announces": {
			"⟦1. A bank must meet the following terms.⟧\n\n⟦(a) It must be solvent.⟧\f⟦(b) It must be insured.⟧",
			"1: 1. A bank must meet the following terms. (a) It must be solvent. (b) It must be insured.",
		},
		"a list that nothing announces": {
			"⟦1. A bank must be sound.⟧\n\n⟦(a) It must be solvent.⟧\f⟦(b) It must be insured.⟧",
			"1: 1. A bank must be sound. | 1(a): (a) It must be solvent. | 1(b): (b) It must be insured.",
		},
		"a list whose items have titles": {
			"⟦1. A plan must show:⟧\n\n(a) NEED\n\n⟦It should fill a gap.⟧\f(b) SAFETY\n\n⟦It should harm no one.⟧",
			"1: 1. A plan must show: (a) NEED It should fill a gap. (b) SAFETY It should harm no one.",
		},
		"the rest of a numbered paragraph overleaf": {
			"⟦1. A bank must not lend.⟧\f⟦This does not apply to staff.⟧\n\n⟦2. It must report.⟧",
			"1: 1. A bank must not lend. This does not apply to staff. | 2: 2. It must report.",
		},
		"numbered siblings": {
			"⟦1 (1) A bank must keep records.\n(2) It must file them.\n2 It may copy them.⟧",
			"1(1): 1 (1) A bank must keep records. | 1(2): (2) It must file them. | 2: 2 It may copy them.",
		},
		"a heading and a stub": {
			"⟦Article 1\nRecords\n\n1. A bank must keep records.\n\n2. [Repealed]⟧",
			"Article 1(1): 1. A bank must keep records.",
		},
		"definitions": {
			"⟦1 In this Act:\n\nbank means a lender.\n\nloan means credit.⟧",
			"1: bank means a lender. | 1: loan means credit.",
		},
		"definitions with no stops, on full lines": {
			"⟦bank means a lender that holds a licence here⟧\n⟦loan means credit that goes to a customer as real\n" +
				"money and includes a guarantee of any such debt⟧\n⟦rate has the meaning given in the Loans Act⟧",
			": bank means a lender that holds a licence here | : loan means credit that goes to a customer as real " +
				"money and includes a guarantee of any such debt | : rate has the meaning given in the Loans Act",
		},
		"a commencement that the model missed": {
			"⟦1. A bank must keep records.⟧\n\n2. This Act comes into force on 1 May 2031.",
			"1: 1. A bank must keep records. | 2: 2. This Act comes into force on 1 May 2031.",
		},
		"points that amend several articles": {
			"⟦Article 1\n\nDirective 2031/7/EU is amended as follows:\n\n(1) Article 2 is amended as follows:\n\n" +
				"(a) paragraph 1 is deleted;\n\n(b) paragraph 3 is deleted;⟧\f⟦(2) in Article 5, point (a) is deleted;" +
				"\n\n(3) Article 6 is replaced by the following:\n\n‘A ferry must ring.’.⟧",
			"Article 1: Directive 2031/7/EU is amended as follows: | Article 1(1): (1) Article 2 is amended as " +
				"follows: (a) paragraph 1 is deleted; (b) paragraph 3 is deleted; | " +
				"Article 1(2): (2) in Article 5, point (a) is deleted; | " +
				"Article 1(3): (3) Article 6 is replaced by the following: ‘A ferry must ring.’.",
		},
		"a proviso": {
			"⟦1. A bank must keep records:⟧\n\nProvided that it may copy them.",
			"1: 1. A bank must keep records: Provided that it may copy them.",
		},
		"halves that the model saw nothing in": {
			"A firm must\n\nPage 1 of 2\fnot accept deposits.",
			": A firm must not accept deposits.",
		},
	} {
		found, _ := find(t, marked.Pages(c.text))
		var got []string
		for _, p := range found {
			got = append(got, p.Citation+": "+p.Text)
		}
		if strings.Join(got, " | ") != c.want {
			t.Errorf("%s: got %q, want %q", name, strings.Join(got, " | "), c.want)
		}
	}
}

func TestALeadInIsNoFootnoteWhateverTheModelSays(t *testing.T) {
	const leadIn = "1 A bank that lends to a ferry"
	pages := marked.Pages(leadIn + "\n⟦(a) shall see its log; and\n(b) shall see its bell.⟧\n⟦2 It must file them.⟧")
	pages[0].Roles = []schemas.Role{{Role: "footnote", End: len(leadIn)}}
	if found, _ := find(t, pages); found[0].Citation != "1" || !strings.HasPrefix(found[0].Text, leadIn) {
		t.Errorf("got %s, %q, want section 1 with its lead-in", found[0].Citation, found[0].Text)
	}
}

func TestOnlyWhatTheTreeChangedIsLabelledAgainAndAFragmentDecidesNoKind(t *testing.T) {
	found, judge := find(t, marked.Pages("⟦1 A bank must keep records.⟧\n⟦2 A bank must⟧\f⟦not lend to its staff.⟧"))
	if want := []string{"2 A bank must not lend to its staff."}; !slices.Equal(judge.labelled, want) {
		t.Errorf("the judge labelled %q, want %q", judge.labelled, want)
	}
	if p := found[1]; p.Kind != "prohibition" || p.KindConfidence != 0.8 || len(p.Parts) != 2 || !p.CitationCertain {
		t.Errorf("got %+v, want a certain prohibition in two parts, with the judge's confidence", p.Provision)
	}
}

func TestAnItemTakesTheKindAndActorOfItsLeadIn(t *testing.T) {
	pages := marked.Pages("§ 1.1 Records.\n\n⟦(a) A maker shall maintain:⟧\n\n" +
		"⟦(1) Records identifying all parts.⟧\n\n⟦(2) Lists. A buyer may see them.⟧")
	snippets := pages[0].Snippets
	snippets[0].Actor = &schemas.Actor{Span: schemas.Span{Start: snippets[0].Start + 6, End: snippets[0].Start + 11}}
	snippets[1].Kind = "permission"
	snippets[2].Kind = "permission"
	snippets[2].Actor = &schemas.Actor{Span: schemas.Span{Start: snippets[2].Start + 13, End: snippets[2].Start + 18}}
	if whole, _ := find(t, pages); len(whole) != 1 || whole[0].Kind != "obligation" {
		t.Errorf("a new document has %d provisions, want one obligation", len(whole))
	}

	// Each was a provision before, and so stays one.
	v := document.Read(pages)
	past := make([]provision.Past, len(v.Clauses))
	for i := 1; i < len(past); i++ {
		past[i] = provision.Past{Provision: new(schemas.Provision), HasID: true}
	}
	found, err := provision.Find(t.Context(), v, pages, past, new(byWords))
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, p := range found {
		got = append(got, p.Citation+" "+p.Kind+" "+p.Actor.Text)
	}
	want := []string{"§ 1.1(a) obligation maker", "§ 1.1(a)(1) obligation maker", "§ 1.1(a)(2) permission buyer"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestACommonTopicTakesTheDocumentsTheme(t *testing.T) {
	pages := marked.Pages("⟦1 A bank must check.⟧\n⟦2 It must ask.⟧\n⟦3 It must verify.⟧\f" +
		"⟦4 It must record.⟧\n⟦5 It must encrypt.⟧")
	labels := []string{"aml-cdd-a", "aml-cdd-a", "aml-cdd-a", "cyber-records-a", "cyber-security-a"}
	for _, page := range pages {
		for i := range page.Snippets {
			s, path := &page.Snippets[i], strings.Split(labels[0], "-")
			s.Label, s.LabelConfidence = labels[0], 0.5
			s.Theme, s.Topic, s.Subtopic = path[0], path[1], path[2]
			labels = labels[1:]
		}
	}
	found, _ := find(t, pages)
	if found[3].Label != "aml-records-a" || found[3].Theme != "aml" || found[4].Label != "cyber-security-a" {
		t.Errorf("got %s and %s, want aml-records-a and cyber-security-a", found[3].Label, found[4].Label)
	}
}

func TestASnippetWithLineNumbersIsAnnotatedWithoutThem(t *testing.T) {
	pages := marked.Pages(`1  ⟦(a) A ferry must report each of its crossings to the
2  harbour office, and must give the office the log of the
3  crossing, in the form that the office sets, within
4  30 days.⟧`)
	pages[0].Snippets[0].TimeLimits = []schemas.TimeLimit{{Text: "within 4"}}
	found, _ := find(t, pages)
	if len(found) != 1 || found[0].TimeLimits != nil || !strings.HasSuffix(found[0].Text, "within 30 days.") {
		t.Errorf("got %v, want one provision with no line numbers, and none of the snippet's time limits", found)
	}
}

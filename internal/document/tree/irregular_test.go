package tree_test

import (
	"fmt"
	"testing"

	"regstream/internal/document/tree"
)

func TestLessUsualNumbersAreRead(t *testing.T) {
	wantOutlines(t, map[string]string{
		"questions": `
			Q 1. Who must report?   | Q1
			Every bank must report. | Q1
			Q 2. Who must pay?      | Q2`,
		"spaces in brackets, and none after a stop": `
			1. A bank must keep two things.  | 1
			( a ) It must keep names.        | 1(a)
			( b ) It must keep dates.        | 1(b)
			2. A fund must keep two things.  | 2
			a.The fund must keep names.      | 2(a)
			b.The fund must keep dates.      | 2(b)`,
		"a label before a section": `
			NEW SECTION. Sec. 1. A bank must report. | Section 1
			* Sec. 2. A bank must pay.               | Section 2`,
		"a number that was put in alone": `
			1. Dividends                       | 1 <heading>
			[(1)] A bank must pay no dividend. | 1(1)
			[(2)] It may pay interest.         | 1(2)`,
		"a number that is run into the line before": `
			1. A bank must do three things.                     | 1
			(a) It must keep names. (b) It must keep dates.     | 1(a); 1(b)
			(c) It must keep sums.                              | 1(c)`,
		"new words with no quotation marks": `
			1. Section 4 of the Ferries Act is amended to read: | 1
			(3) A ferry must have a bell.                       | 1
			(4) It must have a lamp.                            | 1
			2. This Act is in force in May.                     | 2`,
		"a subject with no verb": `
			1. Ferries                          | 1 <heading>
			(1) A ferry must ring.              | 1(1)
			(2) A tug that tows a barge         | 1(2)
			(a) must hoot; and                  | 1(2)(a)
			(b) must stop.                      | 1(2)(b)`,
		"notes at the end": `
			Annex 1                             | Annex 1 <heading>
			A ferry must ring.                  | Annex 1
			Endnotes                            | Annex 1 <heading>
			1 A bell is enough.                 | <footnote>
			2 So is a gong.                     | <footnote>`,
		"an editor's numbered note": `
			1. A bank must report.              | 1
			1. Substituted by Act 20 of 1950.   | 1 <note>
			2. A bank must pay.                 | 2`,
	})
}

func TestACitationIsNotCertainWhereANumberMayBeMissed(t *testing.T) {
	wantOutlines(t, map[string]string{
		"text before a gap": `
			1. A bank must do three things. | 1
			(1) It must keep names.         | 1(1)
			(2 It must keep dates.          | 1(1)?
			(3) It must keep sums.          | 1(3)?`,
		"a list before a gap": `
			1. A bank must report.   | 1
			2, A fund must keep:     | 1?
			(a) names; and           | 1(a)?
			(b) dates.               | 1(b)?
			3. A trust must report.  | 3
			4. A trust must pay.     | 4`,
		"a gap that an editor explains": `
			1. A bank must do some things. | 1
			(1) It must keep names.        | 1(1)
			[* * *]                        | 1(1)
			(3) It must keep sums.         | 1(3)`,
		"a reference that looks like an annex": `
			A bank must keep records.     |
			Appendix D: Sampling          | Appendix D? <heading>
			A bank must test its records. | Appendix D?`,
		"text under a title whose number fits nowhere": `
			(a) A bank must report.                | (a)
			(b) A bank must do two things.         | (b)
			(1) It must keep names.                | (b)(1)
			(q)(7) Dates                           | (b)(1)?
			It must keep the date of each payment. | (b)(1)?
			(c) A fund must report.                | (c)`,
		"capitals under a small numeral": `
			(i) A bank must report.   | (i)
			(ii) A bank must pay.     | (ii)
			I. It must test its site: | (ii)(I)?
			II. It must warn savers.  | (ii)(II)?`,
		"the next of some letters, in a paragraph": `
			A. A ferry must ring. | (A)
			B. Tugs               | B <heading>
			1. Yachts             | 1 <heading>
			C. A barge must ring. | 1(C)?
			2. A canoe must ring. | 2
			3. A skiff must ring. | 3`,
		"numbers that start again": `
			1. A bank must report.     | 1
			2. A bank must pay.        | 2
			And now for funds.         | 2
			1. A fund must report.     | 1?
			2. A fund must pay.        | 2?`,
	})
}

func TestContentsMayHaveTheirPageNumbersOnLinesOfTheirOwn(t *testing.T) {
	clauses := tree.Build(textPages(
		"Contents\n\n1\nSummary\n3\n\n2\nServices\n9\n\n3\nTolerances\n16\n\nAnnex 1\nRespondents\n48",
		"1.1 A bank must know each of the services that it gives to the public.\n\n1.2 It must test them.",
	))
	if last := clauses[len(clauses)-1]; describe(last) != "1.2" || describe(clauses[1]) != "<contents>" {
		t.Errorf("got %q and then %q, want contents and then 1.2", describe(clauses[1]), describe(last))
	}
}

func TestAHeaderThatNamesItsPagesSectionIsNoClause(t *testing.T) {
	var pages [][]piece
	var want []string
	for i := range 6 {
		pages = append(pages, []piece{
			at(50, 90, 10, fmt.Sprint("Section ", []int{1, 1, 3, 4, 5, 6}[i])),
			at(50, 200+40*float64(i), 10, fmt.Sprintf("%d. A bank must report.", i+1)),
		})
		want = append(want, fmt.Sprint(i+1))
	}
	wantClauses(t, tree.Build(pagesOf(pages...)), want...)
}

func TestANoteUnderATableIsNotSurelyInItsLastRow(t *testing.T) {
	clauses := tree.Build(textPages("1\tAland\t5\n2\tBorea\t6\n\n(1) This is without prejudice to any claim."))
	wantClauses(t, clauses, "1 <row>", "2 <row>", "2(1)?")
}

func TestALetteredHeadingStaysInItsParagraph(t *testing.T) {
	wantOutlines(t, map[string]string{"after other letters": `
		PART I CHECKS                             | Part I <heading>
		A. STRICT CHECKS                          | Part I, A <heading>
		1. A bank must check.                     | 1
		B. LIGHT CHECKS                           | Part I, B <heading>
		2. A bank may check less.                 | 2
		PART II PAYMENTS                          | Part II <heading>
		3. A bank must keep to these rules:       | 3
		A. It must name the payer.                | 3(A)
		B. It must name the payee.                | 3(B)
		C. OTHER DUTIES                           | 3(C) <heading>
		It must keep a record of every payment.   | 3(C)`,
	})
}

func TestAQuotationWithNoClosingMarkEndsWhereTheTextGoesOn(t *testing.T) {
	wantOutlines(t, map[string]string{"before the next quotation": `
		Article 1                            | Article 1 <heading>
		The Ferries Code gains these words:  | Article 1
		‘(4) A ferry must carry a bell.      | Article 1
		(5) It must be of brass.             | Article 1
		Article 2                            | Article 2 <heading>
		The Tugs Code gains these words:     | Article 2
		‘(7) A tug must carry a horn.’       | Article 2`,
	})
}

func TestGuidanceUnderSeveralHeadingsIsOnOneRule(t *testing.T) {
	wantOutlines(t, map[string]string{"numbered afresh": `
		7.1.1 A ferry must signal.       | 7.1.1
		Guidance on bells                | 7.1.1, Guidance <heading>
		1. A bell should be of brass.    | 7.1.1, Guidance 1
		2. It should be rung in fog.     | 7.1.1, Guidance 2
		Guidance on horns                | 7.1.1, Guidance <heading>
		1. A horn should be loud.        | 7.1.1, Guidance 1?
		2. It should be tested.          | 7.1.1, Guidance 2?
		7.1.2 A tug must signal.         | 7.1.2`,
	})
}

func TestAReferenceThatOpensALineStaysInItsSentence(t *testing.T) {
	text := "1. Despite paragraphs (1) and\n(2), a ferry may sail.\n2. A tug may not."
	wantClauses(t, tree.Build(textPages(text)), "1", "2")
}

func TestARepealedDefinitionIsNoPartOfTheOneBeforeIt(t *testing.T) {
	text := "1. In this Act,\nferry means a boat. (bac)\npilot[Repealed, 2031, c. 4]\ntug means a strong boat."
	wantClauses(t, tree.Build(textPages(text)), "1", "1", "1 <note>", "1")
}

package tree_test

import (
	"fmt"
	"strings"
	"testing"

	"regstream/internal/document/tree"
)

func TestInsertedNumbersAreReadInManyStyles(t *testing.T) {
	wantOutlines(t, map[string]string{
		"with hyphens": `
			Sec. 31.002. A ferry must be licensed. | Section 31.002
			(a) A licence must be shown.           | Section 31.002(a)
			(a-1) A tug must be licensed if it:    | Section 31.002(a-1)
			(1) tows a barge;                      | Section 31.002(a-1)(1)
			(1-a) tows a raft; or                  | Section 31.002(a-1)(1-a)
			(2) carries:                           | Section 31.002(a-1)(2)
			(A) fuel;                              | Section 31.002(a-1)(2)(A)
			(A-1) gas; or                          | Section 31.002(a-1)(2)(A-1)
			(B) cattle.                            | Section 31.002(a-1)(2)(B)
			(b) A licence may be refused.          | Section 31.002(b)`,
		"with strokes": `
			Clause 2 A firm shall keep:  | Clause 2
			(1) names;                   | Clause 2(1)
			(1/1) addresses;             | Clause 2(1/1)
			(2) dates.                   | Clause 2(2)
			Clause 2/1 A firm shall pay. | Clause 2/1
			Clause 3 A firm shall close. | Clause 3`,
		"in Latin": `
			Artículo 2.- La balsa deberá llevar:       | Artículo 2
			I. Una campana;                            | Artículo 2(I)
			I Bis. Un farol, y                         | Artículo 2(I Bis)
			II. Un remo.                               | Artículo 2(II)
			Artículo 2 Bis.- La balsa deberá flotar.   | Artículo 2 Bis
			Artículo 2 Bis 1.- La balsa deberá volver. | Artículo 2 Bis 1`,
	})
}

func TestTheNumbersOfOtherCountriesAreRead(t *testing.T) {
	wantOutlines(t, map[string]string{
		"circled": `
			Article 1 (Licences)         | Article 1
			① A ferry shall be licensed. | Article 1(1)
			② The licence shall state:   | Article 1(2)
			1. The name;                 | Article 1(2)(1)
			2. The route.                | Article 1(2)(2)`,
		"ordinals, and paragraphs with a word": `
			ARTÍCULO DÉCIMO: La balsa deberá flotar.         | Artículo 10
			PARÁGRAFO 1. La balsa deberá ser roja.           | Artículo 10, Parágrafo 1
			PARÁGRAFO 2. El remo deberá ser azul.            | Artículo 10, Parágrafo 2
			ARTÍCULO DÉCIMO PRIMERO: La balsa deberá volver. | Artículo 11`,
		"a chapter's number in front": `
			I. Scope                   | I <heading>
			I-1 This is for all banks. | I-1
			II. Soundness              | II <heading>
			II-1 Capital               | II-1 <heading>
			(1) A bank must hold it.   | II-1(1)
			(2) A bank must count it.  | II-1(2)
			II-2 A bank must be sound. | II-2`,
		"a title's number in front": `
			§ 3:23-2.1 A ferry shall be licensed. | § 3:23-2.1
			§ 3:23-2.2 A fee shall be paid.       | § 3:23-2.2`,
		"ten numbers for each topic": `
			101 CLASSES OF BANKS     | 101 <heading>
			a. A bank shall be open. | 101(a)
			b. It shall be sound.    | 101(b)
			102 LICENCES             | 102 <heading>
			A bank shall have one.   | 102
			111 CAPITAL              | 111 <heading>
			A bank shall hold it.    | 111`,
		"a word and a sign in one series": `
			Section 900.1 Bells.       | Section 900.1 <heading>
			(a) A ferry shall ring.    | Section 900.1(a)
			(b) A tug shall ring.      | Section 900.1(b)
			§ 900.2 A tug shall whirr. | § 900.2`,
		"the document's own word": `
			Pasal 1                       | Pasal 1 <heading>
			(1) Kapal wajib berizin.      | Pasal 1(1)
			(2) Izin wajib ditunjukkan.   | Pasal 1(2)
			Pasal 2                       | Pasal 2 <heading>
			Kapal wajib memiliki lonceng. | Pasal 2
			Pasal 3                       | Pasal 3 <heading>
			(1) Kapal wajib berlampu.     | Pasal 3(1)
			(2) Lampu wajib menyala.      | Pasal 3(2)`,
		"a word that the paragraphs run through": `
			1. A ferry must ring.     | 1
			Question 1: Is that fair? | 1
			2. A tug must ring.       | 2
			Question 2: Is that fair? | 2
			3. A raft must ring.      | 3
			Question 3: Is that fair? | 3`,
	})
}

func TestNumbersThatStartAgainAreCitedWithTheirHeading(t *testing.T) {
	wantOutlines(t, map[string]string{
		"after the last chapter": `
			Chapter I Ferries                      | Chapter I <heading>
			Article 1 A ferry must be licensed.    | Article 1
			Chapter II Tugs                        | Chapter II <heading>
			(Licences)                             | Chapter II <heading>
			Article 2 A tug must be licensed.      | Article 2
			Supplementary Provisions               | <heading>
			(Effective Date)                       | <heading>
			Article 1 This Act is in force in May. | Supplementary Provisions, Article 1
			Article 2 Old licences are valid.      | Supplementary Provisions, Article 2`,
		"up to the next unit": `
			1. A bank must report.        | 1
			2. A bank must pay.           | 2
			FUNDS                         | <heading>
			1. A fund must report.        | FUNDS, 1
			2. A fund must pay.           | FUNDS, 2
			Article 1. A trust must pay.  | Article 1
			Article 2. A trust must save. | Article 2`,
		"with no heading": `
			Article 1. A bank must report. | Article 1
			Article 2. A bank must pay.    | Article 2
			Article 1. A fund must report. | Article 1?
			Article 2. A fund must pay.    | Article 2?
			Article 3. A fund must save.   | Article 3?`,
	})
}

func TestTheFirstOfSeveralTitledPartsHasItsTitleToo(t *testing.T) {
	wantOutlines(t, map[string]string{
		"parts alike": `
			BANKS                   | <heading>
			1. A bank must report.  | BANKS, 1
			Payments                | <heading>
			2. A bank must pay:     | BANKS, 2
			(a) in cash.            | BANKS, 2(a)
			FUNDS                   | <heading>
			1. A fund must report.  | FUNDS, 1
			2. A fund must pay.     | FUNDS, 2`,
		"a heading over only some of the first": `
			REPORTS                 | <heading>
			1. A bank must report.  | 1
			PAYMENTS                | <heading>
			2. A bank must pay.     | 2
			FUNDS                   | <heading>
			1. A fund must report.  | FUNDS, 1
			2. A fund must pay.     | FUNDS, 2`,
		"a law and what rounds it off": `
			BANKS ACT               | <heading>
			1. A bank must report.  | 1
			2. A bank must pay.     | 2
			TRANSITIONAL RULES      | <heading>
			1. A bank may wait.     | TRANSITIONAL RULES, 1
			2. It must not wait long. | TRANSITIONAL RULES, 2`,
	})
}

func TestRarerUnitWordsAreRead(t *testing.T) {
	wantOutlines(t, map[string]string{
		"French": `
			TITRE Ier              | Titre I <heading>
			Section unique         | Titre I, Section unique <heading>
			Sous-section 1         | Titre I, Section unique, Sous-section 1 <heading>
			Article 1er            | Article 1 <heading>
			Le bac doit sonner.    | Article 1
			Pièce jointe 1         | Pièce jointe 1 <heading>
			1. Il doit tinter.     | Pièce jointe 1, 1
			2. Il doit luire.      | Pièce jointe 1, 2`,
		"German": `
			Erstes Hauptstück      | Erstes Hauptstück <heading>
			1. Abschnitt           | Erstes Hauptstück, Abschnitt 1 <heading>
			Paragraf 1             | Paragraf 1 <heading>
			Die Fähre muss läuten. | Paragraf 1
			2. Abschnitt           | Erstes Hauptstück, Abschnitt 2 <heading>
			Paragraf 2             | Paragraf 2 <heading>
			Der Kahn muss hupen.   | Paragraf 2`,
		"Spanish": `
			TITULO I                      | Titulo I <heading>
			Artículo único                | Artículo único <heading>
			El barco debe sonar.          | Artículo único
			Disposición adicional primera | Disposición adicional 1 <heading>
			1. El bote debe pitar.        | Disposición adicional 1(1)
			2. El yate debe parar.        | Disposición adicional 1(2)`,
		"Polish": `
			Rozdział 1                 | Rozdział 1 <heading>
			Podrozdział 1              | Rozdział 1, Podrozdział 1 <heading>
			Art. 1. Prom musi dzwonić. | Art. 1
			Art. 2. Prom musi stać.    | Art. 2
			Rozdział 2                 | Rozdział 2 <heading>
			Art. 3. Łódź musi trąbić.  | Art. 3
			Aneks nr 1                 | Aneks 1 <heading>
			1. Jacht musi stać.        | Aneks 1, 1
			2. Jacht musi płynąć.      | Aneks 1, 2`,
		"a word that we don't know": `
			Article 1              | Article 1 <heading>
			A ferry must ring.     | Article 1
			Bijlage II             | Article 1? <heading>
			1. A tug must hoot.    | Article 1(1)?
			2. A tug must stop.    | Article 1(2)?`,
	})
}

func TestAListGoesOnAfterTheNotesInIt(t *testing.T) {
	wantOutlines(t, map[string]string{"though it has lost a number": `
		(a) A ferry must do these things. | (a)
		(1) It must ring.                 | (a)(1)
		(2) It must signal.               | (a)(2)
		Notes:                            | (a)(2), Notes? <heading>
		1. A flag is a signal.            | (a)(2), Notes 1?
		2. A lamp is a signal.            | (a)(2), Notes 2?
		3. A horn is a signal.            | (a)(2), Notes 3?
		(4) It must stop.                 | (a)(4)?
		(5) It must wait.                 | (a)(5)?
		(b) A tug must do so too.         | (b)`,
	})
}

func TestAListUnderAHeadingAtTheEndIsNotSurelyInTheLastParagraph(t *testing.T) {
	wantOutlines(t, map[string]string{"an annex with no name": `
		1. A bank must report.                   | 1
		2. This circular is in force in May.     | 2
		EXPECTATIONS                             | 2? <heading>
		A. A bank should have a plan.            | 2(A)?
		B. A bank should test it.                | 2(B)?`,
	})
}

func TestAnAnnexMayFollowTheLineThatEnclosesIt(t *testing.T) {
	plan := strings.Repeat("A bank should have a plan for each of its ferries, and should test it every year. ", 12)
	clauses := tree.Build(textPages(
		"1. A bank must report.\n\n2. It must pay.\n\nAttachment: 2 pages, with thanks,",
		"Annexure\n\nA. "+plan+"\n\nB. "+plan,
	))
	if got := describe(clauses[len(clauses)-1]); got != "Annexure, (B)" {
		t.Errorf("the last clause is %q, want Annexure, (B)", got)
	}
}

func TestRaisedSignsInPlainTextBelongToTheLineUnderThem(t *testing.T) {
	statuses := "            R\nBOAT 7.1.1     A firm must sail.\n\n            G\nBOAT 7.1.2     It should row."
	wantClauses(t, tree.Build(textPages(statuses)), "7.1.1R", "7.1.1R <note>", "7.1.2G", "7.1.2G <note>")

	call := "Section 5 - Terms\n\n  1\n   [In this Act] there are two terms:\n\n(a) ferry; and\n\n(b) tug.\n\n" +
		"1. The words were changed in 1963."
	wantClauses(t, tree.Build(textPages(call)),
		"Section 5 <heading>", "Section 5", "Section 5 <note>", "Section 5(a)", "Section 5(b)", "<footnote>")
}

// sideBySide lays out two columns as plain text has them.
func sideBySide(left, right []string) string {
	var page strings.Builder
	for i := range left {
		fmt.Fprintf(&page, "%-50s%s\n", left[i], right[i])
	}
	return page.String()
}

func TestPlainTextInTwoColumnsIsReadDownEach(t *testing.T) {
	paragraphs := func(from int, boats ...string) (lines []string) {
		for i, boat := range boats {
			lines = append(lines,
				fmt.Sprintf("%d. Every %s that crosses a strait must", from+i, boat), "carry a bell and ring it in a thick fog.")
		}
		return lines
	}
	left := paragraphs(1, "ferry", "barge", "yacht")
	page := sideBySide(left, paragraphs(4, "canoe", "skiff", "sloop"))
	clauses := tree.Build(textPages(page))
	wantClauses(t, clauses, "1", "2", "3", "4", "5", "6")
	var words []string
	for _, part := range clauses[0].Parts {
		words = append(words, page[part.Start:part.End])
	}
	if got, want := strings.Join(words, " "), left[0]+" "+left[1]; got != want {
		t.Errorf("the first clause's parts have %q, want %q", got, want)
	}

	answers := strings.Split(strings.Repeat("The office agrees with this proposal.|", len(left)), "|")
	wantClauses(t, tree.Build(textPages(sideBySide(left, answers))), "1", "2", "3")
}

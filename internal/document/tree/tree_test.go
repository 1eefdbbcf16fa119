package tree_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"regstream/internal/document/tree"
	"regstream/schemas"
)

// textPages makes a page of each text. An empty one is missing.
func textPages(texts ...string) []*schemas.Page {
	var pages []*schemas.Page
	for i, text := range texts {
		if text != "" {
			pages = append(pages, &schemas.Page{PageNumber: i + 1, Text: text})
		}
	}
	return pages
}

// describe gives a clause's citation, with a ? if it is not certain and the role if that is not a paragraph's.
func describe(c tree.Clause) string {
	text := c.Citation
	if text != "" && !c.Certain {
		text += "?"
	}
	if c.Role != schemas.RoleParagraph {
		text += " <" + c.Role + ">"
	}
	return strings.TrimSpace(text)
}

func wantClauses(t *testing.T, clauses []tree.Clause, want ...string) {
	t.Helper()
	var got []string
	var listing strings.Builder
	for _, c := range clauses {
		got = append(got, describe(c))
		fmt.Fprintf(&listing, "\n\t%-28s %s", describe(c), c.Text)
	}
	if !slices.Equal(got, want) {
		t.Errorf("Build gave:%s\nwant %q", &listing, want)
	}
}

// Each line of a case is a paragraph, a bar, and what describe gives for each of its clauses.
var outlines = map[string]string{
	"sections after inserted ones": `
		1 A bank must pay.    | 1
		2 A bank must pay.    | 2
		3 A bank must pay.    | 3
		3.12 A bank must pay. | 3.12
		3.2 A bank must pay.  | 3.2?
		4 A bank must pay.    | 4
		5 A bank must pay.    | 5
		6 A bank must pay.    | 6
		Casinos               | <heading>
		7 A casino must pay.  | 7`,
	"a stray number among sections that each start from 1": `
		Article 1               | Article 1 <heading>
		1. A bank must report.  | Article 1(1)
		2. A bank must pay.     | Article 1(2)
		Article 2               | Article 2 <heading>
		3. A fund must report.  | Article 2(3)?
		Article 3               | Article 3 <heading>
		1. A firm must report.  | Article 3(1)
		2. A firm must pay.     | Article 3(2)
		Article 4               | Article 4 <heading>
		1. A trust must report. | Article 4(1)
		2. A trust must pay.    | Article 4(2)`,
	"a misprinted number before a chapter": `
		1 Introduction           | 1 <heading>
		1.1 A bank must know its customers. | 1.1
		1. 2 A customer is a saver.         | 1.2
		2. Guidelines            | 2 <heading>
		2.1 A bank must report.  | 2.1
		2.2 A bank must pay.     | 2.2`,
	"numbers in brackets and with a hyphen": `
		Article (1)             | Article 1 <heading>
		1. A bank must report.  | Article 1(1)
		2. A bank must pay.     | Article 1(2)
		Article (2)             | Article 2 <heading>
		1- A fund must report.  | Article 2(1)
		2- A fund must pay.     | Article 2(2)`,
	"titles in brackets": `
		Article 1 (Purpose) This Act shall protect savers. | Article 1
		Article 2 (Duties) (1) A bank must report.         | Article 2; Article 2(1)
		(2) A bank must pay.                               | Article 2(2)`,
	"an ordinal's sign": `
		Art. 1º El banco debe informar. | Art. 1
		Art. 2º El banco debe pagar.    | Art. 2`,
	"numbers with a zero": `
		01. A bank must report. | 01
		02. A bank must pay.    | 02`,
	"numbers before the first": `
		BOAT 7.1.-2 G A firm should float. | 7.1.-2G
		BOAT 7.1.-1 G A firm should row.   | 7.1.-1G
		BOAT 7.1.1 R A firm must sail.     | 7.1.1R`,
	"an official commentary": `
		§ 410.2 Boilers.                        | § 410.2 <heading>
		(a) An operator must test each boiler.  | § 410.2(a)
		(b) An operator must keep a record.     | § 410.2(b)
		Supplement I to Part 410—Official Interpretations | Supplement I <heading>
		2(a) Tests                              | Supplement I, Comment 2(a) <heading>
		1. A test may be made by a contractor.  | Supplement I, Comment 2(a)-1
		2. A test must be made under steam.     | Supplement I, Comment 2(a)-2
		Paragraph 2(b)(2)                       | Supplement I, Comment 2(b)(2) <heading>
		1. A record may be kept on paper.       | Supplement I, Comment 2(b)(2)-1`,
	"two lists with one citation": `
		1. In this Act:               | 1
		“boat” means:                 | 1
		(a) a ferry; or               | 1(a)
		(b) a barge.                  | 1(b)
		“port” means:                 | 1
		(a) a dock; or                | 1(a)?
		(b) a quay.                   | 1(b)?`,
	"a signature": `
		Article 1                    | Article 1 <heading>
		This Act is in force in May. | Article 1
		A. PRESIDENT                 | Article 1 <heading>`,
	"a lone bare number": `
		7 Every bank must keep a register. | 7?`,
	"bare numbers with a gap and a repeal": `
		1 A bank must report.      | 1
		2 A fund must report.      | 2
		3 [Repealed, 2026, c. 4]   | 3 <note>
		5 A broker must report.    | 5?`,
	"run-in titles": `
		6. Fees.—(1) A bank must pay a fee.     | 6 <heading>; 6(1)
		(2) The fee is due in May.              | 6(2)
		7. Licences.—(1) A bank must be licensed. | 7 <heading>; 7(1)
		(2) A licence lasts for a year.         | 7(2)`,
	"several numbers on a line": `
		1 (1) (a) A bank must report.  | 1; 1(1); 1(1)(a)
		(b) It must do so in writing.  | 1(1)(b)
		(2) A report is public.        | 1(2)
		2 A bank must keep a copy.     | 2`,
	"the six levels of the CFR": `
		§ 410.9 Boilers.                            | § 410.9 <heading>
		(a) Gauges. (1) Steam. (i) It must: | § 410.9(a) <heading>; § 410.9(a)(1) <heading>; § 410.9(a)(1)(i)
		(A) Record:                                 | § 410.9(a)(1)(i)(A)
		(1) For each boiler:                        | § 410.9(a)(1)(i)(A)(1)
		(i) The pressure; and                       | § 410.9(a)(1)(i)(A)(1)(i)
		(ii) The heat; and                          | § 410.9(a)(1)(i)(A)(1)(ii)
		(2) The date; and                           | § 410.9(a)(1)(i)(A)(2)
		(B) Sign the record.                        | § 410.9(a)(1)(i)(B)
		(ii) An operator must test each gauge.      | § 410.9(a)(1)(ii)
		(2) An operator must fit a thermometer.     | § 410.9(a)(2)
		(b) An operator must not leave a boiler.    | § 410.9(b)`,
	"(i) as a letter and as a numeral": `
		1. A bank must keep:      | 1
		(a) to (g) what it needs; | 1
		2. A bank must record:    | 2
		(a) a;                    | 2(a)
		(b) b;                    | 2(b)
		(c) c;                    | 2(c)
		(d) d;                    | 2(d)
		(e) e;                    | 2(e)
		(f) f;                    | 2(f)
		(g) g;                    | 2(g)
		(h) for each payment,     | 2(h)
		(i) the payer;            | 2(h)(i)
		(ii) the payee;           | 2(h)(ii)
		(i) the fees; and         | 2(i)
		(j) the date.             | 2(j)`,
	"inserted numbers": `
		Article 12                | Article 12 <heading>
		1. A bank must report:    | Article 12(1)
		(a) its losses;           | Article 12(1)(a)
		(aa) its gains;           | Article 12(1)(aa)
		(b) its fees.             | Article 12(1)(b)
		1a. It must do so yearly. | Article 12(1a)
		2. A report is public.    | Article 12(2)
		Article 12 bis            | Article 12 bis <heading>
		A bank must keep a copy.  | Article 12 bis
		Article 13                | Article 13 <heading>
		A copy is public.         | Article 13`,
	"sections run on under parts, and start again in schedules": `
		PART I GENERAL                   | Part I <heading>
		1. This Act applies to banks.    | 1
		2. A bank must be licensed.      | 2
		PART II FEES                     | Part II <heading>
		3. A bank must pay a fee.        | 3
		FIRST SCHEDULE                   | First Schedule <heading>
		1. The fee is ten dollars.       | First Schedule, 1
		2. It is due in May.             | First Schedule, 2
		SECOND SCHEDULE                  | Second Schedule <heading>
		Part A Banks                     | Second Schedule, Part A <heading>
		1. A bank must use this form.    | Second Schedule, Part A, 1
		2. It must sign it.              | Second Schedule, Part A, 2
		Part B Insurers                  | Second Schedule, Part B <heading>
		1. An insurer must use this one. | Second Schedule, Part B, 1
		2. It must date it.              | Second Schedule, Part B, 2`,
	"an appendix in the middle of the text": `
		Subpart C—Security              | Subpart C <heading>
		§ 164.316 Policies.             | § 164.316 <heading>
		A bank must have policies.      | § 164.316
		Appendix A to Subpart C—Matrix  | Appendix A <heading>
		The matrix has every standard.  | Appendix A
		Subpart D—Breaches              | Subpart D <heading>
		§ 164.400 Notices.              | § 164.400 <heading>
		A bank must give notice.        | § 164.400`,
	"a footnote's call before a number": `
		4. A bank must have:         | 4
		(a) a policy;                | 4(a)
		33 (b) a register.           | 4(b)
		34 4A. It must review them.  | 4A
		2[5. They are public.]       | 5`,
	"guidance under a rule": `
		8.1.1 A firm must keep records.        | 8.1.1
		Guidance                               | 8.1.1, Guidance <heading>
		1. The records may be electronic.      | 8.1.1, Guidance 1
		2. They should be easy to search.      | 8.1.1, Guidance 2
		8.1.2 A firm must produce its records. | 8.1.2`,
	"text quoted by an amendment": `
		Article 1                                     | Article 1 <heading>
		(1) Article 4 is replaced by the following:   | Article 1(1)
		‘Article 4                                    | Article 1(1)
		1. A bank must report.                        | Article 1(1)
		2. A report is public.’;                      | Article 1(1)
		(2) Article 5 is deleted.                     | Article 1(2)
		Article 2                                     | Article 2 <heading>
		This Directive applies from May.              | Article 2`,
	"editorial notes": `
		1. A bank must report.              | 1
		[65 FR 82802, Dec. 28, 2000]        | 1 <note>
		2. Repealed by Act 18 of 2000.      | 2 <note>
		3. [Reserved]                       | 3 <note>
		4. A bank must keep a copy.         | 4`,
	"contents": `
		Contents                     | <contents>
		1. Reports                   | <contents>
		2. Copies                    | <contents>
		SCHEDULE                     | <contents>
		1. Reports                   | 1 <heading>
		A bank must report its losses to the Authority within ten days. | 1
		2. Copies                    | 2 <heading>
		A bank must keep a copy of each report for at least five years. | 2
		SCHEDULE                     | Schedule <heading>
		The report must be in this form. | Schedule`,
	"a bad line costs only itself": `
		1. A bank must report.       | 1
		2. A bank must keep a copy.  | 2
		Schedule 4                   | <heading>
		3. A copy is public.         | 3
		(1) It is free.              | 3(1)
		(3) It is on paper.          | 3(3)?
		4. A bank must pay a fee.    | 4`,
	"closing words and definitions": `
		1. In this Act:                    | 1
		“bank” means:                      | 1
		(a) a lender; or                   | 1(a)
		(b) a broker;                      | 1(b)
		“fee” means a charge.              | 1
		2. A bank that:                    | 2
		(a) lends; or                      | 2(a)
		(b) borrows,                       | 2(b)
		must report.                       | 2`,
	"recitals": `
		Whereas:                      |
		(1) Banks take risks.         | Recital 1
		(2) Risks should be reported. | Recital 2
		Article 1                     | Article 1 <heading>
		A bank must report.           | Article 1`,
	"French": `
		CHAPITRE PREMIER Dispositions | Chapitre 1 <heading>
		Article premier               | Article 1 <heading>
		La banque doit conserver :    | Article 1
		1° Le registre ;              | Article 1(1)
		2° Les copies.                | Article 1(2)
		ANNEXE I                      | Annexe I <heading>
		Le registre est public.       | Annexe I`,
	"German": `
		Erster Abschnitt                      | Erster Abschnitt <heading>
		§ 1 Meldungen                         | § 1 <heading>
		(1) Die Bank muss melden:             | § 1(1)
		1. Verluste,                          | § 1(1)(1)
		2. Gewinne.                           | § 1(1)(2)
		(2) Die Meldung ist öffentlich.       | § 1(2)
		§ 2 (weggefallen)                     | § 2 <note>`,
	"Spanish": `
		TÍTULO I Disposiciones        | Título I <heading>
		Artículo 1. Objeto.           | Artículo 1 <heading>
		1. El banco debe informar de: | Artículo 1(1)
		a) las pérdidas;              | Artículo 1(1)(a)
		b) las ganancias.             | Artículo 1(1)(b)
		2. El informe es público.     | Artículo 1(2)`,
	"Polish": `
		Rozdział 1 Przepisy ogólne        | Rozdział 1 <heading>
		Art. 1. 1. Bank zgłasza:          | Art. 1 <heading>; Art. 1(1)
		1) straty;                        | Art. 1(1)(1)
		2) zyski.                         | Art. 1(1)(2)
		2. Zgłoszenie jest jawne.         | Art. 1(2)
		Art. 2. Ustawa wchodzi w życie z dniem ogłoszenia. | Art. 2`,
}

func TestNumberingIsReadAsAWhole(t *testing.T) {
	wantOutlines(t, outlines)
}

func wantOutlines(t *testing.T, outlines map[string]string) {
	t.Helper()
	for name, outline := range outlines {
		t.Run(name, func(t *testing.T) {
			var paragraphs, want []string
			for line := range strings.Lines(strings.TrimSpace(outline)) {
				text, clauses, _ := strings.Cut(line, "|")
				paragraphs = append(paragraphs, strings.TrimSpace(text))
				want = append(want, strings.Split(strings.TrimSpace(clauses), "; ")...)
			}
			wantClauses(t, tree.Build(textPages(strings.Join(paragraphs, "\n\n"))), want...)
		})
	}
}

func TestAReferenceAtTheStartOfALineIsNoItem(t *testing.T) {
	clauses := tree.Build(textPages("1. (1) A bank must report what is listed in subsection\n" +
		"(2) within the time that the Authority sets under section\n2. The report is public.\n" +
		"(2) The list has losses.\n2. The Authority must set a time."))
	wantClauses(t, clauses, "1", "1(1)", "1(2)", "2")
}

func TestNumbersAfterMissingPagesAreCertainOnceASectionStarts(t *testing.T) {
	clauses := tree.Build(textPages(
		"1. (1) A bank must report.\n\n(2) It must keep a copy of the",
		"",
		"fee in May.\n\n(3) The fee is public.\n\n7. (1) A bank must be licensed.\n\n"+
			"(2) It must say so.\n\n8. It must pay.",
	))
	wantClauses(t, clauses, "1", "1(1)", "1(2)", "1(2)?", "1(3)?", "7", "7(1)", "7(2)", "8")
}

func TestAParagraphIsJoinedOverAPageBreakWithoutItsFurniture(t *testing.T) {
	var texts []string
	for i, body := range []string{
		"1. A bank must keep a regis-", "ter of its loans and of the", "borrowers.\n\n2. The register is public.",
	} {
		texts = append(texts, fmt.Sprintf("Banking Rules 2030\n\n%s\n\n%d", body, i+11))
	}
	clauses := tree.Build(textPages(texts...))
	wantClauses(t, clauses, "1", "2")
	first := clauses[0]
	if want := "1. A bank must keep a register of its loans and of the borrowers."; first.Text != want {
		t.Errorf("the text is %q, want %q", first.Text, want)
	}
	if len(first.Parts) != 3 {
		t.Errorf("the parts are %v, want one on each of 3 pages", first.Parts)
	}
	if got, want := first.Locate(2, strings.Index(texts[1], "loans")), strings.Index(first.Text, "loans"); got != want {
		t.Errorf("Locate puts \"loans\" at %d, want %d", got, want)
	}
}

func TestTabsMakeRows(t *testing.T) {
	clauses := tree.Build(textPages("1. The thresholds are:\n\nCurrency\tThreshold\nUSD\t10,000"))
	wantClauses(t, clauses, "1", "1 <row>", "1 <row>")
	row := clauses[2]
	cells, columns := []string{"USD", "10,000"}, []string{"Currency", "Threshold"}
	if !slices.Equal(row.Cells, cells) || !slices.Equal(row.Columns, columns) {
		t.Errorf("the row has the cells %q under %q, want %q under %q", row.Cells, row.Columns, cells, columns)
	}
}

func BenchmarkBuild(b *testing.B) {
	const sentence = "A bank must keep a record of each transaction for five years, and\n" +
		"produce it to the Authority on demand"
	for _, count := range []int{2000, 20000} {
		texts := make([]string, count)
		for i := range texts {
			var page strings.Builder
			fmt.Fprintf(&page, "Banking Rules\n\nArticle %d\n\nRecords\n\n", i%9000+1)
			for paragraph := range 5 {
				fmt.Fprintf(&page, "%d. %s:\n\n(a) %[2]s;\n\n(b) %[2]s.\n\n", paragraph+1, sentence)
			}
			texts[i] = fmt.Sprintf("%s%d", &page, i+1)
		}
		pages := textPages(texts...)
		b.Run(fmt.Sprintf("%d pages", count), func(b *testing.B) {
			for b.Loop() {
				tree.Build(pages)
			}
		})
	}
}

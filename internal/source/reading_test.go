package source_test

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"

	"regstream/internal/testkit/sample"
)

func run(properties, text string) string {
	return "<w:r><w:rPr>" + properties + "</w:rPr><w:t>" + text + "</w:t></w:r>"
}

func TestWordJoinsWhatItShowsAsOneParagraph(t *testing.T) {
	const number = `<w:numPr><w:ilvl w:val="2"/><w:numId w:val="1"/></w:numPr>`
	const deleted = "<w:rPr><w:del/></w:rPr>"
	body := paragraph(number+deleted, "Appoint an auditor") + paragraph(number+deleted, "") +
		paragraph(number, " who is independent.") +
		paragraph(`<w:framePr w:dropCap="drop"/>`, "P") + paragraph(number, "ay the fee.") +
		paragraph(number+"<w:rPr><w:vanish/></w:rPr>", "Records.") + paragraph("", "Keep them.") +
		paragraph(number+deleted, "")
	wantStructure(t, string(sample.DOCX(body, "numbering", wordNumbering)),
		"<(a)@0> (a) Appoint an auditor who is independent.", "<(b)@0> (b) Pay the fee.",
		"<(c)@0> (c) Records. Keep them.")
}

func TestSymbolFontsGiveRealCharacters(t *testing.T) {
	const font = `<w:rFonts w:ascii="Symbol" w:hAnsi="Symbol"/>`
	body := "<w:p>" + run("", "Lead ") + run(font, "\uf0a3 10 m") + run("", "g, chlorine ") +
		`<w:r><w:sym w:font="Symbol" w:char="F0B3"/></w:r>` + run(`<w:rFonts w:hAnsi="Symbol"/>`, " 2\uf0b0 met ") +
		`<w:r><w:sym w:font="Wingdings" w:char="F0FC"/></w:r></w:p>`
	wantStructure(t, string(sample.DOCX(body)), "Lead ≤ 10 μg, chlorine ≥ 2° met ✓")
	wantStructure(t, `<html><p>Lead <font face="Symbol">£ 10 m</font>g`, "Lead ≤ 10 μg")
}

func TestWordEquationsKeepTheirMeaning(t *testing.T) {
	in := func(name string, parts ...string) string {
		return "<w:" + name + ">" + strings.Join(parts, "") + "</w:" + name + ">"
	}
	part := func(name, text string) string { return in(name, run("", text)) }
	half := in("f", part("num", "1"), part("den", "2"))
	halfOpen := in("dPr", `<w:begChr w:val="["/><w:sepChr w:val=";"/><w:endChr w:val=""/>`)
	atLeast := in("r", `<w:sym w:font="Symbol" w:char="F0B3"/>`)
	sum := in("naryPr", `<w:chr w:val="∑"/>`)
	for want, equation := range map[string]string{
		"3×(A+B)":     run("", "3×") + in("d", part("e", "A+B")),
		"[A;B":        in("d", halfOpen, part("e", "A"), part("e", "B")),
		"(A+B)/(2×C)": in("f", part("num", "A+B"), part("den", "2×C")),
		"3(1/2)x":     run("", "3") + half + run("", "x"),
		"(1+r)²":      in("sSup", in("e", in("d", part("e", "1+r"))), part("sup", "2")),
		"e^(−rt)":     in("sSup", part("e", "e"), part("sup", "−rt")),
		"√(x_i)":      in("rad", in("deg"), in("e", in("sSub", part("e", "x"), part("sub", "i")))),
		"∑_(i=1)^n x": in("nary", sum, part("sub", "i=1"), part("sup", "n"), part("e", "x")),
		"A+C":         run("", "A+") + part("del", "B") + part("ins", "C"),
		"A≥5":         run("", "A") + run("<w:strike/>", "+B") + atLeast + run("", "5"),
	} {
		wantStructure(t, string(sample.DOCX(in("p", run("", "Hold "), in("oMath", equation)))), "Hold "+want)
	}
}

func TestCallsToFootnotesAreNotWords(t *testing.T) {
	wantStructure(t, `<html><p>See the Bank <a href="#n1">(<span class="oj-super">1</span>)</a>, the Council (<a
		href="#n2"> <span class="superscript">2</span> </a>) or the Board<a href="#_ftn3">[3]</a>
		for accounts.<sup>4</sup>
		Allow 4 m<sup>4</sup>, 10<sup>4</sup> units<sup>9</sup> and see <a href="#fn5">5</a>.
		<p class="footnote"><sup>4</sup>Dormant.<p><sup>2</sup>Le conseil statue.`,
		"See the Bank{1}, the Council{2} or the Board{3} for accounts.{4} Allow 4 m⁴, 10⁴ units⁹ and see 5.",
		"<footnote> 4 Dormant.", "2 Le conseil statue.")
	body := "<w:p>" + run("", "Pay $500") + `<w:r><w:footnoteReference w:id="7"/></w:r>` + run("", " now.") + "</w:p>"
	notes := `<w:footnote w:id="7">` + paragraph("", "Gross.") + `</w:footnote>`
	wantStructure(t, string(sample.DOCX(body, "footnotes", notes)), "Pay $500{1} now.", "<footnote> 1 Gross.")
}

func TestTextThatAStyleStrikesIsLeftOut(t *testing.T) {
	wantStructure(t, `<html><p>Pay in <span style="text-decoration: line-through">30</span> <u>14</u> days.`,
		"Pay in 14 days.")
	wantStructure(t, `<html><style><!-- .old, b.c1 { color: red; text-decoration: line-through } .c2 { vertical-align:
		super } .c3 { text-decoration: line-through } .c3 { text-decoration: none }
		@media print { a { color: red } .c4 { text-decoration: line-through } } --></style>
		<p>Pay 10<span class=c2>6</span> in <span class="c0 old">30</span> <b class=c1>or</b> <i class="c1 c3 c4">14</i>
		<span class=old style="text-decoration: none">days</span>.`, "Pay 10⁶ in 14 days.")
	body := run("", "Pay in ") + run(`<w:strike w:val="0"/><w:dstrike/>`, "30 ") + run("", "14 days.")
	wantStructure(t, string(sample.DOCX("<w:p>"+body+"</w:p>")), "Pay in 14 days.")
}

func TestAPowerThatIsRaisedByHandStaysApartFromItsNumber(t *testing.T) {
	const raised = `<w:position w:val="8"/>`
	body := run("", "Allow 10") + run(raised+`<w:sz w:val="14"/>`, "6") + run("", " in ") + run(raised, "30 days.")
	wantStructure(t, string(sample.DOCX("<w:p>"+body+"</w:p>")), "Allow 10⁶ in 30 days.")
}

func TestSymbolFieldsGiveRealCharacters(t *testing.T) {
	mark := func(kind string) string { return `<w:r><w:fldChar w:fldCharType="` + kind + `"/></w:r>` }
	code := func(text string) string { return "<w:r><w:instrText>" + text + "</w:instrText></w:r>" }
	for _, field := range []string{
		mark("begin") + code(" SYMBOL 1") + code(`63 \f "Symbol" \s 10`) + mark("end"),
		mark("begin") + code(`symbol 163 \f Symbol`) + mark("separate") + run("", "≤") + mark("end"),
		`<w:fldSimple w:instr="SYMBOL 0xA3 \f Symbol"/>`,
	} {
		body := "<w:p>" + run("", "Lead ") + field + run("", " 10") + "</w:p>"
		wantStructure(t, string(sample.DOCX(body)), "Lead ≤ 10")
	}
}

func TestATitleComesFromTheMarkupOrElseTheOpening(t *testing.T) {
	const title = "Fees Act 2026"
	for _, data := range []string{
		xmlStart + `<DLPSTEXTCLASS><HEADER><FILEDESC><TITLESTMT><TITLE> Fees Act 2026</TITLE></TITLESTMT></FILEDESC>
			</HEADER><P>Pay.</P></DLPSTEXTCLASS>`,
		xmlStart + `<RULE><PREAMB><AGENCY>Treasury</AGENCY><SUBJECT>Fees Act 2026</SUBJECT></PREAMB></RULE>`,
		xmlStart + `<akomaNtoso><act><meta><identification><FRBRWork><FRBRalias name="title" value="Fees Act 2026"/>
			</FRBRWork></identification></meta><p>Pay.</p></act></akomaNtoso>`,
		xmlStart + `<akomaNtoso><act><preface><p>The <docTitle>Fees Act 2026</docTitle></p>
			</preface></act></akomaNtoso>`,
		`<html><title>Consolidated TEXT: 1</title><p class="title-doc-first">Fees Act<p class="title-doc-first">2026`,
		`<html><title>notice.htm</title><p>Issued today<h1>Fees Act 2026</h1>`,
		string(sample.DOCX("<w:p>" + run("<w:b/>", title) + "</w:p>")),
		"# Fees Act 2026\r\n\r\nPay.",
	} {
		if got := pagesOf(t, data)[0].Title; got != title {
			t.Errorf("%.70q has the title %q, want %q", data, got, title)
		}
	}
	for _, data := range []string{"<html><h1>Article 1 Scope</h1>", "<html><p>A firm must pay."} {
		if got := pagesOf(t, data)[0].Title; got != "" {
			t.Errorf("%q has the title %q, want none", data, got)
		}
	}
}

func TestEveryPageNamesItsReaderAndItsFile(t *testing.T) {
	for format, data := range map[string]string{
		"text": "Pay.\fFile.", "html": "<html><p>Pay.", "xml": xmlStart + "<a>Pay.</a>",
		"docx": string(sample.DOCX(paragraph("", "Pay."))), "pdf": string(sample.PDF(densePage(1))),
	} {
		want := fmt.Sprintf("%x", sha256.Sum256([]byte(data)))
		for _, page := range pagesOf(t, sample.Gzip(data)) {
			if !strings.HasPrefix(page.Reader, format+"/") || page.SourceSHA256 != want {
				t.Errorf("%s has the reader %q and the hash %s, want %s", format, page.Reader, page.SourceSHA256, want)
			}
		}
	}
}

package source_test

import (
	"fmt"
	"strings"
	"testing"

	"regstream/config"
	"regstream/internal/source"
	"regstream/internal/testkit/fixture"
	"regstream/internal/testkit/sample"
)

func TestHTMLLosesTheSiteAndKeepsTheDocument(t *testing.T) {
	const page = `<!DOCTYPE html><html lang="en-GB"><title>Rules of Conduct</title><style>p {}</style>
		<body class="has-banner"><a class="skip-link" href="#m">Skip</a><header><p>The Authority</p></header>
		<nav>Home</nav><div id="cookie-banner">You must accept.</div>
		<ul class="main-menu"><li><a href="/">News</a></ul><form><script>x = "<p>no"</script>
		<article><header><h1 id="top">Rules</h1></header>
		<section id="consent"><p>A <b>firm</b>&nbsp;must<br>ask.<p hidden>Loading
		<div class="accordion-body" style="display: none"><a name="r2"></a><p>Folded.</div></section><pre>One
two

three</pre></article></form><footer>Contact us</footer>`
	wantBlocks(t, page, "h1#top Rules", "p#consent A firm must\nask.", "p#r2 Folded.", "pre#r2 One\ntwo", "three")
	if got := pagesOf(t, page)[0]; got.Title != "Rules of Conduct" || got.Language != "en-GB" {
		t.Errorf("the title and language are %q and %q, want Rules of Conduct and en-GB", got.Title, got.Language)
	}
	wantBlocks(t, `<html><p>Site news</p><main><p>A firm must keep records.</p></main>`, "A firm must keep records.")
	wantBlocks(t, `<?xml version="1.0"?><html><head><title/><script src="a.js"/></head>
		<body><p>Kept.</p></body></html>`, "Kept.")
}

func TestHTMLKeepsItsMarkers(t *testing.T) {
	wantBlocks(t, `<html><style>ol.roman { list-style-type: lower-roman }</style>
		<ol start="3"><li><p>A firm must:</p>
		<ol type="a"><li>ask;<li value="26">check:<ol class="roman"><li>one<li>two</ol><li>file.</ol><li>Next.</ol>
		<ol reversed style="list-style: upper-roman"><li>Second<li>First</ol>
		<ul><li>Point</ul><ol><li>(a) typed</ol>`,
		"li# 3. A firm must:", "a. ask;", "z. check:", "i. one", "ii. two", "aa. file.", "4. Next.",
		"II. Second", "I. First", "• Point", "(a) typed")
	wantBlocks(t, `<html><div id="art_5"><p class="oj-ti-art">Article 5</p><p class="modref">▼M1</p>
		<table><tr><td><p>(a)</p></td><td><p>first:</p>
		<table><tr><td></td><td><p>(i)</p></td><td><span>inner;</span></td></tr></table></td></tr></table>
		<div class="norm"><span class="no-parag">2. </span><div class="norm">A firm ►C1 shall ◄ pay.</div></div>
		<div class="grid-list"><div><span>(b) </span></div><div><p>second.</p></div></div></div>
		<table><tr><th>Fee<th>Days<tr><td>Late<td>30<tr><td>Early<td>5</table>`,
		"h3#art_5 Article 5", "(a) first:", "(i) inner;", "2. A firm shall pay.", "(b) second.",
		"Fee", "Days", "Late", "30", "Early", "5")
}

func TestHTMLKeepsItsFiguresApart(t *testing.T) {
	wantBlocks(t, `<html><style>/* lists */ ol > li > ol { list-style: inside lower-alpha }</style>
		<div id="content"><header>In force from May.</header>
		<p>Pay 5<sup><a href="#n">1</a></sup>% in <del>30</del><ins>14</ins> days, or
		<math><mfrac><mn>1</mn><mn>2</mn></mfrac></math>.<p>100<h2><button>Who?</button></h2>
		<ol><li>2.5 per cent<ol><li>one</ol><li>none</ol>
		<section id="cookie-consent"></section><div class="warning-banner">Revoked.</div>
		<table><tr><td>Bank<td><td>8%<tr><td>1<td>4.5<td>6</table></div>`,
		"In force from May.", "Pay 5% in 14 days, or 1/2.", "100", "Who?", "1. 2.5 per cent", "a. one", "2. none",
		"Revoked.", "Bank", "8%", "1", "4.5", "6")
}

func TestCharsetsAreDeclaredOrSniffed(t *testing.T) {
	late := "<html>" + strings.Repeat(" ", 2000)
	for _, c := range []struct{ data, want string }{
		{`<html><meta charset="iso-8859-2"><p>` + "\xb3\xf3d\xbc", "łódź"},
		{late + `<meta charset="iso-8859-2"><p>` + "\xb3\xf3d\xbc", "łódź"},
		{`<html><meta http-equiv="Content-Type" content="text/html; charset=shift_jis"><p>` + "\x8b\xe2", "銀"},
		{`<html><meta charset="windows-1252"><p>“é”`, "“é”"},
		{`<html><meta charset="utf-8"><p>` + "\x93\xe9\x94", "“é”"},
		{late + "<p>“é”", "“é”"},
		{late + "<p>\x93\xe9\x94", "“é”"},
		{`<?xml version="1.0" encoding="ISO-8859-15"?><act>` + "\xa45</act>", "€5"},
	} {
		wantBlocks(t, c.data, c.want)
	}
}

func TestABadByteInDeclaredUTF8IsWarnedOf(t *testing.T) {
	file := source.File{Data: []byte("<html><meta charset=utf-8>\n<p>“\xe9”")}
	document, err := source.Parse(t.Context(), file, config.Default())
	fixture.Must(t, err)
	const want = "a bad byte on line 2"
	if len(document.Warnings) != 1 || !strings.Contains(document.Warnings[0], want) {
		t.Errorf("Parse warned %q, want %q", document.Warnings, want)
	}
}

func TestLegislationXML(t *testing.T) {
	wantBlocks(t, `<?xml version="1.0"?><Statute><Body>
		<Heading level="1"><Label>PART 1</Label><TitleText>Duties</TitleText></Heading>
		<Section id="s5"><Label>5</Label><Subsection><MarginalNote>Records</MarginalNote><Label>(1)</Label>
		<Text><DefinedTermEn>record</DefinedTermEn> <Emphasis>means</Emphasis></Text>
		<Paragraph><Label>(a)</Label><Text>a book.</Text></Paragraph></Subsection>
		<HistoricalNote>2020, c. 1</HistoricalNote></Section></Body></Statute>`,
		"h2# PART 1 Duties", "Records", "p#s5 5 (1) record means", "(a) a book.")
	wantBlocks(t, `<act><prov><label>7</label><heading>Fees</heading><subprov><label>2</label><para><text>Pay—</text>
		<label-para><label>a</label><para><text>under
		<citation>section 3<resourcepair><metadata>x</metadata></resourcepair></citation>.</text>
		</para></label-para></para></subprov></prov></act>`,
		"7 Fees", "(2) Pay—", "(a) under section 3.")
	wantBlocks(t, `<regulation><tableOfContents><entry>Fees</entry></tableOfContents>
		<paragraph label="9-a" marker="(a)"><title>General.</title> <content>Pay &sect; 2.</content></paragraph>
		</regulation>`,
		"p#9-a (a) General. Pay § 2.")
	wantBlocks(t, `<ACT><PARAG><NO.PARAG>1.</NO.PARAG>
		<ALINEA>A <QUOT.START CODE="2018"/>bank<QUOT.END CODE="2019"/><NOTE><P>OJ L 1.</P></NOTE> shall:<LIST>
		<ITEM><NP><NO.P>(a)</NO.P><TXT>pay.</TXT></NP></ITEM></LIST></ALINEA></PARAG></ACT>`,
		"1. A ‘bank’ shall:", "(a) pay.", "footnote# 1 OJ L 1.")
	wantBlocks(t, `<!DOCTYPE code [<!ENTITY who "A firm">]>
		<code><rule><no>3.1</no><words>&who; <k>must</k> pay.</words></rule></code>`,
		"3.1 A firm must pay.")
}

func paragraph(properties, text string) string {
	return "<w:p><w:pPr>" + properties + "</w:pPr><w:r><w:t>" + text + "</w:t></w:r></w:p>"
}

func item(list, level int, text string) string {
	return paragraph(fmt.Sprintf(`<w:numPr><w:ilvl w:val="%d"/><w:numId w:val="%d"/></w:numPr>`, level, list), text)
}

var (
	wordNumbering = `<w:abstractNum w:abstractNumId="0">
		<w:lvl w:ilvl="0"><w:start w:val="1"/><w:numFmt w:val="upperRoman"/><w:lvlText w:val="Part %1"/></w:lvl>
		<w:lvl w:ilvl="1"><w:start w:val="1"/><w:numFmt w:val="decimal"/><w:pStyle w:val="Rule"/><w:isLgl/>
			<w:lvlText w:val="%1.%2"/></w:lvl>
		<w:lvl w:ilvl="2"><w:start w:val="1"/><w:numFmt w:val="lowerLetter"/><w:lvlText w:val="(%3)"/></w:lvl>
		<w:lvl w:ilvl="3"><w:numFmt w:val="bullet"/><w:lvlText w:val="o"/></w:lvl></w:abstractNum>
		<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>
		<w:num w:numId="2"><w:abstractNumId w:val="0"/>
			<w:lvlOverride w:ilvl="2"><w:startOverride w:val="26"/></w:lvlOverride></w:num>`
	wordStyles = `<w:style w:styleId="H"><w:name w:val="heading 1"/>
			<w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr></w:style>
		<w:style w:styleId="Base"><w:basedOn w:val="Rule"/>
			<w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr></w:style>
		<w:style w:styleId="Rule"><w:basedOn w:val="Base"/></w:style>`
	wordHeading = `<w:pStyle w:val="H"/>`
	wordRule    = `<w:pStyle w:val="Rule"/>`
	wordBody    = `<w:bookmarkStart w:name="duties"/>` + paragraph(wordHeading, "Duties") +
		paragraph(wordRule, "A firm must:") + item(1, 2, "ask;") + item(1, 3, "twice") + item(1, 2, "check.") +
		paragraph(wordRule, "Also:") + item(1, 2, "file;") + item(2, 2, "late;") + item(2, 2, "later.") +
		paragraph(wordRule+`<w:numPr><w:numId w:val="0"/></w:numPr>`, "Unnumbered.") +
		paragraph(wordHeading, "Fees") + paragraph(wordRule, "Pay.")
)

func TestWordNumbersAreRendered(t *testing.T) {
	wantBlocks(t, string(sample.DOCX(wordBody, "numbering", wordNumbering, "styles", wordStyles)),
		"h1#duties Part I Duties", "1.1 A firm must:", "(a) ask;", "• twice", "(b) check.",
		"1.2 Also:", "(a) file;", "(z) late;", "(aa) later.", "Unnumbered.", "Part II Fees", "2.1 Pay.")
}

func TestWordIsReadWithItsChangesAccepted(t *testing.T) {
	box := `<w:txbxContent>` + paragraph("", "Boxed.") + `</w:txbxContent>`
	body := `<w:p><w:r><w:t xml:space="preserve">A firm </w:t></w:r>
		<w:del><w:r><w:delText>may</w:delText></w:r></w:del><w:ins><w:r><w:t>must</w:t></w:r></w:ins>
		<w:r><w:instrText>REF x</w:instrText><w:tab/><w:t>re</w:t><w:noBreakHyphen/><w:t>file.</w:t>
			<w:footnoteReference w:id="4"/></w:r>
		<w:r><w:rPr><w:vanish/></w:rPr><w:t> Hidden.</w:t></w:r>
		<w:r><w:rPr><w:strike/></w:rPr><w:t> Struck.</w:t></w:r>
		<w:r><AlternateContent><Choice>` + box + `</Choice><Fallback>` + box + `</Fallback></AlternateContent></w:r>
		</w:p><w:tbl><w:tr>
		<w:tc>` + paragraph("", "2.") + `</w:tc><w:tc>` + paragraph("", "Keep it.") + `</w:tc></w:tr></w:tbl>`
	notes := `<w:footnote w:id="4">` + paragraph("", "See rule 9.") + `</w:footnote>`
	wantBlocks(t, string(sample.DOCX(body, "footnotes", notes)),
		"A firm must re-file.", "Boxed.", "footnote# 1 See rule 9.", "td# 2. Keep it.")
}

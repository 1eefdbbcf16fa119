package source_test

import (
	"strings"
	"testing"

	"regstream/internal/testkit/sample"
)

func TestTextThatAStyleSheetHidesIsLeftOut(t *testing.T) {
	const body = `<div class=rule id=r><p>Pay in <span class="old md:x" data-state=repealed>30</span> 14 days.</div>`
	const left, kept = "Pay in 14 days.", "Pay in 30 14 days."
	for sheet, want := range map[string]string{
		`.old { display: none }`:                                                          left,
		`a, #r > p span { VISIBILITY: hidden }`:                                           left,
		`[data-state="repealed"] { text-decoration-line: line-through }`:                  left,
		`.old { position: absolute; left: -9999px }`:                                      left,
		`.old { font-size: 0 }`:                                                           left,
		`.old { opacity: 0 }`:                                                             left,
		`.old { color: #FFF }`:                                                            left,
		`.rule { background: navy } .old { color: rgb(0, 0, 128) }`:                       left,
		`@media screen and (min-width: 40em) { .old { display: none } }`:                  left,
		`.rule .old { display: none } .old { display: inline }`:                           left,
		`.old { display: none !important } #r .old { display: inline }`:                   left,
		`:root { --a: none; --b: var(--a) } p { --a: inline } .old { display: var(--b) }`: left,
		`.old { text-decoration: red var(--unset, var(--too, line-through)) }`:            left,
		`p { --ink: #fff } .old { color: var( --ink ) }`:                                  left,
		`p { *zoom: 1; : } .old { background: url("a;}"); display: none }`:                left,

		`.old { display: none } span.old { display: inline }`:                           kept,
		`.old { display: none } @media (width >= 48rem) { .md\:x { display: inline } }`: kept,
		`@media print, (max-width: 600px) { .old { display: none } }`:                   kept,
		`.rule > .old, .old:hover, .old::before { display: none }`:                      kept,
		`p { font-size: 12px } .rule { font-size: 0 }`:                                  kept,
		`.rule { background: navy } p { color: white }`:                                 kept,
		`.rule { background: url(sea.png) } p { color: white }`:                         kept,
		`div:nth-child(1) { background: navy } p { color: white }`:                      kept,
		`.rule::before { background: navy } p { color: white }`:                         kept,
		`:root { --a: none } p { --a: inline } .old { display: var(--a, none) }`:        kept,
		`p { --a: var(--b); --b: var(--a) } .old { display: var(--a, none) }`:           kept,
		`.open { --a: inline } .old { display: var(--a, none) }`:                        kept,
		`@import "site.css"; .old { display: var(--a, none) }`:                          kept,
		`.old { color: none }`:                   kept,
		`@import "site.css"; p { color: white }`: kept,
	} {
		wantStructure(t, "<html><style>"+sheet+"</style>"+body, want)
	}
}

func TestSelectorsChooseWhatABrowserDoes(t *testing.T) {
	const body = `<p id=r><b>A</b> <i class=x>B</i> <b class=x>C</b> <u><b lang=FR>D</b></u> <b>E</b></p>`
	for sheet, want := range map[string]string{
		`:is(i, u > b) { display: none }`:                                                      "A C E",
		`p :where(.x):not(i, #r > u) { text-decoration: line-through }`:                        "A B D E",
		`p > :not(u b, :is(.x)) { display: none }`:                                             "B C",
		`u:has(> b), b:has(+ i) { display: none }`:                                             "B C E",
		`b:has(~ u b) { display: none }`:                                                       "B D E",
		`body:has(u > i) b, p:has(u [ lang = fr i ]) i { display: none }`:                      "A C D E",
		`p > :nth-child(2n + 1) { display: none }`:                                             "B D",
		`p > :nth-last-child(-n+2) { display: none }`:                                          "A B C",
		`:nth-child(2 of .x) { display: none }`:                                                "A B D E",
		`b:nth-of-type(even), b:only-child { display: none }`:                                  "A B E",
		`p > b:last-of-type, i:only-of-type { display: none }`:                                 "A C D",
		`b { display: none } :where(#r) :where(.x) { display: inline }`:                        "B",
		`:is(#r, a) b { display: inline } p b.x, i { display: none }`:                          "A C D E",
		`p { color: red; [lang], > i { display: none } b { &.x { display: none } } }`:          "A E",
		`b { display: none; @media (width >= 40rem) { display: inline } } i { display: none }`: "A C D E",
		`@layer a, b; @layer b { i { display: none } } @layer a { #r i { display: inline } }`:  "A C D E",
		`i { display: inline } @layer a { #r i { display: none } }`:                            "A B C D E",
		`@media not all and (min-width: 40em) { i { display: none } }`:                         "A B C D E",
		`i:not(:unheard-of), b:contains(A), :nth-child(x), :is( { display: none }`:             "A B C D E",
	} {
		wantStructure(t, "<html><style>"+sheet+"</style>"+body, want)
	}
}

func TestWhatAStyleSheetFoldsAwayIsKept(t *testing.T) {
	for sheet, isKept := range map[string]bool{
		`li:nth-child(n+2) { display: none } .active { display: block }`:           false,
		`li:nth-child(n+2) { display: none } .fees.expanded li { display: block }`: true,
		`li + li { display: none } ul:has(:checked) > li { display: block }`:       true,
		`.fees:not(.is-open) > :nth-child(2) { display: none }`:                    true,
		`.b { display: none; &[aria-expanded="true"] { display: block } }`:         true,
		`.b { display: none } @container (width > 9em) { .b { display: block } }`:  true,
		`.b { display: none } @media (hover: hover) { .b { display: block } }`:     true,
	} {
		want := []string{"• Apply."}
		if isKept {
			want = append(want, "• Pay.")
		}
		wantStructure(t, "<html><style>"+sheet+"</style><ul class=fees><li>Apply.<li class=b>Pay.</ul>", want...)
	}
}

func TestAPanelThatAClickOpensIsKept(t *testing.T) {
	const start = `<html><style>.a, .b, .c { display: none } .open > .b { display: block }</style><p>Fees`
	for markup, isKept := range map[string]bool{
		`<div class=a>Pay.</div>`: false,
		`<div class=b>Pay.</div>`: true,
		`<div class=c id=s1>Pay.</div><a href="javascript:show('s1')"></a>`: true,
		`<div><button></button><div class=c>Pay.</div></div>`:               true,
		`<div class="c table-note">Pay.</div>`:                              false,
	} {
		want := []string{"Fees"}
		if isKept {
			want = append(want, "Pay.")
		}
		wantStructure(t, start+markup, want...)
	}
}

func TestPowersAndIndexesStayApartFromTheirNeighbours(t *testing.T) {
	for style, want := range map[string]string{
		"position: relative; top: -.5em":                      "10⁶",
		"position: relative; bottom: 2pt; font-size: smaller": "10⁶",
		"vertical-align: 30%":                                 "10⁶",
		"vertical-align: text-top; font-size: 70%":            "10⁶",
		"position: relative; top: .3em; font-size: 75%":       "10₆",
		"position: relative; top: -1px":                       "106",
		"top: -.5em":                                          "106",
	} {
		wantStructure(t, `<html><style>.s {`+style+`}</style><p>Allow 10<span class=s>6</span>.`, "Allow "+want+".")
	}
	wantStructure(t, `<html><p>Take PM<sub>10</sub>, log<sub>10</sub>5, 2<sup>n+1</sup> and 10<sup>n</sup> on the
		1<sup>st</sup>, under Article 5<sup>a</sup>.`,
		"Take PM₁₀, log₁₀5, 2^(n+1) and 10^n on the 1st, under Article 5a.")
	wantStructure(t, `<html><p><sup>1<sup>bis</sup></sup> Take 2<sup>10<sup>3</sup>+1</sup>, e<sup>−x<sup>2</sup></sup>
		and <span style="--up: super"><i style="vertical-align: var(--up)">3</i></span>He.`,
		"1bis Take 2^(10³+1), e^(−x²) and ³He.")
	body := run("", "Allow 10") + run(`<w:position w:val="7"/>`, "6") + run("", " of PM") +
		run(`<w:vertAlign w:val="subscript"/>`, "10")
	wantStructure(t, string(sample.DOCX("<w:p>"+body+"</w:p>")), "Allow 10⁶ of PM₁₀")
}

func TestASpanThatIsSetAsABlockIsOne(t *testing.T) {
	wantStructure(t, `<html><style>span { display: block } .cap { float: left }</style>
		<div><span>Fees</span><span><span class=cap>P</span>ay them.</span></div>`, "Fees", "Pay them.")
}

func TestWordTextInTheColourOfItsGroundIsLeftOut(t *testing.T) {
	const white, shaded = `<w:color w:val="FFFFFF"/>`, `<w:shd w:val="clear" w:fill="000080"/>`
	for properties, want := range map[string]string{
		white: "Pay in 14 days.",
		`<w:color w:val="000000"/><w:highlight w:val="black"/>`: "Pay in 14 days.",
		white + shaded: "Pay in 30 14 days.",
	} {
		body := run("", "Pay in ") + run(properties, "30") + run("", " 14 days.")
		wantStructure(t, string(sample.DOCX("<w:p>"+body+"</w:p>")), want)
	}
}

func TestAWhiteParagraphIsLeftOutUnlessSomethingMayLieBehindIt(t *testing.T) {
	const whiteInk, navy = `<w:color w:val="FFFFFF"/>`, `<w:shd w:val="clear" w:fill="000080"/>`
	const picture = `<w:p><w:r><w:drawing><anchor behindDoc="1"><extent cy="9000000"/></anchor></w:drawing></w:r></w:p>`
	const pageBreak = `<w:p><w:r><w:br w:type="page"/></w:r></w:p>`
	const styles = `<w:style w:styleId="Grid"/><w:style w:styleId="Banded"><w:tblStylePr><w:tcPr>` + navy +
		`</w:tcPr></w:tblStylePr></w:style><w:style w:styleId="Own"><w:basedOn w:val="Banded"/></w:style>`
	white := "<w:p>" + run(whiteInk, "Fees Order") + "</w:p>"
	table := func(style, cell, content string) string {
		return `<w:tbl><w:tblPr><w:tblStyle w:val="` + style + `"/></w:tblPr><w:tr><w:tc><w:tcPr>` + cell +
			`</w:tcPr>` + content + `</w:tc></w:tr></w:tbl>`
	}
	check := func(name string, file []byte, isKept bool) {
		if got := pagesOf(t, string(file))[0].Text; strings.Contains(got, "Fees Order") != isKept {
			t.Errorf("%s: the text is %q, want the white words kept: %t", name, got, isKept)
		}
	}
	for name, c := range map[string]struct {
		body   string
		isKept bool
	}{
		"on paper":                  {white, false},
		"nearly white":              {strings.Replace(white, "FFFFFF", "FEFEFD", 1), false},
		"outlined":                  {"<w:p>" + run(whiteInk+"<w:outline/>", "Fees Order") + "</w:p>", true},
		"after a picture":           {picture + white, true},
		"before a picture":          {white + picture, true},
		"on a page after a picture": {picture + pageBreak + white, false},
		"in a plain cell":           {table("Grid", "", white), false},
		"in a shaded cell":          {table("Grid", navy, table("Grid", "", white)), true},
		"in a styled table":         {table("Own", "", white), true},
		"after a shaded cell":       {table("Grid", navy, "<w:p/>") + white, false},
	} {
		check(name, sample.DOCX(c.body+"<w:p>"+run("", "Pay.")+"</w:p>", "styles", styles), c.isKept)
	}
	check("on a coloured page", sample.Zip("word/document.xml",
		`<document><background color="000080"/><body>`+white+`</body></document>`), true)
	const relations = `<Relationships><Relationship Type="a/header" Target="h.xml"/></Relationships>`
	for _, header := range []string{picture, strings.Replace(picture, `behindDoc="1"`, `behindDoc="0"`, 1)} {
		check("on a header's picture", sample.Zip("word/document.xml", `<document><body>`+white+`</body></document>`,
			"word/_rels/document.xml.rels", relations, "word/h.xml", "<hdr>"+header+"</hdr>"), true)
	}
}

func TestARaisedNumberAfterALineBreakIsNoCallToAFootnote(t *testing.T) {
	wantStructure(t, `<html><p><sup>1</sup>A bank must report.<br><sup>2</sup>It must pay.<p><sup>2</sup> Repealed.`,
		"1 A bank must report.\n2 It must pay.", "2 Repealed.")
}

func TestLegislationXMLFollowsItsStyleAttributes(t *testing.T) {
	wantStructure(t, xmlStart+`<akomaNtoso><act><p>Allow 10<span style="vertical-align: super">6</span> or 10<inline
		name="sup">3</inline> in <span style="text-decoration: line-through">30</span> 14 days.</p></act></akomaNtoso>`,
		"Allow 10⁶ or 10³ in 14 days.")
	wantStructure(t, xmlStart+`<bill><content>Pay $500<ref class="footnoteRef">2</ref><footnote><sup>2</sup>
		Gross.</footnote> now.</content></bill>`, "Pay $500{2} now.", "<footnote> 2 Gross.")
}

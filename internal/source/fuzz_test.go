package source_test

import (
	"reflect"
	"strings"
	"testing"

	"regstream/config"
	"regstream/internal/source"
	"regstream/internal/testkit/fixture"
	"regstream/internal/testkit/sample"
	"regstream/schemas"
)

// checkAnyFile holds a file to this: it is refused, or it gives valid pages, and the same ones each time.
func checkAnyFile(t *testing.T, name, data string) (pages []*schemas.Page) {
	t.Helper()
	file := source.File{Name: name, Data: []byte(data)}
	cfg := config.Default()
	cfg.Limits.PageBytes = 200
	cfg.Files.MaxBytes = config.MiB
	for range 2 {
		document, err := source.Parse(t.Context(), file, cfg)
		if err != nil {
			return nil
		}
		again, err := document.Pages("d", schemas.Metadata{})
		fixture.Must(t, err)
		if len(again) == 0 || (pages != nil && !reflect.DeepEqual(pages, again)) {
			t.Fatalf("Pages gave %v, and then %v, want the same pages twice", pages, again)
		}
		pages = again
	}
	return pages
}

func FuzzHTML(f *testing.F) {
	f.Add(`<html><meta charset=latin1><style>.a{list-style:lower-alpha}</style><nav>x</nav><main><h1 id=a>T</h1>` +
		`<ol class=a start=2 reversed><li value=3>x<ul><li>y</ul></ol>`)
	f.Add(`<table><tr><td>(a)<td><p>one<br><br>two<tr><th>1<td><span>2.</span><b>x</b></table>` +
		"<pre>a\n\nb</pre><div role=heading aria-level=3 hidden><q>►M1</q></div>")
	f.Add(`<table><tr><th rowspan=0 colspan=2>x.<sup>1</sup><td>(<a href=#n><sup>2</sup></a>)<tr><td>y<td>z</table>` +
		`<p class=footnote><sup>1</sup>n<math><msup><mi>x</mi><mfrac/></msup></math>`)
	f.Fuzz(func(t *testing.T, data string) { checkAnyFile(t, "n.html", data) })
}

func FuzzXML(f *testing.F) {
	f.Add(`<!DOCTYPE a [<!ENTITY e "x">]><a><Heading level="2"><Label>1</Label><TitleText>&e;</TitleText></Heading>` +
		`<row><entry>1</entry><entry>x</entry></row><Date><YYYY>1</YYYY></Date></a>`)
	f.Add(`<PARAG marker="(a)"><title>G.</title><content>x<NOTE>y<NOTE/></NOTE><QUOT.START CODE="2018"/><brk/>` +
		`</content><MarginalNote>z</MarginalNote><subprov><label>2</label></subprov></PARAG>`)
	f.Add(`<P1><Pnumber>1</Pnumber><Text>a (<SU>1</SU><FTREF/>)<Repeal Extent="S">b</Repeal><BlockAmendment><P>c</P>` +
		`</BlockAmendment>;</Text><GPOTABLE><BOXHD><CHED H="2">h</CHED></BOXHD><ROW><ENT A="01">1</ENT></ROW>` +
		`</GPOTABLE></P1>`)
	f.Fuzz(func(t *testing.T, data string) { checkAnyFile(t, "n.xml", data) })
}

func FuzzDOCX(f *testing.F) {
	f.Add(wordBody, wordNumbering, wordStyles, "")
	cites := `<w:tbl><w:tr><w:tc><w:tcPr><w:vMerge/></w:tcPr>` +
		`<w:p><w:r><w:footnoteReference w:id="1"/><w:sym w:char="F0B7"/><w:br/>` +
		`<w:txbxContent><w:p/></w:txbxContent></w:r></w:p></w:tc></w:tr></w:tbl>`
	f.Add(cites, "", "", `<w:footnote w:id="1">`+cites+`</w:footnote>`)
	f.Fuzz(func(t *testing.T, body, numbering, styles, notes string) {
		file := sample.DOCX(body, "numbering", numbering, "styles", styles, "footnotes", notes)
		checkAnyFile(t, "n.docx", string(file))
	})
}

func FuzzText(f *testing.F) {
	f.Add(strings.Repeat("1.1 A firm must:\r\n(a) pay; and\n\n(b) 漢 file.\n\n# Part 2\n", 9))
	f.Add("a\tb\r\n\t1\f| x | y |\n|-|:-:|\n| \\| |\n|\n```\n")
	f.Add(utf16("one\ftwo"))
	f.Add(sample.Gzip("\x93x\x94"))
	f.Fuzz(func(t *testing.T, data string) {
		var joined strings.Builder
		for _, page := range checkAnyFile(t, "n.md", data) {
			joined.WriteString(page.Text)
		}
		plain := !strings.ContainsAny(data, "\f\x00<\ufeff\ufffd") && !strings.HasPrefix(data, "PK")
		if plain && joined.Len() > 0 && joined.String() != data {
			t.Errorf("%q came back as %q", data, &joined)
		}
	})
}

package sample

import (
	"fmt"
	"strings"

	"regstream/internal/source/limit"
)

const xmlStart = `<?xml version="1.0"?>`

// Numbered repeats a format that has one %d.
func Numbered(format string, count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format, i)
	}
	return text.String()
}

// Extreme is a document that takes much memory to read. It is made only when Data is called.
type Extreme struct {
	Name string
	Data func() string
}

// IsPastALimit reports whether the default limits refuse the document.
func (e Extreme) IsPastALimit() bool { return strings.Contains(e.Name, "past-") }

// Extremes has the worst of each kind that the default limits allow, and some that they don't.
func Extremes() []Extreme {
	repeat := strings.Repeat
	const markup = int(limit.Markup) - 1000
	words := func(size int) string { return repeat("x ", size/2) }
	word := func(paragraphs int, text string) string {
		return string(DOCX(repeat(`<w:p><w:r><w:rPr><w:b/></w:rPr><w:t>`+text+`</w:t></w:r></w:p>`, paragraphs)))
	}
	return []Extreme{
		{"text/21MB", func() string { return repeat("a\n\n", 7_000_000) }},
		{"text/letters", func() string { return repeat("a.\n", 19_000_000) }},
		{"text/past-lines", func() string { return repeat("a.\n\n", 39_000_000) }},
		{"text/past-pages", func() string { return repeat("1. Keep it.\n\n", 9_000_000) }},
		{"text/cells", func() string { return repeat("a\tb\n", limit.Blocks/2) }},
		{"text/past-cells", func() string { return repeat("a\tb\n", 19_000_000) }},
		{"html/cells", func() string {
			return "<html><table>" + repeat("<tr>"+repeat("<td>"+words(54), 10), limit.Blocks/10-500)
		}},
		{"text/gzip", func() string { return Gzip(words(158_000_000)) }},
		{"text/past-decoding", func() string { return repeat("\x80", 200<<20) }},
		{"html/one-paragraph", func() string { return "<html><br/><p>" + words(markup) }},
		{"html/one-picture", func() string { return `<html><p>Text.<img src="` + repeat("A", markup) + `"/>` }},
		{"html/title", func() string { return "<html><p>Text.<title>" + words(markup) }},
		{"html/elements", func() string {
			return "<html><p>Text." + repeat("<hr>", limit.Nodes-10) + words(markup-4*limit.Nodes)
		}},
		{"html/paragraphs", func() string {
			return "<html>" + repeat("<p>"+repeat("<b>"+words(54)+"</b>", 2)+"x", limit.Blocks-5000)
		}},
		{"html/past-nodes", func() string { return "<html>" + repeat("<p>x", markup/4) }},
		{"xml/elements", func() string {
			return xmlStart + "<a>" + repeat("<br/>", limit.Nodes-10) + words(markup-5*limit.Nodes) + "</a>"
		}},
		{"xml/paragraphs", func() string {
			paragraph := "<p>" + repeat("<b>"+words(54)+"</b>", 2) + "x</p>"
			return xmlStart + "<a>" + repeat(paragraph, limit.Blocks-5000) + "</a>"
		}},
		{"xml/attributes", func() string {
			return xmlStart + "<a" + Numbered(` a%d="ten letter"`, limit.Nodes-10) + ">Text.</a>"
		}},
		{"docx/paragraphs", func() string { return word(limit.Blocks-5000, words(74)+"x.") }},
		{"docx/one-paragraph", func() string { return word(1, words(markup)) }},
		{"docx/with-pictures", func() string {
			return "PK\x03\x04" + repeat("x", 190<<20) + word(limit.Blocks-5000, words(74)+"x")
		}},
	}
}

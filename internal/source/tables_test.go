package source_test

import (
	"fmt"
	"html"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"regstream/internal/testkit/sample"
)

func TestHTMLTablesAreCells(t *testing.T) {
	wantStructure(t, `<html><table><caption>Fees</caption><tfoot><tr><td colspan=2>Total<td>9</tfoot>
		<thead><tr><td rowspan=2>Firm<td colspan=2>Fee<tr><td>Low<td>High</thead>
		<tr><th scope=row rowspan=0>Bank<td><td><p>5<p>or less<tr><td>(a)<td>4</table>`,
		"Fees", "<1.1.1+2x1*> Firm", "<1.1.2+1x2*> Fee", "<1.2.2*> Low", "<1.2.3*> High",
		"<1.3.1+2x1> Bank", "<1.3.3> 5 or less", "<1.4.2> (a)", "<1.4.3> 4", "<1.5.1+1x2> Total", "<1.5.3> 9")
	// A header that the markup doesn't name, over a column of numbers.
	wantStructure(t, `<html><table><tr><td>No<td>Country<tr><td>1<td>Avalon<tr><td>2<td>Lyonesse</table>`,
		"<1.1.1*> No", "<1.1.2*> Country", "<1.2.1> 1", "<1.2.2> Avalon", "<1.3.1> 2", "<1.3.2> Lyonesse")
	wantStructure(t, `<html><table><tr><td>Bank<td>takes deposits.<tr><td>Fund<td>pools money.</table>`,
		"<1.1.1> Bank", "<1.1.2> takes deposits.", "<1.2.1> Fund", "<1.2.2> pools money.")

	// A heading among the rows heads no column.
	wantStructure(t, `<html><table><tr><th>Firm<th>Fee<tr><td>Bank<td>5<tr><th colspan=2>Others</table>`,
		"<1.1.1*> Firm", "<1.1.2*> Fee", "<1.2.1> Bank", "<1.2.2> 5", "<1.3.1+1x2> Others")

	const short = `<html><table><tr><td>Bank<td><td>8%<tr><td>Fund<td>4%</table>`
	if got, want := pagesOf(t, short)[0].Text, "Bank\t\t8%\n\nFund\t4%"; got != want {
		t.Errorf("short rows have the text %q, want %q", got, want)
	}
}

func TestATableForLayoutStaysProse(t *testing.T) {
	wantStructure(t, `<html><table><tr><td>1.1<td>R<td>A firm must pay:<tr><td><td>(a)<td>a fee.</table>`,
		"1.1 R A firm must pay:", "(a) a fee.")
	wantStructure(t, `<html><table role=presentation><tr><td>Left<td>Right<tr><td>One<td>Two</table>`,
		"Left", "Right", "One", "Two")
	wantStructure(t, `<html><table><tr><td>Our site<td><h1>Notice</h1><p>1. Pay.<p>2. File.</table>`,
		"Our site", "Notice", "1. Pay.", "2. File.")
	// A number that waits before a table takes none of its cells.
	wantStructure(t, `<html><ol><li><table><tr><th>Who<th>What<tr><td>Bank<td>fee</table></ol>`,
		"<1.@0> 1.", "<1.1.1*> Who", "<1.1.2*> What", "<1.2.1> Bank", "<1.2.2> fee")
	// A table in a numbered paragraph, with a list in one of its cells.
	wantStructure(t, `<html><table><tr><td>3.<td><p>Pay:<table><tr><th>Who<th>What<tr><td>Bank<td>
		<table><tr><td>(a)<td>a fee;<tr><td>(b)<td>a levy.</table></table></table>`,
		"3. Pay:", "<1.1.1*> Who", "<1.1.2*> What", "<1.2.1> Bank", "<1.2.2> (a) a fee;", "<1.2.2> (b) a levy.")
}

func TestXMLTablesAreCells(t *testing.T) {
	want := []string{
		"<1.1.1+2x1*> Firm", "<1.1.2+1x2*> Fee", "<1.2.2*> Low", "<1.2.3*> High", "<1.3.1> Bank", "<1.3.3> 5",
	}
	for _, table := range []string{
		`<table><tgroup><colspec colname="a"/><colspec colname="b"/><colspec colname="c"/><thead>
		<row><entry morerows="1">Firm</entry><entry namest="b" nameend="c">Fee</entry></row>
		<row><entry>Low</entry><entry>High</entry></row></thead>
		<tbody><row><entry>Bank</entry><entry colname="c">5</entry></row></tbody></tgroup></table>`,
		`<TBL><CORPUS><ROW TYPE="HEADER"><CELL COL="1" ROWSPAN="2">Firm</CELL><CELL COL="2" COLSPAN="2">Fee</CELL></ROW>
		<ROW TYPE="HEADER"><CELL COL="2">Low</CELL><CELL COL="3">High</CELL></ROW>
		<ROW><CELL COL="1">Bank</CELL><CELL COL="2"><IE/></CELL><CELL COL="3">5</CELL></ROW></CORPUS></TBL>`,
		`<GPOTABLE><BOXHD><CHED H="1">Firm</CHED><CHED H="1">Fee</CHED><CHED H="2">Low</CHED><CHED H="2">High</CHED>
		</BOXHD><ROW><PRTPAGE P="9"/><ENT>Bank</ENT><ENT/><ENT>5</ENT></ROW></GPOTABLE>`,
		`<table><tr><th rowspan="2"><p>Firm</p></th><th colspan="2">Fee</th></tr><tr><th>Low</th><th>High</th></tr>
		<tr><td>Bank</td><td/><td>5</td></tr></table>`,
	} {
		wantStructure(t, xmlStart+"<act>"+table+"</act>", want...)
	}
}

func wordCell(properties, text string) string {
	return "<w:tc><w:tcPr>" + properties + "</w:tcPr>" + paragraph("", text) + "</w:tc>"
}

func wordRow(properties string, cells ...string) string {
	return "<w:tr><w:trPr>" + properties + "</w:trPr>" + strings.Join(cells, "") + "</w:tr>"
}

func TestWordTablesAreCells(t *testing.T) {
	const header = "<w:tblHeader/>"
	table := "<w:tbl>" +
		wordRow(header, wordCell(`<w:vMerge w:val="restart"/>`, "Firm"), wordCell(`<w:gridSpan w:val="2"/>`, "Fee")) +
		wordRow(header, wordCell("<w:vMerge/>", ""), wordCell("", "Low"), wordCell("", "High")) +
		wordRow("<w:del/>", wordCell("", "Gone")) +
		wordRow(`<w:gridBefore w:val="1"/>`, wordCell("", "4"), wordCell("", "5")) + "</w:tbl>"
	wantStructure(t, string(sample.DOCX(table)),
		"<1.1.1+2x1*> Firm", "<1.1.2+1x2*> Fee", "<1.2.2*> Low", "<1.2.3*> High", "<1.3.2> 4", "<1.3.3> 5")
}

func TestTablesInTextAreCells(t *testing.T) {
	want := []string{"1. Report é:", "<1.1.1*> Currency", "<1.1.2*> Limit", "<1.2.1> USD", "<1.2.2> 3,000", "Done."}
	for _, table := range []string{
		"Currency\tLimit\nUSD\t3,000",
		"\tCurrency\tLimit\r\n\tUSD\t\t3,000\t",
		"| Currency | Limit |\n|:--|--:|\n| USD | 3,000 |",
		"Currency | Limit\r---|---\rUSD | 3,000",
	} {
		wantStructure(t, "1. Report é:\n\n"+table+"\n\nDone.", want...)
	}
	wantStructure(t, "| a \\| b | c |\n|-|-|\n| | 2 |", "<1.1.1*> a \\| b", "<1.1.2*> c", "<1.2.2> 2")
	wantStructure(t, "Firm\tFee\n\"Bank\r\nor \"\"fund\"\"\"\t\"5,\n\nor 4\"\n\"Trust\"\t3",
		"<1.1.1*> Firm", "<1.1.2*> Fee", "<1.2.1> \"Bank\r\nor \"\"fund\"\"\"", "<1.2.2> \"5,\n\nor 4\"",
		"<1.3.1> \"Trust\"", "<1.3.2> 3")
	wantStructure(t, "Firm\tFee\n\"Bank\tor fund\"\t5\nTrust\t3",
		"<1.1.1*> Firm", "<1.1.2*> Fee", "<1.2.1> \"Bank\tor fund\"", "<1.2.2> 5", "<1.3.1> Trust", "<1.3.2> 3")
	for _, prose := range []string{
		"1.\tA firm must:\n\t(a)\tpay; and\n\t(b)\tfile.",
		"Article 1\tA firm must pay.\nArticle 2\tA firm must file.",
		"\tA firm must pay.\n\tA firm must file.",
		"```\n| a | b |\n|-|-|\n| 1 | 2 |\n```",
	} {
		wantStructure(t, prose)
	}
}

func TestATableKeepsItsCellsOverPagesInEveryFormat(t *testing.T) {
	rng := rand.New(rand.NewPCG(18, 0))
	for range 10 {
		var want []string
		var tabbed, markdown, web, word strings.Builder
		columns := 2 + rng.IntN(5)
		for row := 1; row <= 300; row++ {
			texts := make([]string, columns)
			var wordCells []string
			web.WriteString("<tr>")
			for i := range texts {
				header := ""
				if row == 1 {
					texts[i], header = "Heading", "*"
				} else if i == 0 || rng.IntN(8) > 0 {
					texts[i] = fmt.Sprintf("é & %d", rng.IntN(1e6))
				}
				if texts[i] != "" {
					want = append(want, fmt.Sprintf("<1.%d.%d%s> %s", row, i+1, header, texts[i]))
				}
				web.WriteString("<td>" + html.EscapeString(texts[i]))
				wordCells = append(wordCells, wordCell("", html.EscapeString(texts[i])))
			}
			word.WriteString(wordRow("", wordCells...))
			tabbed.WriteString(strings.Join(texts, "\t") + "\n")
			markdown.WriteString("|" + strings.Join(texts, "|") + "|\n")
			if row == 1 {
				markdown.WriteString(strings.Repeat("|-", columns) + "|\n")
			}
		}
		for format, data := range map[string]string{
			"tabs": tabbed.String(), "Markdown": markdown.String(), "HTML": "<html><table>" + web.String(),
			"DOCX": string(sample.DOCX("<w:tbl>" + word.String() + "</w:tbl>")),
		} {
			var got []string
			for _, page := range pagesOf(t, data) {
				if first := page.Blocks[0].Cell; first.Column != 1 {
					t.Errorf("%s: page %d starts inside a row, at %+v", format, page.PageNumber, first)
				}
				for _, block := range page.Blocks {
					got = append(got, describe(page, block))
				}
			}
			if !slices.Equal(got, want) {
				t.Fatalf("%s: got %d cells from %q, want %d from %q", format, len(got), got[:9], len(want), want[:9])
			}
		}
	}
}

package texts

import (
	"regexp"
	"slices"
	"sort"
	"strings"
	"unicode/utf8"

	"regstream/internal/page/annotate/heading"
	"regstream/internal/text/chars"
	"regstream/internal/text/tagging"
	"regstream/schemas"
)

// node is one of an agreement's text nodes in MarkupMnA. Its tag is o, or b, i, e or s and a type, as in s_ssn.
type node struct {
	schemas.Span
	XPath, Tag string
}

var (
	inline = regexp.MustCompile(`(?:/(?:a|b|big|em|font|i|small|span|strong|sub|sup|u)(?:\[\d+\])?)*$`)
	cell   = regexp.MustCompile(`/t[dh]\b`)
)

// markup gives a block for each paragraph and a run for each node, as training's taggers/agreements.py does.
func markup(text []rune, nodes []node) heading.Page {
	page := heading.Page{Text: text}
	previous := ""
	for i, n := range nodes {
		inlineTags := inline.FindString(n.XPath)
		path := strings.TrimSuffix(n.XPath, inlineTags)
		if i == 0 || path != previous {
			page.Blocks = append(page.Blocks, schemas.Block{Start: n.Start, Tag: "p"})
		}
		previous = path
		block := &page.Blocks[len(page.Blocks)-1]
		block.End = n.End
		if cell.MatchString(path) {
			block.Tag = "td"
		}
		page.Runs = append(page.Runs, runOf(n.Span, inlineTags))
	}
	return page
}

// runOf takes the end of an XPath, such as /b/i[2].
func runOf(span schemas.Span, inlineTags string) heading.Run {
	tags := strings.FieldsFunc(inlineTags, func(r rune) bool { return r < 'a' })
	return heading.Run{
		Span:      span,
		Bold:      slices.Contains(tags, "b") || slices.Contains(tags, "strong"),
		Italic:    slices.Contains(tags, "i") || slices.Contains(tags, "em"),
		Underline: slices.Contains(tags, "u"),
	}
}

// nodeLabels joins the nodes' tags into entities, as seqeval does.
func nodeLabels(nodes []node) (labels []mark) {
	open := false
	for _, n := range nodes {
		place, kind, tagged := strings.Cut(n.Tag, "_")
		if open && (place == "i" || place == "e") && labels[len(labels)-1].Type == kind {
			labels[len(labels)-1].End = n.End
		} else if tagged {
			labels = append(labels, mark{Span: n.Span, Type: kind})
		}
		open = place == "b" || place == "i"
	}
	return labels
}

// nodeMarks makes headings into such entities. A node has one tag, so it goes to whatever comes first in it.
func nodeMarks(r *record, headings []mark) (marks []mark) {
	taken := 0
	add := func(span schemas.Span, kind string) {
		first := max(taken, sort.Search(len(r.Nodes), func(i int) bool { return r.Nodes[i].End > span.Start }))
		end := sort.Search(len(r.Nodes), func(i int) bool { return r.Nodes[i].Start >= span.End })
		if first >= end || span.Start >= span.End {
			return
		}
		nodes := schemas.Span{Start: r.Nodes[first].Start, End: r.Nodes[end-1].End}
		marks = append(marks, mark{Span: nodes, Type: kind})
		taken = end
	}
	for _, h := range headings {
		if h.Type == "page_number" {
			add(h.Span, "n")
			continue
		}
		cut := numberEnd(r.text, h)
		level := "t"
		title := "t"
		if h.Type != "title" {
			level = strings.Repeat("s", min(max(h.Depth, 1), 4))
			title = level + "t"
		}
		add(schemas.Span{Start: h.Start, End: cut}, level+"n")
		add(tagging.Trim(r.text, cut, h.End), title)
	}
	return marks
}

// numberEnd is the offset after a heading's number, and after any full stop or colon that follows that.
func numberEnd(text []rune, h mark) int {
	end := h.Start
	left := utf8.RuneCountInString(strings.ReplaceAll(h.Number, " ", ""))
	for ; end < h.End && left > 0; end++ {
		if !chars.IsBlank(text[end]) {
			left--
		}
	}
	for end > h.Start && end < h.End && strings.ContainsRune(".:", text[end]) {
		end++
	}
	return end
}

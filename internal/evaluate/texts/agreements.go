package texts

import (
	"regexp"
	"slices"
	"sort"
	"strings"
	"unicode/utf8"

	"regstream/internal/heading"
	"regstream/internal/tagging"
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

// markup gives a block for each paragraph and a run for each node, as training/regstream_training/taggers/agreements.py does.
func markup(text []rune, nodes []node) heading.Page {
	page, previous := heading.Page{Text: text}, ""
	for i, n := range nodes {
		tail := inline.FindString(n.XPath)
		path := strings.TrimSuffix(n.XPath, tail)
		if i == 0 || path != previous {
			page.Blocks = append(page.Blocks, schemas.Block{Start: n.Start, Tag: "p"})
		}
		block := &page.Blocks[len(page.Blocks)-1]
		if block.End, previous = n.End, path; cell.MatchString(path) {
			block.Tag = "td"
		}
		tags := strings.FieldsFunc(tail, func(r rune) bool { return r < 'a' })
		has := func(a, b string) bool { return slices.Contains(tags, a) || slices.Contains(tags, b) }
		page.Runs = append(page.Runs, heading.Run{Span: n.Span, Bold: has("b", "strong"), Italic: has("i", "em"), Underline: has("u", "u")})
	}
	return page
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
		if end := sort.Search(len(r.Nodes), func(i int) bool { return r.Nodes[i].Start >= span.End }); first < end && span.Start < span.End {
			marks, taken = append(marks, mark{Span: schemas.Span{Start: r.Nodes[first].Start, End: r.Nodes[end-1].End}, Type: kind}), end
		}
	}
	for _, h := range headings {
		if h.Type == "page_number" {
			add(h.Span, "n")
			continue
		}
		cut := h.Start
		for ink := utf8.RuneCountInString(strings.ReplaceAll(h.Number, " ", "")); cut < h.End && (ink > 0 || (cut > h.Start && strings.ContainsRune(".:", r.text[cut]))); cut++ {
			if !tagging.IsBlank(r.text[cut]) {
				ink--
			}
		}
		number, title := "tn", "t"
		if h.Type != "title" {
			level := strings.Repeat("s", min(max(h.Depth, 1), 4))
			number, title = level+"n", level+"t"
		}
		add(schemas.Span{Start: h.Start, End: cut}, number)
		add(tagging.Trim(r.text, cut, h.End), title)
	}
	return marks
}

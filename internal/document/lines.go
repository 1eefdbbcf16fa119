package document

import (
	"slices"
	"strings"

	"regstream/internal/tagging"
	"regstream/schemas"
)

type role int

const (
	body role = iota
	heading
	aside     // a footnote, contents, or what the model alone takes for furniture
	furniture // what repeats from page to page. It is left out altogether
)

// line is a line of a page, or as much of one as is in one snippet or heading.
type line struct {
	page *schemas.PageResult
	schemas.Span
	text       string
	role       role
	apart      bool // a blank line or the page's top comes before it
	fromEdge   int  // lines between it and the top or the bottom, whichever is nearer
	index      int  // on its page
	isLast     bool
	inSentence bool // it is a figure between two lines of one

	snippet *schemas.Finding
	heading *schemas.Heading
	block   *schemas.Block
	called  string // the model's role for it
}

func isBreak(r rune) bool {
	return (r < ' ' || r > '~') && strings.ContainsRune("\n\r\v\f\u0085\u2028\u2029", r)
}

func linesOf(pages []*schemas.PageResult) (lines []*line) {
	for _, page := range pages {
		own := cutLines(page)
		snippets, headings, roles, blocks := page.Snippets, page.Headings, page.Roles, page.Blocks
		for i, l := range own {
			l.index, l.fromEdge, l.isLast = i, min(i, len(own)-1-i), i == len(own)-1
			l.snippet = advance(&snippets, l.Start, func(f *schemas.Finding) (int, int) { return f.Start, f.End })
			l.heading = advance(&headings, l.Start, func(h *schemas.Heading) (int, int) { return h.Start, h.End })
			l.block = advance(&blocks, l.Start, func(b *schemas.Block) (int, int) { return b.Start, b.End })
			if role := advance(&roles, l.Start, func(r *schemas.Role) (int, int) { return r.Start, r.End }); role != nil {
				l.called = role.Role
			}
			l.role = l.firstRole()
		}
		lines = append(lines, own...)
	}
	return lines
}

// advance drops the ordered things that end by an offset, and gives the one that holds it, or nil.
func advance[T any](things *[]T, offset int, span func(*T) (start, end int)) *T {
	for ; len(*things) > 0; *things = (*things)[1:] {
		if start, end := span(&(*things)[0]); start > offset {
			return nil
		} else if offset < end {
			return &(*things)[0]
		}
	}
	return nil
}

func cutLines(page *schemas.PageResult) (lines []*line) {
	text, cuts := []rune(page.Text), map[int]bool{}
	for _, s := range page.Snippets {
		cuts[s.Start], cuts[s.End] = true, true
	}
	for start, end, breaks := 0, 0, 2; end <= len(text); end++ {
		if end < len(text) && !isBreak(text[end]) && (len(cuts) == 0 || !cuts[end]) {
			continue
		}
		if span := tagging.Trim(text, start, end); span.Start < span.End {
			lines, breaks = append(lines, &line{page: page, Span: span, text: string(text[span.Start:span.End]), apart: breaks > 1}), 0
		}
		if start = end; end < len(text) && isBreak(text[end]) && !slices.Equal(text[end:min(end+2, len(text))], []rune("\r\n")) {
			breaks++
		}
	}
	return lines
}

func (l *line) firstRole() role {
	whole := l.heading != nil && l.heading.End >= l.End-1 // and not run in
	switch {
	case l.heading != nil && l.heading.Type == "page_number" && whole && l.snippet == nil:
		return aside
	case l.block != nil && l.block.Tag == "footnote":
		return aside
	case l.level() > 0:
		return heading
	case l.snippet != nil, l.called != "footnote" && l.fromEdge < edgeLines && isBrokenOff(l.text):
		return body
	case whole || l.called == "heading":
		return heading
	case l.called != "":
		return aside
	}
	return body
}

// isBrokenOff is true of a half of a sentence, which a model that sees one page may take for a heading or a header.
func isBrokenOff(text string) bool {
	last := text[strings.LastIndex(text, " ")+1:]
	return (startsLower(text) && strings.HasSuffix(text, ".") && strings.Contains(text, " ")) || slices.Contains([]string{"must", "shall", "should", "may", "not"}, last)
}

// level is that of its h1 to h6, or 0.
func (l *line) level() int {
	if l.block != nil && len(l.block.Tag) == 2 && l.block.Tag[0] == 'h' && l.block.Tag[1] >= '1' && l.block.Tag[1] <= '6' {
		return int(l.block.Tag[1] - '0')
	}
	return 0
}

// isMarkup is true of a line of HTML, XML or Word, whose paragraphs are whole and whose pages have no furniture.
func (l *line) isMarkup() bool { return l.block != nil && l.block.Tag != "" }

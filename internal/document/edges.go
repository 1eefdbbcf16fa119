package document

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"regstream/internal/document/tree/passage"
	"regstream/schemas"
)

// HasFurniture reports whether the version has running headers or footers of a [passage.Pattern].
func (v *Version) HasFurniture(pattern string) bool {
	_, found := slices.BinarySearch(v.Furniture, pattern)
	return found
}

// KeepFurniture adds another version's furniture, and the lines at its pages' edges.
func (v *Version) KeepFurniture(other *Version) {
	v.Furniture = distinct(slices.Concat(v.Furniture, other.Furniture))
	v.Edges = distinct(slices.Concat(v.Edges, other.Edges))
}

// readEdges notes the lines at the pages' edges that the tree kept, and gives those that it left out.
func (v *Version) readEdges(pages []*schemas.Page) (omitted []pageLine) {
	const edgeLines, longestLine = 3, 120
	kept := map[int][]schemas.Span{}
	for i := range v.Clauses {
		for _, part := range v.Clauses[i].Parts {
			kept[part.PageNumber] = append(kept[part.PageNumber], part.Span)
		}
	}
	for _, page := range pages {
		lines := linesOf(page.Text)
		for i, l := range lines {
			overlaps := func(s schemas.Span) bool { return s.Start < l.End && l.Start < s.End }
			fromEdge := min(i, len(lines)-1-i)
			switch {
			case !slices.ContainsFunc(kept[page.PageNumber], overlaps):
				v.Furniture = append(v.Furniture, passage.Pattern(l.text))
				omitted = append(omitted, pageLine{page.PageNumber, l})
			case fromEdge < edgeLines && len(l.text) <= longestLine:
				v.Edges = append(v.Edges, l.text)
			}
		}
	}
	v.Edges = distinct(v.Edges)
	v.Furniture = distinct(v.Furniture)
	return omitted
}

func distinct(texts []string) []string {
	slices.Sort(texts)
	return slices.Compact(texts)
}

type line struct {
	schemas.Span
	text   string
	number int // among all the lines of its page
}

// touches reports whether no blank line comes between two lines.
func (l line) touches(other line) bool {
	return l.number+1 == other.number || l.number-1 == other.number
}

type pageLine struct {
	page int
	line
}

// linesOf leaves out the blank lines.
func linesOf(text string) (lines []line) {
	start, number := 0, 0
	for own := range strings.Lines(text) {
		end := start + utf8.RuneCountInString(own)
		if trimmed := strings.TrimSpace(own); trimmed != "" {
			from := end - utf8.RuneCountInString(strings.TrimLeftFunc(own, unicode.IsSpace))
			span := schemas.Span{Start: from, End: from + utf8.RuneCountInString(trimmed)}
			lines = append(lines, line{span, trimmed, number})
		}
		number++
		start = end
	}
	return lines
}

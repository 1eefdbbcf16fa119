// Package heading finds a page's titles, section headings and printed number.
//
// It cuts each line into pieces: a number, a run-in title and the rest. A tagger says what each piece is, from its
// words, its neighbours and its markup or font. The region model's line roles are a second opinion.
package heading

import (
	"context"
	"math"
	"strconv"
	"strings"

	"regstream/internal/text/marker"
	"regstream/internal/text/tagging"
	"regstream/schemas"
)

// Page is a text, and whatever else is known of it. Each list is in order.
type Page struct {
	Text   []rune
	Blocks []schemas.Block
	Runs   []Run

	// What a region model made of the page. Lines has none if there was no such model, or it knows no roles.
	Lines    []Line
	Roles    []schemas.Role
	Snippets []schemas.Finding
}

// Line is a line of the page, and the region model's probability that it is a heading.
type Line struct {
	schemas.Span
	Heading float64
}

// Tagger gives the heads part, depth and joins for each of some texts.
type Tagger func(ctx context.Context, texts []string, cues []int64) (map[string]tagging.Head, error)

// The parts that a piece may be of a heading.
const (
	partPage           = "page_number"
	partDocumentNumber = "document_number"
	partDocumentTitle  = "document_title"
	partNumber         = "number"
	partTitle          = "title"
)

// How much the region model's log odds count beside the tagger's, and what is added to their mean. They were chosen on
// dev.
const (
	regionShare = 0.6
	lean        = 0.3
)

// Find gives the page's headings, in order and with no overlap.
func Find(ctx context.Context, page Page, tag Tagger) ([]schemas.Heading, error) {
	pieces := split(page.Text)
	if len(pieces) == 0 {
		return nil, nil
	}
	texts := make([]string, len(pieces))
	for i, p := range pieces {
		texts[i] = abridged(page.Text[p.Start:p.End])
	}
	heads, err := tag(ctx, texts, cuesOf(page, pieces))
	if err != nil {
		return nil, err
	}
	r := reading{Page: page, pieces: pieces, heads: heads, parts: make([]string, len(pieces))}
	for i := range pieces {
		r.parts[i] = r.partOf(i)
	}
	var headings []schemas.Heading
	for first := 0; first < len(pieces); first++ {
		if r.parts[first] == "" {
			continue
		}
		end := first + 1
		for end < len(pieces) && r.goesOn(end) {
			end++
		}
		if h, ok := r.heading(first, end); ok {
			headings = append(headings, h)
		}
		first = end - 1
	}
	return headings, nil
}

type reading struct {
	Page
	pieces []piece
	heads  map[string]tagging.Head
	parts  []string // of each piece, or "" if it is in no heading
}

// level is that of a piece's h1 to h6, or 0.
func (r reading) level(i int) int {
	if block := r.blockAt(r.pieces[i].Start); block != nil && tagCues[block.Tag] == tagCues["h1"] {
		return int(block.Tag[1] - '0')
	}
	return 0
}

func (r reading) partOf(i int) string {
	p := r.pieces[i]
	head := r.heads["part"]
	role := r.roleAt(p.Start)
	if block := r.blockAt(p.Start); block != nil && block.Tag == "footnote" {
		return ""
	}
	if r.level(i) == 0 && head.At(i, partPage) > 0.5 && role != "contents" && len(p.text) < 24 {
		return partPage
	}
	if r.level(i) == 0 && ((role != "" && role != "heading") || r.odds(i) <= 0) {
		return ""
	}
	best := partTitle
	for _, part := range []string{partNumber, partDocumentTitle, partDocumentNumber} {
		// Only a short piece can be a number, however the tagger leans.
		if head.At(i, part) > head.At(i, best) && (part == partDocumentTitle || p.isNumber || len(p.text) <= 24) {
			best = part
		}
	}
	return best
}

// odds are the log odds that a piece is in a heading.
func (r reading) odds(i int) float64 {
	own := func(i int) float64 {
		return logOdds(r.heads["part"].At(i, partDocumentNumber, partDocumentTitle, partNumber, partTitle))
	}
	line := r.lineAt(r.pieces[i].Start)
	if line == nil {
		return own(i)
	}
	// The region model judges whole lines, so it can't see a heading that shares its line with the text.
	last := i
	for last+1 < len(r.pieces) && r.pieces[last+1].line == r.pieces[i].line {
		last++
	}
	whole := regionShare*logOdds(line.Heading) + (1-regionShare)*own(last) + lean
	if whole > 0 || last == i {
		return whole
	}
	return own(i) - runInDoubt
}

// runInDoubt is the log odds that the tagger alone must reach.
const runInDoubt = 2

func logOdds(p float64) float64 { return math.Log(p+1e-4) - math.Log(max(1-p, 0)+1e-4) }

func isNumber(part string) bool { return part == partNumber || part == partDocumentNumber }

// goesOn reports whether a piece belongs to the heading of the one before it.
func (r reading) goesOn(i int) bool {
	before, part := r.parts[i-1], r.parts[i]
	sameLine := r.pieces[i].line == r.pieces[i-1].line
	sameMarkedHeading := r.level(i) > 0 && r.blockAt(r.pieces[i].Start) == r.blockAt(r.pieces[i-1].Start)
	switch {
	case part == "" || (before == partPage) != (part == partPage):
		return false
	case isNumber(before) && !isNumber(part):
		return true
	case !isNumber(part) && part != partPage && (sameLine || sameMarkedHeading):
		return true
	}
	return isNumber(before) == isNumber(part) && r.level(i) == 0 && r.heads["joins"].At(i, "yes") > 0.5
}

func (r reading) heading(first, end int) (schemas.Heading, bool) {
	h := schemas.Heading{Span: schemas.Span{Start: r.pieces[first].Start, End: r.pieces[end-1].End}}
	if r.parts[first] == partPage {
		h.Type, h.Number = "page_number", tagging.Words(r.Text, h.Span)
		if page, ok := marker.ReadPageNumber(h.Number); ok && !strings.Contains(strings.Trim(h.Number, "- "), "-") {
			h.Number = page.Number
		}
		return h, true
	}
	titleAt := r.titleAt(first, end)
	words := func(from, to int) string {
		span := schemas.Span{Start: r.pieces[from].Start, End: r.pieces[to-1].End}
		return strings.TrimRight(tagging.Words(r.Text, span), ".:")
	}
	if titleAt > first {
		h.Number = words(first, titleAt)
	}
	if titleAt < end {
		h.Title = words(titleAt, end)
	} else if r.Lines != nil && (r.inSnippet(h.Start) || h.End < r.pieces[end-1].line.End) {
		return h, false // a provision's or an item's own number
	}
	switch {
	case r.namesDocument(first, end):
		h.Type = "title"
	case r.level(first) > 0:
		h.Depth = r.level(first)
	default:
		h.Depth = r.depth(first, end)
	}
	return h, h.Number+h.Title != ""
}

// titleAt gives the piece of a heading that follows its number.
func (r reading) titleAt(first, end int) int {
	at := first
	for i := first; i < end; i++ {
		if isNumber(r.parts[i]) || (i == first && r.pieces[i].isNumber && end > first+1) {
			at = i + 1
		}
	}
	return at
}

// namesDocument reports whether a heading is more likely a document's than a section's.
func (r reading) namesDocument(first, end int) bool {
	head := r.heads["part"]
	var lead float64
	for i := first; i < end; i++ {
		lead += head.At(i, partDocumentNumber, partDocumentTitle) - head.At(i, partNumber, partTitle)
	}
	return lead > 0
}

func (r reading) depth(first, end int) (depth int) {
	head, best := r.heads["depth"], -1.0
	for _, class := range head.Classes {
		sum := 0.0
		for i := first; i < end; i++ {
			sum += head.At(i, class)
		}
		if n, err := strconv.Atoi(class); err == nil && sum > best {
			depth, best = n, sum
		}
	}
	return depth
}

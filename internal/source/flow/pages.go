package flow

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"regstream/internal/marker"
	"regstream/schemas"
)

// A page is cut at the best place from shortestPage to usualPage bytes, which is about what a printed one holds.
// It runs on, up to LongestPage, rather than be cut inside a provision.
const (
	shortestPage = 1500
	usualPage    = 4000
	LongestPage  = 16000
)

// Pages cuts the document into pages of at most limit bytes, with a blank line between blocks. They have their text
// and blocks, but no id or number.
func (d Document) Pages(limit int) []schemas.Page {
	const between = "\n\n"
	var blocks []Block
	for _, block := range d.Blocks {
		for _, piece := range split(block.Text, max(min(limit, LongestPage)-len(between), 1)) {
			block.Text = piece
			blocks = append(blocks, block)
		}
	}
	var pages []schemas.Page
	for _, group := range paginate(blocks, len(between), limit) {
		var page schemas.Page
		var texts []string
		start := 0
		for _, b := range group {
			end := start + utf8.RuneCountInString(b.Text)
			page.Blocks = append(page.Blocks, schemas.Block{
				Start: start, End: end, Anchor: b.Anchor, Tag: b.Tag, Style: b.Style, Font: b.Font, FontSize: b.FontSize, Bold: b.Bold, Italic: b.Italic,
			})
			texts, start = append(texts, b.Text), end+len(between)
		}
		page.Text = strings.Join(texts, between)
		pages = append(pages, page)
	}
	return pages
}

// CutText cuts plain text into pages of at most limit bytes. Together they are the text, unchanged.
func CutText(text string, limit int) []string {
	var lines []Block
	for text != "" {
		// A line with the white space after it, up to the start of the next line that has text.
		end := len(text)
		if i := strings.IndexAny(text, "\r\n"); i >= 0 {
			blank := text[:len(text)-len(strings.TrimLeftFunc(text[i:], unicode.IsSpace))]
			end = strings.LastIndexAny(blank, "\r\n") + 1
		}
		for _, piece := range split(text[:end], min(limit, LongestPage)) {
			lines = append(lines, Block{Text: piece})
		}
		text = text[end:]
	}
	var pages []string
	for _, group := range paginate(lines, 0, limit) {
		var page strings.Builder
		for _, line := range group {
			page.WriteString(line.Text)
		}
		pages = append(pages, page.String())
	}
	return pages
}

// paginate gives one group at least. Each block costs its text and between more bytes.
func paginate(blocks []Block, between, limit int) [][]Block {
	var pages [][]Block
	for {
		best, bestFit, size := len(blocks), insideSentence, 0
		for i, block := range blocks {
			if i > 0 && size >= min(shortestPage, limit/2) {
				// Past the usual size, only a better place will do.
				if f := fitness(blocks[i-1], block); f > bestFit || (f == bestFit && (size <= usualPage || f < betweenParagraphs)) {
					best, bestFit = i, f
				}
			}
			size += len(block.Text) + between
			if full := size > min(limit, LongestPage); (full && i > 0) || (size > usualPage && bestFit >= betweenProvisions) || (size > 2*usualPage && bestFit >= betweenParagraphs) {
				best = min(best, i)
				break
			} else if i == len(blocks)-1 {
				best = len(blocks)
			}
		}
		if pages, blocks = append(pages, blocks[:best]), blocks[best:]; len(blocks) == 0 {
			return pages
		}
	}
}

// How fit a place is for a cut, from worst to best.
const (
	insideSentence = iota
	betweenItems
	betweenParagraphs
	betweenProvisions
	beforeHeading
)

var (
	sentenceEnd = regexp.MustCompile(`[.!?]["'’”)\]*_]*\d{0,3}$`)
	itemEnd     = regexp.MustCompile(`;(?: and| or)?$`)
	division    = regexp.MustCompile(`^(?:#{1,6} |(?i:article|section|part|chapter|title|schedule|annex) [\dIVXA-Z]+\b[^.;:]{0,80}$)`)
	definition  = regexp.MustCompile(`^[^.;:]{1,80}\b(?:means|includes|has the (?:same )?meaning)\b`)
)

func fitness(before, after Block) int {
	last, next := strings.TrimSpace(before.Text), strings.TrimSpace(after.Text)
	ending, opening := last[max(len(last)-12, 0):], next[:min(len(next), 120)]
	ended := sentenceEnd.MatchString(ending)
	// In plain text, a full stop may end a line in the middle of a paragraph.
	space := before.Text[len(strings.TrimRightFunc(before.Text, unicode.IsSpace)):]
	apart := space == "" || strings.Count(space, "\n") > 1 || strings.Count(space, "\r") > 1
	switch {
	case before.IsHeading() || strings.HasSuffix(last, ":") || (len(last) < 120 && division.MatchString(last)):
		return insideSentence
	case after.IsHeading() || ((ended || apart) && division.MatchString(opening)):
		return beforeHeading
	case ended && marker.Numbered(next) && (apart || marker.Opens(next)):
		return betweenProvisions
	case apart && (ended || itemEnd.MatchString(ending)) && definition.MatchString(opening):
		return betweenProvisions
	case ended && apart && !marker.Opens(next):
		return betweenParagraphs
	case ended || itemEnd.MatchString(ending):
		return betweenItems
	}
	return insideSentence
}

// split cuts a text into pieces of at most limit bytes, between paragraphs if it can, and else lines, sentences or
// words.
func split(text string, limit int) []string {
	var pieces []string
	for len(text) > limit {
		end := limit
		for end > 0 && !utf8.RuneStart(text[end]) {
			end--
		}
		if end == 0 {
			_, end = utf8.DecodeRuneInString(text)
		}
		for _, gap := range []string{"\n\n", "\n\r\n", "\n", ". ", " "} {
			if i := strings.LastIndex(text[:end], gap); i >= limit/2 {
				end = i + len(gap)
				break
			}
		}
		pieces, text = append(pieces, text[:end]), text[end:]
	}
	return append(pieces, text)
}

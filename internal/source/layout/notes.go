package layout

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"regstream/internal/text/marker"
	"regstream/schemas"
)

// Distances in ems of the body.
const (
	longLine   = 16
	widestNote = 13
)

// takeNotes removes the notes in both margins. Each is its lines.
func (s *sheet) takeNotes() [][]line {
	words := s.words
	pieces := cut(words, func(i int) bool {
		last, next := words[i-1], words[i]
		resized := math.Abs(last.Size-next.Size) > 0.08*last.Size && !last.isScript() && !next.isScript()
		return !followsOn(last, next) || resized && next.Left-last.Right > 0.4*min(last.Size, next.Size)
	})
	body, found := findBody(pieces, s.Box)
	if !found {
		return nil
	}
	var left, right []fragment
	for _, f := range pieces {
		switch {
		case f.Right < body.Left-0.2*f.size:
			left = append(left, f)
		case f.Left > body.Right+0.2*f.size:
			right = append(right, f)
		}
	}
	notes := slices.Concat(body.notesIn(left), body.notesIn(right))
	var taken []fragment
	for _, l := range slices.Concat(notes...) {
		taken = append(taken, l.fragment)
	}
	s.drop(taken)
	return notes
}

// body is a page's one column of running text. Its box is around the long lines.
type body struct {
	Box
	size   float64
	pitch  float64    // of its lines, in points
	pieces []fragment // of the whole page
}

func findBody(pieces []fragment, page Box) (b body, found bool) {
	_, inner, _ := withoutMargins(pieces, page)
	var long []fragment
	var words []Word
	for _, f := range inner {
		if f.Width() > longLine*f.size {
			long = append(long, f)
			words = append(words, f.words...)
		}
	}
	if len(long) < 2 {
		return b, false
	}
	b = body{size: mainFont(words).Size, pieces: inner}
	long = slices.DeleteFunc(long, func(f fragment) bool { return math.Abs(f.size-b.size) > 0.08*b.size })
	if len(long) < 2 {
		return b, false
	}
	b.Box = long[0].Box
	var widths, steps []float64
	for i, f := range long {
		if i > 0 && f.level > long[i-1].level {
			steps = append(steps, f.level-long[i-1].level)
		}
		b.Box = b.Union(f.Box)
		widths = append(widths, f.Width())
	}
	b.pitch = min(quantile(steps, 0.25), 2.4*b.size)
	return b, quantile(widths, 0.9) > 0.7*b.Width()
}

// notesIn takes what is in one margin. That may also be numbers, headings that stand out, or a table's first column.
func (b body) notesIn(margin []fragment) [][]line {
	var small, full [][]line
	atSections := 0
	for _, note := range b.stacks(margin) {
		first := note[0]
		next, isBeside := b.textBeside(note)
		switch {
		case !isBeside || !isWording(note, b.size):
		case first.size < 0.93*b.size:
			small = append(small, note)
		default:
			full = append(full, note)
			if opensSection(next) && !marker.Opens(first.text()) {
				atSections++
			}
		}
	}
	wraps := slices.ContainsFunc(full, func(note []line) bool { return len(note) > 1 || endsInStop(note[0].text()) })
	if wraps && 3*atSections >= 2*len(full) {
		return append(small, full...)
	}
	if len(full) > len(small) {
		return nil
	}
	return small
}

// stacks groups the lines of a margin that follow one another closely.
func (b body) stacks(margin []fragment) [][]line {
	var all [][]line
	var above fragment
	for i, row := range rows(margin) {
		l := line{fragment: join(row...)}
		step := l.level - above.level
		isClose := step < 1.6*l.size || step < b.pitch+1 && !endsInStop(above.text())
		if i == 0 || !isClose || math.Abs(l.size-above.size) > 0.1*l.size {
			all = append(all, nil)
		}
		all[len(all)-1] = append(all[len(all)-1], l)
		above = l.fragment
	}
	return all
}

// textBeside gives the body's line that is nearest to the top of a note, if one is level with some of it.
func (b body) textBeside(note []line) (text string, found bool) {
	first, last := note[0], note[len(note)-1]
	var near []fragment
	for _, f := range b.pieces {
		if f.sharesColumn(b.Box) && f.Bottom > first.Top && f.Top < last.Bottom {
			near = append(near, f)
		}
	}
	if near == nil {
		return "", false
	}
	nearest := sortedBy(rows(near), func(row []fragment) float64 { return math.Abs(row[0].level - first.level) })[0]
	return join(nearest...).text(), true
}

// isWording is true of a narrow stack of words, and false of numbers and bullets.
func isWording(note []line, em float64) bool {
	hasWords := false
	for _, l := range note {
		if l.Width() > widestNote*em {
			return false
		}
		hasWords = hasWords || !isLabel(l.fragment) && strings.ContainsFunc(l.text(), unicode.IsLetter)
	}
	return hasWords
}

func opensSection(text string) bool { return marker.Numbered(text) && marker.Opens(text) }

func endsInStop(text string) bool { return strings.HasSuffix(text, ".") }

// withNotes puts each note before the paragraph that starts beside it, as a heading would be. A note beside the middle
// of a sentence comes last on the page.
func withNotes(paragraphs []paragraph, notes [][]line) []paragraph {
	if len(notes) == 0 {
		return paragraphs
	}
	before := make([][]paragraph, len(paragraphs)+1)
	for _, note := range sortedBy(notes, func(note []line) float64 { return note[0].level }) {
		at, nearest := len(paragraphs), math.Inf(1)
		for i, p := range paragraphs {
			first := p.lines[0]
			distance := math.Abs(first.level - note[0].level)
			if distance < min(nearest, 1.5*first.size) && p.cell == nil && opensStatement(first.text()) {
				at, nearest = i, distance
			}
		}
		before[at] = append(before[at], paragraph{lines: note, gap: blankLine, note: schemas.NoteMarginal})
	}
	var out []paragraph
	for i, p := range paragraphs {
		if before[i] != nil {
			p.gap = blankLine
		}
		out = append(append(out, before[i]...), p)
	}
	return append(out, before[len(paragraphs)]...)
}

// opensStatement is false of a list's item, and of the rest of a sentence.
func opensStatement(text string) bool {
	if marker.Opens(text) {
		return marker.Numbered(text)
	}
	return !startsLower(strings.TrimLeft(text, "“‘\"'"))
}

package passage

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"regstream/internal/text/marker"
	"regstream/schemas"
)

// Plain text has no small print and no boxes. Its footnotes are known by their calls, and its marginal notes by the
// spaces that keep them out of the text's column.

func (l *Line) isPlain() bool { return l.Box == nil && l.Block.Tag == "" && l.Block.Note == "" }

// call is a footnote's number that touches a word: "the Act.12" or "12[the Act]".
var call = regexp.MustCompile(`(\p{L}\p{Ll}{2,}[.,;:)”’"]*)(\d{1,3})(?:[ .,;:)]|$)` +
	`|(?:^| )(\d{1,3})(?:[\[“]|\p{L}\p{Ll}{2})`)

// markPlainFootnotes finds the footnotes of a page: numbers in a row down to its foot, of which the text calls one.
func markPlainFootnotes(lines []*Line) {
	const longestFootnote = 15 // lines
	var numbers []string
	start, top, next := len(lines), len(lines), 0
	for i, line := range slices.Backward(lines) {
		if !line.isPlain() || top-i > longestFootnote {
			break
		}
		name, _, _ := strings.Cut(line.Text, " ")
		value, err := strconv.Atoi(strings.TrimSuffix(name, "."))
		if err == nil && (next == 0 || value == next-1) && opensNote(lines[i:]) {
			numbers = append(numbers, name)
			top, next = i, value
			if line.apart && callsAny(lines[:i], numbers) {
				start = i
			}
		} else if line.apart {
			break
		}
	}
	setFootnotes(lines[start:])
}

// opensNote reports whether the figure that opens some lines is followed by the start of a sentence.
func opensNote(lines []*Line) bool {
	_, words, _ := strings.Cut(lines[0].Text, " ")
	if words == "" && len(lines) > 1 {
		words = lines[1].Text
	}
	words = strings.TrimSpace(words)
	isAddress := strings.HasPrefix(words, "http") || strings.HasPrefix(words, "www.")
	return unicode.IsUpper(firstRune(strings.TrimLeft(words, openingQuotes))) || isAddress
}

func callsAny(lines []*Line, numbers []string) bool {
	for _, line := range lines {
		if isMarginal(line) && (slices.Contains(numbers, line.Text) || slices.Contains(numbers, line.Text+".")) {
			return true // it is raised, and so surely a call
		}
		if !slices.ContainsFunc(numbers, func(number string) bool { return strings.Contains(line.Text, number) }) {
			continue
		}
		for _, match := range call.FindAllStringSubmatch(line.Text, -1) {
			isReference := endsOpen(match[1]) || endsInReference(match[1])
			if !isReference && slices.Contains(numbers, match[2]+match[3]) {
				return true
			}
		}
	}
	return false
}

// piece is a part of a line that has wide spaces on both sides.
type piece struct {
	at          int // in bytes of the line
	left, right int // columns of the page
	text        string
}

func piecesOf(line *Line) (pieces []piece) {
	at, left := 0, line.column
	for at < len(line.Text) {
		text, rest, _ := strings.Cut(line.Text[at:], "  ")
		right := left + utf8.RuneCountInString(text)
		pieces = append(pieces, piece{at, left, right, text})
		next := len(line.Text) - len(strings.TrimLeft(rest, " "))
		at, left = next, right+next-at-len(text)
	}
	return pieces
}

// sideNote is a line's share of a marginal note.
type sideNote struct {
	cut          int // the byte at which the note or the text starts, or 0 if the line has only the note
	isFirst      bool
	namesSection bool // the text beside it opens one
}

// markSideNotes finds the marginal notes of plain text. A document has them if many of its pages have words in a margin
// beside the start of a section.
func markSideNotes(sheets []*sheet) {
	const fewestPages = 3
	notes := map[*Line]sideNote{}
	pages := 0
	for _, s := range sheets {
		if findSideNotes(s.lines, notes) {
			pages++
		}
	}
	if pages < fewestPages || 8*pages < len(sheets) {
		return
	}
	for _, s := range sheets {
		s.partSideNotes(notes)
	}
}

// findSideNotes adds what a page has outside the column of its text, and reports whether any of it names a section.
func findSideNotes(lines []*Line, notes map[*Line]sideNote) (namesSection bool) {
	lines = slices.DeleteFunc(slices.Clone(lines), func(l *Line) bool { return !l.isPlain() || l.kind == furniture })
	left, right, ok := textColumn(lines)
	if !ok {
		return false
	}
	for _, line := range lines {
		pieces := piecesOf(line)
		first, last := pieces[0], pieces[len(pieces)-1]
		var note sideNote
		switch {
		case first.right < left && isNoteText(first.text) && len(pieces) > 1:
			note = sideNote{cut: pieces[1].at, isFirst: true, namesSection: opensSection(line.Text[pieces[1].at:])}
		case last.left > right && isNoteText(last.text):
			note = sideNote{cut: last.at, namesSection: opensSection(line.Text[:last.at])}
		case last.right >= left || !isNoteText(line.Text):
			continue
		}
		notes[line] = note
		namesSection = namesSection || note.namesSection
	}
	return namesSection
}

// textColumn gives where nearly all of a page's long lines start and end.
func textColumn(lines []*Line) (left, right int, ok bool) {
	const fewest = 4
	var lefts, rights []int
	for _, line := range lines {
		for _, p := range piecesOf(line) {
			if p.right-p.left > shortLine {
				lefts, rights = append(lefts, p.left), append(rights, p.right)
			}
		}
	}
	if len(lefts) < fewest {
		return 0, 0, false
	}
	slices.Sort(lefts)
	slices.Sort(rights)
	outliers := len(lefts) / 10
	return lefts[outliers], rights[len(rights)-1-2*outliers], true
}

// isNoteText is false of a number that hangs in the margin, and of an amount in a column of its own.
func isNoteText(text string) bool {
	_, rest, isMarked := marker.Cut(text)
	hasWords := (!isMarked || rest != "") && marker.UnitOf(text).Class == 0 && strings.ContainsFunc(text, unicode.IsLetter)
	return len(text) <= shortLine && (hasWords || year.MatchString(text))
}

// opensSection is false of a table's row, whose words are in several columns.
func opensSection(text string) bool {
	mark, rest, ok := marker.Cut(text)
	if !ok || rest == "" || startsLower(rest) || strings.Contains(rest, "   ") {
		return false
	}
	isNumbered := mark.Form == marker.Stop && unicode.IsDigit(firstRune(mark.Name))
	return mark.Unit.Class == marker.Section || (isNumbered && len(rest) > shortLine)
}

// partSideNotes gives each share of a note a line of its own. Those that are one under another have one block.
func (s *sheet) partSideNotes(notes map[*Line]sideNote) {
	var lines []*Line
	var block *schemas.Block
	for _, line := range s.lines {
		note, ok := notes[line]
		if !ok {
			lines, block = append(lines, line), nil
			continue
		}
		if block == nil || note.namesSection {
			block = &schemas.Block{Note: schemas.NoteMarginal}
		}
		if note.cut == 0 {
			line.Block, line.mark, line.rest = block, nil, line.Text
			lines = append(lines, line)
			continue
		}
		before, after := line.split(note.cut)
		aside := after
		if note.isFirst {
			aside, after.apart = before, before.apart
		}
		aside.Block, aside.mark, aside.rest = block, nil, aside.Text
		lines = append(lines, before, after)
	}
	for i, line := range lines {
		line.Index = i
	}
	s.lines = lines
}

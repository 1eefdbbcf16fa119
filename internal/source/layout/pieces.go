package layout

import (
	"math"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"regstream/internal/text/marker"
)

// namedLabel is a number with the name of its unit or its rulebook, or a short tag such as "Ans.", "c.)" or "Title:".
var namedLabel = regexp.MustCompile(`^[‘“]*(?:(?:(?i:(?:sub)?section|sec\.|article|art\.|chapter|part|title|annex)|` +
	`[A-Z]{1,6}) ?[\dIVX][^ ]*(?: [-–A-Z])?|\w{1,4}\.\)?|\pL[\pL ]{1,20}:)$`)

// isLabel reports whether a piece is what may hang beside a paragraph.
func isLabel(f fragment) bool {
	if len(f.words) > 4 {
		return false
	}
	text := f.text()
	return marker.Is(text) || namedLabel.MatchString(text)
}

// cellStarts has the levels at which text starts after a wide gap, for each small step across the page.
type cellStarts map[int][]float64

const startStep = 0.04 // points

func findCellStarts(words []Word) cellStarts {
	starts := cellStarts{}
	for i := 1; i < len(words); i++ {
		last, next := words[i-1], words[i]
		if next.Left > last.Right && next.Top < last.Bottom && isWideGap(words, i) {
			x := int(next.Left / startStep)
			starts[x] = append(starts[x], next.Top)
		}
	}
	return starts
}

// has reports whether several start straight above or below a place.
func (c cellStarts) has(left, top float64) bool {
	const nearby = 200 // points
	isNear := func(y float64) bool { return math.Abs(y-top) < nearby }
	x := int(left / startStep)
	return count(c[x-1], isNear)+count(c[x], isNear)+count(c[x+1], isNear) >= 2
}

func isWideGap(words []Word, index int) bool {
	return !followsOn(words[index-1], words[index]) && !isStretched(words, index)
}

// partedAtSeams cuts each word in two that is the end of one cell and the start of the next.
func partedAtSeams(words []Word) []Word {
	starts := findCellStarts(words)
	out := make([]Word, 0, len(words))
	for _, word := range words {
		x := word.Left + word.SeamAt
		if !word.couldPart() || !starts.has(x, word.Top) {
			out = append(out, word)
			continue
		}
		first, second := word, word
		first.Text, first.Right = word.Text[:word.Seam], x
		second.Text, second.Left = word.Text[word.Seam:], x
		second.Placed = true
		second.Joined = true // so the word is whole again if it is in no table
		out = append(out, first, second)
	}
	return out
}

// couldPart reports whether a word's seam has a few characters on each side, and a new word or number after it.
func (w Word) couldPart() bool {
	if w.Seam < 2 || w.Seam > len(w.Text)-2 || !utf8.RuneStart(w.Text[w.Seam]) {
		return false
	}
	before, _ := utf8.DecodeLastRuneInString(w.Text[:w.Seam])
	after, _ := utf8.DecodeRuneInString(w.Text[w.Seam:])
	if unicode.IsDigit(after) {
		return !strings.ContainsRune("0123456789.,-−", before)
	}
	return unicode.IsUpper(after) && !unicode.IsUpper(before)
}

// cellPieces cuts words wherever a cell could start: at a wide gap, or at a narrow one that is no space character. In a
// document that has none, that must lie where cells start nearby.
func cellPieces(words []Word, drawsSpaces bool) []fragment {
	starts := findCellStarts(words)
	return cut(words, func(i int) bool {
		last, next := words[i-1], words[i]
		switch {
		case isWideGap(words, i):
			return true
		case !next.Placed || next.stretched || next.isScript() || last.isScript():
			return false
		case drawsSpaces && !next.Joined && next.Left-last.Right > 0.15*next.Size:
			return true
		}
		return starts.has(next.Left, next.Top)
	})
}

func drawsSpaces(words []Word) bool {
	spaces, gaps := 0, 0
	for i := 1; i < len(words); i++ {
		switch {
		case words[i].Joined || !followsOn(words[i-1], words[i]):
		case words[i].Placed:
			gaps++
		default:
			spaces++
		}
	}
	return spaces >= 20 && spaces > 4*gaps
}

// isStretched reports whether the gap before a word is a space of a justified line, and so as wide as the next one.
func isStretched(words []Word, index int) bool {
	gap := func(i int) float64 {
		if i < 1 || i >= len(words) || !beside(words[i-1].Middle(), words[i-1].Size, words[i].Middle(), words[i].Size) {
			return math.NaN()
		}
		return (words[i].Left - words[i-1].Right) / words[i].Size
	}
	own := gap(index)
	isEven := math.Abs(gap(index-1)-own) < 0.06 || math.Abs(gap(index+1)-own) < 0.06
	word := words[index]
	isSpace := startsLower(word.Text) || startsLower(words[index-1].Text) || !word.Placed && isWord(word.Text)
	return isEven && own > 0 && own < 3 && isSpace
}

func isWord(text string) bool {
	return len(text) > 2 && !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) })
}

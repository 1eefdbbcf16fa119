package ocr

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"regstream/internal/source/layout"
)

// The columns of Tesseract's table that we use, and the level of a word's row.
const (
	leftColumn   = 6
	topColumn    = 7
	widthColumn  = 8
	heightColumn = 9
	textColumn   = 11
	wordLevel    = "5"
)

// parse reads Tesseract's table, in which a row for each line is followed by a row for each of its words. scale is
// points to a dot.
func parse(table string, scale float64) []layout.Word {
	lines := [][]layout.Word{nil}
	for row := range strings.Lines(table) {
		cells := strings.Split(strings.TrimRight(row, "\r\n"), "\t")
		if len(cells) <= textColumn || cells[0] != wordLevel {
			lines = append(lines, nil)
			continue
		}
		text := strings.Join(strings.Fields(strings.ToValidUTF8(cells[textColumn], "\ufffd")), "")
		if text == "" {
			continue
		}
		points := func(column int) float64 {
			dots, _ := strconv.ParseInt(cells[column], 10, 32)
			return float64(max(dots, 0)) * scale
		}
		left, top := points(leftColumn), points(topColumn)
		box := layout.Box{Left: left, Top: top, Right: left + points(widthColumn), Bottom: top + points(heightColumn)}
		lines[len(lines)-1] = append(lines[len(lines)-1], layout.Word{Text: text, Box: box})
	}
	return straighten(slices.DeleteFunc(lines, func(line []layout.Word) bool { return line == nil }))
}

// straighten gives all the words of a line its direction, its height and one size, as a text layer would.
func straighten(lines [][]layout.Word) []layout.Word {
	direction := mainDirection(lines)
	var heights []float64
	for _, line := range lines {
		for _, word := range line {
			box := word.Turned(direction)
			heights = append(heights, box.Bottom-box.Top)
		}
	}
	if len(heights) == 0 {
		return nil
	}
	// A word's box is only as high as its letters, and the taller quarter have both ascenders and descenders.
	slices.Sort(heights)
	size := math.Round(heights[len(heights)*3/4] * 1.15)
	var words []layout.Word
	for _, line := range lines {
		var middles []float64
		for _, word := range line {
			box := word.Turned(direction)
			middles = append(middles, (box.Top+box.Bottom)/2)
		}
		slices.Sort(middles)
		middle := middles[len(middles)/2]
		for _, word := range line {
			box := word.Turned(direction)
			box.Top, box.Bottom = middle-0.6*size, middle+0.6*size
			word.Box = box.Turned(-direction)
			word.Size = size
			word.Direction = direction
			words = append(words, word)
		}
	}
	return words
}

// mainDirection is the way that most lines run, in quarter turns clockwise.
func mainDirection(lines [][]layout.Word) int {
	var x, y float64
	for _, line := range lines {
		first, last := line[0], line[len(line)-1]
		x += last.Left - first.Left
		y += last.Top - first.Top
	}
	return int(math.Round(math.Atan2(y, x)/(math.Pi/2))) & 3
}

package passage

import (
	"math"
	"slices"

	"regstream/internal/text/marker"
)

// stream is one running text's lines, page by page, without furniture.
type stream [][]*Line

// streamsOf gives the document's one stream, or two if its right column is a translation of its left.
func streamsOf(sheets []*sheet) []stream {
	streams := make([]stream, 1, 2)
	parallel := hasParallelColumns(sheets)
	translated := translatedLines(sheets)
	if parallel || translated != nil {
		streams = streams[:2]
	}
	for _, s := range sheets {
		var columns [2][]*Line
		for _, line := range s.lines {
			line.Missing = s.missingBefore
			switch {
			case line.kind == furniture:
			case translated[line], parallel && isOnTheRight(line):
				columns[1] = append(columns[1], line)
			default:
				columns[0] = append(columns[0], line)
			}
		}
		for i := range streams {
			streams[i] = append(streams[i], rehang(columns[i]))
		}
	}
	return streams
}

func isOnTheRight(line *Line) bool {
	return line.Box != nil && line.Page.Width > 0 && line.Box[0] > 0.48*line.Page.Width
}

// hasParallelColumns reports whether most numbers stand level with the same number in the other half of the page.
func hasParallelColumns(sheets []*sheet) bool {
	all, paired := 0, 0
	for _, s := range sheets {
		onTheLeft := map[string]float64{}
		for _, line := range s.lines {
			if line.mark == nil || line.mark.Form == marker.Bullet || line.Box == nil || line.kind == furniture {
				continue
			}
			all++
			top, seen := onTheLeft[line.mark.Name]
			switch {
			case !isOnTheRight(line):
				onTheLeft[line.mark.Name] = line.Box[1]
			case seen && top-line.Box[1] < 3*line.Em() && line.Box[1]-top < 3*line.Em():
				paired += 2
			}
		}
	}
	return paired >= 10 && 3*paired > all
}

// rehang puts each number that hangs in the margin straight before the line that it stands beside, where the page's
// order has it elsewhere.
func rehang(lines []*Line) []*Line {
	const mostLines = 400 // of a printed page
	if len(lines) > mostLines {
		return lines
	}
	for _, number := range slices.Clone(lines) {
		if !isLoneMark(number) || number.Box == nil || number.Block.Cell != nil || isBareFigure(number.mark) {
			continue
		}
		from, to := slices.Index(lines, number), indexBeside(lines, number)
		if to < 0 && number.mark.Form == marker.Brackets {
			to = indexBelow(lines, number)
		}
		if to < 0 || to == from+1 {
			continue
		}
		lines = slices.Delete(lines, from, from+1)
		if to > from {
			to--
		}
		lines = slices.Insert(lines, to, number)
	}
	return lines
}

// isBareFigure is true of a number that may as well be a line's or a footnote's.
func isBareFigure(mark *marker.Mark) bool {
	return mark.Form == marker.Bare && mark.Unit.Class == 0 && len(mark.Readings[0].Counts) == 1
}

// indexBeside gives the nearest line to the right of a number, or -1.
func indexBeside(lines []*Line, number *Line) int {
	const widestGap = 7 // ems
	found, nearest := -1, widestGap*number.Em()
	middle := (number.Box[1] + number.Box[3]) / 2
	for i, line := range lines {
		if line == number || line.Box == nil || line.Box[1] > middle || line.Box[3] < middle || line.Block.Note != "" {
			continue
		}
		if gap := line.Box[0] - number.Box[2]; gap > 0 && gap < nearest {
			found, nearest = i, gap
		}
	}
	return found
}

// indexBelow gives the nearest line under a number that stands alone, or -1.
func indexBelow(lines []*Line, number *Line) int {
	found, nearest := -1, 3*number.Em()
	for i, line := range lines {
		if line == number || line.Box == nil || math.Abs(line.Box[0]-number.Box[0]) > 4*number.Em() {
			continue
		}
		if gap := line.Box[1] - number.Box[1]; gap > 0 && gap < nearest {
			found, nearest = i, gap
		}
	}
	return found
}

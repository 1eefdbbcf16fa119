package layout

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// isListItem is true of text with only numbers or bullets before it.
func isListItem(row drawnRow) bool {
	for i := range row {
		if row[i].isLabel() == (i == len(row)-1) {
			return false
		}
	}
	return len(row) > 1
}

// isTable tells a table from a list, a table of contents, columns of text, and lines that happen to have gaps. One
// that ends its page may have little more than its header there.
func (f *rowFinder) isTable(run []drawnRow, borders []float64, endsPage bool) bool {
	columns := len(borders) - 1
	full := slices.DeleteFunc(slices.Clone(run), func(row drawnRow) bool { return len(row) < 2 })
	if columns < 2 || len(run) < 2 || isContents(full) || boxOf(run).Bottom < f.head {
		return false
	}
	hasHeader := f.hasHeader(run)
	if len(full) == 1 {
		isLong := func(s stack) bool { return len(s.pieces) > 8 }
		return endsPage && hasHeader && !slices.ContainsFunc(run[0], isLong)
	}
	fitting := count(full, func(row drawnRow) bool { return crossings(row, borders) == 0 })
	items := count(full, func(row drawnRow) bool { return isListItem(row.glued()) })
	loose := count(full, func(row drawnRow) bool { return len(row.glued()) == 1 })
	switch {
	case endsPage && hasHeader && len(full) <= mostHeaderRows && items+loose == 0 && boxOf(run).Top > 0.85*f.foot:
		return true
	case 2*fitting <= len(full) || !linesUp(full, hasHeader):
		return false
	case !hasHeader && 2*(items+loose) >= len(full):
		return false
	case 2*items >= len(full):
		return len(full) > 2 && 10*fitting >= 9*len(full) && !run[0][0].isLabel()
	case f.isColumnsOfText(run, borders):
		hasOneHeader := hasHeader && len(full) > 2 && count(full, drawnRow.isBold) == 1
		return f.isRuled(run) || hasOneHeader && !isJustified(run, borders)
	case hasHeader:
		return true
	}
	// Without a header it takes more rows, and the lines of one row are no evidence.
	fitting = min(fitting, count(f.cells(run, borders), hasSeveralCells))
	return fitting >= 3 || fitting == 2 && columns > 2 && len(run[0]) == columns && len(run[1]) == columns
}

var pageNumber = regexp.MustCompile(`^[1-9]\d{0,2}$`)

// hasHeader reports whether a run's first row is bold or ruled off, and is no running header or numbered heading.
func (f *rowFinder) hasHeader(run []drawnRow) bool {
	first := run[0]
	isPage := func(s stack) bool { return pageNumber.MatchString(s.first().text()) }
	isRunning := first.box().Top < f.head && (isPage(first[0]) || isPage(first[len(first)-1]))
	if isRunning && len(first) <= 3 || isListItem(first.glued()) {
		return false
	}
	return f.firstRuled(run) > 0 || first.isBold() && count(run, drawnRow.isBold) < len(run)
}

// linesUp reports whether most cells share their left, right or centre with one in a nearby row. A header need not.
func linesUp(rows []drawnRow, hasHeader bool) bool {
	const nearby, slack = 20, 1.5 // rows, and points
	headers := 0
	for hasHeader && headers < len(rows)-1 && (headers == 0 || rows[headers].isBold()) {
		headers++
	}
	if body := rows[headers:]; hasHeader && len(body) == 1 {
		return len(body[0]) <= len(rows[headers-1]) && !body[0].isBold()
	}
	cells, aligned := 0, 0
	for i := headers; i < len(rows); i++ {
		row := rows[i]
		others := slices.Concat(slices.Concat(rows[max(i-nearby, 0):i], rows[i+1:min(i+nearby, len(rows))])...)
		cells += len(row) - 1
		aligned += count(row[1:], func(s stack) bool {
			return slices.ContainsFunc(others, func(o stack) bool {
				return min(math.Abs(s.Left-o.Left), math.Abs(s.Right-o.Right), math.Abs(s.centre()-o.centre())) < slack
			})
		})
	}
	return 5*aligned >= 3*cells
}

// hasStrangers reports whether much other text lies among a run's, as it does in prose whose links were drawn last.
func hasStrangers(run []drawnRow, pieces []fragment) bool {
	box := boxOf(run)
	own := 0
	for _, s := range slices.Concat(run...) {
		own += len(s.pieces)
	}
	inside := count(pieces, func(piece fragment) bool { return box.Holds(piece.centre(), piece.Middle()) })
	return 5*(inside-own) > own
}

// inTwoColumns reports whether a run is only headings and short paragraphs that stand level in a page's two columns,
// as they do in a law in two languages.
func inTwoColumns(run, all []drawnRow, page Box) bool {
	wide := count(run, func(row drawnRow) bool { return len(row)-count(row, isLabelCell) > 2 })
	if 3*wide > len(run) {
		return false
	}
	middle := boxOf(all).centre()
	var left, right, across int
	for _, s := range slices.Concat(all...) {
		for _, piece := range s.pieces {
			isLong := piece.Width() > 0.3*page.Width()
			switch {
			case piece.Left < middle && piece.Right > middle:
				across++
			case isLong && piece.Right <= middle && piece.Right > middle-2*piece.size:
				left++
			case isLong && piece.Left >= middle:
				right++
			}
		}
	}
	return min(left, right) >= 4 && across <= min(left, right)/2+1 && 2*left > right
}

func isLabelCell(s stack) bool { return s.isLabel() }

// isColumnsOfText reports whether all columns, but those of numbers, are running text of about one width.
func (f *rowFinder) isColumnsOfText(run []drawnRow, borders []float64) bool {
	narrowest, widest := math.Inf(1), 0.0
	for _, pieces := range byColumn(run, borders) {
		if 2*count(pieces, isLabel) >= len(pieces) {
			continue
		}
		var widths []float64
		for _, piece := range pieces {
			widths = append(widths, piece.Width()/piece.size)
		}
		wrapped := count(pieces, func(piece fragment) bool { return startsLower(piece.words[0].Text) })
		if quantile(widths, 0.6) < 9 || 5*wrapped < len(pieces) {
			return false
		}
		narrowest = min(narrowest, quantile(widths, 0.9))
		widest = max(widest, quantile(widths, 0.9))
	}
	return widest > 0 && narrowest > 0.7*widest
}

func byColumn(run []drawnRow, borders []float64) [][]fragment {
	columns := make([][]fragment, len(borders)-1)
	for _, s := range slices.Concat(run...) {
		for _, piece := range s.pieces {
			column := stretch(borders, piece.centre())
			columns[column] = append(columns[column], piece)
		}
	}
	return columns
}

// isJustified reports whether many lines of the last column end at its edge.
func isJustified(run []drawnRow, borders []float64) bool {
	columns := byColumn(run, borders)
	pieces := columns[len(columns)-1]
	flush := count(pieces, func(piece fragment) bool { return piece.Right > borders[len(borders)-1]-1.5 })
	return flush > 2 && 4*flush > len(pieces)
}

var pageAfterDots = regexp.MustCompile(`(?:\.{4}|…{2}|\. \. \.) ?(\d{1,4})$`)

// isContents reports whether the rows end in page numbers, which never go down.
func isContents(rows []drawnRow) bool {
	pages, last := 0, 0
	for i, row := range rows {
		if len(row) > 2 && row[len(row)-2].isLabel() { // a row of figures
			return false
		}
		text := row[len(row)-1].last().text()
		if match := pageAfterDots.FindStringSubmatch(text); match != nil {
			text = match[1]
		}
		page, err := strconv.Atoi(text)
		isHeader := i == 0 && err != nil && !isListItem(row) && len(row[len(row)-1].last().words) < 5
		if isHeader && !strings.HasPrefix(strings.ToLower(text), "page") {
			return false
		}
		if err == nil && page >= last && page < 2000 {
			pages++
		}
		if err == nil {
			last = page
		}
	}
	return pages >= 2 && 6*pages >= 5*(len(rows)-1)
}

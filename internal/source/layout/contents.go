package layout

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	contentsTitle = regexp.MustCompile(`^(?i)(?:(?:table of )?contents|index|arrangement of \w+)[.:]?$`)
	pageHeading   = regexp.MustCompile(`^(?i)pages?(?: (?:nos?|numbers?)\.?)?$`)
	pageAtEnd     = regexp.MustCompile(`(?:^|[ .…])(\d{1,3})(?: ?[-–] ?\d{1,3})?$`)
	namedUnit     = regexp.MustCompile(`^(?i:(?:sub)?section|article|chapter|part|title|rule|regulation) [\dIVX]`)
)

func isContentsTitle(p paragraph) bool {
	first := p.lines[0]
	return first.table == nil && len(first.words) <= 3 && contentsTitle.MatchString(first.text())
}

// listsContents reports whether what is set as a table is a table of contents. Rising figures are not enough for that,
// as a scale of fees has them too. So it takes a title, on this page or on one before it, or a column headed "Page".
func (t *table) listsContents(afterTitle bool) bool {
	rows := slices.DeleteFunc(t.byRow(), func(row []*cell) bool { return len(row) == 0 })
	isAnnounced := afterTitle || slices.ContainsFunc(rows[0], func(c *cell) bool {
		return pageHeading.MatchString(c.text()) || contentsTitle.MatchString(c.text())
	})
	if !isAnnounced {
		return false
	}
	var paged, named, lastPage int
	for _, row := range rows {
		if namedUnit.MatchString(row[0].text()) {
			named++
		}
		match := pageAtEnd.FindStringSubmatch(row[len(row)-1].text())
		if match == nil {
			continue
		}
		page, _ := strconv.Atoi(match[1])
		if page >= lastPage {
			paged++
		}
		lastPage = page
	}
	// An entry of several lines may have been taken for several rows.
	hasPages := paged >= 3 && 2*paged > len(rows)
	namesUnits := afterTitle && 2*named > len(rows)
	return (hasPages || namesUnits) && !t.hasSentences()
}

func (t *table) hasSentences() bool {
	const longestTitle = 40 // words
	isSentence := func(c *cell) bool {
		return len(c.words) > longestTitle || slices.ContainsFunc(c.words, func(word Word) bool {
			return strings.EqualFold(word.Text, "shall") || strings.EqualFold(word.Text, "must")
		})
	}
	return 4*count(t.cells, isSentence) > t.rows
}

// entries gives each row of a table of contents as a paragraph.
func (t *table) entries() []paragraph {
	var out []paragraph
	gap := blankLine
	for _, row := range t.byRow() {
		if len(row) == 0 {
			continue
		}
		// A number that is centred beside a title of several lines goes on the first, and the page on the last.
		var lines []line
		for _, c := range row {
			own := straightAcross(fragments(c.words))
			if last := len(lines) - 1; last >= 0 {
				lines[last].fragment = join(lines[last].fragment, own[0].fragment)
				own = own[1:]
			}
			lines = append(lines, own...)
		}
		out = append(out, paragraph{lines: lines, gap: gap})
		gap = nextLine
	}
	return out
}

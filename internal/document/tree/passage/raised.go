package passage

import (
	"strings"

	"regstream/internal/text/marker"
	"regstream/schemas"
)

// markRaised finds the signs that are printed a little above their line, and so have a line of their own in plain
// text: the letter that tells a rule from guidance, and the call before amended words. Each becomes a marginal note
// of the line under it.
func markRaised(sheets []*sheet) {
	const longestSign = 3 // bytes
	for _, s := range sheets {
		for i := 1; i < len(s.lines); i++ {
			sign, line := s.lines[i-1], s.lines[i]
			if len(sign.Text) > longestSign || !sign.isPlain() || sign.kind != Body || line.kind != Body || line.apart {
				continue
			}
			if status := statusAbove(sign, line); status != "" {
				line.mark.Status = status
			} else if !callsInsertion(sign, line) {
				continue
			}
			sign.Block, sign.mark, sign.rest = &schemas.Block{Note: schemas.NoteMarginal}, nil, sign.Text
			sign.Index, line.apart = line.Index, sign.apart
		}
	}
}

// statusAbove gives the "R" that stands over a number such as 7.1.4, or "".
func statusAbove(sign, line *Line) string {
	if line.mark == nil || line.mark.Status != "" {
		return ""
	}
	mark, _, _ := marker.Cut(line.mark.Text + " " + sign.Text)
	return mark.Status
}

// callsInsertion is true of a figure that stands just before the bracket of "[In this Act]" on the line under it.
func callsInsertion(sign, line *Line) bool {
	const near = 4 // columns
	if sign.mark == nil || !isBareFigure(sign.mark) || IsEditorial(line.Text) {
		return false
	}
	text := []rune(line.Text)
	from := sign.column - line.column
	to := min(from+len(sign.Text)+near, len(text))
	return to > max(from, 0) && strings.ContainsRune(string(text[max(from, 0):to]), '[')
}

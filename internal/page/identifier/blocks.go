package identifier

import (
	"regstream/internal/text/chars"
	"regstream/schemas"
)

// blockEdges gives the starts and ends of a page's blocks (FRIDAY's section 5.1.2). Blank lines part a page that has
// none.
func blockEdges(page *schemas.Page, text []rune) (cuts []int) {
	for _, block := range page.Blocks {
		cuts = append(cuts, block.Start, block.End)
	}
	if cuts != nil {
		return cuts
	}
	breaks := 0
	for i, r := range text {
		switch {
		case !chars.IsBlank(r):
			breaks = 0
		case r == '\n':
			breaks++
			if breaks == 2 {
				cuts = append(cuts, i)
			}
		}
	}
	return cuts
}

package tree

import (
	"slices"
	"strings"

	"regstream/internal/document/tree/numbering"
	"regstream/internal/document/tree/passage"
)

// markExplainedGaps finds the numbers before which an editor says that some are left out, as "[***]" does.
func markExplainedGaps(nodes []*node) {
	for i := 1; i < len(nodes); i++ {
		if n := nodes[i]; n.number != nil && n.number.Fit == numbering.Skips && nodes[i-1].number == nil {
			text := nodes[i-1].Last().Text
			n.afterOmission = passage.IsEditorial(text) || strings.Contains(strings.ReplaceAll(text, " ", ""), "***")
		}
	}
}

// isAfterGap reports whether a number seems to have been missed before a node, which may be nil. Sections, and numbers
// that the markup states, are often left out on purpose.
func isAfterGap(n *node) bool {
	if n == nil || n.previous == nil || n.number.Fit != numbering.Skips || n.number.Rank <= numbering.Section {
		return false
	}
	return !n.afterOmission && n.Evidence != passage.Stated && n.Kind != passage.Row &&
		n.previous.First().Missing == n.First().Missing
}

// isRefused is true of a node that seems to open with a number, though that fitted nowhere.
func (n *node) isRefused() bool {
	return n.number == nil && n.Mark != nil && !isBullet(n) && n.Evidence >= passage.Likely && !n.Quoted
}

// echoes is true of "7. Name" straight after "Section 7". The numbered node may be nil.
func (n *node) echoes(numbered *node) bool {
	return numbered != nil && numbered.place == n.place-1 && numbered.Mark.Name == n.Mark.Name
}

// markHiddenNumbers finds the text that may belong to a number that was missed: what comes before a gap in a series,
// a paragraph whose number fitted nowhere, and what comes under a heading after the text's last paragraph.
func markHiddenNumbers(nodes []*node) {
	var last, next *node // that have a number
	isAdrift := false
	for _, n := range nodes {
		if n.number != nil {
			last, isAdrift = n, false
			continue
		}
		if n.Heading && !n.Quoted && last != nil {
			isAdrift = isAdrift || (!n.First().IsMarkup() && endsText(last)) || (n.MayNameUnit() && isLast(last))
		}
		isRefused := n.isRefused() && !n.echoes(last)
		// What follows a title whose number fitted nowhere is under that number.
		isAdrift = isAdrift || (isRefused && n.IsNumberedTitle())
		isBeforeGap := last != nil && isAfterGap(last.next) && n.Kind == passage.Body
		n.mayHideNumber = isAdrift || isBeforeGap || isRefused
	}
	for i, n := range slices.Backward(nodes) {
		isBeforeGap := isAfterGap(next) && n.Kind == passage.Body
		if n.number == nil {
			n.mayHideNumber = n.mayHideNumber || isBeforeGap
			continue
		}
		if isBeforeGap && nodes[i+1] == next && len(n.Lines) > 1 {
			n.certain = false // a later line of it may start with the number
		}
		next = n
	}
}

package passage

import (
	"regexp"
	"slices"
	"strings"
)

// sectionNumber is a number such as "346.04" that starts or ends a line.
var sectionNumber = regexp.MustCompile(`^(?:§ ?)?(\d{1,4}(?:[.\-]\d{1,4}[a-z]?)+)(?: |$)` +
	`| (\d{1,4}(?:[.\-]\d{1,4}[a-z]?)+)$`)

// sectionHead is a line at a page's top that has a section's number.
type sectionHead struct {
	sighting
	number string
}

// markSectionHeads finds a header such as "346.04 RULES OF THE ROAD", as a dictionary has its guide words. Many pages
// have one at the same height, and the text itself has the section that it names.
func (f *furnisher) markSectionHeads(sheets []*sheet, edges []edge) {
	const fewest = 3
	isEcho := map[*Line]bool{}
	groups := map[string][]sighting{}
	var before sectionHead
	for _, e := range edges {
		head, ok := sectionHeadOf(e)
		if !ok {
			continue
		}
		goesOn := head.number == before.number && head.sheet == before.sheet+1
		isEcho[head.line] = goesOn || head.isOpenedIn(sheets[head.sheet]) ||
			(head.sheet > 0 && head.isOpenedIn(sheets[head.sheet-1]))
		key := "" // with no height to go by, its words must repeat
		if head.line.Box == nil {
			key = Pattern(head.line.Text)
		}
		groups[key], before = append(groups[key], head.sighting), head
	}
	for _, group := range groups {
		for _, alike := range splitByHeight(group) {
			all := len(alike)
			echoes := slices.DeleteFunc(alike, func(s sighting) bool { return !isEcho[s.line] })
			if len(echoes) < max(fewest, f.pages/4) || 3*len(echoes) < 2*all {
				continue
			}
			for _, s := range echoes {
				f.repeats[s.line] = true
			}
		}
	}
}

// sectionHeadOf gives the first line at a page's top that has a section's number and is no sentence.
func sectionHeadOf(e edge) (head sectionHead, ok bool) {
	const outer = 4 // lines
	if e.bottom {
		return head, false
	}
	for _, line := range e.lines[:min(outer, len(e.lines))] {
		isOuter := line.Box == nil || isNearEdge(line, 0.15)
		if !isOuter || len(line.Text) > longestFurniture || line.Block.Cell != nil || !hasSectionNumber(line.Text) {
			continue
		}
		match := sectionNumber.FindStringSubmatch(line.Text)
		if match != nil && !hasVerb(line.Text) && !startsLower(line.Text) && !startsLower(line.rest) {
			return sectionHead{sighting{line, e.sheet}, match[1] + match[2]}, true
		}
	}
	return head, false
}

// hasSectionNumber spares the pattern the lines that neither start nor end with a figure.
func hasSectionNumber(line string) bool {
	return strings.ContainsAny(line[:min(len(line), 4)]+line[max(len(line)-2, 0):], "0123456789")
}

// isOpenedIn reports whether another line of a page starts with the head's number.
func (h sectionHead) isOpenedIn(s *sheet) bool {
	return slices.ContainsFunc(s.lines, func(line *Line) bool {
		return line != h.line && line.mark != nil && line.mark.Name == h.number
	})
}

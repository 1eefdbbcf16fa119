package passage

import "regstream/internal/text/marker"

// markRunningSections finds a header that names the section of its own page, such as "Section 35". Most pages have it
// at one height, and its numbers repeat and jump as a heading's never do.
func (f *furnisher) markRunningSections(edges []edge) {
	const fewest = 6
	byWord := map[string][]sighting{}
	for _, e := range edges {
		for _, line := range e.lines {
			isSection := line.mark != nil && line.mark.Unit.Class == marker.Section && line.rest == ""
			if isSection && !e.bottom && isNearEdge(line, 0.15) {
				byWord[line.mark.Unit.Word] = append(byWord[line.mark.Unit.Word], sighting{line, e.sheet})
			}
		}
	}
	for _, group := range byWord {
		for _, alike := range splitByHeight(group) {
			if len(alike) < max(fewest, f.pages/2) || !repeatsANumber(alike) {
				continue
			}
			for _, s := range alike {
				f.repeats[s.line] = true
			}
		}
	}
}

// repeatsANumber reports whether two neighbouring sightings are the same.
func repeatsANumber(alike []sighting) bool {
	for i, s := range alike[1:] {
		if s.line.Text == alike[i].line.Text {
			return true
		}
	}
	return false
}

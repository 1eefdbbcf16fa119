package snippet

import (
	"iter"
	"slices"

	"regstream/schemas"
)

// roles gives each line outside the snippets its role, and joins neighbours that have the same one. The role head's
// first class is body text, which is not reported.
func roles(page Page, snippets []run) []schemas.Role {
	head, ok := page.Heads["role"]
	if !ok {
		return nil
	}
	var found []schemas.Role
	previous := "" // the role of the line before
	for _, line := range page.split(func(i int) bool { return page.Tokens.OpensLine[i] }) {
		for len(snippets) > 0 && snippets[0].end <= line.first {
			snippets = snippets[1:]
		}
		role := head.Classes[0]
		if len(snippets) == 0 || snippets[0].first >= line.end {
			role = line.vote(head)
		}
		start, end := page.span(line)
		switch role {
		case head.Classes[0]:
		case previous:
			found[len(found)-1].End = end
		default:
			found = append(found, schemas.Role{Start: start, End: end, Role: role})
		}
		previous = role
	}
	return found
}

// Lines gives each line, and the probability that it has a role. It gives none if the model lacks that role.
func Lines(page Page, role string) iter.Seq2[schemas.Span, float64] {
	return func(yield func(schemas.Span, float64) bool) {
		if !slices.Contains(page.Heads["role"].Classes, role) {
			return
		}
		for _, line := range page.split(func(i int) bool { return page.Tokens.OpensLine[i] }) {
			start, end := page.span(line)
			if !yield(schemas.Span{Start: start, End: end}, line.mean(page.Heads["role"], role)) {
				return
			}
		}
	}
}

package provision

import (
	"slices"
	"strings"

	"regstream/internal/document/tree"
	"regstream/schemas"
)

// reach is the articles, sections or annexes that the instructions in a clause and under it amend.
type reach struct {
	first   string // with its instrument, or ""
	several bool
}

func (r *reach) add(other reach) {
	if r.first == "" {
		r.first = other.first
	}
	r.several = r.several || other.several || (other.first != "" && other.first != r.first)
}

func reachOf(amends []schemas.Amendment) (r reach) {
	for _, amendment := range amends {
		for _, target := range amendment.Targets {
			if end := strings.IndexAny(target, "(,"); end > 0 {
				target = target[:end]
			}
			r.add(reach{first: amendment.Instrument + " " + target})
		}
	}
	return r
}

// amendingPoints finds the items of a list that amends several articles, as under "The Act is amended as follows:".
// Each is a provision. A list that amends one article stays with its lead-in.
func (f *finder) amendingPoints() []bool {
	under := make([]reach, len(f.Clauses))
	for clause := range slices.Backward(under) {
		if c := &f.Clauses[clause]; c.Parent != tree.NoParent {
			under[c.Parent].add(under[clause])
			under[c.Parent].add(reachOf(c.Amends))
		}
	}
	points := make([]bool, len(f.Clauses))
	for clause := range points {
		c := &f.Clauses[clause]
		points[clause] = c.Number != "" && c.Parent != tree.NoParent && under[c.Parent].several &&
			f.Clauses[c.Parent].Role == schemas.RoleParagraph
	}
	return points
}

// Package link resolves a text's references on the tree of its document.
//
// It follows relative references ("paragraph 2", "point (b) of that Article"), and those to chapters and schedules.
// No link is better than a wrong one: a reference that fits two clauses equally well, or that may be to another
// instrument, gets none.
package link

import (
	"slices"
	"strings"

	"regstream/schemas"
)

// Link is a reference, and the clauses of its own document that it points at.
type Link struct {
	schemas.Reference
	Clauses []int

	isBare      bool // no words say which instrument it is in
	besideOther bool // its clause names a unit of another instrument
}

// Resolve gives the links of a text's references, which are in order. It adds those that only a whole document can
// tell, such as "that Article". clauseAt gives the clause that has a code point of the text.
func (x *Index) Resolve(text string, references []schemas.Reference, clauseAt func(offset int) int) []Link {
	r := resolver{Index: x, text: []rune(text), clauseAt: clauseAt}
	for _, reference := range withWordedReferences(text, references) {
		r.links = append(r.links, Link{Reference: reference})
	}
	r.readScopes()
	for i := range r.links {
		if link := &r.links[i]; link.Type == unitReference {
			r.from = clauseAt(link.Start)
			r.resolve(i)
			if link.Instrument == "" && r.isOfAmended(link) {
				link.Clauses = nil
				if amended := r.amended[r.from]; amended != nil {
					link.Instrument, link.Identifier = amended.Instrument, amended.Identifier
				}
			}
			if link.Clauses == nil && link.Instrument == "" {
				link.Instrument = r.scopes[i].ifNotOurs
			}
		}
	}
	r.markBare()
	return r.links
}

const (
	unitReference = "unit"
	// "That Article" looks back over so many references.
	farthestAntecedent = 12
)

// resolver resolves the references of one text.
type resolver struct {
	*Index
	text   []rune
	links  []Link
	scopes []scope // of each link
	from   int     // the clause that the reference in hand is in

	clauseAt func(offset int) int
}

func (r *resolver) resolve(i int) {
	link, s := &r.links[i], r.scopes[i]
	if link.Instrument != "" {
		return
	}
	if s.instrument != "" {
		link.Instrument = s.instrument
		return
	}
	if len(link.Targets) == 0 { // "that Article"
		earlier := r.antecedent(i, link.Unit)
		link.Clauses, link.Instrument, link.Identifier = earlier.Clauses, earlier.Instrument, earlier.Identifier
		return
	}
	within := nowhere
	switch {
	case s.that != "":
		earlier := r.antecedent(i, s.that)
		link.Instrument, link.Identifier = earlier.Instrument, earlier.Identifier
		if len(earlier.Clauses) != 1 {
			return
		}
		within = earlier.Clauses[0]
	case s.this != "":
		within = r.enclosing(r.from, s.this)
	}
	for _, outer := range stepsOf(link.Within) {
		if within = r.find(outer, within, r.from); within == nowhere {
			return
		}
	}
	link.Clauses = r.findTargets(link, within)
}

// findTargets gives the clauses of a list or a range.
func (r *resolver) findTargets(link *Link, within int) []int {
	var clauses []int
	previous := nowhere
	for _, target := range link.Targets {
		first, last, isRange := strings.Cut(target, " to ")
		clause := r.find(step{link.Unit, first}, within, r.from)
		if clause == nowhere {
			previous = nowhere
			continue
		}
		if previous != nowhere && isInRange(link.Text, r.clauses[previous].Name, r.clauses[clause].Name) {
			clauses = append(clauses, r.between(previous, clause)...)
		}
		clauses = append(clauses, clause)
		previous = clause
		if !isRange {
			continue
		}
		if end := r.find(step{link.Unit, last}, within, r.from); end > clause {
			clauses = append(append(clauses, r.between(clause, end)...), end)
			previous = end
		}
	}
	return withoutRepeats(clauses)
}

// isInRange reports whether two neighbouring targets of a reference were counted out from a range, which then has
// any number that was inserted between them.
func isInRange(text, first, second string) bool {
	words := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" ,()", r) })
	at := slices.Index(words, first)
	if at < 0 || !slices.Contains(words, second) {
		return true
	}
	return at+1 < len(words) && (words[at+1] == "to" || words[at+1] == "through")
}

func withoutRepeats(clauses []int) []int {
	seen := map[int]bool{}
	return slices.DeleteFunc(clauses, func(clause int) bool {
		isRepeat := seen[clause]
		seen[clause] = true
		return isRepeat
	})
}

// antecedent gives what "that Article" stands for: the last unit of that kind that the text has named.
func (r *resolver) antecedent(i int, unit string) Link {
	for _, earlier := range slices.Backward(r.links[max(i-farthestAntecedent, 0):i]) {
		isNamed := earlier.Unit == unit || slices.Contains(strings.Fields(earlier.Within), unit)
		if earlier.Type != unitReference || !isNamed {
			continue
		}
		var clauses []int
		for _, clause := range earlier.Clauses {
			// "Article 5(2)" makes Article 5 that Article.
			if whole := r.enclosing(clause, unit); whole != nowhere {
				clause = whole
			}
			clauses = append(clauses, clause)
		}
		return Link{Reference: earlier.Reference, Clauses: withoutRepeats(clauses)}
	}
	return Link{}
}

package index

import "slices"

// match is a condition on the tokens of a row of terms: a phrase, or all or any of some parts. Tokens come from the
// package terms or from facet, so they have no character that means anything to a database. The zero match is no
// condition.
type match struct {
	phrase []string
	parts  []match
	isAny  bool
}

func phrase(tokens ...string) match {
	if len(tokens) == 0 {
		return match{}
	}
	return match{phrase: tokens}
}

func allOf(parts ...match) match { return join(parts, false) }

func anyOf(parts ...match) match { return join(parts, true) }

func join(parts []match, isAny bool) match {
	parts = slices.DeleteFunc(slices.Clone(parts), match.isEmpty)
	if len(parts) == 1 {
		return parts[0]
	}
	return match{parts: parts, isAny: isAny}
}

func (m match) isEmpty() bool { return m.phrase == nil && len(m.parts) == 0 }

// has asks for one facet.
func has(name string, values ...string) match { return phrase(facet(name, values...)) }

package compare

import (
	"slices"
	"strings"
	"unicode"

	"regstream/internal/document"
	"regstream/internal/document/tree/passage"
)

// A table of contents only repeats headings, so its changes are not reported. But the tree can take other text for one.
// An entry is therefore still watched if it gains or loses a word that the running text doesn't have.

func (a *Alignment) findSuspects() {
	for _, s := range []*side{a.old, a.now} {
		s.suspect = make([]bool, len(s.Clauses))
		var known map[string]bool
		for clause := range s.Clauses {
			if !s.isContents(clause) {
				continue
			}
			if known == nil {
				known = a.wordsOutsideContents(s)
				s.hasContents = true
			}
			s.suspect[clause] = slices.ContainsFunc(s.of(s.body(clause)), func(t token) bool {
				word := strings.ToLower(a.keys[t.id])
				return isPlainWord(word) && !known[word]
			})
		}
	}
}

// isPlainWord is false of what may be a number, in figures or Roman numerals.
func isPlainWord(word string) bool {
	isLetters := !strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsLetter(r) })
	return isLetters && len(word) > 1 && strings.Trim(word, "ivxl") != ""
}

// wordsOutsideContents gives those of one side's other clauses and of the whole other side, in lower case.
func (a *Alignment) wordsOutsideContents(s *side) map[string]bool {
	used := make([]bool, len(a.keys))
	for _, t := range s.other.tokens {
		used[t.id] = true
	}
	for _, t := range s.tokens {
		used[t.id] = used[t.id] || !s.isContents(int(t.clause))
	}
	words := map[string]bool{}
	for id, key := range a.keys {
		if used[id] {
			words[strings.ToLower(key)] = true
		}
	}
	return words
}

// pairEntries pairs the entries that only one version takes for contents with their like on the same page. Otherwise
// they could be paired with the headings that they repeat.
func (a *Alignment) pairEntries() {
	type place struct {
		page int
		text string
	}
	placeOf := func(c *document.Clause) place {
		if len(c.Parts) == 0 {
			return place{text: c.Text}
		}
		return place{c.Parts[0].PageNumber, c.Text}
	}
	for _, s := range []*side{a.old, a.now} {
		if !s.hasContents {
			continue
		}
		entries := map[place]int{}
		for clause := range s.Clauses {
			at := placeOf(&s.Clauses[clause])
			if _, seen := entries[at]; seen || !s.isContents(clause) {
				entries[at] = None
			} else {
				entries[at] = clause
			}
		}
		for other := range s.other.Clauses {
			entry, ok := entries[placeOf(&s.other.Clauses[other])]
			if !ok || entry == None || s.other.floats[other] || s.kin[entry] != None {
				continue
			}
			old, now := entry, other
			if s == a.now {
				old, now = other, entry
			}
			a.pairAll(a.old.of(a.old.whole(old)), a.now.of(a.now.whole(now)))
			a.makeKin(old, now)
		}
	}
}

func (a *Alignment) areSuspect(old, now int) bool { return a.old.suspect[old] || a.now.suspect[now] }

// isUnwatched is true of an entry of the contents, or a stray header, whose differences don't count.
func (s *side) isUnwatched(clause int) bool {
	kin := s.kin[clause]
	if kin == None {
		const longestTitle = 3 // as of "Table of Contents", which the tree may take for a heading in the other version
		isTitle := clause == 0 || !s.isContents(clause-1)
		isWatched := s.suspect[clause] && s.other.hasContents && (!isTitle || s.body(clause).len() > longestTitle)
		return s.Clauses[clause].Stray || (s.isContents(clause) && !isWatched)
	}
	if s.Clauses[clause].Stray {
		return s.other.Clauses[kin].Stray && passage.Pattern(s.keys[clause]) == passage.Pattern(s.other.keys[kin])
	}
	return s.isContents(clause) && !s.suspect[clause] && !s.other.suspect[kin]
}

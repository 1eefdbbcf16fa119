package compare

import (
	"slices"
	"strings"
	"unicode"

	"regstream/internal/document/tree/passage"
	"regstream/schemas"
)

// settleGaps finds the differences that are only of layout: contents, running headers that only one version shows to be
// such, and the calls to footnotes that were renumbered.
func (a *Alignment) settleGaps() {
	for _, s := range []*side{a.old, a.now} {
		for clause := range s.Clauses {
			if s.isUnwatched(clause) {
				s.silence(s.of(s.whole(clause)))
			}
		}
		a.silenceFurniture(s)
	}
	oldCalls, newCalls := a.labelsToIgnore(a.old), a.labelsToIgnore(a.now)
	for gap := range a.gaps() {
		old, now := a.old.differing(gap.gone), a.now.differing(gap.come)
		x, y := a.join(old), a.join(now)
		bareX, bareY := a.withoutCalls(a.old, old, oldCalls), a.withoutCalls(a.now, now, newCalls)
		isRenumbered := bareX == bareY && !a.old.MarksCalls && !a.now.MarksCalls
		if x == y || isRenumbered || (bareX == y && a.now.MarksCalls) || (x == bareY && a.old.MarksCalls) {
			a.pairAll(old, now)
		}
	}
}

// silenceFurniture finds the lines at a page's edge that the other version has as running headers or footers. A version
// of few pages can't show that they repeat.
func (a *Alignment) silenceFurniture(s *side) {
	lines := map[int32][][]token{} // by their first token
	for _, line := range s.Edges {
		pattern := passage.Pattern(line)
		isKeptFigure := s.HasFurniture(pattern) && !strings.ContainsFunc(pattern, unicode.IsLetter)
		if !s.other.HasFurniture(pattern) || isKeptFigure {
			continue
		}
		var tokens []token
		a.cut(line, func(id int32, _ int) { tokens = append(tokens, token{id: id}) })
		if tokens != nil {
			lines[tokens[0].id] = append(lines[tokens[0].id], tokens)
		}
	}
	for at, t := range s.tokens {
		if !s.differs(at) {
			continue
		}
		for _, line := range lines[t.id] {
			r := stretch{at, min(at+len(line), len(s.tokens))}
			if slices.EqualFunc(line, s.of(r), sameKey) && s.isUnpaired(r) {
				s.silence(s.of(r))
			}
		}
	}
}

// label is a footnote's number on a page.
type label struct {
	page int
	name string
}

// labelsToIgnore gives the labels that the other version doesn't give to the same footnotes, and whether each is in
// brackets. It gives them all if the other's reader has marked the calls, since its clauses then don't have them.
func (a *Alignment) labelsToIgnore(s *side) map[label]bool {
	labels := map[label]bool{}
	for clause := range s.Clauses {
		c := &s.Clauses[clause]
		if c.Role != schemas.RoleFootnote || len(c.Parts) == 0 {
			continue
		}
		name := a.name(s.of(s.number(clause)))
		kin := s.kin[clause]
		if s.other.MarksCalls || kin == None || a.name(s.other.of(s.other.number(kin))) != name {
			labels[label{c.Parts[0].PageNumber, plainDigits.Replace(name)}] = c.Text[0] == '('
		}
	}
	return labels
}

const superscripts = "⁰¹²³⁴⁵⁶⁷⁸⁹"

var plainDigits = strings.NewReplacer(
	"⁰", "0", "¹", "1", "²", "2", "³", "3", "⁴", "4", "⁵", "5", "⁶", "6", "⁷", "7", "⁸", "8", "⁹", "9")

// withoutCalls joins tokens, less the calls to some footnotes.
func (a *Alignment) withoutCalls(s *side, tokens []token, labels map[label]bool) string {
	if len(labels) == 0 {
		return a.join(tokens)
	}
	var kept []token
	for i := 0; i < len(tokens); i++ {
		t := tokens[i]
		word, isCall := a.cutCall(s, t, labels)
		switch {
		case !isCall:
			kept = append(kept, t)
		case word != "":
			kept = append(kept, token{id: a.id(word)})
		case i > 0 && i+1 < len(tokens) && a.keys[tokens[i-1].id] == "(" && a.keys[tokens[i+1].id] == ")":
			kept = kept[:len(kept)-1]
			i++
		}
	}
	return a.join(kept)
}

// cutCall reports whether a token ends in a call, as in "Act12", "Act.12" or "Act (12)", and gives the rest of it.
func (a *Alignment) cutCall(s *side, t token, labels map[label]bool) (word string, isCall bool) {
	key, c := a.keys[t.id], &s.Clauses[t.clause]
	word = strings.TrimRight(key, "0123456789"+superscripts)
	name := plainDigits.Replace(key[len(word):])
	before := c.Text[:t.start] + word
	for _, part := range c.Parts {
		bracketed, ok := labels[label{part.PageNumber, name}]
		if !ok || name == "" {
			continue
		}
		if bracketed {
			text, isOpened := strings.CutSuffix(strings.TrimRight(before, " "), " (")
			return word, isOpened && !namesUnit(text[strings.LastIndex(text, " ")+1:])
		}
		stem := strings.TrimRight(before, `.,;:)”’"`)
		return word, strings.TrimRightFunc(stem, unicode.IsLetter) != stem
	}
	return word, false
}

// namesUnit is true of a word after which a number in brackets is a reference.
func namesUnit(word string) bool {
	word = strings.TrimSuffix(strings.TrimLeft(strings.TrimPrefix(strings.ToLower(word), "sub"), "-"), "s")
	return slices.Contains(beforeReference, word) || strings.HasSuffix(word, "),")
}

var beforeReference = strings.Fields("point paragraph section clause item recital rule regulation and or to")

package compare

import (
	"regexp"
	"slices"

	"regstream/internal/document"
	"regstream/internal/text/marker"
	"regstream/schemas"
)

// None is the index of no clause or token.
const None = -1

// side is one of the two versions.
type side struct {
	*document.Version
	other       *side
	hasContents bool

	// By token:
	tokens []token
	match  []int32 // its partner on the other side, or None
	quiet  []bool  // it has no partner, and is no difference either

	// By clause:
	first     []int    // its first token; and then the end
	bodyStart []int    // its first token after its number
	keys      []string // its body's tokens, joined
	floats    []bool   // it stands beside the running text, so its place says nothing
	gap       []int    // how many equal clauses that are in the same order on both sides come before it
	kin       []int    // the same clause on the other side, or None
	moved     []bool   // its kin is elsewhere in the order
	suspect   []bool   // it is taken for contents, but has a word that no heading has
}

var footnoteLabel = regexp.MustCompile(`^(?:\( ?(?:\d{1,3}|\*+\d*) ?\)|\[\d{1,3}\]|\d{1,3}\.?|[*†‡]+|[⁰¹²³⁴-⁹]+) ?`)

func (l *lexicon) newSide(v *document.Version) *side {
	s := &side{Version: v}
	size := 0
	for i := range v.Clauses {
		size += len(v.Clauses[i].Text)
	}
	s.tokens = make([]token, 0, size/5)
	for i := range v.Clauses {
		l.addClause(s, i)
	}
	s.first = append(s.first, len(s.tokens))
	s.match = slices.Repeat([]int32{None}, len(s.tokens))
	s.quiet = make([]bool, len(s.tokens))
	s.gap = make([]int, len(v.Clauses))
	s.kin = slices.Repeat([]int{None}, len(v.Clauses))
	s.moved = make([]bool, len(v.Clauses))
	return s
}

func (l *lexicon) addClause(s *side, clause int) {
	c := &s.Clauses[clause]
	add := func(from, to int) {
		l.cut(c.Text[from:to], func(id int32, start int) {
			s.tokens = append(s.tokens, token{id, int32(len(s.tokens)), int32(clause), int32(from + start)})
		})
	}
	lead := c.Lead
	switch c.Role {
	case schemas.RoleFootnote:
		lead = len(footnoteLabel.FindString(c.Text))
	case schemas.RoleContents:
		lead = marker.Lead(c.Text)
	}
	s.first = append(s.first, len(s.tokens))
	add(0, lead)
	s.bodyStart = append(s.bodyStart, len(s.tokens))
	add(lead, len(c.Text))
	s.keys = append(s.keys, l.join(s.tokens[s.bodyStart[clause]:]))
	s.floats = append(s.floats, c.IsAside())
}

// stretch is a range of tokens, without its end.
type stretch struct{ from, to int }

func (r stretch) len() int { return r.to - r.from }

func (s *side) whole(clause int) stretch { return stretch{s.first[clause], s.first[clause+1]} }

func (s *side) number(clause int) stretch { return stretch{s.first[clause], s.bodyStart[clause]} }

func (s *side) body(clause int) stretch { return stretch{s.bodyStart[clause], s.first[clause+1]} }

func (s *side) of(r stretch) []token { return s.tokens[r.from:r.to] }

func (s *side) clauseOf(at int) int { return int(s.tokens[at].clause) }

func (s *side) isNumber(t token) bool { return int(t.at) < s.bodyStart[t.clause] }

func (s *side) isContents(clause int) bool { return s.Clauses[clause].Role == schemas.RoleContents }

// partnerClause gives the clause that has a token's partner, or None.
func (s *side) partnerClause(at int) int {
	if s.match[at] == None {
		return None
	}
	return s.other.clauseOf(int(s.match[at]))
}

// differs is true of a token that the other version lacks.
func (s *side) differs(at int) bool { return s.match[at] == None && !s.quiet[at] }

// count gives how many tokens have a partner, and how many differ.
func (s *side) count(r stretch) (paired, differing int) {
	for at := r.from; at < r.to; at++ {
		if s.match[at] != None {
			paired++
		} else if !s.quiet[at] {
			differing++
		}
	}
	return paired, differing
}

// isUnpaired is true of a stretch in which no token has a partner.
func (s *side) isUnpaired(r stretch) bool {
	return !slices.ContainsFunc(s.match[r.from:r.to], func(partner int32) bool { return partner != None })
}

// isFree is true of a clause of which nothing is known to be on the other side.
func (s *side) isFree(clause int) bool { return s.kin[clause] == None && s.isUnpaired(s.body(clause)) }

// pair makes partners of two tokens.
func (s *side) pair(own, other int32) {
	s.match[own] = other
	s.other.match[other] = own
}

func (s *side) unpair(r stretch) {
	for at := r.from; at < r.to; at++ {
		if partner := s.match[at]; partner != None {
			s.other.match[partner] = None
			s.match[at] = None
		}
	}
}

// name is what tells a clause from most others, or "".
func (s *side) name(clause int) string {
	c := &s.Clauses[clause]
	term := c.Term()
	if s.floats[clause] || c.Citation+term == "" {
		return ""
	}
	return c.Citation + "\x00" + c.Name + "\x00" + term
}

// holder gives the clause on the other side that is a clause's kin or has most of its words, or None.
func (s *side) holder(clause int) int {
	if s.kin[clause] != None {
		return s.kin[clause]
	}
	body, shares := s.body(clause), map[int]int{}
	for at := body.from; at < body.to; at++ {
		there := s.partnerClause(at)
		shares[there]++
		if there != None && 2*shares[there] > body.len() {
			return there
		}
	}
	return None
}

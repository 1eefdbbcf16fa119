package compare

import (
	"cmp"
	"slices"
)

// unit is what has one Change at most: a provision, or a clause that is in none.
type unit struct {
	clauses     []int
	isProvision bool
	kin         *unit // the unit with its id on the other side, or nil

	// Of a new unit:
	before []token // the old text that it stands on
	isNew  bool    // its first words are
}

// units is a side's units in order.
type units struct {
	all      []*unit
	byClause []*unit
	byID     map[string]*unit
}

func (s *side) units() units {
	u := units{byClause: make([]*unit, len(s.Clauses)), byID: make(map[string]*unit, len(s.Clauses))}
	for clause := range s.Clauses {
		c := &s.Clauses[clause]
		id := cmp.Or(c.ProvisionID, c.ID)
		own := u.byID[id]
		if own == nil {
			own = &unit{isProvision: c.ProvisionID != ""}
			u.byID[id] = own
			u.all = append(u.all, own)
		}
		own.clauses = append(own.clauses, clause)
		u.byClause[clause] = own
	}
	return u
}

// head gives a unit's first clause that is more than a number.
func (s *side) head(u *unit) int {
	i := slices.IndexFunc(u.clauses, func(clause int) bool { return s.keys[clause] != "" })
	return u.clauses[max(i, 0)]
}

// isMostlyGone is true of a unit of which the other version has less than half.
func (s *side) isMostlyGone(u *unit) bool {
	paired, differing := 0, 0
	for _, clause := range u.clauses {
		r := s.body(clause)
		if len(u.clauses) == 1 {
			r = s.wordsOrNumber(clause)
		}
		own, lacking := s.count(r)
		paired += own
		differing += lacking
	}
	return paired < differing
}

// comparison shares out the old text among the new units.
type comparison struct {
	*Alignment
	olds, news units
	removed    []*unit
}

func (a *Alignment) newComparison() *comparison {
	c := &comparison{Alignment: a, olds: a.old.units(), news: a.now.units()}
	for id, now := range c.news.byID {
		if old := c.olds.byID[id]; old != nil {
			now.kin, old.kin = old, now
		}
	}
	for _, now := range c.news.all {
		if !c.hasAncestor(now) && a.now.isMostlyGone(now) {
			c.returnBorrowed(now)
		}
		head := a.now.head(now)
		_, differing := a.now.count(a.now.whole(head))
		now.isNew = !c.hasAncestor(now) && differing > 0 && a.now.isUnpaired(a.now.wordsOrNumber(head))
	}
	c.disownStrays()
	for _, old := range c.olds.all {
		c.shareOut(old)
	}
	return c
}

// hasAncestor is true of a new unit that is the later state of an old one, or starts with that of an old clause.
func (c *comparison) hasAncestor(now *unit) bool {
	return now.kin != nil || c.now.kin[c.now.head(now)] != None
}

// returnBorrowed unpairs the words that a mostly new unit has taken from clauses that live on elsewhere. It is then
// added whole, and those are seen to lose them.
func (c *comparison) returnBorrowed(now *unit) {
	for _, clause := range now.clauses {
		r := c.now.whole(clause)
		for at := r.from; at < r.to; at++ {
			lender := c.now.partnerClause(at)
			if lender == None || c.old.floats[lender] || c.now.floats[clause] {
				continue
			}
			if heir := c.old.kin[lender]; heir != None && c.news.byClause[heir] != now {
				c.now.unpair(stretch{at, at + 1})
			}
		}
	}
}

// disownStrays unpairs the clauses that have left a provision for another, which is an edit to both.
func (c *comparison) disownStrays() {
	for now, old := range c.now.kin {
		if old == None {
			continue
		}
		from, to := c.olds.byClause[old], c.news.byClause[now]
		hasLeft := from.isProvision && from.kin != to
		hasJoined := from.kin != to && len(to.clauses) > 1 && (to.kin != nil || c.now.head(to) != now)
		if (c.now.moved[now] && (hasLeft || hasJoined)) || (hasLeft && to.isNew) {
			c.now.unpair(c.now.whole(now))
			c.now.kin[now], c.old.kin[old] = None, None
			c.now.moved[now] = false
		}
	}
}

// shareOut gives each token of an old unit to a new one, or else notes that the unit is removed. A token with no
// partner goes with its neighbours.
func (c *comparison) shareOut(old *unit) {
	heir := c.heirOf(old)
	if heir == nil && c.old.isMostlyGone(old) {
		c.removed = append(c.removed, old)
	}
	for _, clause := range old.clauses {
		r := c.old.whole(clause)
		owner := cmp.Or(c.firstOwner(clause), heir)
		for at := r.from; at < r.to; at++ {
			if there := c.old.partnerClause(at); there != None {
				owner = c.news.byClause[there]
			}
			if c.old.isCompared(at) && (heir != nil || c.old.match[at] != None) {
				owner.before = append(owner.before, c.old.tokens[at])
			}
		}
	}
}

// heirOf gives the new unit that an old one has become or has been merged into, or nil.
func (c *comparison) heirOf(old *unit) *unit {
	if old.kin != nil {
		return old.kin
	}
	isGone := c.old.isMostlyGone(old)
	if isGone && (old.isProvision || c.old.kin[old.clauses[0]] == None) {
		return nil
	}
	for _, clause := range old.clauses {
		if owner := c.firstOwner(clause); owner != nil {
			return owner
		}
	}
	return nil
}

// firstOwner gives the new unit in which an old clause's words begin, or nil.
func (c *comparison) firstOwner(clause int) *unit {
	r := c.old.wordsOrNumber(clause)
	for at := r.from; at < r.to; at++ {
		if there := c.old.partnerClause(at); there != None {
			return c.news.byClause[there]
		}
	}
	if kin := c.old.kin[clause]; kin != None {
		return c.news.byClause[kin]
	}
	return nil
}

// isCompared is false of a quiet token, and of one that a version has in an aside and the other amid its running text.
func (s *side) isCompared(at int) bool {
	own, there := s.clauseOf(at), s.partnerClause(at)
	if there == None {
		return !s.quiet[at]
	}
	return s.floats[own] == s.other.floats[there] || s.kin[own] == there
}

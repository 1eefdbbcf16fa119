package compare

import (
	"slices"
	"strings"

	"regstream/internal/document/tree"
	"regstream/schemas"
)

// Difference is what happened to a provision, or to a clause that is in none.
type Difference struct {
	Type string // one of schemas.ChangeAdded and the like
	// Old is the old clause in which its words began, and New its first new clause. Either may be [None].
	Old, New int
	// Before is the old text, unless that is just what Old's provision or Old itself has. It is not where paragraphs
	// were split or merged, or where the model drew other boundaries.
	Before string
	Diff   []schemas.Edit // of an amendment
}

// Differences gives those of the new version in order, and then what is removed. It is empty only if the text is the
// same. The clauses must have their ids by now, and those of their provisions. It can be called once.
func (a *Alignment) Differences() (all []Difference) {
	c := a.newComparison()
	for _, now := range c.news.all {
		if a.now.isUnwatched(now.clauses[0]) {
			continue
		}
		if d := c.judge(now); d.Type != "" {
			all = append(all, d)
		}
	}
	for _, old := range c.removed {
		all = append(all, Difference{Type: schemas.ChangeRemoved, Old: a.old.head(old), New: None})
	}
	return all
}

// text is the tokens of a unit that are compared.
type text struct{ number, body []token }

func (t text) whole() []token { return slices.Concat(t.number, t.body) }

func (s *side) textOf(tokens []token) text {
	lead := 0
	for lead < len(tokens) && s.isNumber(tokens[lead]) {
		lead++
	}
	return text{tokens[:lead], tokens[lead:]}
}

func (c *comparison) tokensOf(now *unit) (tokens []token) {
	for _, clause := range now.clauses {
		for _, t := range c.now.of(c.now.whole(clause)) {
			if c.now.isCompared(int(t.at)) {
				tokens = append(tokens, t)
			}
		}
	}
	return tokens
}

// judge compares a new unit with the old text that it stands on. The Type is "" if they are the same.
func (c *comparison) judge(now *unit) Difference {
	slices.SortFunc(now.before, func(x, y token) int { return int(x.at - y.at) })
	tokens := c.tokensOf(now)
	old, own := c.old.textOf(now.before), c.now.textOf(tokens)
	d := Difference{Old: c.sourceOf(now, old), New: now.clauses[0]}
	var edits []hunk
	isRenumbered := false
	if c.join(now.before) != c.join(tokens) {
		old, own = c.levelNumbers(old, own)
		edits = c.hunks(old.body, own.body)
		isRenumbered = c.name(old.number) != c.name(own.number) && !c.isFootnote(d)
	}
	switch {
	case (edits != nil || isRenumbered) && c.isAdded(now, d):
		return Difference{Type: schemas.ChangeAdded, Old: None, New: d.New}
	case d.Old == None:
		return Difference{}
	case edits == nil && c.changedColumns(d):
		edits = []hunk{{stretch{0, len(old.body)}, stretch{0, len(own.body)}}}
		fallthrough
	case edits != nil:
		d.Type = schemas.ChangeAmended
		d.Diff = c.redline(now, old, own, edits)
	case isRenumbered || c.hasMoved(now) || c.inheritsNumber(d.Old, now):
		d.Type = schemas.ChangeRenumbered
	default:
		return Difference{}
	}
	if !c.isWhole(now.before, c.olds.byClause[d.Old]) {
		d.Before = strings.TrimSpace(c.old.spell(now.before))
	}
	return d
}

// sourceOf gives the old clause in which a unit's words began, or None.
func (c *comparison) sourceOf(now *unit, old text) int {
	switch {
	case len(old.body) > 0:
		return int(old.body[0].clause)
	case len(old.number) > 0:
		return int(old.number[0].clause)
	}
	return c.now.kin[c.now.head(now)]
}

// levelNumbers takes the same words for the number on both sides, where only one version saw that they are one.
func (c *comparison) levelNumbers(old, now text) (text, text) {
	x, y := old.whole(), now.whole()
	lead := max(len(old.number), len(now.number))
	if lead > min(len(x), len(y)) || !slices.EqualFunc(x[:lead], y[:lead], sameKey) {
		return old, now
	}
	return text{x[:lead], x[lead:]}, text{y[:lead], y[lead:]}
}

// isAdded is true of a unit with new words that has no earlier state. One that has taken the place of words is amended,
// so that they are seen to go.
func (c *comparison) isAdded(now *unit, d Difference) bool {
	if d.Old == None {
		return true
	}
	replaces := slices.ContainsFunc(now.before, func(t token) bool { return c.old.differs(int(t.at)) })
	return !replaces && !c.hasAncestor(now) && (now.isNew || c.now.isMostlyGone(now))
}

func (c *comparison) isFootnote(d Difference) bool {
	if d.Old == None {
		return false
	}
	return c.old.Clauses[d.Old].Role == schemas.RoleFootnote || c.now.Clauses[d.New].Role == schemas.RoleFootnote
}

// changedColumns is true of a row in which a cell has gone to an empty column.
func (c *comparison) changedColumns(d Difference) bool {
	old, now := c.old.Clauses[d.Old].Cells, c.now.Clauses[d.New].Cells
	filled := func(cells []string) []string {
		return slices.DeleteFunc(slices.Clone(cells), func(cell string) bool { return cell == "" })
	}
	return len(old) == len(now) && !slices.Equal(old, now) && slices.Equal(filled(old), filled(now))
}

func (c *comparison) hasMoved(now *unit) bool {
	return slices.ContainsFunc(now.clauses, func(clause int) bool { return c.now.moved[clause] })
}

// inheritsNumber reports whether a provision or a numbered clause has another citation because a number above it has
// changed in the text, and not only in how the tree read it.
func (c *comparison) inheritsNumber(old int, u *unit) bool {
	now := c.now.head(u)
	x, y := &c.old.Clauses[old], &c.now.Clauses[now]
	isCited := u.isProvision || y.Number != ""
	if x.Citation == y.Citation || !isCited || x.IsAside() || y.IsAside() {
		return false
	}
	certain := x.Certain && y.Certain
	return c.isUnderNewNumber(c.old, old, certain) || c.isUnderNewNumber(c.now, now, certain)
}

// isUnderNewNumber looks at the numbers that a clause's citation is made of. One that was put in or taken out counts
// only if the citations are certain.
func (c *comparison) isUnderNewNumber(s *side, clause int, certain bool) bool {
	citation := s.Clauses[clause].Citation
	for above := s.Clauses[clause].Parent; above != tree.NoParent; above = s.Clauses[above].Parent {
		if s.Clauses[above].Number == "" || !strings.HasPrefix(citation, s.Clauses[above].Citation) {
			continue
		}
		isNew := slices.ContainsFunc(
			s.of(s.number(above)),
			func(t token) bool { return s.differs(int(t.at)) && c.isWord(t) },
		)
		if s.moved[above] || (isNew && (certain || s.kin[above] != None)) {
			return true
		}
	}
	return false
}

// isWhole reports whether some old tokens are just those of a unit.
func (c *comparison) isWhole(tokens []token, old *unit) bool {
	count := 0
	for _, clause := range old.clauses {
		r := c.old.whole(clause)
		for at := r.from; at < r.to; at++ {
			if c.old.isCompared(at) {
				count++
			}
		}
	}
	isForeign := func(t token) bool { return c.olds.byClause[t.clause] != old }
	return count == len(tokens) && !slices.ContainsFunc(tokens, isForeign)
}

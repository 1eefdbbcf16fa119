package compare

import (
	"strings"

	"regstream/schemas"
)

// redline gives the edits that lead from the old text to a unit's. Those that are not deletions spell the unit's text.
func (c *comparison) redline(u *unit, old, now text, hunks []hunk) []schemas.Edit {
	whole, starts := c.joined(u.clauses)
	tokens := now.whole()
	offset := func(i int) int {
		switch {
		case i == len(tokens):
			return len(whole)
		case int(tokens[i].at) == c.now.first[tokens[i].clause]:
			return starts[int(tokens[i].clause)]
		}
		return starts[int(tokens[i].clause)] + int(tokens[i].start)
	}
	var diff redline
	done := 0
	replace := func(gone []token, from, to int) {
		diff.add("", whole[done:from])
		diff.add("delete", c.old.spell(gone))
		diff.add("insert", whole[from:to])
		done = to
	}
	lead := len(now.number)
	if c.name(old.number) != c.name(now.number) {
		replace(old.number, offset(0), offset(lead))
	}
	for _, h := range hunks {
		replace(old.body[h.gone.from:h.gone.to], offset(lead+h.come.from), offset(lead+h.come.to))
	}
	diff.add("", whole[done:])
	if done == len(whole) {
		diff.trimLastDeletion()
	}
	return diff
}

// joined joins some new clauses as their provision does, and gives the offset of each.
func (c *comparison) joined(clauses []int) (text string, starts map[int]int) {
	starts = make(map[int]int, len(clauses))
	length := 0
	for _, clause := range clauses {
		starts[clause] = length
		length += len(c.now.Clauses[clause].Text) + len(" ")
	}
	return c.now.Text(clauses), starts
}

type redline []schemas.Edit

func (r *redline) add(op, text string) {
	last := len(*r) - 1
	switch {
	case text == "":
	case last >= 0 && (*r)[last].Op == op:
		(*r)[last].Text += text
	default:
		*r = append(*r, schemas.Edit{Op: op, Text: text})
	}
}

// trimLastDeletion takes the space from after the old text's last word.
func (r redline) trimLastDeletion() {
	for i := max(len(r)-2, 0); i < len(r); i++ {
		if r[i].Op == "delete" {
			r[i].Text = strings.TrimSuffix(r[i].Text, " ")
		}
	}
}

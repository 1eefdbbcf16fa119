package compare

import (
	"strings"

	"regstream/schemas"
)

// spell gives the text of a stretch without its asides, up to the next token or the end of the unit.
func (s *side) spell(r stretch) string {
	var text strings.Builder
	for i := r.from; i < r.to; i++ {
		t := s.tokens[i]
		u := s.units[t.unit]
		own, start, end := u.Text(), int(t.start), 0
		if i == s.first[t.unit] {
			start = 0
		}
		if end = len(own); i+1 < s.first[t.unit+1] {
			end = int(s.tokens[i+1].start)
		}
		if u.Aside && s.tokens[r.from].unit != s.tokens[r.to-1].unit {
			continue
		}
		if text.WriteString(own[start:end]); end == len(own) {
			text.WriteByte(' ')
		}
	}
	return text.String()
}

// redline gives the old text of an amended provision, and the edits that lead from it to the new one.
func (a *alignment) redline(unit int, before stretch, edits []hunk) (string, []schemas.Edit) {
	var diff []schemas.Edit
	add := func(op, text string) {
		if last := len(diff) - 1; last >= 0 && diff[last].Op == op {
			diff[last].Text += text
		} else if text != "" {
			diff = append(diff, schemas.Edit{Op: op, Text: text})
		}
	}
	body, source := a.now.body(unit), int(a.old.tokens[before.from].unit)
	oldNumber, newNumber := "", a.now.spell(stretch{a.now.first[unit], body.from})
	if before.from == a.old.body(source).from {
		oldNumber = a.old.spell(stretch{a.old.first[source], before.from})
	}
	if oldNumber == newNumber {
		add("", newNumber)
	} else {
		add("delete", oldNumber)
		add("insert", newNumber)
	}
	at := body.from
	for _, h := range edits {
		add("", a.now.spell(stretch{at, body.from + h.come.from}))
		add("delete", a.old.spell(stretch{before.from + h.gone.from, before.from + h.gone.to}))
		at = body.from + h.come.to
		add("insert", a.now.spell(stretch{body.from + h.come.from, at}))
	}
	add("", a.now.spell(stretch{at, body.to}))
	for i := len(diff) - 1; i >= 0; i-- {
		if diff[i].Text = strings.TrimSuffix(diff[i].Text, " "); diff[i].Op != "delete" {
			break
		}
	}
	return strings.TrimSpace(oldNumber + a.old.spell(before)), diff
}

// Package compare says what became of each provision between two versions.
//
// It compares text, and not the model's opinions. All the words of the two versions are aligned, inside provisions or
// not. A new provision is then held against the old text that it stands on, word for word. Likeness only ever chooses
// that text, so no edit is too small to see.
package compare

import (
	"regstream/internal/document"
	"regstream/schemas"
)

// Outcome is what became of one provision. Old and New are indexes of units, or -1.
//
// With no Type, the text is as it was. The model may still have found a provision that it missed before, so that Old is
// -1, or have joined it to another or missed it, so that New is.
type Outcome struct {
	Old, New int
	Type     string
	// Of an amendment or a renumbering: the old unit in which the text began, and of an amendment that text and its edits.
	Source int
	Before string
	Diff   []schemas.Edit
}

// Missed is an old provision whose text is now in units that are no provisions.
type Missed struct {
	Old, First, Last int
	Unchanged        bool
}

// Result has an outcome for each new provision in order, and then for each old one that has no heir.
type Result struct {
	Outcomes []Outcome
	Missed   []Missed
}

// Versions compares two versions.
func Versions(old, new *document.Version) Result {
	a := &alignment{lexicon: lexicon{ids: map[string]int32{}}}
	a.old, a.new = a.side(old.Units), a.side(new.Units)
	a.align()
	ancestors, heirs := a.lineage()

	var result Result
	for unit, u := range new.Units {
		if u.Provision != nil {
			result.Outcomes = append(result.Outcomes, a.judge(unit, ancestors[unit]))
		}
	}
	for unit, u := range old.Units {
		if u.Provision == nil || heirs[unit] >= 0 {
			continue
		}
		outcome, body := Outcome{Old: unit, New: -1}, a.old.body(unit)
		if 2*a.old.matched(body) < body.len() {
			outcome.Type = schemas.ChangeRemoved
		} else if missed, ok := a.missed(unit); ok {
			result.Missed = append(result.Missed, missed)
		}
		result.Outcomes = append(result.Outcomes, outcome)
	}
	return result
}

// missed finds an old provision's text outside the new provisions.
func (a *alignment) missed(unit int) (Missed, bool) {
	body, outside := a.old.body(unit), 0
	m := Missed{Old: unit, First: len(a.new.units), Last: -1, Unchanged: a.old.matched(body) == body.len()}
	for _, partner := range a.old.match[body.from:body.to] {
		if partner < 0 {
			continue
		}
		if there := int(a.new.tokens[partner].unit); a.new.units[there].Provision == nil {
			m.First, m.Last, outside = min(m.First, there), max(m.Last, there), outside+1
		}
	}
	if 2*outside < body.len() || outside == 0 {
		return m, false
	}
	for i := m.First; i <= m.Last; i++ {
		if a.new.units[i].Provision != nil {
			m.Last = i - 1
		}
	}
	// It must be most of those units, and not a sentence that a long paragraph quotes.
	return m, a.new.first[m.Last+1]-a.new.first[m.First] <= 3*body.len()
}

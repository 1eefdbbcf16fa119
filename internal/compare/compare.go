// Package compare says what became of each provision between two versions.
//
// It compares text, and not the model's opinions. All the words of the two versions are aligned, inside provisions or
// not. A new provision is then held against the old text that it stands on, word for word. Likeness only ever chooses
// that text, so no edit is too small to see.
package compare

import (
	"maps"
	"slices"

	"regstream/internal/document"
	"regstream/internal/outline"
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
	// Unseen is the old text before and after a provision that a missing page cuts short.
	Unseen [2]string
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

// Versions compares two versions, of which the newer may lack some pages, in order.
func Versions(old, now *document.Version, missing []int) Result {
	a := &alignment{lexicon: lexicon{ids: map[string]int32{}}}
	a.old, a.now = a.side(old.Units), a.side(now.Units)
	a.missing = missing
	a.align()
	ancestors, heirs := a.lineage()

	var result Result
	for unit, u := range now.Units {
		if u.Provision != nil {
			result.Outcomes = append(result.Outcomes, a.judge(unit, ancestors[unit]))
		}
	}
	for unit, u := range old.Units {
		if u.Provision == nil {
			continue
		}
		// A part of it may be outside its heir, and be amended there.
		result.Missed = append(result.Missed, slices.DeleteFunc(a.missed(unit), func(m Missed) bool { return m.Unchanged && heirs[unit] >= 0 })...)
		if body := a.old.body(unit); heirs[unit] < 0 && 2*a.old.matched(body) < body.len() {
			result.Outcomes = append(result.Outcomes, Outcome{Old: unit, New: -1, Type: schemas.ChangeRemoved})
		} else if heirs[unit] < 0 {
			result.Outcomes = append(result.Outcomes, Outcome{Old: unit, New: -1})
		}
	}
	return result
}

// missed finds the new paragraphs that are no provisions, and are mostly an old provision's text.
func (a *alignment) missed(unit int) (all []Missed) {
	body, shares := a.old.body(unit), map[int]int{}
	for _, partner := range a.old.match[body.from:body.to] {
		if partner >= 0 && a.now.units[a.now.tokens[partner].unit].Provision == nil {
			shares[int(a.now.tokens[partner].unit)]++
		}
	}
	for _, there := range slices.Sorted(maps.Keys(shares)) {
		own := a.now.bodyOrWhole(there)
		if 2*shares[there] < own.len() || (a.now.units[there].Aside && 2*shares[there] < body.len()) || shares[there] < min(shortestSought, body.len()) {
			continue
		}
		before := a.footing(there, -1)
		unchanged := !slices.ContainsFunc(hunks(a.old.of(before), a.now.of(own)), func(h hunk) bool { return !a.same(before, own, h) })
		if last := len(all) - 1; last >= 0 && all[last].Last == there-1 && a.now.units[there].Lead == 0 {
			all[last].Last, all[last].Unchanged = there, all[last].Unchanged && unchanged
		} else {
			all = append(all, Missed{unit, there, there, unchanged})
		}
	}
	return all
}

// Edits compares two texts of one provision. It is nil if they differ in no more than the provision's number.
func Edits(before, after *schemas.Provision) []schemas.Edit {
	alone := func(p *schemas.Provision) []document.Unit {
		lead := new(outline.Reader).Read(outline.Paragraph{Text: p.Text, First: p.Text}).Lead
		return []document.Unit{{Provision: p, Place: outline.Place{Lead: lead}}}
	}
	a := &alignment{lexicon: lexicon{ids: map[string]int32{}}}
	if a.old, a.now = a.side(alone(before)), a.side(alone(after)); len(a.old.tokens) == 0 {
		return nil
	}
	a.align()
	return a.judge(0, 0).Diff
}

// Package compare says how the text of two versions differs.
//
// [Align] pairs the words of the two, and goes by nothing but the clauses' text. Neither the model nor the places where
// the tree drew its boundaries can make a word differ, or hide one that does. [Alignment.Differences] then gives each
// differing word to one provision, or else to one clause. Likeness only ever chooses which old text a new one is
// compared with, so no edit is too small to see.
package compare

import "regstream/internal/document"

// Alignment pairs the tokens of two versions. A token has one partner at most.
type Alignment struct {
	lexicon
	old, now *side
}

// Align takes two versions, of which the newer may lack some pages.
func Align(old, now *document.Version) *Alignment {
	a := &Alignment{lexicon: lexicon{ids: map[string]int32{}}}
	a.old, a.now = a.newSide(old), a.newSide(now)
	a.old.other, a.now.other = a.now, a.old

	a.findSuspects()
	a.pairEntries()
	a.pairEqualClauses()
	a.pairEqualGaps()
	a.pairMovedClauses()
	a.now.seek()
	a.old.seek()
	a.pairAlike()
	a.findKin()
	a.findRewrittenAsides()
	a.findRetitled()
	a.untangle()
	a.settleGaps()
	a.findKin()
	a.findRewritten()
	return a
}

// Ancestor gives the old clause that a new one is the later state of, or [None].
func (a *Alignment) Ancestor(clause int) int { return a.now.kin[clause] }

// Heir gives the new clause that an old one has become or has been merged into, or [None].
func (a *Alignment) Heir(clause int) int { return a.old.holder(clause) }

// Source gives the old clause that a new one comes from or was split from, or [None].
func (a *Alignment) Source(clause int) int { return a.now.holder(clause) }

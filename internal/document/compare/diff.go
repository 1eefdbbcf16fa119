package compare

import (
	"unicode/utf8"

	"github.com/sergi/go-diff/diffmatchpatch"
)

// run is n tokens that two sequences share, from a in one and from b in the other.
type run struct{ a, b, n int }

// Past this many tokens between their first and last difference, two sequences are taken to share only their ends,
// since the time is quadratic.
const longestDiff = 30000

// shared gives a longest common subsequence.
func shared(a, b []token) []run {
	start, end := 0, 0
	for start < min(len(a), len(b)) && a[start].id == b[start].id {
		start++
	}
	for start+end < min(len(a), len(b)) && a[len(a)-1-end].id == b[len(b)-1-end].id {
		end++
	}
	var runs []run
	if start > 0 {
		runs = append(runs, run{0, 0, start})
	}
	for _, r := range sharedInside(a[start:len(a)-end], b[start:len(b)-end]) {
		runs = append(runs, run{start + r.a, start + r.b, r.n})
	}
	if end > 0 {
		runs = append(runs, run{len(a) - end, len(b) - end, end})
	}
	return runs
}

func sharedInside(a, b []token) (runs []run) {
	if len(a) == 0 || len(b) == 0 || len(a)+len(b) > longestDiff {
		return nil
	}
	// The library compares characters, so each key gets one.
	letters := map[int32]rune{}
	spell := func(tokens []token) []rune {
		text := make([]rune, len(tokens))
		for i, t := range tokens {
			if letters[t.id] == 0 {
				letters[t.id] = 0x10000 + rune(len(letters))
			}
			text[i] = letters[t.id]
		}
		return text
	}
	var differ diffmatchpatch.DiffMatchPatch // with no timeout, it is repeatable
	var at run
	for _, d := range differ.DiffMainRunes(spell(a), spell(b), false) {
		at.n = utf8.RuneCountInString(d.Text)
		if d.Type == diffmatchpatch.DiffEqual && at.n > 0 {
			runs = append(runs, at)
		}
		if d.Type != diffmatchpatch.DiffInsert {
			at.a += at.n
		}
		if d.Type != diffmatchpatch.DiffDelete {
			at.b += at.n
		}
	}
	return runs
}

// hunk is tokens that were replaced by others. Either may be none.
type hunk struct{ gone, come stretch }

func (h hunk) size() int { return max(h.gone.len(), h.come.len()) }

// hunks gives what lies between the shared runs, unless it only has other spaces. A short run between two long hunks is
// chance, and joins them.
func (l *lexicon) hunks(a, b []token) (all []hunk) {
	const chance = 2 // tokens
	var at run
	for _, r := range append(shared(a, b), run{len(a), len(b), 0}) {
		h := hunk{stretch{at.a + at.n, r.a}, stretch{at.b + at.n, r.b}}
		at = r
		if l.join(a[h.gone.from:h.gone.to]) == l.join(b[h.come.from:h.come.to]) {
			continue
		}
		for len(all) > 0 {
			last := all[len(all)-1]
			if h.gone.from-last.gone.to > min(chance, last.size(), h.size()) {
				break
			}
			h.gone.from, h.come.from = last.gone.from, last.come.from
			all = all[:len(all)-1]
		}
		all = append(all, h)
	}
	return all
}

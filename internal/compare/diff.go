package compare

import (
	"unicode/utf8"

	"github.com/sergi/go-diff/diffmatchpatch"
)

// run is tokens that two sequences share.
type run struct{ a, b, n int }

// Past this many tokens of difference, two sequences are taken to share only their ends. The time is quadratic.
const longestDiff = 30000

// shared gives a longest common subsequence, in runs.
func shared(a, b []token) (runs []run) {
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
	start, end := 0, 0
	for start < min(len(a), len(b)) && a[start].id == b[start].id {
		start++
	}
	for start+end < min(len(a), len(b)) && a[len(a)-1-end].id == b[len(b)-1-end].id {
		end++
	}
	add := func(r run) {
		if r.n > 0 {
			runs = append(runs, r)
		}
	}
	add(run{0, 0, start})
	if x, y := a[start:len(a)-end], b[start:len(b)-end]; len(x)+len(y) <= longestDiff {
		at := run{start, start, 0}
		for _, d := range new(diffmatchpatch.DiffMatchPatch).DiffMainRunes(spell(x), spell(y), false) { // with no timeout, it is repeatable
			if at.n = utf8.RuneCountInString(d.Text); d.Type == diffmatchpatch.DiffEqual {
				add(at)
			}
			if d.Type != diffmatchpatch.DiffInsert {
				at.a += at.n
			}
			if d.Type != diffmatchpatch.DiffDelete {
				at.b += at.n
			}
		}
	}
	add(run{len(a) - end, len(b) - end, end})
	return runs
}

// hunk is tokens that were replaced by others. Either may be none.
type hunk struct{ gone, come stretch }

// hunks gives what lies between the runs. A short run between two long hunks is chance, and joins them.
func hunks(a, b []token) (all []hunk) {
	at := run{}
	for _, r := range append(shared(a, b), run{len(a), len(b), 0}) {
		h := hunk{stretch{at.a + at.n, r.a}, stretch{at.b + at.n, r.b}}
		if at = r; h.gone.len()+h.come.len() == 0 {
			continue
		}
		for len(all) > 0 {
			last := all[len(all)-1]
			if gap := h.gone.from - last.gone.to; gap > 2 || gap > min(last.size(), h.size()) {
				break
			}
			h.gone.from, h.come.from, all = last.gone.from, last.come.from, all[:len(all)-1]
		}
		all = append(all, h)
	}
	return all
}

func (h hunk) size() int { return max(h.gone.len(), h.come.len()) }

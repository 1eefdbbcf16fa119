package snippet

import (
	"slices"

	"regstream/internal/text/tagging"
)

// boundaries finds where snippets start and end. It tags pieces rather than tokens, so no word is ever cut. A piece
// is a line if the model was trained on whole lines, and otherwise a word.
type boundaries struct {
	page   Page
	rules  Rules
	head   tagging.Head
	hasEnd bool // the model tags ends, as BIOE does and BIO doesn't
	pieces []run
}

func newBoundaries(page Page, rules Rules) boundaries {
	head := page.Heads["boundary"]
	b := boundaries{page: page, rules: rules, head: head, hasEnd: slices.Contains(head.Classes, "E")}
	b.pieces = page.split(b.opensPiece)
	return b
}

// runs finds the snippets. A short stretch outside is bridged unless the model marks a cut there, and a snippet that
// stays too short is dropped.
func (b boundaries) runs() []run {
	var found []run
	decided := b.rules.CutAtLines && b.hasEnd // Viterbi decides each joint between pieces that touch
	if decided {
		found = b.viterbi()
	} else {
		found = slices.DeleteFunc(slices.Clone(b.pieces), func(piece run) bool { return b.inside(piece) <= 0.5 })
	}
	bridged := func(before, after run) bool {
		gap := after.first - before.end
		return gap <= b.rules.IgnoreOThreshold && (gap > 0 || !decided) && !b.cut(before, after)
	}
	var runs []run
	for _, r := range found {
		if last := len(runs) - 1; last >= 0 && bridged(runs[last], r) {
			runs[last].end = r.end
		} else {
			runs = append(runs, r)
		}
	}
	return slices.DeleteFunc(runs, func(r run) bool { return r.len() < b.rules.MinSnippetLength })
}

func (b boundaries) opensPiece(i int) bool {
	tokens := b.page.Tokens
	if tokens.OpensLine[i] || !tokens.OpensWord[i] || !b.rules.CutAtLines {
		return tokens.OpensWord[i]
	}
	// A line that no printer broke may hold several provisions.
	const mayCut = 0.2
	return tokens.InLongLine[i] && max(b.ends(run{i - 1, i}), b.begins(run{i, i + 1})) > mayCut
}

func (b boundaries) cut(before, after run) bool {
	if b.rules.CutAtLines && b.hasEnd {
		return b.ends(before)+b.begins(after) > 1
	}
	return max(b.ends(before), b.begins(after)) > 0.5
}

// inside is the probability that a run is in a region. Models that cut at words often learn only each word's first
// token, so only those count for them.
func (b boundaries) inside(r run) float64 {
	var outside, count float64
	for i := r.first; i < r.end; i++ {
		if b.rules.CutAtLines || b.page.Tokens.OpensWord[i] || i == r.first {
			outside += b.head.At(i, "O")
			count++
		}
	}
	return 1 - outside/count
}

func (b boundaries) begins(r run) float64 { return b.head.At(r.first, "B", "S") }

func (b boundaries) ends(r run) float64 {
	var most float64
	for i := r.end - 1; i >= r.first; i-- {
		most = max(most, b.head.At(i, "E", "S"))
		if b.rules.CutAtLines || b.page.Tokens.OpensWord[i] { // otherwise any token of the last word may carry the tag
			break
		}
	}
	return most
}

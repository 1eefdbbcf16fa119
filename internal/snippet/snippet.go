// Package snippet turns a token model's probabilities into snippets and line roles, by FRIDAY's post-processing.
// training/regstream_training/decode.py does the same, to score a model while it trains.
package snippet

import (
	"math"
	"slices"
	"unicode"

	"regstream/schemas"
)

// Tokens describes a page's tokens in parallel slices.
type Tokens struct {
	ID         []int64
	Start, End []int // in code points
	OpensWord  []bool
	OpensLine  []bool
	InLongLine []bool
}

// Label is one valid path through the ontology.
type Label struct{ Theme, Topic, Subtopic string }

// Rules are the settings of post-processing. Lengths count tokens.
type Rules struct {
	CutAtLines       bool // otherwise at any word
	IgnoreOThreshold int
	MinSnippetLength int
	Labels           []Label
	Calibration      Calibration
}

// Calibration makes confidences into probabilities. It is zero for a model that has none.
type Calibration struct {
	Confidence       []float64 `json:"confidence"` // the weight of each piece of a snippet's evidence
	LabelTemperature float64   `json:"label_temperature"`
}

// Page is a page and what the model said of it. Only the head "boundary" is required.
type Page struct {
	Text   []rune
	Tokens Tokens
	Heads  map[string]Head
	// Words, if not nil, scores a range of tokens for each class of theme, topic and subtopic, in that order.
	Words func(first, end int) []float64
}

// run is a range of tokens, end exclusive.
type run struct{ first, end int }

func (r run) len() int { return r.end - r.first }

// Find returns the page's snippets, without their ids, and the roles of the lines outside them. Both are in order,
// and nothing overlaps.
func Find(page Page, rules Rules) ([]schemas.Finding, []schemas.Role) {
	b := newBoundaries(page, rules)
	runs := slices.DeleteFunc(page.withoutNumber(b.runs()), b.stray)
	findings := make([]schemas.Finding, len(runs))
	for i, r := range runs {
		f := &findings[i]
		f.Start, f.End = page.span(r)
		f.Confidence = rounded(b.confidence(r))
		f.Kind = page.Heads["kind"].vote(r)
		label(f, page, r, rules)
		f.Continued, f.Continues = b.flags(r)
		if last := page.Text[f.End-1]; i == len(runs)-1 && (unicode.IsLower(last) || last == ',') {
			f.Continues = true // the page's last snippet stops in mid-sentence
		}
	}
	return findings, roles(page, runs)
}

// Whole labels all of a page as one snippet. Its confidence is the mean probability that a token is inside one.
func Whole(page Page, rules Rules) schemas.Finding {
	r := run{0, len(page.Tokens.Start)}
	f := schemas.Finding{Kind: page.Heads["kind"].vote(r), Confidence: rounded(1 - page.Heads["boundary"].mean(r, "O"))}
	label(&f, page, r, rules)
	return f
}

// span gives the code points of a run of whole words. It takes in what the tokenizer dropped at either end, such as
// a combining accent.
func (p Page) span(r run) (start, end int) {
	inWord := func(i int) bool { return !unicode.IsSpace(p.Text[i]) && !unicode.IsControl(p.Text[i]) }
	start, end = p.Tokens.Start[r.first], p.Tokens.End[r.end-1]
	for start > 0 && inWord(start-1) {
		start--
	}
	for end < len(p.Text) && inWord(end) {
		end++
	}
	return start, end
}

// split cuts the page's tokens before each one that opens says to.
func (p Page) split(opens func(token int) bool) []run {
	var runs []run
	for i := range p.Tokens.Start {
		if i == 0 || opens(i) {
			runs = append(runs, run{i, i})
		}
		runs[len(runs)-1].end++
	}
	return runs
}

func rounded(probability float64) float64 { return math.Round(probability*1e4) / 1e4 }

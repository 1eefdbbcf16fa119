// Package snippet turns a token model's probabilities into snippets and line roles, by FRIDAY's post-processing.
// training/regstream_training/decode.py does the same, to score a model while it trains.
package snippet

import (
	"math"
	"slices"
	"unicode"

	"regstream/internal/text/chars"
	"regstream/internal/text/tagging"
	"regstream/schemas"
)

// Rules are the settings of post-processing. Lengths count tokens.
type Rules struct {
	CutAtLines       bool // otherwise at any word
	IgnoreOThreshold int
	MinSnippetLength int
	Labels           []tagging.Label
	Calibration      tagging.Calibration
}

// Page is a page and what the model said of it. Only the head "boundary" is required.
type Page struct {
	Text   []rune
	Tokens tagging.Tokens
	Heads  map[string]tagging.Head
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
	findings := make([]schemas.Finding, 0, len(runs))
	columns := labelColumns(page, rules)
	for _, whole := range runs {
		confidence := rounded(b.confidence(whole)) // its parts share it, since the model has no belief in their ends
		for _, r := range secondLook(page, whole, rules) {
			f := schemas.Finding{Confidence: confidence}
			f.Start, f.End = page.span(r)
			kind(&f, page, r, rules)
			label(&f, page, r, rules, columns)
			f.Continued, f.Continues = b.flags(r)
			findings = append(findings, f)
		}
	}
	if len(findings) > 0 {
		f := &findings[len(findings)-1]
		if last := page.Text[f.End-1]; unicode.IsLower(last) || last == ',' {
			f.Continues = true // the page's last snippet stops in mid-sentence
		}
	}
	return findings, roles(page, runs)
}

// secondLook gives the snippets that one of the model's holds.
func secondLook(page Page, r run, rules Rules) []run {
	if !rules.Calibration.PartSiblings {
		return []run{r}
	}
	kinds, hasKinds := page.Heads["kind"]
	isDefinition := hasKinds && kinds.Classes[largest(r.pooled(kinds))] == "definition"
	return page.siblings(r, isDefinition)
}

// Whole labels all of a page as one snippet. Its confidence is the mean probability that a token is inside one.
func Whole(page Page, rules Rules) schemas.Finding {
	r := run{0, len(page.Tokens.Start)}
	inside := 1 - r.mean(page.Heads["boundary"], "O")
	f := schemas.Finding{Confidence: rounded(inside)}
	kind(&f, page, r, rules)
	label(&f, page, r, rules, labelColumns(page, rules))
	return f
}

// span gives the code points of a run of whole words. It takes in what the tokenizer dropped at either end, such as
// a combining accent.
func (p Page) span(r run) (start, end int) {
	start, end = p.Tokens.Start[r.first], p.Tokens.End[r.end-1]
	for start > 0 && !chars.IsBlank(p.Text[start-1]) {
		start--
	}
	for end < len(p.Text) && !chars.IsBlank(p.Text[end]) {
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

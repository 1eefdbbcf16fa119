// Package finder joins the model's predictions to post-processing.
package finder

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"

	"regstream/inference"
	"regstream/internal/heading"
	"regstream/internal/snippet"
	"regstream/schemas"
)

// postProcessing is part of the model's digest. Raise it when the same probabilities would give other snippets.
const postProcessing = 2

// Finder makes a page's result from the model's predictions.
type Finder struct {
	model string
	rules snippet.Rules
	words *inference.Words
}

// New takes the digest of the annotators, which is part of the model's.
func New(info inference.Info, minConfidence float64, annotators string) Finder {
	rules := snippet.Rules{
		CutAtLines: info.CutAtLines, IgnoreOThreshold: info.IgnoreOThreshold, MinSnippetLength: info.MinSnippetLength,
		MinConfidence: minConfidence, Calibration: snippet.Calibration(info.Calibration),
	}
	for _, label := range info.Labels {
		rules.Labels = append(rules.Labels, snippet.Label(label))
	}
	digest := sha256.Sum256(fmt.Appendf(nil, "%x %d %d %d %g %s", info.Digest, postProcessing, rules.IgnoreOThreshold, rules.MinSnippetLength, minConfidence, annotators))
	return Finder{fmt.Sprintf("%s@%x", info.Name, digest[:6]), rules, info.Words}
}

// Found is a page's result, and what the model says of each line, for the annotators.
type Found struct {
	Result *schemas.PageResult
	Lines  []heading.Line
}

// Title is as much of a document's title as is worth tokenizing.
func Title(title string) string { return fmt.Sprintf("%.*s", inference.TitleRunes, title) }

func (f Finder) page(text string, tokens *inference.Page, title []int64) snippet.Page {
	page := snippet.Page{Text: []rune(text), Tokens: snippet.Tokens(tokens.Tokens), Heads: map[string]snippet.Head{}}
	for name, head := range tokens.Heads() {
		page.Heads[name] = snippet.Head(head)
	}
	if f.words != nil {
		page.Words = f.words.On(tokens.Tokens.ID, title)
	}
	return page
}

// Whole labels a text as one provision. It has tokens, and their windows have run.
func (f Finder) Whole(text string, tokens *inference.Page, title []int64) schemas.Finding {
	return snippet.Whole(f.page(text, tokens, title), f.rules)
}

// Result takes a page whose windows have run, and the token ids of its title.
func (f Finder) Result(input *schemas.Page, tokens *inference.Page, title []int64) (Found, error) {
	page, result := f.page(input.Text, tokens, title), &schemas.PageResult{Page: *input, Model: f.model}
	result.Snippets, result.Roles = snippet.Find(page, f.rules)
	digest, err := input.Digest()
	if err != nil {
		return Found{}, &schemas.RecordError{Reason: schemas.ReasonInvalidPage, Message: err.Error()}
	}
	for i := range result.Snippets {
		s := &result.Snippets[i]
		id := sha256.Sum256(fmt.Appendf(nil, "%x %d %d %s", digest, s.Start, s.End, f.model))
		s.ID, s.Boxes = hex.EncodeToString(id[:16]), snippet.Boxes(input.Blocks, s.Start, s.End)
	}
	var lines []heading.Line
	for span, probability := range snippet.Lines(page, "heading") {
		lines = append(lines, heading.Line{Span: span, Heading: probability})
	}
	return Found{result, lines}, nil
}

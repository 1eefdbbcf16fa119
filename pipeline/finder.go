package pipeline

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

// finder makes a page's result from the model's predictions.
type finder struct {
	model string
	rules snippet.Rules
	words *inference.Words
}

func newFinder(info inference.Info, minConfidence float64, annotators string) finder {
	rules := snippet.Rules{
		CutAtLines: info.CutAtLines, IgnoreOThreshold: info.IgnoreOThreshold, MinSnippetLength: info.MinSnippetLength,
		MinConfidence: minConfidence, Calibration: snippet.Calibration(info.Calibration),
	}
	for _, label := range info.Labels {
		rules.Labels = append(rules.Labels, snippet.Label(label))
	}
	digest := sha256.Sum256(fmt.Appendf(nil, "%x %d %d %d %g %s", info.Digest, postProcessing, rules.IgnoreOThreshold, rules.MinSnippetLength, minConfidence, annotators))
	return finder{fmt.Sprintf("%s@%x", info.Name, digest[:6]), rules, info.Words}
}

type found struct {
	result *schemas.PageResult
	lines  []heading.Line
}

func (f finder) result(input Input, tokens *inference.Page, title []int64) (found, error) {
	page := snippet.Page{Text: []rune(input.Page.Text), Tokens: snippet.Tokens(tokens.Tokens), Heads: map[string]snippet.Head{}}
	for name, head := range tokens.Heads() {
		page.Heads[name] = snippet.Head(head)
	}
	if f.words != nil {
		page.Words = f.words.On(tokens.Tokens.ID, title)
	}
	result := &schemas.PageResult{Page: *input.Page, Model: f.model}
	result.Snippets, result.Roles = snippet.Find(page, f.rules)
	if input.Topic != "" {
		result.SourcePartition, result.SourceOffset = new(input.Partition), new(input.Offset)
	}

	digest, err := input.Page.Digest()
	if err != nil {
		return found{}, &schemas.RecordError{Reason: schemas.ReasonInvalidPage, Message: err.Error()}
	}
	for i := range result.Snippets {
		s := &result.Snippets[i]
		id := sha256.Sum256(fmt.Appendf(nil, "%x %d %d %s", digest, s.Start, s.End, f.model))
		s.ID, s.Boxes = hex.EncodeToString(id[:16]), snippet.Boxes(input.Page.Blocks, s.Start, s.End)
	}
	var lines []heading.Line
	for span, probability := range snippet.Lines(page, "heading") {
		lines = append(lines, heading.Line{Span: span, Heading: probability})
	}
	return found{result, lines}, nil
}

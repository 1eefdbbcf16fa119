// Package identifier finds the snippets on a page, in each of FRIDAY's ways. docs/bundles.md compares them.
package identifier

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"iter"
	"slices"

	"regstream/config"
	"regstream/inference"
	"regstream/internal/page/annotate/heading"
	"regstream/internal/page/snippet"
	"regstream/internal/text/tagging"
	"regstream/schemas"
)

// Identifier is one way to find snippets. It is safe for concurrent use.
type Identifier interface {
	// Plan says what is to be run for a page, and runs no model itself. text is the page's.
	Plan(page *schemas.Page, text []rune) (Plan, error)
}

// Plan is a page on its way through an [Identifier].
type Plan struct {
	// Steps is nil for an identifier that has no small model. They are run in order, up to the first that fails.
	Steps iter.Seq[Step]
	// Windows are for the token model.
	Windows []*inference.Window
	Tokens  int
	// Finish is called once, when the steps and the windows have run.
	Finish func() Found
}

// Step is one run of a small model.
type Step func(context.Context) error

// Found is what is on a page, in order and with no overlaps.
type Found struct {
	Snippets []schemas.Finding
	Roles    []schemas.Role
	Lines    []heading.Line // for the annotators
}

// postProcessing is part of the model's digest. Raise it when the same probabilities would give other snippets.
const postProcessing = 4

// Finder is the chosen identifier, and what makes its findings into events.
type Finder struct {
	Identifier
	model         string
	minConfidence float64
	onlyEnglish   bool
}

// New takes the digest of the annotators, which is part of the model's.
func New(cfg config.Config, model TokenModel, models Models, annotators string) (Finder, error) {
	info := model.Info()
	token := NewToken(cfg, model, models.Words)
	finder := Finder{
		minConfidence: cfg.MinConfidence,
		onlyEnglish:   cfg.TokenModelReadsPages() && info.Bundle.Language == "en",
	}
	name := cfg.Identifier
	digest := fmt.Appendf(nil, "%d %g %s", postProcessing, cfg.MinConfidence, annotators)
	switch {
	case name == "token":
		finder.Identifier = token
		name = info.Name
		digest = fmt.Appendf(digest, " %x %d %d", info.Digest, token.rules.IgnoreOThreshold, token.rules.MinSnippetLength)
	case name == "rules":
		finder.Identifier = rules{}
	case models.Segmenter == nil:
		return Finder{}, fmt.Errorf("identifier is %s, but the models were opened for another", name)
	case name == "ensemble":
		finder.Identifier = ensemble{token, models.Segmenter, cfg.EnsembleWeight}
		digest = fmt.Appendf(digest, "%s %x %g", models.Segmenter.digest(), info.Digest, cfg.EnsembleWeight)
	default:
		finder.Identifier = models.Segmenter
		digest = append(digest, models.Segmenter.digest()...)
	}
	sum := sha256.Sum256(digest)
	finder.model = fmt.Sprintf("%s@%x", name, sum[:6])
	return finder, nil
}

// Result keeps the snippets that are sure enough, and gives them their boxes. text is the page's.
func (f Finder) Result(page *schemas.Page, text []rune, found Found) *schemas.PageResult {
	snippets := slices.DeleteFunc(found.Snippets, func(s schemas.Finding) bool { return s.Confidence < f.minConfidence })
	result := &schemas.PageResult{Page: *page, Model: f.model, Roles: found.Roles, Snippets: snippets}
	if f.onlyEnglish {
		keepEnglish(result, text)
	}
	if len(result.Snippets) == 0 {
		result.Snippets = nil // as it is when it comes from the cache
	}
	for i := range result.Snippets {
		s := &result.Snippets[i]
		s.Boxes = tagging.Boxes(page.Blocks, s.Start, s.End)
	}
	return result
}

// Stamp makes a result that of a page, and gives its snippets their ids.
func (f Finder) Stamp(result *schemas.PageResult, page *schemas.Page) error {
	digest, err := page.Digest()
	if err != nil {
		return &schemas.RecordError{Reason: schemas.ReasonInvalidPage, Message: err.Error()}
	}
	result.Page = *page
	for i := range result.Snippets {
		s := &result.Snippets[i]
		id := sha256.Sum256(fmt.Appendf(nil, "%x %d %d %s", digest, s.Start, s.End, f.model))
		s.ID = hex.EncodeToString(id[:16])
	}
	return nil
}

// decode post-processes a model's probabilities, for tokens or for segments.
func decode(page snippet.Page, rules snippet.Rules) (found Found) {
	found.Snippets, found.Roles = snippet.Find(page, rules)
	for span, probability := range snippet.Lines(page, "heading") {
		found.Lines = append(found.Lines, heading.Line{Span: span, Heading: probability})
	}
	return found
}

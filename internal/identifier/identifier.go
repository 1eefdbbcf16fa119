// Package identifier finds the snippets on a page, in each of FRIDAY's ways. docs/identifiers.md compares them.
package identifier

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"

	"regstream/config"
	"regstream/inference"
	"regstream/internal/heading"
	"regstream/internal/snippet"
	"regstream/schemas"
)

// Identifier is one way to find snippets. It is safe for concurrent use.
type Identifier interface {
	// Plan does what comes before a page's windows are batched and run.
	Plan(ctx context.Context, page *schemas.Page) (Plan, error)
}

// Plan is a page on its way through an [Identifier].
type Plan struct {
	Windows []*inference.Window
	Tokens  int
	// Finish is called once, when the windows have run.
	Finish func(ctx context.Context) (Found, error)
}

// Found is what is on a page, in order and with no overlaps.
type Found struct {
	Snippets []schemas.Finding
	Roles    []schemas.Role
	Lines    []heading.Line // for the annotators
}

// Model is what an identifier needs of an *inference.Model.
type Model interface {
	Info() inference.Info
	Tokenize(text string) (*inference.Page, error)
}

// postProcessing is part of the model's digest. Raise it when the same probabilities would give other snippets.
const postProcessing = 2

// Finder is the chosen identifier, and what makes its findings into events.
type Finder struct {
	Identifier
	model         string
	minConfidence float64
}

// New takes the digest of the annotators, which is part of the model's.
func New(cfg config.Config, model Model, annotators string) (Finder, error) {
	info, token := model.Info(), NewToken(model)
	f, name := Finder{minConfidence: cfg.MinConfidence}, cfg.Identifier
	digest := fmt.Appendf(nil, "%d %g %s", postProcessing, cfg.MinConfidence, annotators)
	switch name {
	case "token":
		f.Identifier, name = token, info.Name
		digest = fmt.Appendf(digest, " %x %d %d", info.Digest, token.rules.IgnoreOThreshold, token.rules.MinSnippetLength)
	case "rules":
		f.Identifier = rules{}
	default:
		s, err := NewSegmenter(name, info)
		if err != nil {
			return f, err
		}
		if f.Identifier, digest = s, append(digest, s.digest...); name == "ensemble" {
			f.Identifier, digest = ensemble{token, s, cfg.EnsembleWeight}, fmt.Appendf(digest, " %x %g", info.Digest, cfg.EnsembleWeight)
		}
	}
	sum := sha256.Sum256(digest)
	f.model = fmt.Sprintf("%s@%x", name, sum[:6])
	return f, nil
}

// Result gives the snippets that are sure enough their ids and boxes.
func (f Finder) Result(page *schemas.Page, found Found) (*schemas.PageResult, error) {
	result := &schemas.PageResult{Page: *page, Model: f.model, Roles: found.Roles}
	result.Snippets = slices.DeleteFunc(found.Snippets, func(s schemas.Finding) bool { return s.Confidence < f.minConfidence })
	digest, err := page.Digest()
	if err != nil {
		return nil, &schemas.RecordError{Reason: schemas.ReasonInvalidPage, Message: err.Error()}
	}
	for i := range result.Snippets {
		s := &result.Snippets[i]
		id := sha256.Sum256(fmt.Appendf(nil, "%x %d %d %s", digest, s.Start, s.End, f.model))
		s.ID, s.Boxes = hex.EncodeToString(id[:16]), snippet.Boxes(page.Blocks, s.Start, s.End)
	}
	return result, nil
}

// decode post-processes a model's probabilities, for tokens or for segments.
func decode(page snippet.Page, rules snippet.Rules) (found Found) {
	found.Snippets, found.Roles = snippet.Find(page, rules)
	for span, probability := range snippet.Lines(page, "heading") {
		found.Lines = append(found.Lines, heading.Line{Span: span, Heading: probability})
	}
	return found
}

package annotate

import (
	"context"
	"log/slog"

	"regstream/config"
	"regstream/inference"
	"regstream/internal/onnx"
	"regstream/internal/text/tagging"
	"regstream/models"
)

// SpanTagger is the one model that finds both sentences and references. It is safe for concurrent use.
type SpanTagger interface {
	Digest() onnx.Digest
	// Batches reports whether it gains from many calls at once.
	Batches() bool
	// Tag reads each of some texts by itself.
	Tag(ctx context.Context, texts ...[]rune) ([]Tagged, error)
	Close() error
}

// Tagged is a text's tokens, and each head's probabilities for them.
type Tagged struct {
	Text  tagging.Text
	Heads map[string]tagging.Head
}

type spanTagger struct{ *inference.Tagger }

// OpenSpanTagger loads the bundle that taggers.spans names. The runtime must be loaded.
func OpenSpanTagger(ctx context.Context, cfg config.Config, log *slog.Logger) (SpanTagger, error) {
	dir := cfg.Taggers.Spans
	bundle, err := onnx.OpenBundle(dir, models.Spans(), onnx.TokenClassification)
	if err != nil {
		return nil, named("taggers.spans", dir, err)
	}
	if err := bundle.RequireHeads("sentence", "reference"); err != nil {
		return nil, named("taggers.spans", dir, err)
	}
	tagger, err := inference.OpenTagger(ctx, bundle, cfg, log)
	if err != nil {
		return nil, named("taggers.spans", dir, err)
	}
	return spanTagger{tagger}, nil
}

func (t spanTagger) Tag(ctx context.Context, texts ...[]rune) ([]Tagged, error) {
	asStrings := make([]string, len(texts))
	for i, text := range texts {
		asStrings[i] = string(text)
	}
	pages, err := t.Tagger.Tag(ctx, asStrings)
	if err != nil {
		return nil, err
	}
	tagged := make([]Tagged, len(texts))
	for i, page := range pages {
		tagged[i] = Tagged{tagging.Text{Runes: texts[i], Tokens: page.Tokens}, page.Heads()}
	}
	return tagged, nil
}

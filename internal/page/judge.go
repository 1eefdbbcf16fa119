package page

import (
	"context"
	"slices"

	"go.opentelemetry.io/otel/trace/noop"

	"regstream/config"
	"regstream/inference"
	"regstream/internal/page/annotate"
	"regstream/internal/page/annotate/duty"
	"regstream/internal/page/cache"
	"regstream/internal/page/identifier"
	"regstream/internal/text/tagging"
	"regstream/schemas"
)

// Judge lends the models to the document tier, for text that no one page has. It is safe for concurrent use.
type Judge struct {
	model     TokenModel
	token     identifier.Token
	annotator annotate.Annotator
	annotated *cache.Cache
}

// Judge takes the page tier's settings. It makes no spans in a trace, of which a document would have thousands.
func (m *Models) Judge(cfg config.Config) (Judge, error) {
	annotator, err := annotate.New(cfg, m.Annotators, noop.Tracer{})
	return Judge{
		model:     m.TokenModel,
		token:     identifier.NewToken(cfg, m.TokenModel, m.Identifier.Words),
		annotator: annotator,
		annotated: cache.New(int(cfg.Limits.CacheBytes)),
	}, err
}

// Label gives a whole text its kind and label.
func (j Judge) Label(ctx context.Context, text, title string) (schemas.Finding, error) {
	plan, err := j.token.Whole(text, title)
	if err != nil || len(plan.Windows) == 0 {
		return schemas.Finding{}, err
	}
	for _, window := range plan.Windows {
		if err := j.model.Run(ctx, []*inference.Window{window}); err != nil {
			return schemas.Finding{}, err
		}
	}
	return plan.Finish().Snippets[0], nil
}

// Party gives the party whose name opens a phrase, or nil.
func (Judge) Party(phrase string) *schemas.Actor { return duty.Party(phrase) }

// Annotate annotates a whole text as one provision. A text that it has seen may be answered with no model.
func (j Judge) Annotate(ctx context.Context, text string, about schemas.Metadata) (schemas.Annotations, error) {
	content := cache.Content(&schemas.Page{Text: text, Metadata: about})
	entry := j.annotated.Entry(content)
	if known := entry.Get(ctx); known != nil {
		return known.Snippets[0].Annotations, nil
	}
	runes := []rune(text)
	found, err := j.annotator.Spans(ctx, runes, []schemas.Span{{End: len(runes)}}, content.Metadata)
	if err != nil {
		return schemas.Annotations{}, err
	}
	entry.Put(schemas.PageResult{Snippets: []schemas.Finding{{Annotations: found[0]}}})
	return found[0], nil
}

// IsWord takes the tokenizer's vocabulary for a dictionary.
func (j Judge) IsWord(word string) bool {
	page, err := j.model.Tokenize(" " + word)
	return err == nil && len(page.Tokens.ID) == 1
}

// HasLabel reports whether the bundle can give a label.
func (j Judge) HasLabel(theme, topic, subtopic string) bool {
	return slices.Contains(j.model.Info().Bundle.Labels, tagging.Label{Theme: theme, Topic: topic, Subtopic: subtopic})
}

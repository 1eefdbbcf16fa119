package revision

import (
	"context"

	"go.opentelemetry.io/otel/trace/noop"

	"regstream/config"
	"regstream/inference"
	"regstream/internal/annotate"
	"regstream/internal/companion"
	"regstream/internal/identifier"
	"regstream/pipeline"
	"regstream/schemas"
)

// Judge is the models as a document.Judge. It is safe for concurrent use.
type Judge struct {
	model     pipeline.Model
	token     identifier.Token
	annotator annotate.Annotator
}

// NewJudge takes the page tier's model and settings. It makes no spans, of which a document would have thousands.
func NewJudge(cfg config.Config, model pipeline.Model) (Judge, error) {
	annotator, err := annotate.New(cfg, companion.Of(model.Info().Companions), noop.Tracer{})
	return Judge{model, identifier.NewToken(model), annotator}, err
}

// Label implements document.Judge.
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
	found, err := plan.Finish(ctx)
	return found.Snippets[0], err
}

// Annotate implements document.Judge.
func (j Judge) Annotate(ctx context.Context, text string) (schemas.Annotations, error) {
	runes := []rune(text)
	found, err := j.annotator.Spans(ctx, runes, []schemas.Span{{End: len(runes)}})
	if err != nil {
		return schemas.Annotations{}, err
	}
	return found[0], nil
}

// IsWord takes the tokenizer's vocabulary for a dictionary.
func (j Judge) IsWord(word string) bool {
	page, err := j.model.Tokenize(" " + word)
	return err == nil && len(page.Tokens.ID) == 1
}

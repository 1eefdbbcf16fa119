package identifier

import (
	"context"
	"errors"
	"slices"

	"regstream/internal/snippet"
	"regstream/schemas"
)

// ensemble is the weighted mean of the token model and the sentence model, by sentence (FRIDAY's section 5.5).
type ensemble struct {
	token     Token
	sentences Segmenter
	weight    float64 // the token model's
}

func (e ensemble) Plan(ctx context.Context, page *schemas.Page) (Plan, error) {
	plan, read, err := e.token.read(page.Text, page.Title)
	other, segments, otherErr := e.sentences.Cut(ctx, page)
	plan.Windows = slices.Concat(plan.Windows, other.Windows)
	plan.Finish = func(ctx context.Context) (Found, error) {
		sentences, err := e.sentences.classify(ctx, page, segments())
		if err != nil {
			return Found{}, err
		}
		return decode(snippet.Mix(sentences, read(), e.weight), e.sentences.rules()), nil
	}
	return plan, errors.Join(err, otherErr)
}

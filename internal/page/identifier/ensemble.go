package identifier

import (
	"regstream/internal/page/snippet"
	"regstream/schemas"
)

// ensemble is the weighted mean of the token model and the sentence model, by sentence (FRIDAY's section 5.5).
type ensemble struct {
	token     Token
	sentences *Segmenter
	weight    float64 // the token model's
}

func (e ensemble) Plan(page *schemas.Page, text []rune) (Plan, error) {
	read, err := e.token.read(page.Text, text, page.Title)
	if err != nil {
		return Plan{}, err
	}
	steps, sentences := e.sentences.read(page, text)
	plan := read.plan(func(tokens snippet.Page) Found {
		return decode(snippet.Mix(*sentences, tokens, e.weight), e.sentences.rules())
	})
	plan.Steps = steps
	return plan, nil
}

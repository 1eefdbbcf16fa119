package identifier

import (
	"context"
	"errors"
	"fmt"

	"regstream/internal/companion"
	"regstream/internal/snippet"
	"regstream/schemas"
)

// titleRunes is how much of a document's title the word model reads.
const titleRunes = 300

// Token is the token model (FRIDAY's section 5.3).
type Token struct {
	model Model
	rules snippet.Rules
	words companion.Words
}

// NewToken takes its settings from the model.
func NewToken(model Model) Token {
	with := companion.Of(model.Info().Companions)
	return Token{model, with.Rules, with.Words}
}

// Plan implements [Identifier].
func (t Token) Plan(_ context.Context, page *schemas.Page) (Plan, error) {
	plan, read, err := t.read(page.Text, page.Title)
	plan.Finish = func(context.Context) (Found, error) { return decode(read(), t.rules), nil }
	return plan, err
}

// Whole plans to label a text as one snippet.
func (t Token) Whole(text, title string) (Plan, error) {
	plan, read, err := t.read(text, title)
	plan.Finish = func(context.Context) (Found, error) {
		return Found{Snippets: []schemas.Finding{snippet.Whole(read(), t.rules)}}, nil
	}
	return plan, err
}

// read gives a text's windows, and a function for what the model has then said of it.
func (t Token) read(text, title string) (Plan, func() snippet.Page, error) {
	tokens, err := t.model.Tokenize(text)
	titled, titleErr := t.model.Tokenize(fmt.Sprintf("%.*s", titleRunes, title))
	if err := errors.Join(err, titleErr); err != nil {
		return Plan{}, nil, err
	}
	return Plan{Windows: tokens.Windows, Tokens: len(tokens.Tokens.ID)}, func() snippet.Page {
		page := snippet.Page{Text: []rune(text), Tokens: snippet.Tokens(tokens.Tokens), Heads: map[string]snippet.Head{}}
		for name, head := range tokens.Heads() {
			page.Heads[name] = snippet.Head(head)
		}
		if t.words != nil {
			page.Words = t.words(tokens.Tokens.ID, titled.Tokens.ID)
		}
		return page
	}, nil
}

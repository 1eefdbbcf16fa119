package identifier

import (
	"fmt"

	"regstream/config"
	"regstream/inference"
	"regstream/internal/page/snippet"
	"regstream/schemas"
)

// titleRunes is how much of a document's title the word model reads.
const titleRunes = 300

// TokenModel is what an identifier needs of an *[inference.Model].
type TokenModel interface {
	Info() inference.Info
	Tokenize(text string) (*inference.Page, error)
}

// Token is the token model (FRIDAY's section 5.3).
type Token struct {
	model TokenModel
	rules snippet.Rules
	words Words
}

// NewToken takes its rules from the model's bundle, but for those that the settings give.
func NewToken(cfg config.Config, model TokenModel, words Words) Token {
	bundle := model.Info().Bundle
	rules := snippet.Rules{
		CutAtLines:       bundle.CutAt == "lines",
		IgnoreOThreshold: bundle.IgnoreOThreshold,
		MinSnippetLength: bundle.MinSnippetLength,
		Labels:           bundle.Labels,
		Calibration:      bundle.Calibration,
	}
	if cfg.IgnoreOThreshold >= 0 {
		rules.IgnoreOThreshold = cfg.IgnoreOThreshold
	}
	if cfg.MinSnippetLength >= 0 {
		rules.MinSnippetLength = cfg.MinSnippetLength
	}
	return Token{model, rules, words}
}

// Plan implements [Identifier].
func (t Token) Plan(page *schemas.Page, text []rune) (Plan, error) {
	read, err := t.read(page.Text, text, page.Title)
	if err != nil {
		return Plan{}, err
	}
	return read.plan(func(tagged snippet.Page) Found { return decode(tagged, t.rules) }, snippet.LabelHeads...), nil
}

// Whole plans to label a text as one snippet.
func (t Token) Whole(text, title string) (Plan, error) {
	read, err := t.read(text, []rune(text), title)
	if err != nil {
		return Plan{}, err
	}
	return read.plan(func(tagged snippet.Page) Found {
		return Found{Snippets: []schemas.Finding{snippet.Whole(tagged, t.rules)}}
	}, snippet.LabelHeads...), nil
}

// reading is a text that is ready for the token model.
type reading struct {
	text  []rune
	page  *inference.Page
	title []int64
	words Words
}

func (t Token) read(text string, runes []rune, title string) (reading, error) {
	page, err := t.model.Tokenize(text)
	if err != nil {
		return reading{}, err
	}
	titled, err := t.model.Tokenize(fmt.Sprintf("%.*s", titleRunes, title))
	if err != nil {
		return reading{}, err
	}
	return reading{text: runes, page: page, title: titled.Tokens.ID, words: t.words}, nil
}

// plan has finish called with what the model says of the text. The heads named in pooled may have only logits.
func (r reading) plan(finish func(snippet.Page) Found, pooled ...string) Plan {
	return Plan{Windows: r.page.Windows, Tokens: len(r.page.Tokens.ID), Finish: func() Found {
		tagged := snippet.Page{Text: r.text, Tokens: r.page.Tokens, Heads: r.page.Heads(pooled...)}
		if r.words != nil {
			tagged.Words = r.words(r.page.Tokens.ID, r.title)
		}
		return finish(tagged)
	}}
}

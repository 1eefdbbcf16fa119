// Package companion is what an inference.Model holds besides the token model. It is declared here to keep it out of the
// exported API. Each model is safe for concurrent use, and runs on the CPU.
package companion

import (
	"context"
	"crypto/sha256"

	"regstream/internal/snippet"
	"regstream/internal/tagging"
	"regstream/schemas"
)

// Set has nil for each model that the settings don't call for.
type Set struct {
	Rules snippet.Rules // of the token model's post-processing
	Words Words

	Spans    Tagger // for sentences and references
	Headings Tagger
	Risks    Risks
	Segments Segments
}

// Of takes the Companions of an inference.Info.
func Of(companions any) Set {
	set, _ := companions.(Set)
	return set
}

// Digest names all that a model's results depend on.
type Digest = [sha256.Size]byte

// Words is the word model. It takes the token ids of a page and of its document's title, and gives [snippet.Page.Words].
type Words func(ids, title []int64) func(first, end int) []float64

// Tagger is a model that is too small to gain from a batch or a GPU. One reads either tokens or rows.
type Tagger interface {
	Digest() Digest
	// Tag gives a text's tokens, and each head's probabilities for them.
	Tag(ctx context.Context, text []rune) (tagging.Text, map[string]tagging.Head, error)
	// TagRows does so for some short texts, which have no line break. cues has 12 ids for each.
	TagRows(ctx context.Context, texts []string, cues []int64) (map[string]tagging.Head, error)
}

// Risks maps statements to the risks in a register.
type Risks interface {
	Digest() Digest
	// Map gives a statement's top risks, from the likeliest, without those whose score is under least.
	Map(ctx context.Context, text string, top int, least float64) ([]schemas.Risk, error)
	// Signals gives what the ranker is told of each risk, by the risk's id and the signal's name.
	Signals(ctx context.Context, text string) (map[string]map[string]float32, error)
}

// Segments is an encoder of blocks or sentences, and a classifier over its embeddings.
type Segments interface {
	Digest() Digest
	Labels() []snippet.Label
	// Encode gives a text's *inference.Window, which may run in any batch, and the embedding that this fills in.
	Encode(text string) (window any, embedding []float32, err error)
	// Classify gives each head's probabilities for a page's segments.
	Classify(ctx context.Context, vectors [][]float32) (map[string]snippet.Head, error)
}

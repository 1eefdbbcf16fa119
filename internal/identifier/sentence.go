package identifier

import (
	"context"

	"regstream/internal/companion"
	"regstream/internal/sentence"
)

// sentenceStarts gives the places where the annotators' splitter starts a sentence (FRIDAY's section 5.2.1).
func sentenceStarts(ctx context.Context, splitter companion.Tagger, text []rune) (cuts []int, err error) {
	tokens, heads, err := splitter.Tag(ctx, text)
	if err != nil {
		return nil, err
	}
	for _, s := range sentence.Split(tokens, heads["sentence"]) {
		cuts = append(cuts, s.Start)
	}
	return cuts, nil
}

package identifier

import (
	"context"

	"regstream/inference"
	"regstream/internal/sentence"
	"regstream/internal/tagging"
)

// sentenceStarts gives the places where the annotators' splitter starts a sentence (FRIDAY's section 5.2.1).
func sentenceStarts(ctx context.Context, splitter *inference.Tagger, text []rune) (cuts []int, err error) {
	tokens, heads, err := splitter.Tag(ctx, string(text))
	if err != nil {
		return nil, err
	}
	for _, s := range sentence.Split(tagging.Text{Runes: text, Start: tokens.Start, End: tokens.End}, tagging.Head(heads["sentence"])) {
		cuts = append(cuts, s.Start)
	}
	return cuts, nil
}

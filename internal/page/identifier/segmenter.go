package identifier

import (
	"context"
	"crypto/sha256"
	"fmt"
	"iter"
	"slices"

	"regstream/internal/page/snippet"
	"regstream/internal/text/tagging"
	"regstream/schemas"
)

// Segmenter is the identifiers blocks, graphseg and sentence. Each cuts a page into segments, embeds those, and has a
// classifier tag them. That reads each block or GraphSeg segment alone, and sentences in their order.
type Segmenter struct {
	cutter     *Cutter
	classifier classifier
}

func (s *Segmenter) digest() []byte {
	own, encoder := s.classifier.bundle.Digest, s.cutter.encoder.Digest()
	digest := fmt.Appendf(nil, " %x", sha256.Sum256(slices.Concat(own[:], encoder[:])))
	if s.cutter.splitter != nil {
		digest = fmt.Appendf(digest, " %x", s.cutter.splitter.Digest())
	}
	return digest
}

// Plan implements [Identifier].
func (s *Segmenter) Plan(page *schemas.Page, text []rune) (Plan, error) {
	steps, tagged := s.read(page, text)
	return Plan{Steps: steps, Finish: func() Found { return decode(*tagged, s.rules()) }}, nil
}

func (s *Segmenter) rules() snippet.Rules {
	return snippet.Rules{CutAtLines: true, Labels: s.classifier.bundle.Labels}
}

// read gives the steps that fill in a page for the token model's post-processing. Each of its tokens is a segment.
func (s *Segmenter) read(page *schemas.Page, text []rune) (iter.Seq[Step], *snippet.Page) {
	work := s.cutter.start(page, text)
	tagged := &snippet.Page{Text: text}
	classify := func(ctx context.Context) (err error) {
		segments := work.finish()
		tagged.Tokens = asLines(segments)
		tagged.Heads, err = s.classifier.classify(ctx, segments)
		return err
	}
	steps := func(yield func(Step) bool) {
		for step := range work.steps() {
			if !yield(step) {
				return
			}
		}
		yield(classify)
	}
	return steps, tagged
}

// asLines makes each segment a token on a line of its own.
func asLines(segments []Segment) tagging.Tokens {
	always := slices.Repeat([]bool{true}, len(segments))
	tokens := tagging.Tokens{OpensWord: always, OpensLine: always}
	for _, segment := range segments {
		tokens.Start = append(tokens.Start, segment.Start)
		tokens.End = append(tokens.End, segment.End)
	}
	return tokens
}

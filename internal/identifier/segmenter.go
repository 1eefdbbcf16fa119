package identifier

import (
	"context"
	"fmt"
	"slices"

	"regstream/inference"
	"regstream/internal/companion"
	"regstream/internal/snippet"
	"regstream/internal/vector"
	"regstream/schemas"
)

// Segment is a block, a sentence or a run of sentences.
type Segment struct {
	schemas.Span
	Vector []float32
}

// Segmenter is the identifiers blocks, graphseg and sentence. Each cuts a page into segments, embeds those, and has a
// classifier tag them. That reads each block or GraphSeg segment alone, and sentences in their order.
type Segmenter struct {
	model    companion.Segments
	splitter companion.Tagger // nil for blocks
	joins    bool
	digest   []byte
}

// NewSegmenter takes an identifier's name, and the models that were opened for it.
func NewSegmenter(name string, info inference.Info) (Segmenter, error) {
	with := companion.Of(info.Companions)
	s := Segmenter{model: with.Segments, joins: name == "graphseg"}
	if s.model == nil || (name != "blocks" && with.Spans == nil) {
		return s, fmt.Errorf("identifier is %s, but the model was opened for another", name)
	}
	if s.digest = fmt.Appendf(nil, " %x", s.model.Digest()); name != "blocks" {
		s.splitter, s.digest = with.Spans, fmt.Appendf(s.digest, " %x", with.Spans.Digest())
	}
	return s, nil
}

// Plan implements [Identifier].
func (s Segmenter) Plan(ctx context.Context, page *schemas.Page) (Plan, error) {
	plan, segments, err := s.Cut(ctx, page)
	plan.Finish = func(ctx context.Context) (Found, error) {
		tagged, err := s.classify(ctx, page, segments())
		if err != nil {
			return Found{}, err
		}
		return decode(tagged, s.rules()), nil
	}
	return plan, err
}

func (s Segmenter) rules() snippet.Rules {
	return snippet.Rules{CutAtLines: true, Labels: s.model.Labels()}
}

// Cut gives a page's windows, and a function for its segments as the classifier reads them, once those have run.
func (s Segmenter) Cut(ctx context.Context, page *schemas.Page) (plan Plan, _ func() []Segment, err error) {
	text := []rune(page.Text)
	edges := blockEdges(page, text)
	cuts := edges
	if s.splitter != nil {
		if cuts, err = sentenceStarts(ctx, s.splitter, text); err != nil {
			return plan, nil, err
		}
		cuts = append(cuts, edges...)
	}
	var segments []Segment
	for _, span := range cutAt(text, cuts) {
		encoded, embedding, err := s.model.Encode(string(text[span.Start:span.End]))
		if err != nil {
			return plan, nil, err
		}
		window := encoded.(*inference.Window)
		plan.Windows, plan.Tokens, segments = append(plan.Windows, window), plan.Tokens+window.Len(), append(segments, Segment{span, embedding})
	}
	return plan, func() []Segment {
		for _, segment := range segments {
			vector.Unit(segment.Vector)
		}
		if s.joins {
			segments = graphSeg(segments)
		}
		return withCues(segments, text, cutAt(text, edges))
	}, nil
}

// classify gives a page whose tokens are the segments, each as a line, for the token model's post-processing.
func (s Segmenter) classify(ctx context.Context, page *schemas.Page, segments []Segment) (snippet.Page, error) {
	always := slices.Repeat([]bool{true}, len(segments))
	tokens, vectors := snippet.Tokens{OpensWord: always, OpensLine: always}, make([][]float32, len(segments))
	for i, segment := range segments {
		tokens.Start, tokens.End, vectors[i] = append(tokens.Start, segment.Start), append(tokens.End, segment.End), segment.Vector
	}
	heads, err := s.model.Classify(ctx, vectors)
	return snippet.Page{Text: []rune(page.Text), Tokens: tokens, Heads: heads}, err
}

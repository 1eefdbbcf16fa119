package identifier

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"log/slog"
	"slices"

	"regstream/config"
	"regstream/internal/page/annotate"
	"regstream/internal/page/annotate/sentence"
	"regstream/internal/page/encoder"
	"regstream/schemas"
)

// Segment is a block, a sentence or a run of sentences.
type Segment struct {
	schemas.Span
	Vector []float32
}

// Cutter cuts a page into segments, and embeds them as a classifier reads them. It is safe for concurrent use.
type Cutter struct {
	identifier string // blocks, graphseg or sentence
	encoder    *encoder.Encoder
	splitter   annotate.SpanTagger // nil for blocks
}

// OpenCutter takes the folders of an encoder and a span tagger, or "" for the embedded ones.
// The runtime must be loaded.
func OpenCutter(ctx context.Context, identifier, encoderDir, splitterDir string) (*Cutter, error) {
	embedder, err := encoder.Open(ctx, encoderDir)
	if err != nil {
		return nil, fmt.Errorf("the encoder %s: %w", encoderDir, err)
	}
	c := &Cutter{identifier: identifier, encoder: embedder}
	if identifier == "blocks" {
		return c, nil
	}
	onCPU := config.Config{Device: "cpu", Taggers: config.Taggers{Spans: splitterDir}}
	c.splitter, err = annotate.OpenSpanTagger(ctx, onCPU, slog.Default())
	if err != nil {
		return nil, errors.Join(err, embedder.Close())
	}
	return c, nil
}

// Close frees the models.
func (c *Cutter) Close() error {
	if c.splitter == nil {
		return c.encoder.Close()
	}
	return errors.Join(c.encoder.Close(), c.splitter.Close())
}

// Cut gives a page's segments.
func (c *Cutter) Cut(ctx context.Context, page *schemas.Page) ([]Segment, error) {
	work := c.start(page, []rune(page.Text))
	for step := range work.steps() {
		if err := step(ctx); err != nil {
			return nil, err
		}
	}
	return work.finish(), nil
}

// cutting is one page on its way through a Cutter.
type cutting struct {
	*Cutter
	text     []rune
	edges    []int // of the blocks
	segments []Segment
}

func (c *Cutter) start(page *schemas.Page, text []rune) *cutting {
	return &cutting{Cutter: c, text: text, edges: blockEdges(page, text)}
}

// steps finds the segments, and then embeds each.
func (c *cutting) steps() iter.Seq[Step] {
	return func(yield func(Step) bool) {
		if !yield(c.split) {
			return
		}
		for i := range c.segments {
			if !yield(func(ctx context.Context) error { return c.embed(ctx, &c.segments[i]) }) {
				return
			}
		}
	}
}

// split cuts at the blocks' edges, and where the splitter starts a sentence (FRIDAY's section 5.2.1).
func (c *cutting) split(ctx context.Context) error {
	cuts := slices.Clone(c.edges)
	if c.splitter != nil {
		tagged, err := c.splitter.Tag(ctx, c.text)
		if err != nil {
			return err
		}
		for _, span := range sentence.Split(tagged[0].Text, tagged[0].Heads["sentence"]) {
			cuts = append(cuts, span.Start)
		}
	}
	for _, span := range cutAt(c.text, cuts) {
		c.segments = append(c.segments, Segment{Span: span})
	}
	return nil
}

func (c *cutting) embed(ctx context.Context, segment *Segment) error {
	embedding, err := c.encoder.Embed(ctx, string(c.text[segment.Start:segment.End]))
	segment.Vector = encoder.Unit(embedding)
	return err
}

// finish is called once the steps have run.
func (c *cutting) finish() []Segment {
	segments := c.segments
	if c.identifier == "graphseg" {
		segments = graphSeg(segments)
	}
	return withCues(segments, c.text, cutAt(c.text, c.edges))
}

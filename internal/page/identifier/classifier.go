package identifier

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"regstream/internal/onnx"
	"regstream/internal/text/tagging"
)

// segmentsScheme names what a classifier reads of a segment: its embedding, and then what [withCues] adds.
const segmentsScheme = "embedding-cues/1"

const mostCues = 1 << 10

// classifier tags a page's segments, from their vectors.
type classifier struct {
	bundle  *onnx.Bundle
	session *onnx.Session
}

// checkClassifies checks what only an identifier's classifier needs.
func checkClassifies(bundle *onnx.Bundle, identifier string) error {
	segments := bundle.Segments
	tags := bundle.Classes("boundary")
	tagsFirst := slices.Contains(tags, "O") && slices.Contains(tags, "S") && bundle.Heads[0].Name == "boundary"
	switch {
	case segments.Identifier != identifier:
		return fmt.Errorf("it was trained for %s, and not for %s", cmp.Or(segments.Identifier, "another job"), identifier)
	case segments.Features != segmentsScheme:
		return onnx.SchemeError("segments.features", segments.Features, segmentsScheme)
	case !tagsFirst, bundle.Window <= bundle.Overlap, segments.Cues < 0, segments.Cues > mostCues:
		return errors.New(onnx.ManifestFile +
			": it needs boundary as its first head, with O and S, a window over its overlap, and segments.cues")
	case segments.Transitions != nil && len(segments.Transitions) != len(tags)*len(tags):
		return fmt.Errorf("%s: segments.transitions needs %d numbers", onnx.ManifestFile, len(tags)*len(tags))
	}
	return nil
}

// openClassifier takes the dimensions of the embeddings that it will be given.
func openClassifier(ctx context.Context, bundle *onnx.Bundle, dimensions int) (classifier, error) {
	session, err := bundle.OpenSession(bundle.Graphs.CPU, onnx.CPU)
	if err != nil {
		return classifier{}, err
	}
	c := classifier{bundle, session}
	trial := Segment{Vector: make([]float32, dimensions+bundle.Segments.Cues)}
	if _, err := c.classify(ctx, []Segment{trial}); err != nil {
		err = fmt.Errorf("%s does not run on the embeddings of its encoder: %w", bundle.Graphs.CPU, err)
		return classifier{}, errors.Join(err, session.Close())
	}
	return c, nil
}

// classify gives each head's probabilities for a page's segments.
func (c classifier) classify(ctx context.Context, segments []Segment) (map[string]tagging.Head, error) {
	logits := c.bundle.NewLogits(len(segments))
	windowing := onnx.Windowing{Size: c.bundle.Window, Overlap: c.bundle.Overlap}
	for _, rows := range windowing.Cover(len(segments)) {
		feed := onnx.Feed{Batch: 1, Rows: rows.Len()}
		for _, segment := range segments[rows.Start:rows.End] {
			feed.Vectors = append(feed.Vectors, segment.Vector...)
		}
		if err := c.session.Run(ctx, feed, func(output []float32) { logits.Keep(rows, output) }); err != nil {
			return nil, err
		}
	}
	if moves := c.bundle.Segments.Transitions; moves != nil {
		marginalise(logits.ByHead[0], moves, len(c.bundle.Classes("boundary")))
	}
	return logits.Heads(), nil
}

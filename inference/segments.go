package inference

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	ort "github.com/yalue/onnxruntime_go"

	"regstream/config"
	"regstream/internal/companion"
	"regstream/internal/snippet"
	"regstream/models"
)

// segmentsScheme names what a classifier reads of a segment, which internal/identifier computes.
const segmentsScheme = "embedding-cues/1"

// segments is a [companion.Segments].
type segments struct {
	digest     companion.Digest // of both bundles
	encoder    encoder
	classifier *session // nil with no identifier_model, as when training's data is made
	manifest   manifest
}

func openSegments(cfg config.Config) (_ *segments, err error) {
	s, dir, own := new(segments), cfg.Risk.Encoder, new(bundle)
	if cfg.IdentifierModel != "" {
		if own, err = openBundle(cfg.IdentifierModel, nil, func(*bundle) error { return errors.New("it has no " + manifestFile) }); err != nil {
			return nil, err
		} else if err := own.classifies(cfg.Identifier); err != nil {
			return nil, err
		}
		dir, s.manifest = filepath.Join(own.dir, "encoder"), own.manifest
	}
	b, err := openBundle(dir, models.Risks(), (*bundle).readEncoderExport)
	if err == nil {
		s.encoder, err = openEncoder(b)
	}
	if err != nil {
		return nil, fmt.Errorf("the encoder %s: %w", dir, err)
	}
	if s.digest = sha256.Sum256(slices.Concat(own.digest[:], b.digest[:])); own.dir == "" {
		return s, nil
	}
	if s.classifier, err = newSession(own, own.Graphs.CPU, onCPU); err == nil {
		_, err = s.Classify(context.Background(), [][]float32{make([]float32, b.Dimensions+own.Segments.Cues)})
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%s does not run on the embeddings of %s: %w", own.Graphs.CPU, dir, err), s.close())
	}
	return s, nil
}

// classifies checks what only an identifier's classifier needs.
func (m *manifest) classifies(identifier string) error {
	if identifier == "ensemble" {
		identifier = "sentence"
	}
	tags, moves := m.classes("boundary"), m.Segments.Transitions
	switch {
	case m.Segments.Identifier != identifier:
		return fmt.Errorf("it was trained for %s, and not for %s", cmp.Or(m.Segments.Identifier, "another job"), identifier)
	case m.Segments.Features != segmentsScheme:
		return fmt.Errorf("%s: segments.features is %q, and this release computes %q", manifestFile, m.Segments.Features, segmentsScheme)
	case !slices.Contains(tags, "O") || !slices.Contains(tags, "S") || m.Heads[0].Name != "boundary" || m.Window <= m.Overlap || m.Segments.Cues < 0 || m.Segments.Cues > 1<<10:
		return errors.New(manifestFile + ": it needs boundary as its first head, with O and S, a window over its overlap, and segments.cues")
	case moves != nil && len(moves) != len(tags)*len(tags):
		return fmt.Errorf("%s: segments.transitions needs %d numbers", manifestFile, len(tags)*len(tags))
	}
	return nil
}

func (s *segments) Digest() companion.Digest { return s.digest }

func (s *segments) Labels() []snippet.Label { return s.manifest.Labels }

func (s *segments) Encode(text string) (any, []float32, error) { return s.encoder.encode(text) }

func (s *segments) Classify(ctx context.Context, vectors [][]float32) (map[string]snippet.Head, error) {
	m := s.encoder.model
	m.inUse.RLock()
	defer m.inUse.RUnlock()
	if m.closed {
		return nil, errClosed
	} else if s.classifier == nil {
		return nil, errors.New("identifier_model is not set")
	}
	page := &Page{specs: s.manifest.Heads, logits: make([][]float32, len(s.manifest.Heads))}
	for _, w := range planWindows(len(vectors), s.manifest.Window, s.manifest.Overlap) {
		input, err := ort.NewTensor(ort.NewShape(1, int64(w.end-w.start), int64(len(vectors[0]))), slices.Concat(vectors[w.start:w.end]...))
		if err == nil {
			err = s.classifier.infer(ctx, []ort.Value{input}, 1, w.end-w.start, nil, func(logits []float32) { page.appendRows(w, logits, s.classifier.width) })
			err = errors.Join(err, input.Destroy())
		}
		if err != nil {
			return nil, err
		}
	}
	if moves := s.manifest.Segments.Transitions; moves != nil {
		marginalise(page.logits[0], moves, len(page.specs[0].Classes))
	}
	return headsAs[snippet.Head](page), nil
}

func (s *segments) close() error {
	err := s.encoder.model.Close() // which waits for Classify
	if err == nil && s.classifier != nil {
		err, s.classifier = s.classifier.graph.Destroy(), nil
	}
	return err
}

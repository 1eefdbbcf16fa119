package inference

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"

	ort "github.com/yalue/onnxruntime_go"

	"regstream/config"
	"regstream/models"
)

// segmentsScheme names what a classifier reads of a segment, which internal/identifier computes.
const segmentsScheme = "embedding-cues/1"

// Segments is the models of an identifier that works on blocks or sentences: an encoder, and a classifier over its
// embeddings. Both run on the CPU, and are safe for concurrent use.
type Segments struct {
	Digest [sha256.Size]byte // of both bundles
	Labels []Label

	encoder    encoder
	classifier *session // nil with no identifier_model, as when training's data is made
	manifest   manifest
}

func openSegments(cfg config.Config) (_ *Segments, err error) {
	s, dir, own := new(Segments), cfg.Risk.Encoder, new(bundle)
	if cfg.IdentifierModel != "" {
		if own, err = openBundle(cfg.IdentifierModel, nil, func(*bundle) error { return errors.New("it has no " + manifestFile) }); err != nil {
			return nil, err
		} else if err := own.classifies(cfg.Identifier); err != nil {
			return nil, err
		}
		dir, s.manifest, s.Labels = filepath.Join(own.dir, "encoder"), own.manifest, own.Labels
	}
	b, err := openBundle(dir, models.Risks(), (*bundle).readEncoderExport)
	if err == nil {
		s.encoder, err = openEncoder(b)
	}
	if err != nil {
		return nil, fmt.Errorf("the encoder: %w", err)
	}
	if s.Digest = sha256.Sum256(slices.Concat(own.digest[:], b.digest[:])); own.dir == "" {
		return s, nil
	}
	if s.classifier, err = newSession(own, own.Graphs.CPU, onCPU); err == nil {
		_, err = s.Classify(context.Background(), [][]float32{make([]float32, b.Dimensions+own.Segments.Cues)})
	}
	if err != nil {
		return nil, errors.Join(err, s.close())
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
	case len(tags) == 0 || m.Heads[0].Name != "boundary" || m.Window <= m.Overlap || m.Segments.Cues < 0 || m.Segments.Cues > 1<<10:
		return errors.New(manifestFile + ": it needs boundary as its first head, a window over its overlap, and segments.cues")
	case moves != nil && len(moves) != len(tags)*len(tags):
		return fmt.Errorf("%s: segments.transitions needs %d numbers", manifestFile, len(tags)*len(tags))
	}
	return nil
}

// Encode gives a text's window, which [Model.Run] takes in any batch, and the embedding that this fills in.
func (s *Segments) Encode(text string) (*Window, []float32, error) { return s.encoder.encode(text) }

// Classify gives each head's probabilities for a page's segments.
func (s *Segments) Classify(ctx context.Context, vectors [][]float32) (map[string]Head, error) {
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
	return page.Heads(), nil
}

// marginalise turns a CRF's scores for each row into logits of its marginal probabilities, by the forward-backward
// algorithm. moves has the score of each tag, from each tag before it.
func marginalise(scores, moves []float32, tags int) {
	// What each row is told by all the rows on one side of it.
	messages := func(first, step, from, to int) []float32 {
		told := make([]float32, len(scores))
		for at := first; at+step >= 0 && at+step < len(scores); at += step {
			own := make([]float32, tags)
			for i := range own {
				own[i] = scores[at+i] + told[at+i]
			}
			softmax(own)
			for j := range tags {
				var sum float64
				for i, p := range own {
					sum += float64(p) * math.Exp(float64(moves[i*from+j*to]))
				}
				told[at+step+j] = float32(math.Log(sum))
			}
		}
		return told
	}
	forward, backward := messages(0, tags, tags, 1), messages(len(scores)-tags, -tags, 1, tags)
	for i := range scores {
		scores[i] += forward[i] + backward[i]
	}
}

func (s *Segments) close() error {
	if s == nil {
		return nil
	}
	err := s.encoder.model.Close() // which waits for Classify
	if err == nil && s.classifier != nil {
		err, s.classifier = s.classifier.graph.Destroy(), nil
	}
	return err
}

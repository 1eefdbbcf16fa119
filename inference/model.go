package inference

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"regstream/config"
	"regstream/internal/onnx"
	"regstream/models"
)

// Info is what a model's bundle, its device and the settings together decide.
type Info struct {
	Name   string
	Digest [sha256.Size]byte // of the bundle, the device and the windows: all that a probability depends on
	Device string            // cpu or cuda

	Workers     int // how many batches to run at once
	BatchTokens int
	BatchWait   time.Duration

	// Bundle tells the pipeline how to make snippets of the probabilities.
	Bundle *onnx.Bundle

	longest int // the tokens in a full window, if batches are padded
}

// Model is a loaded token model. It is safe for concurrent use.
type Model struct {
	info   Info
	bundle *onnx.Bundle
	log    *slog.Logger

	tokenizerLoad errgroup.Group // sets the next two
	tokenizer     *onnx.Tokenizer
	windowing     onnx.Windowing

	// session gives the graph. One that few pages need is loaded by the first call.
	session func() (session, error)
	loaded  atomic.Pointer[session]
	buffers sync.Pool // of *[]int64, for a run's inputs

	// device runs a padded batch in a shape. It is nil if each window runs alone.
	device  func(ctx context.Context, batch []*Window, rows, length int) error
	tooMany atomic.Int64 // the fewest tokens for which the device has had no memory, or 0
}

// Open loads the token model that cfg names, on the device that it asks for.
func Open(ctx context.Context, cfg config.Config, log *slog.Logger) (*Model, error) {
	// Reading an export needs the runtime. The embedded bundle needs it only to run, so its tokenizer starts first.
	if cfg.Model != "" {
		if err := onnx.Load(cfg.ONNXRuntime); err != nil {
			return nil, err
		}
	}
	m, err := open(ctx, cfg, log)
	if err != nil {
		return nil, fmt.Errorf("model %s: %w", cmp.Or(cfg.Model, "(embedded)"), err)
	}
	return m, nil
}

func open(ctx context.Context, cfg config.Config, log *slog.Logger) (*Model, error) {
	bundle, err := onnx.OpenBundle(cfg.Model, models.Regions(), onnx.TokenClassification)
	if err != nil {
		return nil, err
	}
	if err := checkFindsRegions(bundle); err != nil {
		return nil, err
	}
	m, err := newModel(bundle, cfg.Window, cfg.Overlap, log)
	if err != nil {
		return nil, err
	}
	if err := m.chooseDevice(ctx, cfg); err != nil {
		return nil, errors.Join(err, m.Close())
	}
	m.info.Digest = m.digest()
	return m, nil
}

func (m *Model) digest() onnx.Digest {
	dependsOn := fmt.Appendf(nil, "%x %s %d %d", m.bundle.Digest, m.info.Device, m.windowing.Size, m.windowing.Overlap)
	return sha256.Sum256(dependsOn)
}

// newModel gives a model that has no graph yet. Its tokenizer loads in the background, beside that graph.
func newModel(bundle *onnx.Bundle, window, overlap int, log *slog.Logger) (*Model, error) {
	if err := checkGroups(bundle); err != nil {
		return nil, err
	}
	m := &Model{info: Info{Name: bundle.Name, Bundle: bundle}, bundle: bundle, log: log}
	m.buffers.New = func() any { return new([]int64) }
	m.tokenizerLoad.Go(func() (err error) {
		m.tokenizer, err = bundle.OpenTokenizer()
		if err != nil {
			return err
		}
		m.windowing, err = bundle.Windowing(m.tokenizer, window, overlap)
		return err
	})
	return m, nil
}

func checkFindsRegions(b *onnx.Bundle) error {
	boundaries := b.Classes("boundary")
	switch {
	case b.Segments.Identifier != "":
		return fmt.Errorf("it is for the identifier %s: name it in identifier_model", b.Segments.Identifier)
	case b.Classes(onnx.TagsHead) != nil && len(b.Heads) == 1:
		return nil
	case !slices.Contains(boundaries, "O") || !slices.Contains(boundaries, "B"):
		return errors.New(onnx.ManifestFile + ": heads needs one named boundary, with the classes O and B")
	case b.CutAt != "lines" && b.CutAt != "words":
		return fmt.Errorf("%s: cut_at is %q, not lines or words", onnx.ManifestFile, b.CutAt)
	}
	return nil
}

// Info describes the model.
func (m *Model) Info() Info { return m.info }

// Tokenize cuts a text of any length into windows.
func (m *Model) Tokenize(text string) (*Page, error) {
	encoding, err := m.tokenizer.Encode(text)
	if err != nil {
		return nil, err
	}
	page := &Page{Tokens: encoding.Tokens, encoding: encoding, prefix: m.tokenizer.Prefix(), suffix: m.tokenizer.Suffix()}
	page.cut(m.windowing, m.bundle.Groups)
	page.logits = m.logitsOnce(len(page.edges) - 1)
	return page, nil
}

// Run computes a batch of windows, from any pages, and stores the results in those pages. It stops early if ctx ends.
func (m *Model) Run(ctx context.Context, batch []*Window) error {
	if m.device != nil && len(batch) > 0 {
		return m.runPadded(ctx, batch)
	}
	// An int8 graph scales its activations by their range, so neighbours and padding would change a window's result.
	for i, window := range batch {
		if err := m.compute(ctx, batch[i:i+1], 1, window.Len(), window.tokens()); err != nil {
			return err
		}
	}
	return nil
}

// compute runs windows as one batch of so many rows, each padded to so many groups and tokens.
func (m *Model) compute(ctx context.Context, windows []*Window, rows, groups, tokens int) error {
	session, err := m.session()
	if err != nil {
		return err
	}
	buffer := m.buffers.Get().(*[]int64)
	defer m.buffers.Put(buffer)
	feed := newFeed(buffer, rows, groups, tokens, m.bundle.PadID)
	for row := range rows {
		// A row that only fills the shape repeats a window, since one with no token has no softmax.
		windows[min(row, len(windows)-1)].fill(feed, row)
	}
	return session.Run(ctx, feed, func(logits []float32) {
		for row, window := range windows {
			first := row*groups + len(window.page.prefix)
			window.page.logits().Keep(window.groups, logits[first*session.Width():])
		}
	})
}

// Close frees the model. If a call is still stuck in native code, Close leaves that memory alone and says so.
func (m *Model) Close() (err error) {
	_ = m.tokenizerLoad.Wait() // opening the model has reported its error
	if m.tokenizer != nil {
		err = m.tokenizer.Close()
	}
	if loaded := m.loaded.Load(); loaded != nil {
		err = errors.Join(err, (*loaded).Close())
	}
	return err
}

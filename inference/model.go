package inference

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"regstream/config"
	"regstream/internal/companion"
	"regstream/internal/snippet"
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

	// Companions is for the pipeline alone: the post-processing settings, and the other models.
	Companions any

	longest int // the tokens in a full window, if batches are padded
}

// Model is a loaded token model. It is safe for concurrent use.
type Model struct {
	info            Info
	heads           []headSpec
	groups          grouping
	window, overlap int // in page tokens, without the special ones
	tokenizer       *tokenizer
	session         *session
	wake            func() error // if not nil, it loads the session, which was left until it is needed
	log             *slog.Logger
	companions      companions

	// device runs a padded batch in a shape. It is nil if each window runs alone.
	device  func(ctx context.Context, batch []*Window, rows, length int) error
	tooMany atomic.Int64 // the fewest tokens for which the device has had no memory, or 0

	inUse  sync.RWMutex // read-locked while native code runs
	closed bool
}

var errClosed = errors.New("the model is closed")

// Open loads the models that cfg calls for, on the device that it asks for. It gives up when ctx ends, since a risk
// register can take a while: a download, and its examples.
func Open(ctx context.Context, cfg config.Config, log *slog.Logger) (*Model, error) {
	if cfg.Identifier != "rules" || cfg.Model != "" {
		if err := loadLibrary(cfg.ONNXRuntime); err != nil {
			return nil, err
		}
	}
	m := &Model{log: log}
	var loading errgroup.Group
	loading.Go(func() error { return m.companions.open(ctx, cfg, log) })
	rules, words, err := m.open(cfg)
	if err != nil {
		err = fmt.Errorf("model %s: %w", cmp.Or(cfg.Model, "(embedded)"), err)
	}
	if err = cmp.Or(err, loading.Wait()); err != nil {
		return nil, errors.Join(err, m.Close())
	}
	m.companions.Rules, m.companions.Words = rules, words
	m.info.Companions = m.companions.Set
	return m, nil
}

// prepare loads the tokenizer, and sets the windows. A window of 0 and an overlap of -1 are the bundle's own.
func (m *Model) prepare(b *bundle, window, overlap int) error {
	definition, err := fs.ReadFile(b.files, tokenizerFile)
	if err != nil {
		return err
	}
	if m.tokenizer, err = openTokenizer(definition); err != nil {
		return fmt.Errorf("%s: %w", tokenizerFile, err)
	}
	window, specials := cmp.Or(window, b.Window), m.tokenizer.specials()
	if window > b.Window || window <= specials {
		return fmt.Errorf("window is %d, and this model takes from %d to %d tokens", window, specials+1, b.Window)
	}
	m.heads, m.groups, m.window, m.overlap = b.Heads, b.Groups, window-specials, orOwn(overlap, b.Overlap*window/b.Window)
	if m.overlap >= m.window {
		return fmt.Errorf("overlap (%d) must be less than the %d tokens of text in a window of %d", m.overlap, m.window, window)
	}
	return nil
}

func (m *Model) open(cfg config.Config) (rules snippet.Rules, words companion.Words, err error) {
	b, err := openBundle(cfg.Model, models.Regions(), (*bundle).readHuggingFace)
	if err == nil {
		err = b.findsRegions()
	}
	if err == nil {
		err = m.prepare(b, cfg.Window, cfg.Overlap)
	}
	if err == nil {
		err = m.chooseDevice(b, cfg)
	}
	if err != nil {
		return rules, nil, err
	}
	m.info.Name, m.info.Digest = b.Name, sha256.Sum256(fmt.Appendf(nil, "%x %s %d %d", b.digest, m.info.Device, m.window, m.overlap))
	words, err = readWords(b)
	return snippet.Rules{
		CutAtLines: b.CutAt == "lines", Labels: b.Labels, Calibration: b.Calibration,
		IgnoreOThreshold: orOwn(cfg.IgnoreOThreshold, b.IgnoreOThreshold), MinSnippetLength: orOwn(cfg.MinSnippetLength, b.MinSnippetLength),
	}, words, err
}

func orOwn(setting, own int) int {
	if setting < 0 {
		return own
	}
	return setting
}

// Info describes the model.
func (m *Model) Info() Info { return m.info }

func (m *Model) encode(text string) (*Page, error) {
	m.inUse.RLock()
	defer m.inUse.RUnlock()
	if m.closed {
		return nil, errClosed
	}
	page, err := m.tokenizer.encode(text)
	if err == nil {
		page.model = m
	}
	return page, err
}

// Tokenize cuts a text of any length into windows.
func (m *Model) Tokenize(text string) (*Page, error) {
	page, err := m.encode(text)
	if err != nil {
		return nil, err
	}
	page.cut(m.window, m.overlap, m.groups)
	page.specs = m.heads
	for _, head := range m.heads {
		page.logits = append(page.logits, make([]float32, (len(page.edges)-1)*len(head.Classes)))
	}
	return page, nil
}

// Run computes a batch of windows, from any pages, and stores the results in those pages. It stops early if ctx ends.
func (m *Model) Run(ctx context.Context, batch []*Window) error {
	var own []*Window
	for i, w := range batch {
		if w.page.model == m {
			own = append(own, w)
		} else if err := w.page.model.run(ctx, batch[i:i+1]); err != nil { // an identifier's encoder
			return err
		}
	}
	return m.run(ctx, own)
}

func (m *Model) run(ctx context.Context, batch []*Window) error {
	m.inUse.RLock()
	defer m.inUse.RUnlock()
	if m.closed {
		return errClosed
	}
	if m.wake != nil && len(batch) > 0 {
		if err := m.wake(); err != nil {
			return err
		}
	}
	if m.device != nil && len(batch) > 0 {
		return m.runPadded(ctx, batch)
	}
	// An int8 graph scales its activations by their range, so neighbours and padding would change a window's result.
	for i := range batch {
		if err := m.session.run(ctx, batch[i:i+1], 1, batch[i].Len(), batch[i].tokens()); err != nil {
			return err
		}
	}
	return nil
}

// Close frees the model. If a call is still stuck in native code, Close leaves the memory alone and says so.
func (m *Model) Close() error {
	for deadline := time.Now().Add(2 * time.Second); !m.inUse.TryLock(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			return errors.New("close the model: it is still in use")
		}
	}
	defer m.inUse.Unlock()
	err := m.companions.close()
	if m.session != nil && !m.closed {
		err = errors.Join(err, m.session.graph.Destroy())
	}
	if m.tokenizer != nil && !m.closed {
		err = errors.Join(err, m.tokenizer.close())
	}
	m.closed = true
	return err
}

package inference

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"time"

	"regstream/config"
	"regstream/internal/onnx"
)

// taggerWait is short, because the document tier asks about one text at a time.
const taggerWait = time.Millisecond

// Tagger is one of regstream's smaller models, with its bundle's own windows. It is safe for concurrent use. On a GPU,
// calls that overlap share batches.
type Tagger struct {
	model *Model
	queue *queue // nil on a CPU
}

// OpenTagger loads a bundle on the device that cfg asks for, or on the CPU if it has no graph for CUDA. The runtime
// must be loaded.
func OpenTagger(ctx context.Context, bundle *onnx.Bundle, cfg config.Config, log *slog.Logger) (*Tagger, error) {
	m, err := newModel(bundle, 0, onnx.OwnOverlap, log)
	if err != nil {
		return nil, err
	}
	if bundle.Graphs.CUDA == "" || !cfg.TokenModelReadsPages() || !HasGPU() {
		cfg.Device = "cpu" // the token model says why, or fails
	}
	cfg.Batch.Wait = cmp.Or(cfg.Batch.Wait, taggerWait)
	reason, err := m.startOnDevice(ctx, cfg)
	if err != nil {
		return nil, errors.Join(err, m.Close())
	}
	if cfg.Device != "cpu" {
		m.logLoaded(reason)
	}
	t := &Tagger{model: m}
	if m.device != nil {
		t.queue = startQueue(m)
	}
	return t, nil
}

// Digest names all that the tagger's results depend on.
func (t *Tagger) Digest() onnx.Digest { return t.model.digest() }

// Batches reports whether the tagger gains from many calls at once.
func (t *Tagger) Batches() bool { return t.queue != nil }

// Tokenizer is the bundle's.
func (t *Tagger) Tokenizer() *onnx.Tokenizer { return t.model.tokenizer }

// Tag reads each of some texts by itself.
func (t *Tagger) Tag(ctx context.Context, texts []string) ([]*Page, error) {
	pages := make([]*Page, len(texts))
	var windows []*Window
	for i, text := range texts {
		page, err := t.model.Tokenize(text)
		if err != nil {
			return nil, err
		}
		pages[i] = page
		windows = append(windows, page.Windows...)
	}
	return pages, t.run(ctx, windows)
}

// TagRows is for a bundle that reads rows. Each input has the bundle's number of slots for each row.
func (t *Tagger) TagRows(ctx context.Context, ids, layout, cues []int64) (map[string]Head, error) {
	page := t.model.pageOfRows(ids, layout, cues)
	if err := t.run(ctx, page.Windows); err != nil {
		return nil, err
	}
	return page.logits().Heads(), nil
}

func (t *Tagger) run(ctx context.Context, windows []*Window) error {
	if t.queue == nil {
		return t.model.Run(ctx, windows)
	}
	return t.queue.run(ctx, windows)
}

// Close frees the model.
func (t *Tagger) Close() error {
	if t.queue != nil {
		t.queue.close()
	}
	return t.model.Close()
}

// pageOfRows makes a group of each row, with no special tokens.
func (m *Model) pageOfRows(ids, layout, cues []int64) *Page {
	slots := m.bundle.Rows.Slots
	rows := len(ids) / slots
	page := &Page{encoding: onnx.Encoding{IDs: ids, Layout: layout}, cues: cues, logits: m.logitsOnce(rows)}
	for row := range rows + 1 {
		page.edges = append(page.edges, row*slots)
	}
	for _, r := range m.windowing.Cover(rows) {
		page.Windows = append(page.Windows, &Window{page: page, groups: r})
	}
	return page
}

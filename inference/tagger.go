package inference

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"slices"

	"regstream/config"
	"regstream/models"
)

// Taggers are the annotators' models. One that the annotate setting doesn't need is nil.
type Taggers struct {
	Spans    *Tagger // of tokens, for sentences and references
	Headings *Tagger // of rows
	Risks    *Risks  // nil with no risk.register
}

// OpenTaggers loads the taggers alone. [Open] loads them too.
func OpenTaggers(ctx context.Context, cfg config.Config, log *slog.Logger) (t Taggers, err error) {
	wanted := cfg.Annotators()
	if err := loadLibrary(cfg.ONNXRuntime); err != nil {
		return t, err
	}
	if slices.Contains(wanted, "sentences") || slices.Contains(wanted, "references") || slices.Contains([]string{"graphseg", "sentence", "ensemble"}, cfg.Identifier) {
		if t.Spans, err = openTagger(cfg.Taggers.Spans, models.Spans(), "", "sentence", "reference"); err != nil {
			return t, fmt.Errorf("taggers.spans %s: %w", cmp.Or(cfg.Taggers.Spans, "(embedded)"), err)
		}
	}
	if slices.Contains(wanted, "headings") {
		if t.Headings, err = openTagger(cfg.Taggers.Headings, models.Headings(), rowsScheme, "part", "depth", "joins"); err != nil {
			return Taggers{}, errors.Join(fmt.Errorf("taggers.headings %s: %w", cmp.Or(cfg.Taggers.Headings, "(embedded)"), err), t.Close())
		}
	}
	if cfg.Risk.Register != "" {
		if t.Risks, err = openRisks(ctx, cfg.Risk, log); err != nil {
			return Taggers{}, errors.Join(err, t.Close())
		}
	}
	return t, nil
}

// Close frees the taggers.
func (t Taggers) Close() (err error) {
	for _, tagger := range []*Tagger{t.Spans, t.Headings} {
		if tagger != nil {
			err = errors.Join(err, tagger.model.Close())
		}
	}
	if t.Risks != nil {
		err = errors.Join(err, t.Risks.encoder.model.Close())
	}
	return err
}

// Tagger is a model that is too small to gain from a batch or a GPU. It is safe for concurrent use.
type Tagger struct {
	Digest [sha256.Size]byte // of its bundle
	model  *Model
}

func openTagger(dir string, embedded fs.FS, rows string, heads ...string) (*Tagger, error) {
	b, err := openBundle(dir, embedded, (*bundle).readHuggingFace)
	if err != nil {
		return nil, err
	}
	for _, head := range heads {
		if b.classes(head) == nil {
			return nil, fmt.Errorf("%s has no head named %s, so it is another kind of model", manifestFile, head)
		}
	}
	if b.Rows.Scheme != rows || (rows != "" && b.Rows.Slots != rowSlots) {
		return nil, fmt.Errorf("%s: rows is %q in %d slots, and this release computes %q", manifestFile, b.Rows.Scheme, b.Rows.Slots, rows)
	}
	t := &Tagger{Digest: b.digest, model: new(Model)}
	if err = t.model.prepare(b, 0, -1); err == nil && rows == "" {
		err = t.model.start(b, b.Graphs.CPU, onCPU)
	} else if err == nil {
		if t.model.session, err = newSession(b, b.Graphs.CPU, onCPU); err == nil {
			_, err = t.TagRows(context.Background(), []string{"a"}, make([]int64, rowSlots))
		}
	}
	if err != nil {
		return nil, errors.Join(err, t.model.Close())
	}
	return t, nil
}

// Tag gives a text's tokens, and each head's probabilities for them.
func (t *Tagger) Tag(ctx context.Context, text string) (Tokens, map[string]Head, error) {
	page, err := t.model.Tokenize(text)
	if err == nil {
		err = t.model.Run(ctx, page.Windows)
	}
	if err != nil {
		return Tokens{}, nil, err
	}
	return page.Tokens, page.Heads(), nil
}

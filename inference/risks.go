package inference

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"math"

	"regstream/config"
	"regstream/internal/companion"
	"regstream/internal/hub"
	"regstream/internal/risk"
	"regstream/models"
	"regstream/schemas"
)

// risks is a [companion.Risks].
type risks struct {
	digest  companion.Digest // of the register, the examples and the models
	encoder encoder
	mapper  *risk.Mapper
}

func (r *risks) Digest() companion.Digest { return r.digest }

func openRisks(ctx context.Context, cfg config.Risk, log *slog.Logger) (_ *risks, err error) {
	register, err := risk.ReadRegister(cfg.Register, log)
	if err != nil {
		return nil, fmt.Errorf("risk.register %s: %w", cfg.Register, err)
	}
	var examples []risk.Example
	if cfg.Examples != "" {
		if examples, err = risk.ReadExamples(cfg.Examples, register); err != nil {
			return nil, fmt.Errorf("risk.examples %s: %w", cfg.Examples, err)
		}
	}
	log.Info("embedding the risk register", "risks", len(register), "examples", len(examples))
	r := new(risks)
	if err := r.open(ctx, cfg.Encoder, register, examples); err != nil {
		return nil, fmt.Errorf("risk.encoder %s: %w", cmp.Or(cfg.Encoder, "(embedded)"), err)
	}
	return r, nil
}

func (r *risks) open(ctx context.Context, dir string, register []risk.Risk, examples []risk.Example) (err error) {
	if hub.IsName(dir) {
		if dir, err = hub.Fetch(ctx, dir, []string{"config.json"}, []string{tokenizerFile}, []string{"onnx/model_quantized.onnx", "onnx/model.onnx"}); err != nil {
			return err
		}
	}
	b, err := openBundle(dir, models.Risks(), (*bundle).readEncoderExport)
	ranking := b
	if err == nil && b.Ranker.File == "" {
		ranking, err = openBundle("", models.Risks(), nil)
	}
	if err != nil {
		return err
	}
	ranker, err := ranking.ranker()
	if err != nil {
		return err
	}
	if r.encoder, err = openEncoder(b); err != nil {
		return err
	}
	if r.mapper, err = risk.New(ctx, register, examples, r.encoder, ranker); err != nil {
		return errors.Join(err, r.encoder.model.Close())
	}
	hash := sha256.New()
	_, _ = fmt.Fprintf(hash, "%x %x %#v", b.digest, ranking.digest, examples) // a hash takes all
	for _, row := range register {
		_, _ = fmt.Fprintf(hash, "%q %q %q", row.ID, row.Description, row.Type)
	}
	r.digest = [sha256.Size]byte(hash.Sum(nil))
	return nil
}

func (r *risks) Map(ctx context.Context, text string, top int, least float64) (kept []schemas.Risk, err error) {
	ranked, err := r.mapper.Rank(ctx, text, top)
	for _, one := range ranked {
		if score := max(math.Round(one.Score*1e4), 1) / 1e4; score >= least {
			kept = append(kept, schemas.Risk{ID: one.ID, Score: score})
		}
	}
	return kept, err
}

func (r *risks) Signals(ctx context.Context, text string) (map[string]map[string]float32, error) {
	ranked, err := r.mapper.Rank(ctx, text, math.MaxInt32)
	all := map[string]map[string]float32{}
	for _, one := range ranked {
		all[one.ID] = map[string]float32{}
		for i, name := range risk.Features {
			all[one.ID][name] = float32(one.Features[i])
		}
	}
	return all, err
}

// ranker reads the bundle's.
func (b *bundle) ranker() (risk.Ranker, error) {
	if b.Ranker.Features != risk.Scheme {
		return risk.Ranker{}, fmt.Errorf("%s: ranker.features is %q, and this release computes %q", manifestFile, b.Ranker.Features, risk.Scheme)
	}
	trees, err := fs.ReadFile(b.files, b.Ranker.File)
	return risk.Ranker{Trees: trees, Calibration: b.Ranker.Calibration}, err
}

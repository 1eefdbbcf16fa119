package risk

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"log/slog"
	"math"

	"regstream/config"
	"regstream/internal/onnx"
	"regstream/internal/onnx/hub"
	"regstream/internal/page/encoder"
	"regstream/models"
	"regstream/schemas"
)

// Model maps statements to the risks in a register. It is safe for concurrent use.
type Model struct {
	digest  onnx.Digest
	encoder *encoder.Encoder
	mapper  *Mapper
}

// Open reads the register and its examples, and embeds them. The runtime must be loaded.
func Open(ctx context.Context, cfg config.Risk, log *slog.Logger) (*Model, error) {
	register, err := ReadRegister(cfg.Register, log)
	if err != nil {
		return nil, fmt.Errorf("risk.register %s: %w", cfg.Register, err)
	}
	var examples []Example
	if cfg.Examples != "" {
		examples, err = ReadExamples(cfg.Examples, register)
		if err != nil {
			return nil, fmt.Errorf("risk.examples %s: %w", cfg.Examples, err)
		}
	}
	log.Info("embedding the risk register", "risks", len(register), "examples", len(examples))
	model, err := open(ctx, cfg.Encoder, register, examples)
	if err != nil {
		return nil, fmt.Errorf("risk.encoder %s: %w", cmp.Or(cfg.Encoder, "(embedded)"), err)
	}
	return model, nil
}

func open(ctx context.Context, encoderName string, register []Risk, examples []Example) (*Model, error) {
	dir, err := folderOf(ctx, encoderName)
	if err != nil {
		return nil, err
	}
	embedder, err := encoder.Open(ctx, dir)
	if err != nil {
		return nil, err
	}
	ranker, rankerDigest, err := rankerFor(embedder.Bundle)
	if err != nil {
		return nil, errors.Join(err, embedder.Close())
	}
	mapper, err := New(ctx, register, examples, embedder, ranker)
	if err != nil {
		return nil, errors.Join(err, embedder.Close())
	}
	dependsOn := fmt.Appendf(nil, "%x %x %#v", embedder.Digest(), rankerDigest, examples)
	for _, row := range register {
		dependsOn = fmt.Appendf(dependsOn, "%q %q %q", row.ID, row.Description, row.Type)
	}
	return &Model{digest: sha256.Sum256(dependsOn), encoder: embedder, mapper: mapper}, nil
}

// folderOf fetches an encoder that is named as on a model hub.
func folderOf(ctx context.Context, encoderName string) (string, error) {
	if !hub.IsName(encoderName) {
		return encoderName, nil
	}
	graphs := []string{"onnx/model_quantized.onnx", "onnx/model.onnx"}
	return hub.Fetch(ctx, encoderName, []string{"config.json"}, []string{onnx.TokenizerFile}, graphs)
}

// rankerFor gives the ranker in an encoder's bundle, or else the embedded one, and the digest of its bundle.
func rankerFor(bundle *onnx.Bundle) (_ Ranker, _ onnx.Digest, err error) {
	if bundle.Ranker.File == "" {
		bundle, err = onnx.OpenBundle("", models.Risks(), onnx.NoExport)
		if err != nil {
			return Ranker{}, onnx.Digest{}, err
		}
	}
	if bundle.Ranker.Features != Scheme {
		return Ranker{}, onnx.Digest{}, onnx.SchemeError("ranker.features", bundle.Ranker.Features, Scheme)
	}
	trees, err := bundle.ReadFile(bundle.Ranker.File)
	return Ranker{Trees: trees, Calibration: bundle.Ranker.Calibration}, bundle.Digest, err
}

// Digest is of the register, the examples and the models.
func (m *Model) Digest() onnx.Digest { return m.digest }

// Close frees the encoder.
func (m *Model) Close() error { return m.encoder.Close() }

// Map gives a statement's top risks, from the likeliest, without those whose score is under least.
func (m *Model) Map(ctx context.Context, text string, top int, least float64) ([]schemas.Risk, error) {
	ranked, err := m.mapper.Rank(ctx, text, top)
	var kept []schemas.Risk
	for _, one := range ranked {
		if score := max(math.Round(one.Score*1e4), 1) / 1e4; score >= least {
			kept = append(kept, schemas.Risk{ID: one.ID, Score: score})
		}
	}
	return kept, err
}

// Signals gives what the ranker is told of each risk, by the risk's id and the signal's name.
func (m *Model) Signals(ctx context.Context, text string) (map[string]map[string]float32, error) {
	ranked, err := m.mapper.Rank(ctx, text, math.MaxInt32)
	all := map[string]map[string]float32{}
	for _, one := range ranked {
		all[one.ID] = map[string]float32{}
		for i, name := range Features {
			all[one.ID][name] = float32(one.Features[i])
		}
	}
	return all, err
}

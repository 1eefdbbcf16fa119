package identifier

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"regstream/config"
	"regstream/internal/onnx"
)

// Models are what an identifier needs besides the token model.
type Models struct {
	Words     Words      // nil if the token model's bundle has none
	Segmenter *Segmenter // nil for the identifiers token and rules
}

// OpenModels loads the word model from the token model's bundle, and the models of the identifier that cfg chooses.
func OpenModels(ctx context.Context, cfg config.Config, token *onnx.Bundle) (Models, error) {
	words, err := readWords(token)
	if err != nil {
		return Models{}, fmt.Errorf("model %s: %w", token.Name, err)
	}
	if cfg.Identifier == "token" || cfg.Identifier == "rules" {
		return Models{Words: words}, nil
	}
	if err := onnx.Load(cfg.ONNXRuntime); err != nil {
		return Models{}, err
	}
	segmenter, err := openSegmenter(ctx, cfg)
	if err != nil {
		return Models{}, fmt.Errorf("identifier_model %s: %w", cfg.IdentifierModel, err)
	}
	return Models{Words: words, Segmenter: segmenter}, nil
}

func openSegmenter(ctx context.Context, cfg config.Config) (*Segmenter, error) {
	name := cfg.Identifier
	if name == "ensemble" {
		name = "sentence"
	}
	bundle, err := onnx.OpenBundle(cfg.IdentifierModel, nil, onnx.NoExport)
	if err != nil {
		return nil, err
	}
	if err := checkClassifies(bundle, name); err != nil {
		return nil, err
	}
	cutter, err := OpenCutter(ctx, name, filepath.Join(cfg.IdentifierModel, "encoder"), cfg.Taggers.Spans)
	if err != nil {
		return nil, err
	}
	classifier, err := openClassifier(ctx, bundle, cutter.encoder.Bundle.Dimensions)
	if err != nil {
		return nil, errors.Join(err, cutter.Close())
	}
	return &Segmenter{cutter, classifier}, nil
}

// Close frees the models.
func (m Models) Close() error {
	if m.Segmenter == nil {
		return nil
	}
	return errors.Join(m.Segmenter.cutter.Close(), m.Segmenter.classifier.session.Close())
}

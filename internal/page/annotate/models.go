package annotate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"slices"

	"regstream/config"
	"regstream/internal/onnx"
	"regstream/internal/page/risk"
	"regstream/schemas"
)

// Models are the annotators' small models. One that the settings don't call for is nil.
type Models struct {
	Spans    SpanTagger
	Headings RowTagger
	Risks    RiskMapper
}

// RiskMapper is a *[risk.Model].
type RiskMapper interface {
	Digest() onnx.Digest
	Map(ctx context.Context, text string, top int, least float64) ([]schemas.Risk, error)
	Signals(ctx context.Context, text string) (map[string]map[string]float32, error)
	Close() error
}

// needs says which of the models the settings call for.
type needs struct{ spans, headings, risks bool }

func needsOf(cfg config.Config) needs {
	chosen := cfg.Annotators()
	return needs{
		spans:    slices.Contains(chosen, "sentences") || slices.Contains(chosen, "references"),
		headings: slices.Contains(chosen, "headings"),
		risks:    cfg.Risk.Register != "",
	}
}

// OpenModels loads the models of the annotators that cfg chooses.
func OpenModels(ctx context.Context, cfg config.Config, log *slog.Logger) (Models, error) {
	var m Models
	if err := m.open(ctx, cfg, log); err != nil {
		return Models{}, errors.Join(err, m.Close())
	}
	return m, nil
}

func (m *Models) open(ctx context.Context, cfg config.Config, log *slog.Logger) (err error) {
	need := needsOf(cfg)
	if need == (needs{}) {
		return nil
	}
	if err := onnx.Load(cfg.ONNXRuntime); err != nil {
		return err
	}
	if need.spans {
		m.Spans, err = OpenSpanTagger(ctx, cfg, log)
		if err != nil {
			return err
		}
	}
	if need.headings {
		m.Headings, err = openRowTagger(ctx, cfg, log)
		if err != nil {
			return named("taggers.headings", cfg.Taggers.Headings, err)
		}
	}
	if need.risks {
		risks, err := risk.Open(ctx, cfg.Risk, log)
		if err != nil {
			return err
		}
		m.Risks = risks
	}
	return nil
}

// named says which setting chose a model that failed to load.
func named(setting, dir string, err error) error {
	return fmt.Errorf("%s %s: %w", setting, cmp.Or(dir, "(embedded)"), err)
}

// only leaves out the models that are not needed, and fails if one that is needed was not opened.
func (m Models) only(need needs) (Models, error) {
	switch {
	case need.spans && m.Spans == nil:
		return m, errors.New("annotate has sentences or references, but the models were opened without them")
	case need.headings && m.Headings == nil:
		return m, errors.New("annotate has headings, but the models were opened without them")
	case need.risks && m.Risks == nil:
		return m, errors.New("risk.register is set, but the models were opened without it")
	}
	if !need.spans {
		m.Spans = nil
	}
	if !need.headings {
		m.Headings = nil
	}
	if !need.risks {
		m.Risks = nil
	}
	return m, nil
}

// Close frees the models.
func (m Models) Close() (err error) {
	for _, model := range []io.Closer{m.Spans, m.Headings, m.Risks} {
		if model != nil {
			err = errors.Join(err, model.Close())
		}
	}
	return err
}

package inference

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"

	"regstream/config"
	"regstream/internal/companion"
	"regstream/models"
)

// companions are the other models that the settings call for.
type companions struct {
	companion.Set
	closers []func() error
}

func (c *companions) open(ctx context.Context, cfg config.Config, log *slog.Logger) error {
	wanted := cfg.Annotators()
	segmented := cfg.Identifier != "token" && cfg.Identifier != "rules"
	spans := slices.Contains(wanted, "sentences") || slices.Contains(wanted, "references") || (segmented && cfg.Identifier != "blocks")
	headings, risks := slices.Contains(wanted, "headings"), cfg.Risk.Register != ""
	if !segmented && !spans && !headings && !risks {
		return nil
	} else if err := loadLibrary(cfg.ONNXRuntime); err != nil {
		return err
	}
	if segmented {
		s, err := openSegments(cfg)
		if err != nil && cfg.IdentifierModel != "" {
			return fmt.Errorf("identifier_model %s: %w", cfg.IdentifierModel, err)
		} else if err != nil {
			return err
		}
		c.Segments, c.closers = s, append(c.closers, s.close)
	}
	if spans {
		t, err := openTagger(cfg.Taggers.Spans, models.Spans(), "", "sentence", "reference")
		if err != nil {
			return fmt.Errorf("taggers.spans %s: %w", cmp.Or(cfg.Taggers.Spans, "(embedded)"), err)
		}
		c.Spans, c.closers = t, append(c.closers, t.model.Close)
	}
	if headings {
		t, err := openTagger(cfg.Taggers.Headings, models.Headings(), rowsScheme, "part", "depth", "joins")
		if err != nil {
			return fmt.Errorf("taggers.headings %s: %w", cmp.Or(cfg.Taggers.Headings, "(embedded)"), err)
		}
		c.Headings, c.closers = t, append(c.closers, t.model.Close)
	}
	if risks {
		r, err := openRisks(ctx, cfg.Risk, log)
		if err != nil {
			return err
		}
		c.Risks, c.closers = r, append(c.closers, r.encoder.model.Close)
	}
	return nil
}

func (c *companions) close() (err error) {
	for _, closer := range c.closers {
		err = errors.Join(err, closer())
	}
	return err
}

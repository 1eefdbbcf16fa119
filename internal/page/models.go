// Package page holds together the models that read a page. The packages below it each have one job on a page.
package page

import (
	"context"
	"errors"
	"io"
	"log/slog"

	"golang.org/x/sync/errgroup"

	"regstream/config"
	"regstream/inference"
	"regstream/internal/page/annotate"
	"regstream/internal/page/identifier"
)

// TokenModel is an *[inference.Model].
type TokenModel interface {
	identifier.TokenModel
	Run(ctx context.Context, batch []*inference.Window) error
}

// Models is the token model, and the small models that the settings call for. A pipeline takes it as its model, and
// then opens none of its own.
type Models struct {
	TokenModel
	Identifier identifier.Models
	Annotators annotate.Models

	opened []io.Closer
}

// Open loads all the models.
func Open(ctx context.Context, cfg config.Config, log *slog.Logger) (*Models, error) {
	m := new(Models)
	var loads errgroup.Group
	loads.Go(func() (err error) {
		m.Annotators, err = annotate.OpenModels(ctx, cfg, log)
		return err
	})
	token, err := inference.Open(ctx, cfg, log)
	annotatorsErr := loads.Wait()
	m.opened = append(m.opened, m.Annotators)
	if err != nil {
		return nil, errors.Join(err, m.Close())
	}
	m.TokenModel = token
	m.opened = append(m.opened, token)
	if annotatorsErr != nil {
		return nil, errors.Join(annotatorsErr, m.Close())
	}
	return m.withIdentifier(ctx, cfg)
}

// OpenBeside loads the small models for a token model that is open already, and that Close leaves open. If that is
// one of these, nothing is loaded.
func OpenBeside(ctx context.Context, token TokenModel, cfg config.Config, log *slog.Logger) (*Models, error) {
	if all, ok := token.(*Models); ok {
		return &Models{TokenModel: all.TokenModel, Identifier: all.Identifier, Annotators: all.Annotators}, nil
	}
	annotators, err := annotate.OpenModels(ctx, cfg, log)
	if err != nil {
		return nil, err
	}
	m := &Models{TokenModel: token, Annotators: annotators, opened: []io.Closer{annotators}}
	return m.withIdentifier(ctx, cfg)
}

func (m *Models) withIdentifier(ctx context.Context, cfg config.Config) (_ *Models, err error) {
	m.Identifier, err = identifier.OpenModels(ctx, cfg, m.Info().Bundle)
	if err != nil {
		return nil, errors.Join(err, m.Close())
	}
	m.opened = append(m.opened, m.Identifier)
	return m, nil
}

// Close frees the models that were loaded for m.
func (m *Models) Close() (err error) {
	for _, model := range m.opened {
		err = errors.Join(err, model.Close())
	}
	return err
}

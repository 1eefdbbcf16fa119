// Package evaluate is `regstream eval`: it scores snippets against labelled regions.
package evaluate

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"slices"
	"time"

	"regstream/internal/labels/evaluate/texts"
	"regstream/internal/labels/labelled"
	"regstream/internal/source"
	"regstream/pipeline"
	"regstream/schemas"
)

// Gold is labelled pages, and the snippets that have been found on them.
type Gold struct {
	// Texts is set in place of the pages if the file has labelled texts, for the annotators.
	Texts *texts.Gold

	pages   []*Page
	byKey   map[labelled.Key]*Page
	ignored int // snippets on other pages
}

// Load reads the pages of a split and a theme, either of which may be "" for all. A bad line is an error, since
// figures without it would mislead.
func Load(path string, stdin io.Reader, split, theme string) (*Gold, error) {
	g := &Gold{byKey: map[labelled.Key]*Page{}}
	err := source.EachRecord(path, stdin, func(line []byte) error { return g.add(line, split, theme) })
	hasTexts := g.Texts != nil && g.Texts.Len() > 0 && theme == "" // a text has no theme
	switch {
	case err != nil:
		return g, err
	case len(g.pages) > 0 || hasTexts:
		return g, nil
	case split != "" || theme != "":
		return g, fmt.Errorf("%s: no page has that split and theme", path)
	}
	return g, fmt.Errorf("%s has no pages", path)
}

func (g *Gold) add(line []byte, split, theme string) error {
	if g.Texts == nil && len(g.pages) == 0 && texts.Takes(line) {
		g.Texts = &texts.Gold{Split: split}
	}
	if g.Texts != nil {
		return g.Texts.Add(line)
	}
	labels, err := labelled.Parse(line)
	if err != nil {
		return err
	}
	if differs(split, labels.Split) || differs(theme, labels.Theme) {
		return nil
	}
	key := labelled.KeyOf(labels.Page)
	if g.byKey[key] != nil {
		return fmt.Errorf("%s is there twice", key)
	}
	page := &Page{Page: labels}
	g.byKey[key] = page
	g.pages = append(g.pages, page)
	return nil
}

// differs is false if nothing is wanted.
func differs(want, got string) bool { return want != "" && want != got }

// Unplaced counts the regions that align could not place, and that are therefore not scored.
func (g *Gold) Unplaced() (regions int) {
	for _, page := range g.pages {
		regions += page.Unplaced
	}
	return regions
}

// Predict runs the pages through the pipeline.
func (g *Gold) Predict(ctx context.Context, p pipeline.Pipeline, log *slog.Logger) error {
	feed := func(ctx context.Context, submit pipeline.Submit) error {
		for _, page := range g.pages {
			if err := submit(ctx, pipeline.Input{Page: page.Page.Page}); err != nil {
				return err
			}
		}
		return nil
	}
	withHeadings := slices.Contains(p.Config.Annotators(), "headings")
	done := 0
	reported := time.Now()
	collect := func(_ context.Context, outputs []*pipeline.Output) error {
		for _, out := range outputs {
			if out.Fault != nil {
				return errors.New(out.Describe())
			}
			g.byKey[labelled.KeyOf(out.Page)].take(out.Result, withHeadings)
		}
		done += len(outputs)
		if time.Since(reported) > 5*time.Second {
			log.Info("scoring", "page", fmt.Sprintf("%d/%d", done, len(g.pages)))
			reported = time.Now()
		}
		return nil
	}
	if err := p.Run(ctx, feed, collect); err != nil {
		return err
	}
	return ctx.Err()
}

func (p *Page) take(result *schemas.PageResult, withHeadings bool) {
	if withHeadings {
		p.Headings = append([]schemas.Heading{}, result.Headings...)
	}
	for _, s := range result.Snippets {
		region := labelled.Region{Start: s.Start, End: s.End, Kind: s.Kind, Label: s.Label}
		p.Snippets = append(p.Snippets, Snippet{region, s.Confidence})
	}
}

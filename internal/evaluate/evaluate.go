// Package evaluate is `regstream eval`: it scores snippets against labelled regions.
package evaluate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"slices"
	"time"

	"regstream/internal/evaluate/texts"
	"regstream/internal/labelled"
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
	err := source.EachRecord(path, stdin, func(line []byte) error {
		if g.Texts == nil && len(g.pages) == 0 && texts.Takes(line) {
			g.Texts = &texts.Gold{Split: split}
		}
		if g.Texts != nil {
			return g.Texts.Add(line)
		}
		page, err := labelled.Parse(line)
		if err != nil || cmp.Or(split, page.Split) != page.Split || cmp.Or(theme, page.Theme) != page.Theme {
			return err
		}
		key := labelled.KeyOf(page.Page)
		if g.byKey[key] != nil {
			return fmt.Errorf("%s is there twice", key)
		}
		g.byKey[key] = &Page{Page: page}
		g.pages = append(g.pages, g.byKey[key])
		return nil
	})
	switch {
	case err != nil, len(g.pages) > 0, g.Texts != nil && g.Texts.Len() > 0 && theme == "":
	case split+theme != "":
		err = fmt.Errorf("%s: no page has that split and theme", path)
	default:
		err = fmt.Errorf("%s has no pages", path)
	}
	return g, err
}

// Unplaced counts the regions that align could not place, and that are therefore not scored.
func (g *Gold) Unplaced() (regions int) {
	for _, page := range g.pages {
		regions += page.Unplaced
	}
	return regions
}

// Predict runs the pages through the pipeline.
func (g *Gold) Predict(ctx context.Context, p pipeline.Pipeline, log *slog.Logger) error {
	done, reported := 0, time.Now()
	err := p.Run(ctx, func(ctx context.Context, submit pipeline.Submit) error {
		for _, page := range g.pages {
			if err := submit(ctx, pipeline.Input{Page: page.Page.Page}); err != nil {
				return err
			}
		}
		return nil
	}, func(_ context.Context, outputs []*pipeline.Output) error {
		for _, out := range outputs {
			if out.Fault != nil {
				return errors.New(out.Describe())
			}
			page := g.byKey[labelled.KeyOf(out.Page)]
			if slices.Contains(p.Config.Annotators(), "headings") {
				page.Headings = append([]schemas.Heading{}, out.Result.Headings...)
			}
			for _, s := range out.Result.Snippets {
				page.Snippets = append(page.Snippets, Snippet{labelled.Region{Start: s.Start, End: s.End, Kind: s.Kind, Label: s.Label}, s.Confidence})
			}
		}
		if done += len(outputs); time.Since(reported) > 5*time.Second {
			log.Info("scoring", "page", fmt.Sprintf("%d/%d", done, len(g.pages)))
			reported = time.Now()
		}
		return nil
	})
	return cmp.Or(err, ctx.Err())
}

// ReadSnippets takes the snippets from a file, as extract prints them. It leaves out those under a confidence.
func (g *Gold) ReadSnippets(path string, stdin io.Reader, minConfidence float64) error {
	runes := map[*Page][]rune{}
	err := source.EachRecord(path, stdin, func(line []byte) error {
		var s struct {
			DocumentID  *string `json:"document_id"`
			PageNumber  *int    `json:"page_number"`
			Start, End  *int
			Text        *string
			Kind, Label string
			Confidence  *float64
		}
		if err := labelled.Unmarshal(line, &s); err != nil {
			return err
		} else if s.DocumentID == nil || s.PageNumber == nil || s.Start == nil || s.End == nil {
			return errors.New("a snippet needs document_id, page_number, start and end")
		}
		page := g.byKey[labelled.Key{DocumentID: *s.DocumentID, PageNumber: *s.PageNumber}]
		if page == nil {
			g.ignored++
			return nil
		} else if runes[page] == nil {
			runes[page] = []rune(page.Text)
		}
		switch start, end, confidence := *s.Start, *s.End, *cmp.Or(s.Confidence, new(0.0)); {
		case start < 0 || start >= end || end > len(runes[page]):
			return fmt.Errorf("the span %d-%d is outside the text", start, end)
		case confidence < 0 || confidence > 1:
			return fmt.Errorf("confidence is %g, and not from 0 to 1", confidence)
		case s.Text != nil && *s.Text != string(runes[page][start:end]):
			return fmt.Errorf("the snippet's text is not the page's text at %d-%d", start, end)
		case slices.ContainsFunc(page.Snippets, func(o Snippet) bool { return o.Start < end && start < o.End }):
			return fmt.Errorf("snippets overlap on %s; drop duplicates by id first", labelled.KeyOf(page.Page.Page))
		case s.Confidence == nil || confidence >= minConfidence:
			page.Snippets = append(page.Snippets, Snippet{labelled.Region{Start: start, End: end, Kind: s.Kind, Label: s.Label}, confidence})
		}
		return nil
	})
	for page := range runes {
		slices.SortFunc(page.Snippets, func(a, b Snippet) int { return a.Start - b.Start })
	}
	return err
}

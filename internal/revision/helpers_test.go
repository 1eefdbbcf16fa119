package revision_test

import (
	"context"
	"fmt"
	"log/slog"
	"strings"
	"sync"
	"testing"

	"regstream/config"
	"regstream/inference"
	"regstream/internal/fixture"
	"regstream/internal/revision"
	"regstream/pipeline"
	"regstream/schemas"
)

var model = sync.OnceValues(func() (*inference.Model, error) {
	cfg := config.Default()
	cfg.Device = "cpu"
	return inference.Open(context.Background(), cfg, slog.New(slog.DiscardHandler))
})

// read runs the model on a document whose pages are parted by form feeds.
func read(t *testing.T, text string) (results []*schemas.PageResult) {
	t.Helper()
	m, err := model()
	fixture.Must(t, err)
	pages := strings.Split(text, "\f")
	fixture.Must(t, pipeline.Pipeline{Config: config.Default(), Model: m}.Run(t.Context(), func(ctx context.Context, submit pipeline.Submit) error {
		for i, page := range pages {
			fixture.Must(t, submit(ctx, pipeline.Input{Page: &schemas.Page{DocumentID: "d", PageNumber: i + 1, PageCount: len(pages), Text: page}}))
		}
		return nil
	}, func(_ context.Context, outputs []*pipeline.Output) error {
		for _, out := range outputs {
			results = append(results, out.Result)
		}
		return nil
	}))
	return results
}

// given makes results with no model, from a document whose snippets are in ⟦⟧ and whose headings are in ⟪⟫.
func given(text string) (results []*schemas.PageResult) {
	pages := strings.Split(text, "\f")
	for i, page := range pages {
		r := &schemas.PageResult{Page: schemas.Page{DocumentID: "d", PageNumber: i + 1, PageCount: len(pages)}, Model: "m"}
		var plain []rune
		start := 0
		for _, c := range page {
			switch c {
			case '⟦', '⟪':
				start = len(plain)
			case '⟧':
				r.Snippets = append(r.Snippets, schemas.Finding{Start: start, End: len(plain), Confidence: 0.9, Kind: "obligation"})
			case '⟫':
				r.Roles = append(r.Roles, schemas.Role{Start: start, End: len(plain), Role: "heading"})
			default:
				plain = append(plain, c)
			}
		}
		r.Text, results = string(plain), append(results, r)
	}
	return results
}

func next(tb testing.TB, previous *revision.Revision, pages []*schemas.PageResult) *revision.Revision {
	tb.Helper()
	m, err := model()
	if err != nil {
		tb.Fatal(err)
	}
	judge, err := revision.NewJudge(config.Default(), m)
	if err == nil {
		previous, err = revision.Next(tb.Context(), previous, pages, judge)
	}
	if err != nil {
		tb.Fatal(err)
	}
	return previous
}

// summary gives each change's type and citation, and what an amendment deletes and inserts.
func summary(r *revision.Revision) string {
	var all []string
	for _, c := range r.Changes {
		text := c.Type
		if c.Before != nil {
			text += " " + c.Before.Citation
		}
		if c.After != nil && (c.Before == nil || c.After.Citation != c.Before.Citation) {
			text += " >" + c.After.Citation
		}
		for _, e := range c.Diff {
			if e.Op != "" {
				text += fmt.Sprintf(" %s(%s)", e.Op[:3], strings.TrimSpace(e.Text))
			}
		}
		all = append(all, text)
	}
	return strings.Join(all, "; ")
}

func ids(r *revision.Revision) map[string]string {
	byCitation := map[string]string{}
	for _, p := range r.Version.Provisions() {
		byCitation[p.Citation] = p.ID
	}
	return byCitation
}

package inference_test

import (
	"context"
	"flag"
	"log/slog"
	"testing"

	"regstream/config"
	"regstream/inference"
	"regstream/internal/fixture"
	"regstream/internal/source"
	"regstream/pipeline"
	"regstream/schemas"
)

var feedPages = flag.String("feed.pages", fixture.PagesFile, "JSON Lines of pages for BenchmarkFeed")

// instant is a device that takes no time: it has each page's logits already.
type instant struct {
	*inference.Model
	done map[string]*inference.Page
}

func (m instant) Tokenize(text string) (*inference.Page, error) {
	page, err := m.Model.Tokenize(text)
	if done := m.done[text]; err == nil && done != nil {
		page.Replay(done)
	}
	return page, err
}

// BenchmarkFeed gives the pages a second of all stages but inference, from Avro to Avro, which is the most that a GPU can
// be fed.
func BenchmarkFeed(b *testing.B) {
	must := func(err error) {
		if err != nil {
			b.Fatal(err)
		}
	}
	model, err := inference.Open(b.Context(), config.Default(), slog.New(slog.DiscardHandler))
	must(err)
	defer model.Close()
	m := instant{model, map[string]*inference.Page{}}
	var records [][]byte
	must(source.EachRecord(*feedPages, nil, func(line []byte) error {
		page, err := source.JSONPage(line, config.Default())
		if err != nil || len(records) == 100 {
			return err
		}
		m.done[page.Text], err = model.Tokenize(page.Text)
		must(err)
		must(model.Run(b.Context(), m.done[page.Text].Windows))
		record, err := schemas.Encoder{}.Encode(page)
		records = append(records, record)
		return err
	}))
	for _, annotate := range []string{"none", "all"} {
		b.Run("annotate="+annotate, func(b *testing.B) {
			p := pipeline.Pipeline{Config: config.Default(), Model: m}
			p.Config.Annotate = []string{annotate}
			must(p.Run(b.Context(), func(ctx context.Context, submit pipeline.Submit) (err error) {
				for i := 0; i < b.N && err == nil; i++ {
					err = submit(ctx, pipeline.Input{Value: records[i%len(records)]})
				}
				return err
			}, encodeAll))
			b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "pages/s")
		})
	}
}

func encodeAll(_ context.Context, outputs []*pipeline.Output) error {
	for _, out := range outputs {
		if out.Fault != nil {
			return out.Fault
		}
		events := []schemas.Event{out.Result}
		for _, snippet := range out.Snippets() {
			events = append(events, snippet)
		}
		for _, event := range events {
			if _, err := (schemas.Encoder{}).Encode(event); err != nil {
				return err
			}
		}
	}
	return nil
}

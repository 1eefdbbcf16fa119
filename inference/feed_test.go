package inference_test

import (
	"context"
	"flag"
	"syscall"
	"testing"
	"time"

	"regstream/config"
	"regstream/inference"
	"regstream/internal/page"
	"regstream/internal/source"
	"regstream/internal/testkit/fixture"
	"regstream/pipeline"
	"regstream/schemas"
)

var feedPages = flag.String("feed.pages", fixture.PagesFile, "JSON Lines of pages for BenchmarkFeed")

// BenchmarkFeed gives the pages a second from Avro to Avro, on a simulated GPU that takes no time and with the cache
// off. That is the most that a GPU can be fed.
func BenchmarkFeed(b *testing.B) {
	must := func(err error) {
		if err != nil {
			b.Fatal(err)
		}
	}
	cfg := config.Default()
	cfg.Device, cfg.Limits.CacheBytes = "cuda", 0
	var records [][]byte
	must(source.EachRecord(*feedPages, nil, func(line []byte) error {
		page, err := source.JSONPage(line, cfg)
		if err != nil || len(records) == 100 {
			return err
		}
		record, err := schemas.Encoder{}.Encode(page)
		records = append(records, record)
		return err
	}))
	inference.SimulateGPU(b, inference.Instant)
	models, err := page.Open(b.Context(), cfg, quiet)
	must(err)
	defer models.Close()
	feed := func(cfg config.Config, pages int) {
		source := func(ctx context.Context, submit pipeline.Submit) (err error) {
			for i := 0; i < pages && err == nil; i++ {
				err = submit(ctx, pipeline.Input{Value: records[i%len(records)]})
			}
			return err
		}
		must(pipeline.Pipeline{Config: cfg, Model: models}.Run(b.Context(), source, encodeAll))
	}
	cfg.Limits.StageTimeout = time.Hour // the CPU takes long over a GPU's batch
	feed(cfg, len(records))             // after this, the GPU knows every window
	for _, annotate := range []string{"none", "all"} {
		b.Run("annotate="+annotate, func(b *testing.B) {
			cfg.Annotate = []string{annotate}
			before := cpuTime()
			feed(cfg, b.N)
			b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "pages/s")
			b.ReportMetric(1000*(cpuTime()-before).Seconds()/float64(b.N), "CPU-ms/page")
		})
	}
}

func cpuTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // its arguments are sound
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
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

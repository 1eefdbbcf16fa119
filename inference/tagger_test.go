package inference_test

import (
	"context"
	"errors"
	"io/fs"
	"log/slog"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"

	"regstream/config"
	"regstream/inference"
	"regstream/internal/onnx"
	"regstream/internal/page"
	"regstream/internal/testkit/fixture"
	"regstream/models"
	"regstream/pipeline"
)

var quiet = slog.New(slog.DiscardHandler)

// watched is a graph that tells of each run, and fails if it is told to.
type watched struct {
	inference.Session
	watch func(onnx.Feed) error
}

func (w watched) Run(ctx context.Context, feed onnx.Feed, use func([]float32)) error {
	if err := w.watch(feed); err != nil {
		return err
	}
	return w.Session.Run(ctx, feed, use)
}

func openTagger(t *testing.T, files fs.FS, device string) *inference.Tagger {
	t.Helper()
	fixture.Must(t, onnx.Load(""))
	bundle, err := onnx.OpenBundle("", files, onnx.NoExport)
	fixture.Must(t, err)
	bundle.Window, bundle.Overlap = 48, 8 // few shapes to warm up
	cfg := config.Default()
	cfg.Device, cfg.Batch.Tokens = device, 192
	tagger, err := inference.OpenTagger(t.Context(), bundle, cfg, quiet)
	fixture.Must(t, err)
	t.Cleanup(func() { fixture.Must(t, tagger.Close()) })
	return tagger
}

func wantNear(t *testing.T, got, want map[string]inference.Head) {
	t.Helper()
	for name, head := range want {
		for i, p := range head.Probabilities {
			if own := got[name].Probabilities[i]; !(math.Abs(float64(own-p)) < 0.05) {
				t.Fatalf("probability %d of %s is %.3f in a padded batch, want about %.3f", i, name, own, p)
			}
		}
	}
}

// The CPU provider stands in for CUDA.
func TestTheTaggersCUDAGraphsInPaddedBatchesAgreeWithInt8(t *testing.T) {
	inference.SimulateGPU(t, func(b *onnx.Bundle) (inference.Session, error) {
		return b.OpenSession(b.Graphs.CUDA, onnx.CPU)
	})
	texts := strings.Split(fixture.Pages(t)[0].Page.Text, "\n\n")
	want, err := openTagger(t, models.Spans(), "cpu").Tag(t.Context(), texts)
	fixture.Must(t, err)
	got, err := openTagger(t, models.Spans(), "cuda").Tag(t.Context(), texts)
	fixture.Must(t, err)
	for i := range texts {
		wantNear(t, got[i].Heads(), want[i].Heads())
	}

	rng := rand.New(rand.NewPCG(1, 0))
	slots := make([]int64, 12*101)
	for i := range slots {
		slots[i] = rng.Int64N(140)
	}
	wantRows, err := openTagger(t, models.Headings(), "cpu").TagRows(t.Context(), slots, slots, slots)
	fixture.Must(t, err)
	gotRows, err := openTagger(t, models.Headings(), "cuda").TagRows(t.Context(), slots, slots, slots)
	fixture.Must(t, err)
	wantNear(t, gotRows, wantRows)
}

func TestATextThatFailsItsBatchFailsNoOtherCall(t *testing.T) {
	const poison = 2924 // the token "bank"
	errBadToken := errors.New("bad token")
	inference.SimulateGPU(t, func(b *onnx.Bundle) (inference.Session, error) {
		gpu, err := inference.Instant(b)
		return watched{gpu, func(feed onnx.Feed) error {
			if slices.Contains(feed.IDs, poison) {
				return errBadToken
			}
			return nil
		}}, err
	})
	synctest.Test(t, func(t *testing.T) {
		tagger := openTagger(t, models.Spans(), "cuda")
		var calls sync.WaitGroup
		for text, want := range map[string]error{"a firm": nil, "a bank": errBadToken, "a fund": nil} {
			calls.Go(func() {
				if _, err := tagger.Tag(t.Context(), []string{text}); !errors.Is(err, want) {
					t.Errorf("Tag(%q) gave %v, want %v", text, err, want)
				}
			})
		}
		calls.Wait()
	})
}

func TestOnAGPUPagesShareTheTaggersBatchesAndGetTheirOwnAnnotations(t *testing.T) {
	var mutex sync.Mutex
	runs := map[string]int{}
	inference.SimulateGPU(t, func(b *onnx.Bundle) (inference.Session, error) {
		gpu, err := inference.Instant(b)
		return watched{gpu, func(onnx.Feed) error {
			mutex.Lock()
			defer mutex.Unlock()
			runs[b.Name]++
			return nil
		}}, err
	})
	pages := fixture.Pages(t)
	process := func(t *testing.T, device string, n int) (outputs []*pipeline.Output) {
		t.Helper()
		cfg := config.Default()
		cfg.Device, cfg.Limits.CacheBytes = device, 0
		all, err := page.Open(t.Context(), cfg, quiet)
		fixture.Must(t, err)
		defer func() { fixture.Must(t, all.Close()) }()
		clear(runs)
		source := func(ctx context.Context, submit pipeline.Submit) (err error) {
			for i := 0; i < n && err == nil; i++ {
				err = submit(ctx, pipeline.Input{Page: pages[i%len(pages)].Page})
			}
			return err
		}
		sink := func(_ context.Context, written []*pipeline.Output) error {
			outputs = append(outputs, written...)
			return nil
		}
		fixture.Must(t, pipeline.Pipeline{Config: cfg, Model: all}.Run(t.Context(), source, sink))
		return outputs
	}
	want := process(t, "cpu", len(pages))
	synctest.Test(t, func(t *testing.T) {
		const n = 100
		for i, out := range process(t, "cuda", n) {
			got, want := out.Result, want[i%len(pages)].Result
			for s := range min(len(got.Snippets), len(want.Snippets)) {
				got.Snippets[s].ID = want.Snippets[s].ID // which names the device
			}
			if !reflect.DeepEqual(got.Snippets, want.Snippets) || !reflect.DeepEqual(got.Headings, want.Headings) {
				t.Fatalf("page %d gave %+v, want %+v", i, got, want)
			}
		}
		for _, name := range []string{"spans", "headings"} {
			if runs[name] == 0 || runs[name] > n/4 {
				t.Errorf("%s ran on the GPU %d times for %d pages, want from 1 to %d", name, runs[name], n, n/4)
			}
		}
	})
}

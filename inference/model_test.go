package inference

import (
	"bytes"
	"context"
	"errors"
	"log/slog"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"regstream/config"
	"regstream/internal/onnx"
	"regstream/internal/testkit/fixture"
)

func openForTest(t *testing.T, cfg config.Config) *Model {
	t.Helper()
	cfg.Device = "cpu"
	m, err := Open(t.Context(), cfg, slog.New(slog.DiscardHandler))
	fixture.Must(t, err)
	t.Cleanup(func() { fixture.Must(t, m.Close()) })
	return m
}

// predict runs the fixture pages' windows, shuffled, in batches of a size, and returns each page's heads.
func predict(t *testing.T, m *Model, size int) []map[string]Head {
	t.Helper()
	var pages []*Page
	var windows []*Window
	for _, labelled := range fixture.Pages(t) {
		page, err := m.Tokenize(labelled.Page.Text)
		fixture.Must(t, err)
		pages, windows = append(pages, page), append(windows, page.Windows...)
	}
	rand.New(rand.NewPCG(uint64(size), 0)).Shuffle(len(windows), reflect.Swapper(windows))
	for batch := range slices.Chunk(windows, size) {
		fixture.Must(t, m.Run(t.Context(), batch))
	}
	var heads []map[string]Head
	for _, page := range pages {
		heads = append(heads, page.Heads())
	}
	return heads
}

// difference is the mean and the largest difference between two sets of boundary probabilities.
func difference(a, b []map[string]Head) (mean, most float64) {
	count := 0
	for page := range a {
		for i, p := range a[page]["boundary"].Probabilities {
			d := math.Abs(float64(p - b[page]["boundary"].Probabilities[i]))
			mean, most, count = mean+d, max(most, d), count+1
		}
	}
	return mean / float64(count), most
}

func TestOnACPUTheBatchChangesNoBit(t *testing.T) {
	m := openForTest(t, config.Default())
	if !reflect.DeepEqual(predict(t, m, 1), predict(t, m, 5)) {
		t.Error("the probabilities depend on the batch")
	}
}

// batched is the GPU's path, with the CPU provider standing in for CUDA, and a budget that is quick to warm up.
func batched(t *testing.T) *Model {
	t.Helper()
	m := openForTest(t, config.Default())
	fixture.Must(t, (*m.loaded.Load()).Close())
	m.useGPU(config.Batch{Tokens: 64})
	fixture.Must(t, m.start(t.Context(), m.bundle.Graphs.CUDA, onnx.CPU))
	m.info.BatchTokens = 8192
	return m
}

func TestTheFP16GraphInPaddedBatchesAgreesWithInt8(t *testing.T) {
	int8s, m := predict(t, openForTest(t, config.Default()), 1), batched(t)
	alone, padded := predict(t, m, 1), predict(t, m, 100)
	if _, most := difference(alone, padded); !(most < 0.01) {
		t.Errorf("padding moved a probability by %.4f", most)
	}
	if mean, _ := difference(int8s, padded); !(mean < 0.01) {
		t.Errorf("fp16 and int8 differ by %.4f on average", mean)
	}
}

func TestWithNoGPUAutoSaysWhyAndCUDAFails(t *testing.T) {
	devices := gpuDevices
	t.Cleanup(func() { gpuDevices = devices })
	for device, reason := range map[string]string{
		"/no/such/device": "no NVIDIA GPU is visible",
		os.DevNull:        "the CUDA provider did not load",
	} {
		gpuDevices = []string{device} // the tests load the runtime's CPU build
		var log bytes.Buffer
		cfg := config.Default()
		m, err := Open(t.Context(), cfg, slog.New(slog.NewTextHandler(&log, nil)))
		fixture.Must(t, err)
		fixture.Must(t, m.Close())
		explained := strings.Contains(log.String(), "device=cpu") && strings.Contains(log.String(), reason)
		if m.Info().Device != "cpu" || !explained {
			t.Errorf("auto chose %s and logged %s", m.Info().Device, &log)
		}
		cfg.Device = "cuda"
		_, err = Open(t.Context(), cfg, slog.Default())
		if err == nil || !strings.Contains(err.Error(), "device is cuda, but "+reason) {
			t.Errorf("cuda gave %v", err)
		}
	}
}

func TestAModelThatCannotWorkIsRefusedAtStartUp(t *testing.T) {
	edited := func(from, file, old, replacement string) config.Config {
		cfg := config.Default()
		cfg.Model = t.TempDir()
		fixture.Must(t, os.CopyFS(cfg.Model, os.DirFS(fixture.Path(from))))
		path := filepath.Join(cfg.Model, file)
		changed := bytes.Replace(fixture.Read(t, path), []byte(old), []byte(replacement), 1)
		fixture.Must(t, os.WriteFile(path, changed, 0o600))
		if old == "" {
			fixture.Must(t, os.Remove(path))
		}
		return cfg
	}
	for want, cfg := range map[string]config.Config{
		"no such folder":                          {Model: "/no/such/model"},
		"has neither a bundle's manifest.json":    {Model: t.TempDir()},
		"overlap (510) must be less than the 510": {Overlap: 510},
		"window is 513":                           {Window: 513},
		"tokenizer.json does not have the checks": edited("models/regions", "tokenizer.json", "bank", "bonk"),
		"format is 2":                             edited("models/regions", "manifest.json", `"format": 1`, `"format": 2`),
		"its labels call for":                     edited("models/regions", "manifest.json", `"body",`, ``),
		`id2label[0] is "LABEL_0"`:                edited("testdata/roberta", "config.json", `"0": "O"`, `"0": "LABEL_0"`),
		"has no model.onnx":                       edited("testdata/roberta", "model.onnx", "", ""),
	} {
		cfg.Device = "cpu"
		if _, err := Open(t.Context(), cfg, slog.Default()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestARunStopsWhenItsContextEnds(t *testing.T) {
	m := openForTest(t, config.Default())
	page, err := m.Tokenize(strings.Repeat("word ", 20_000))
	fixture.Must(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := m.Run(ctx, page.Windows); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	fixture.Must(t, m.Run(t.Context(), page.Windows[:1]))
}

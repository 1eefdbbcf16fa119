package check

import (
	"context"
	"encoding/json"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"regstream/config"
	"regstream/inference"
	"regstream/internal/page"
	"regstream/internal/testkit/fixture"
	"regstream/internal/testkit/kafkatest"
)

// simulatedGPU is a model on the CPU that says it is on a GPU. A broken one computes nothing.
type simulatedGPU struct {
	page.TokenModel
	broken bool
}

func (g simulatedGPU) Info() inference.Info {
	info := g.TokenModel.Info()
	info.Device = "cuda"
	return info
}

func (g simulatedGPU) Run(ctx context.Context, batch []*inference.Window) error {
	if g.broken {
		return nil
	}
	return g.TokenModel.Run(ctx, batch)
}

// withGPUGraph gives a copy of the default bundle in which the CPU runs the GPU's graph.
func withGPUGraph(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	fixture.Must(t, os.CopyFS(dir, os.DirFS(fixture.Path("models", "regions"))))
	path := filepath.Join(dir, "manifest.json")
	var manifest map[string]any
	fixture.Must(t, json.Unmarshal(fixture.Read(t, path), &manifest))
	graphs := manifest["graphs"].(map[string]any)
	graphs["cpu"] = graphs["cuda"]
	changed, err := json.Marshal(manifest)
	fixture.Must(t, err)
	fixture.Must(t, os.WriteFile(path, changed, 0o600))
	return dir
}

func TestAGPUIsComparedWithTheCPU(t *testing.T) {
	kafkatest.SkipOnApache(t)
	t.Parallel()
	bundle := withGPUGraph(t)
	for broken, want := range map[bool]string{false: OK, true: Failed} {
		d := device{config: config.Default(), log: slog.New(slog.DiscardHandler), copies: 1}
		d.config.Annotate = []string{"none"}
		d.open = func(ctx context.Context, cfg config.Config, log *slog.Logger) (*page.Models, error) {
			if cfg.Device == "cpu" {
				return page.Open(ctx, cfg, log)
			}
			cfg.Device = "cpu"
			cfg.Model = bundle
			models, err := page.Open(ctx, cfg, log)
			if err == nil {
				models.TokenModel = simulatedGPU{models.TokenModel, broken}
			}
			return models, err
		}
		report := new(Report)
		d.check(t.Context(), report.on("device"))
		t.Log(report.Findings)
		if got := report.Findings[0]; got.Status != want || !strings.Contains(got.Detail, "they agree on") {
			t.Errorf("with broken=%t the check gave %+v, want a comparison that is %s", broken, got, want)
		}
		if last := report.Findings[len(report.Findings)-1]; !broken && !strings.Contains(last.Detail, "a second") {
			t.Errorf("the check ended with %+v, want both speeds", last)
		}
	}
}

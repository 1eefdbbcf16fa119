package check

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"time"

	"regstream/config"
	"regstream/inference"
	"regstream/internal/demo"
	"regstream/internal/page"
	"regstream/pipeline"
	"regstream/schemas"
)

const (
	// timedCopies of the sample are enough to fill a GPU's batches, and take a few seconds on one core.
	timedCopies = 32
	// The two graphs have different precisions, so a boundary or a close call may differ. A GPU that computes wrongly
	// agrees on next to nothing.
	leastAgreement = 0.8

	useCPU  = "set device to cpu"
	mendGPU = "install the GPU build with the driver, CUDA and cuDNN that the manual names, or " + useCPU
)

// device checks the models, and on a GPU compares them with the CPU.
type device struct {
	config config.Config
	log    *slog.Logger
	open   func(context.Context, config.Config, *slog.Logger) (*page.Models, error)
	copies int // of the sample, for a comparison
}

// trial is what one device made of the sample.
type trial struct {
	device   string
	model    string
	pages    int
	snippets []*schemas.Snippet
	took     time.Duration
}

func (t trial) pagesPerSecond() float64 { return float64(t.pages) / t.took.Seconds() }

func (d device) check(ctx context.Context, report area) {
	chosen, err := d.try(ctx, d.config.Device, 1)
	switch {
	case err != nil && d.config.Device == "cuda":
		report.fail(err.Error(), mendGPU)
	case err != nil:
		report.fail(err.Error(), "check onnxruntime, model, and the other settings that name a bundle or a file")
	case chosen.device != "cpu":
		d.compare(ctx, chosen, report)
	default:
		report.ok(fmt.Sprintf("the model %s found %d snippets in the sample, on the CPU", chosen.model, len(chosen.snippets)))
		d.explainUnusedGPU(ctx, report)
	}
}

func (d device) explainUnusedGPU(ctx context.Context, report area) {
	if d.config.Device != "auto" || !d.config.TokenModelReadsPages() || !inference.HasGPU() {
		return
	}
	if _, err := d.try(ctx, "cuda", 1); err != nil {
		report.warn("there is a GPU, and it would not be used: "+err.Error(), mendGPU)
	}
}

func (d device) compare(ctx context.Context, gpu trial, report area) {
	cpu, err := d.try(ctx, "cpu", d.copies)
	if err != nil {
		report.warn("the GPU works, but the CPU could not be compared with it: "+err.Error(), "check the bundle's CPU graph")
		return
	}
	share := agreement(gpu.snippets, cpu.snippets)
	detail := fmt.Sprintf("the GPU found %d snippets and the CPU %d, and they agree on %.1f%% of their text",
		len(gpu.snippets), len(cpu.snippets), 100*share)
	if share < leastAgreement {
		report.fail(detail, useCPU+", and report this with the GPU's name and the driver's version")
		return
	}
	report.ok(detail)
	speeds := fmt.Sprintf("on %d pages, the GPU took %.1f a second, and the CPU %.1f",
		gpu.pages, gpu.pagesPerSecond(), cpu.pagesPerSecond())
	if gpu.took > cpu.took {
		report.warn(speeds, "see whether another program is using the GPU, or "+useCPU)
	} else {
		report.ok(speeds)
	}
}

// try runs so many copies of the sample on a CPU, and all of them on a GPU.
func (d device) try(ctx context.Context, name string, copies int) (_ trial, err error) {
	cfg := d.config
	cfg.Device = name
	models, err := d.open(ctx, cfg, d.log)
	if err != nil {
		return trial{}, err
	}
	defer func() { err = errors.Join(err, models.Close()) }()
	info := models.Info()
	if info.Device != "cpu" {
		copies = d.copies
	}
	pages := samplePages(copies)
	t := trial{device: info.Device, model: info.Name, pages: len(pages)}
	source := func(ctx context.Context, submit pipeline.Submit) error {
		for _, p := range pages {
			if err := submit(ctx, pipeline.Input{Page: p}); err != nil {
				return err
			}
		}
		return nil
	}
	sink := func(_ context.Context, outputs []*pipeline.Output) error {
		for _, out := range outputs {
			if out.Fault != nil {
				return errors.New("the sample's " + out.Describe())
			}
			t.snippets = append(t.snippets, out.Snippets()...)
		}
		return nil
	}
	began := time.Now()
	err = pipeline.Pipeline{Config: cfg, Model: models, Log: d.log}.Run(ctx, source, sink)
	t.took = time.Since(began)
	return t, err
}

// samplePages gives each page a heading of its own, so that no two are alike.
func samplePages(copies int) []*schemas.Page {
	var pages []*schemas.Page
	for range copies {
		for text := range strings.SplitSeq(demo.Sample, "\f") {
			number := len(pages) + 1
			text = fmt.Sprintf("Page %d\n\n%s", number, text)
			pages = append(pages, &schemas.Page{DocumentID: demo.SampleID, PageNumber: number, Text: text})
		}
	}
	return pages
}

// agreement is the share of two runs' snippet text that the other run has too, with the same kind. It is 1 if neither
// found any.
func agreement(a, b []*schemas.Snippet) float64 {
	total, shared := 0, 0
	for _, x := range a {
		total += x.End - x.Start
		for _, y := range b {
			if x.PageNumber == y.PageNumber && x.Kind == y.Kind {
				shared += 2 * max(0, min(x.End, y.End)-max(x.Start, y.Start))
			}
		}
	}
	for _, y := range b {
		total += y.End - y.Start
	}
	if total == 0 {
		return 1
	}
	return float64(shared) / float64(total)
}

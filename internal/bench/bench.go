// Package bench is `regstream bench`: it times a service from Kafka to Kafka, on the embedded broker.
//
// The service is a process of its own, so that its CPU time and memory are not mixed with the broker's.
package bench

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"slices"
	"time"

	"regstream/config"
	"regstream/internal/broker"
	"regstream/internal/httpserve"
	"regstream/internal/retry"
	"regstream/schemas"
)

// Job measures one set-up.
type Job struct {
	Name      string
	Config    config.Config // the service gets its settings, but for those of Kafka
	Command   []string      // of the service, which reads them from the environment
	Processes int
	Pages     []*schemas.Page
	// Duration is about how long each phase takes. The backlog has all the pages at least.
	Duration time.Duration
	Log      *slog.Logger
}

// Row is what was measured of a set-up. Times are in milliseconds.
type Row struct {
	Name           string             `json:"name"`
	PagesPerSecond float64            `json:"pages_per_second"`
	CPUPerPage     float64            `json:"cpu_ms_per_page"`
	PeakMB         float64            `json:"peak_mb"`
	Trickle        Latency            `json:"trickle"`
	Loaded         Latency            `json:"at_80_percent"`
	TrickleCPU     float64            `json:"trickle_cpu_ms_per_page"`
	Beside         Beside             `json:"beside_a_long_document"`
	IdleCPU        float64            `json:"idle_percent_of_a_core"`
	Stages         map[string]float64 `json:"stage_ms"` // at a trickle, if the service reports them
}

// Beside is a lone page that is published just after a long document on another partition.
type Beside struct {
	Pages    int     `json:"pages"` // of the document
	Page     float64 `json:"page_ms"`
	Document float64 `json:"document_ms"`
}

// Latency runs from just before a page is published to the arrival of its result at a subscriber.
type Latency struct {
	Pages int     `json:"pages"`
	Mean  float64 `json:"mean_ms"`
	P50   float64 `json:"p50_ms"`
	P99   float64 `json:"p99_ms"`
}

func milliseconds(d time.Duration) float64 { return float64(d.Microseconds()) / 1000 }

func latencyOf(times []time.Duration) Latency {
	slices.Sort(times)
	var sum time.Duration
	for _, t := range times {
		sum += t
	}
	n := len(times)
	return Latency{n, milliseconds(sum / time.Duration(n)), milliseconds(times[n/2]), milliseconds(times[(99*n+99)/100-1])}
}

// Run starts a broker, a collector that drops its spans and the service, and measures.
func (j Job) Run(ctx context.Context) (row Row, err error) {
	kafka, err := broker.Start("127.0.0.1:0", "")
	if err != nil {
		return row, err
	}
	defer kafka.Close()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return row, err
	}
	drop := http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { _, _ = io.Copy(io.Discard, r.Body) })
	defer httpserve.Serve(listener, &http.Server{Handler: drop}, 0, j.Log)()

	cfg, defaults := j.Config, config.Default()
	cfg.Brokers, cfg.TLS, cfg.SASL, cfg.Registry, cfg.Topics = kafka.ListenAddrs(), defaults.TLS, defaults.SASL, defaults.Registry, defaults.Topics
	cfg.Assemble.Enabled, cfg.Log.Level, cfg.Ingest, cfg.Console = false, "error", defaults.Ingest, defaults.Console
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	load, err := newLoad(ctx, cfg, j.Pages, fail)
	if err != nil {
		return row, err
	}
	defer load.close()
	service, err := start(cfg, j.Command, j.Processes, "http://"+listener.Addr().String(), fail)
	if err != nil {
		return row, err
	}
	defer func() { err = errors.Join(err, service.stop()) }()
	if row, err = j.measure(ctx, load, service); ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	return row, err
}

func (j Job) measure(ctx context.Context, load *load, service *service) (row Row, err error) {
	// phase gives the latencies of the pages that run publishes, and the service's CPU time for each.
	phase := func(name string, run func() ([]time.Duration, error)) (times []time.Duration, cpu float64) {
		if err != nil {
			return []time.Duration{0}, 0
		}
		j.Log.Info("measuring", "set-up", j.Name, "phase", name)
		before := service.cpu()
		if times, err = run(); err != nil {
			err = fmt.Errorf("%s: %w", name, err)
			return []time.Duration{0}, 0
		}
		return times, milliseconds(service.cpu()-before) / float64(len(times))
	}
	// The first pages wait for the processes to start and to share out the partitions.
	phase("start", func() ([]time.Duration, error) { return load.burst(ctx, 12) })
	if j.Processes > 1 {
		retry.Sleep(ctx, 3*time.Second)
	}
	guess, _ := phase("warm-up", func() ([]time.Duration, error) { return load.burst(ctx, 12) })

	rounds := max(1, int(12*j.Duration/max(slices.Max(guess), time.Millisecond))/len(j.Pages))
	backlog, cpu := phase("backlog", func() ([]time.Duration, error) { return load.burst(ctx, rounds*len(j.Pages)) })
	row = Row{Name: j.Name, PagesPerSecond: float64(len(backlog)) / slices.Max(backlog).Seconds(), CPUPerPage: cpu}

	stages := service.stages(ctx)
	trickle, cpu := phase("trickle", func() ([]time.Duration, error) { return load.oneByOne(ctx, j.Duration) })
	row.Trickle, row.TrickleCPU, row.Stages = latencyOf(trickle), cpu, service.stages(ctx).since(stages, len(trickle))
	loaded, _ := phase("80% load", func() ([]time.Duration, error) { return load.paced(ctx, 0.8*row.PagesPerSecond, j.Duration) })
	pages := min(400, 1+int(3*row.PagesPerSecond*j.Duration.Seconds()))
	beside, _ := phase("long document", func() ([]time.Duration, error) {
		return load.besideLong(ctx, pages, config.Default().Topics.Partitions)
	})
	row.Loaded, row.Beside, row.PeakMB = latencyOf(loaded), Beside{pages, milliseconds(beside[0]), milliseconds(beside[len(beside)-1])}, service.peakMB()

	if err == nil {
		retry.Sleep(ctx, j.Duration/5) // for the last commits
	}
	_, idle := phase("idle", func() ([]time.Duration, error) {
		retry.Sleep(ctx, j.Duration)
		return []time.Duration{0}, ctx.Err()
	})
	row.IdleCPU = 100 * idle / milliseconds(j.Duration)
	return row, err
}

// Package bench is `regstream bench`: it times a service from Kafka to Kafka, on the embedded broker.
//
// The service is a process of its own, so that its CPU time and memory are not mixed with the broker's.
package bench

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"net"
	"net/http"
	"slices"
	"time"

	"regstream/config"
	"regstream/internal/httpserve"
	"regstream/internal/kafka/broker"
	"regstream/schemas"
)

// Suite says what is measured.
type Suite string

// The cache is off in all but Versions, since the others repeat their pages.
const (
	Speed     Suite = "speed"     // the page tier's rate, latencies and memory
	Processes Suite = "processes" // its rate and memory on one backlog
	Versions  Suite = "versions"  // both tiers' CPU time for a new version of a document
)

// evenPartitions can be shared evenly by one, two or four processes.
const evenPartitions = 12

// Setup measures one set-up.
type Setup struct {
	Name      string
	Suite     Suite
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
	Suite          Suite              `json:"suite"`
	PagesPerSecond float64            `json:"pages_per_second"`
	CPUPerPage     float64            `json:"cpu_ms_per_page"`
	PeakMB         float64            `json:"peak_mb"`
	Trickle        Latency            `json:"trickle"`
	Loaded         Latency            `json:"at_80_percent"`
	TrickleCPU     float64            `json:"trickle_cpu_ms_per_page"`
	Beside         Beside             `json:"beside_a_long_document"`
	IdleCPU        float64            `json:"idle_percent_of_a_core"`
	Stages         map[string]float64 `json:"stage_ms"` // at a trickle, if the service reports them
	NewVersion     NewVersion         `json:"new_version,omitzero"`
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
	return Latency{
		Pages: n,
		Mean:  milliseconds(sum / time.Duration(n)),
		P50:   milliseconds(times[n/2]),
		P99:   milliseconds(times[(99*n+99)/100-1]),
	}
}

// Run starts a broker, a collector that drops its spans and the service, and measures.
func (s Setup) Run(ctx context.Context) (row Row, err error) {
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
	stopCollector := httpserve.Serve(listener, &http.Server{Handler: drop}, 0, s.Log)
	defer stopCollector()

	cfg := s.serviceConfig(kafka.ListenAddrs())
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	load, err := newLoad(ctx, cfg, s.Pages, fail)
	if err != nil {
		return row, err
	}
	defer load.close()
	service, err := start(cfg, s.Command, s.Processes, "http://"+listener.Addr().String(), fail)
	if err != nil {
		return row, err
	}
	defer func() { err = errors.Join(err, service.stop()) }()
	m := &measurement{setup: s, load: load, service: service, row: Row{Name: s.Name, Suite: s.Suite}}
	err = m.run(ctx)
	if ctx.Err() != nil {
		return m.row, context.Cause(ctx)
	}
	return m.row, err
}

// serviceConfig gives the settings of a service on the embedded broker.
func (s Setup) serviceConfig(brokers []string) config.Config {
	defaults := config.Default()
	cfg := s.Config
	cfg.Brokers = brokers
	cfg.TLS = defaults.TLS
	cfg.SASL = defaults.SASL
	cfg.OAuth = defaults.OAuth
	cfg.Registry = defaults.Registry
	cfg.Topics = defaults.Topics
	cfg.Ingest = defaults.Ingest
	cfg.Console = defaults.Console
	cfg.Assemble.Enabled = s.Suite == Versions
	if s.Suite != Versions {
		cfg.Limits.CacheBytes = 0
	}
	if s.Suite == Processes {
		cfg.Topics.Partitions = evenPartitions
	}
	cfg.Log.Level = "error"
	return cfg
}

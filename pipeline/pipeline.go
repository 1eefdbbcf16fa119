// Package pipeline finds the snippets on pages. It reads from a [Source] and writes to a [Sink], Kafka or not.
//
// Each input becomes a job, and every job passes through every stage, even one that has failed or been cancelled:
// a stage skips the work and hands it on. So a job always reaches the end, where it is put back in its partition's
// order, written, and its memory returned. Inputs are admitted by their bytes, so a slow stage slows the source.
package pipeline

import (
	"cmp"
	"context"
	"log/slog"
	"runtime"
	"sync"
	"time"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/metric"
	"go.opentelemetry.io/otel/trace"

	"regstream/config"
	"regstream/inference"
	"regstream/internal/page"
	"regstream/internal/page/annotate"
	"regstream/internal/page/cache"
	"regstream/internal/page/identifier"
	"regstream/schemas"
)

// Input is one record, or one page that is already decoded.
type Input struct {
	Page    *schemas.Page // if nil, Value is decoded
	Key     []byte
	Value   []byte
	Headers []schemas.Header // a traceparent here is continued

	// Where and when the record was published. With no Topic, all inputs keep one order.
	Topic     string
	Partition int
	Offset    int64
	Time      time.Time

	// Done, if not nil, is called once: with true when the sink has written the output, and with false if it never will.
	Done func(written bool)
}

// Output is what became of an [Input]: a result or a fault.
type Output struct {
	Input // with Page set, as far as it could be read

	// Context holds the page's span.
	Context context.Context
	Result  *schemas.PageResult
	// Fault says why there is no result. A sink sets it for a result that it had to refuse.
	Fault *schemas.RecordError
}

// Submit hands the pipeline an input, and blocks while the pipeline is full. If ctx ends later, the input is dropped
// unwritten, so the inputs of one partition should share a ctx. If Submit fails, Done is not called.
type Submit func(ctx context.Context, input Input) error

// Source submits inputs until it has no more or ctx ends. It may submit from a goroutine for each partition.
type Source func(ctx context.Context, submit Submit) error

// Sink writes outputs, in order, and returns once they are safe. It is never called concurrently. An error stops the
// pipeline.
type Sink func(ctx context.Context, outputs []*Output) error

// Model is what the pipeline needs of an *[inference.Model].
type Model interface {
	Info() inference.Info
	Tokenize(text string) (*inference.Page, error)
	Run(ctx context.Context, batch []*inference.Window) error
}

// Pipeline is a model and its surroundings. Config and Model are required. Each run loads the small models that
// Config calls for, such as the annotators'.
type Pipeline struct {
	Config config.Config
	Model  Model

	Lookup         schemas.Lookup // finds writers' schemas other than this release's
	Log            *slog.Logger   // default: slog's
	TracerProvider trace.TracerProvider
	MeterProvider  metric.MeterProvider // default for both: OpenTelemetry's global one
}

// run is the state of one call of [Pipeline.Run].
type run struct {
	config    config.Config
	model     Model
	finder    identifier.Finder
	annotator annotate.Annotator
	cache     *cache.Cache
	decoder   *schemas.Decoder
	log       *slog.Logger
	tracer    trace.Tracer
	metrics   *metrics
	workers   int

	failed context.Context // ends on an error that no page is to blame for
	fail   context.CancelCauseFunc
	stages sync.WaitGroup
}

const scope = "regstream/pipeline"

// Run processes everything that source submits, and returns when source has and all of that is written or dropped.
func (p Pipeline) Run(ctx context.Context, source Source, sink Sink) error {
	if err := p.Config.Validate(); err != nil {
		return err
	}
	p.Log = cmp.Or(p.Log, slog.Default())
	models, err := page.OpenBeside(ctx, p.Model, p.Config, p.Log)
	if err != nil {
		return err
	}
	defer models.Close()
	r, err := p.newRun(models)
	if err != nil {
		return err
	}
	defer r.fail(nil)
	ctx, stopSource := context.WithCancel(ctx)
	defer stopSource()
	context.AfterFunc(r.failed, stopSource)

	gate := r.newGate()
	decoded := r.stage("decode", gate.admitted, r.decode)
	recalled := r.stage("recall", decoded, r.recall)
	tokenized := r.stage("tokenize", recalled, r.tokenize)
	segmented := r.stage("segment", tokenized, r.segment)
	inferred := r.batchAndInfer(segmented)
	processed := r.stage("post-process", inferred, r.postProcess)
	annotated := r.wideStage("annotate", r.annotateWorkers(), processed, r.annotate)
	settled := r.stage("retry", annotated, r.retryAlone)
	stamped := r.stage("stamp", settled, r.stamp)
	r.stages.Go(func() { r.emit(stamped, sink) })

	err = source(ctx, gate.submit)
	close(gate.admitted)
	r.stages.Wait()
	closeErr := r.metrics.close()
	return cmp.Or(context.Cause(r.failed), err, closeErr)
}

func (p Pipeline) newRun(models *page.Models) (*run, error) {
	tracer := cmp.Or(p.TracerProvider, otel.GetTracerProvider()).Tracer(scope)
	annotator, err := annotate.New(p.Config, models.Annotators, tracer)
	if err != nil {
		return nil, err
	}
	finder, err := identifier.New(p.Config, p.Model, models.Identifier, annotator.Digest())
	if err != nil {
		return nil, err
	}
	metrics, err := newMetrics(cmp.Or(p.MeterProvider, otel.GetMeterProvider()).Meter(scope))
	if err != nil {
		return nil, err
	}
	r := &run{
		config:    p.Config,
		model:     p.Model,
		finder:    finder,
		annotator: annotator,
		cache:     cache.New(int(p.Config.Limits.CacheBytes)),
		decoder:   &schemas.Decoder{Lookup: p.Lookup},
		log:       p.Log,
		tracer:    tracer,
		metrics:   metrics,
		workers:   cmp.Or(p.Config.Workers, runtime.GOMAXPROCS(0)),
	}
	r.failed, r.fail = context.WithCancelCause(context.Background())
	return r, nil
}

// queueLength is the capacity of the channels between stages. The gate, not this, is what bounds memory.
const queueLength = 128

// stage starts workers that call work on each job, and returns the channel that they pass the jobs on to.
func (r *run) stage(name string, in <-chan *job, work func(*job)) <-chan *job {
	return r.wideStage(name, r.workers, in, work)
}

// wideStage is a stage with a number of workers of its own.
func (r *run) wideStage(name string, workers int, in <-chan *job, work func(*job)) <-chan *job {
	r.metrics.watchQueue(name, func() int { return len(in) })
	return r.spawn(workers, func(out chan<- *job) {
		for j := range in {
			work(j)
			out <- j
		}
	})
}

// spawn runs n copies of worker, and closes their channel when all have returned.
func (r *run) spawn(n int, worker func(out chan<- *job)) chan *job {
	out := make(chan *job, queueLength)
	r.stages.Go(func() {
		defer close(out)
		var workers sync.WaitGroup
		for range n {
			workers.Go(func() { worker(out) })
		}
		workers.Wait()
	})
	return out
}

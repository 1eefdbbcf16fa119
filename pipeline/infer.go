package pipeline

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/trace"

	"regstream/inference"
)

// flight is a job whose windows are with the batcher and its workers.
type flight struct {
	job *job

	mutex   sync.Mutex
	left    int             // windows yet to finish
	ctx     context.Context // holds the infer span, once the first window has started
	endSpan func(error)     // of the wait for a batch, and then of inference
	err     error
}

type window struct {
	*inference.Window
	flight *flight
	padded int
}

// Len is what the window takes of a batch's budget.
func (w window) Len() int { return w.padded }

// batchAndInfer splits jobs into windows, runs those in batches, and passes a job on when its last window is done.
func (r *run) batchAndInfer(in <-chan *job) <-chan *job {
	info := r.model.Info()
	batcher := inference.NewBatcher[window](info.BatchTokens, info.BatchWait)
	r.metrics.watchQueue("batch", batcher.Len)
	return r.spawn(1, func(out chan<- *job) {
		var workers sync.WaitGroup
		for range info.Workers {
			workers.Go(func() {
				for batch := batcher.Next(); batch != nil; batch = batcher.Next() {
					r.runBatch(batch, info, out)
				}
			})
		}
		for j := range in {
			if j.live() && len(j.plan.Windows) > 0 {
				batcher.Add(r.takeOff(j, info)...)
			} else {
				out <- j
			}
		}
		batcher.Close()
		workers.Wait()
	})
}

func (r *run) takeOff(j *job, info inference.Info) []window {
	f := &flight{job: j, left: len(j.plan.Windows)}
	_, f.endSpan = r.startStage(j.Context, "batch")
	windows := make([]window, f.left)
	for i, w := range j.plan.Windows {
		windows[i] = window{w, f, info.Padded(w.Len())}
	}
	return windows
}

func (r *run) runBatch(batch []window, info inference.Info, out chan<- *job) {
	var windows []*inference.Window
	var flights []*flight
	for _, w := range batch {
		if !r.begin(w.flight) {
			continue
		}
		windows = append(windows, w.Window)
		if !slices.Contains(flights, w.flight) {
			flights = append(flights, w.flight)
		}
	}
	var err error
	if len(windows) > 0 {
		ctx, span := r.startBatch(flights, windows, info)
		err = r.infer(ctx, windows)
		endSpan(span, err)
	}
	for _, w := range batch {
		if w.flight.finish(err) {
			out <- w.flight.job
		}
	}
}

func (r *run) infer(ctx context.Context, windows []*inference.Window) error {
	_, err := guard(ctx, r.config.Limits.StageTimeout, "infer", func(ctx context.Context) (struct{}, error) {
		return struct{}{}, r.model.Run(ctx, windows)
	})
	return err
}

// begin ends a page's wait at its first window, and reports whether the window is still worth running.
func (r *run) begin(f *flight) bool {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.ctx == nil {
		f.endSpan(nil)
		f.ctx, f.endSpan = r.startStage(f.job.Context, "infer")
	}
	return f.err == nil && f.ctx.Err() == nil
}

// finish counts a window as done, and reports whether it was the page's last.
func (f *flight) finish(err error) bool {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.err = cmp.Or(f.err, err)
	if f.left--; f.left > 0 {
		return false
	}
	f.endSpan(f.err)
	f.job.note(f.err)
	return true
}

// startBatch starts a span that links to each of its pages, as they do to it. A span has one parent, so it hangs under
// the first page that is sampled: it is then kept exactly when some page's trace needs it.
func (r *run) startBatch(flights []*flight, windows []*inference.Window, info inference.Info) (context.Context, trace.Span) {
	tokens := 0
	for _, w := range windows {
		tokens += w.Len()
	}
	links := make([]trace.Link, len(flights))
	for i, f := range flights {
		links[i].SpanContext = f.job.span.SpanContext()
	}
	parent := flights[max(0, slices.IndexFunc(links, func(l trace.Link) bool { return l.SpanContext.IsSampled() }))]
	// The batch outlives the cancellation of any one of its pages.
	ctx, span := r.tracer.Start(context.WithoutCancel(parent.ctx), "run batch", trace.WithLinks(links...), trace.WithAttributes(
		attribute.String("regstream.device", info.Device), attribute.Int("regstream.batch.pages", len(flights)),
		windowsKey.Int(len(windows)), tokensKey.Int(tokens)))
	for _, f := range flights {
		trace.SpanFromContext(f.ctx).AddLink(trace.Link{SpanContext: span.SpanContext()})
	}
	r.metrics.batchFill.Record(ctx, min(1, float64(tokens)/float64(info.BatchTokens)))
	return ctx, span
}

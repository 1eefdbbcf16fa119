package pipeline

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/trace"

	"regstream/inference"
	"regstream/internal/guard"
)

// pendingPage is a job whose windows are with the batcher and its workers.
type pendingPage struct {
	job *job

	mutex       sync.Mutex
	windowsLeft int
	inferring   context.Context // holds the infer span, once the first window has started
	endSpan     func(error)     // of the wait for a batch, and then of inference
	err         error
}

type window struct {
	*inference.Window
	page   *pendingPage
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
				batcher.Add(r.windowsOf(j, info)...)
			} else {
				out <- j
			}
		}
		batcher.Close()
		workers.Wait()
	})
}

// windowsOf starts a page's wait for a batch.
func (r *run) windowsOf(j *job, info inference.Info) []window {
	page := &pendingPage{job: j, windowsLeft: len(j.plan.Windows)}
	_, page.endSpan = r.startStage(j.Context, "batch")
	windows := make([]window, len(j.plan.Windows))
	for i, w := range j.plan.Windows {
		windows[i] = window{Window: w, page: page, padded: info.Padded(w.Len())}
	}
	return windows
}

func (r *run) runBatch(batch []window, info inference.Info, out chan<- *job) {
	var windows []*inference.Window
	var pages []*pendingPage
	for _, w := range batch {
		if !r.startWindow(w.page) {
			continue
		}
		windows = append(windows, w.Window)
		if !slices.Contains(pages, w.page) {
			pages = append(pages, w.page)
		}
	}
	var err error
	if len(windows) > 0 {
		ctx, span := r.startBatch(pages, windows, info)
		err = r.infer(ctx, windows)
		endSpan(span, err)
	}
	for _, w := range batch {
		if w.page.finishWindow(err) {
			out <- w.page.job
		}
	}
}

func (r *run) infer(ctx context.Context, windows []*inference.Window) error {
	return r.guarded(ctx, "infer", func(ctx context.Context) error { return r.model.Run(ctx, windows) })
}

// guarded turns a panic or a timeout in work into an error.
func (r *run) guarded(ctx context.Context, stage string, work func(context.Context) error) error {
	_, err := guard.Run(ctx, r.stageLimit(), stage, func(ctx context.Context) (struct{}, error) {
		return struct{}{}, work(ctx)
	})
	return err
}

// startWindow ends a page's wait at its first window, and reports whether the window is still worth running.
func (r *run) startWindow(page *pendingPage) bool {
	page.mutex.Lock()
	defer page.mutex.Unlock()
	if page.inferring == nil {
		page.endSpan(nil)
		page.inferring, page.endSpan = r.startStage(page.job.Context, "infer")
	}
	return page.err == nil && page.inferring.Err() == nil
}

// finishWindow counts a window as done, and reports whether it was the page's last.
func (p *pendingPage) finishWindow(err error) bool {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.err = cmp.Or(p.err, err)
	p.windowsLeft--
	if p.windowsLeft > 0 {
		return false
	}
	p.endSpan(p.err)
	p.job.note(p.err)
	return true
}

// startBatch starts a span that links to each of its pages, as they do to it. A span has one parent, so it hangs under
// the first page that is sampled: it is then kept exactly when some page's trace needs it.
func (r *run) startBatch(
	pages []*pendingPage, windows []*inference.Window, info inference.Info,
) (context.Context, trace.Span) {
	tokens := 0
	for _, w := range windows {
		tokens += w.Len()
	}
	links := make([]trace.Link, len(pages))
	for i, page := range pages {
		links[i].SpanContext = page.job.span.SpanContext()
	}
	firstSampled := slices.IndexFunc(links, func(link trace.Link) bool { return link.SpanContext.IsSampled() })
	// The batch outlives the cancellation of any one of its pages.
	parent := context.WithoutCancel(pages[max(0, firstSampled)].inferring)
	attributes := trace.WithAttributes(
		attribute.String("regstream.device", info.Device),
		attribute.Int("regstream.batch.pages", len(pages)),
		windowsKey.Int(len(windows)),
		tokensKey.Int(tokens),
	)
	ctx, span := r.tracer.Start(parent, "run batch", trace.WithLinks(links...), attributes)
	for _, page := range pages {
		trace.SpanFromContext(page.inferring).AddLink(trace.Link{SpanContext: span.SpanContext()})
	}
	r.metrics.batchFill.Record(ctx, min(1, float64(tokens)/float64(info.BatchTokens)))
	return ctx, span
}

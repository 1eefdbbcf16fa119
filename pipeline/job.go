package pipeline

import (
	"context"
	"errors"
	"fmt"

	"go.opentelemetry.io/otel/trace"

	"regstream/internal/page/annotate/heading"
	"regstream/internal/page/cache"
	"regstream/internal/page/identifier"
	"regstream/schemas"
)

// job is an input on its way through the stages. One goroutine has it at a time, except during inference.
type job struct {
	Output
	span     trace.Span
	sequence uint64 // its place in its partition
	release  func() // returns its share of the gate
	// submitted is the context that the partition's jobs share. Cancellation reaches their own ones in any order, so
	// only this can say that a job is dropped without letting a later one overtake it.
	submitted context.Context

	content *schemas.Page // all that the models see of the page
	entry   cache.Entry
	cached  bool // the result came from there

	text  []rune // the page's
	plan  identifier.Plan
	lines []heading.Line // what the model says of each, for the annotators
	// setback is a failure that may not be the page's fault, so the page gets a second try.
	setback error
}

// sound reports whether the job has neither failed nor been cancelled.
func (j *job) sound() bool { return j.Fault == nil && j.setback == nil && j.Context.Err() == nil }

// live reports whether there is still work to do on the job.
func (j *job) live() bool { return j.sound() && !j.cached }

// note records how a stage ended.
func (j *job) note(err error) {
	if fault, ok := errors.AsType[*schemas.RecordError](err); ok {
		j.Fault = fault
	} else if err != nil {
		j.setback = err
	}
}

// Describe gives an output's fault with the page that it is about, for people.
func (o *Output) Describe() string {
	switch page := o.Page; {
	case o.Fault == nil:
		return ""
	case page != nil && page.DocumentID != "" && page.PageNumber > 0:
		return fmt.Sprintf("page %d of %.200s: %s", page.PageNumber, page.DocumentID, o.Fault.Message)
	case o.Topic != "":
		return fmt.Sprintf("offset %d of %s partition %d: %s", o.Offset, o.Topic, o.Partition, o.Fault.Message)
	}
	return o.Fault.Message
}

// Snippets returns the result's snippets as events of their own.
func (o *Output) Snippets() []*schemas.Snippet {
	if o.Result == nil {
		return nil
	}
	page := &o.Result.Page
	text := []rune(page.Text)
	snippets := make([]*schemas.Snippet, len(o.Result.Snippets))
	for i, f := range o.Result.Snippets {
		snippets[i] = &schemas.Snippet{
			DocumentID: page.DocumentID, PageNumber: page.PageNumber, Finding: f,
			Text: string(text[f.Start:f.End]), Model: o.Result.Model, Metadata: page.Metadata,
		}
	}
	return snippets
}

// step runs one stage of a live job under a span of its own.
func (r *run) step(j *job, stage string, work func(ctx context.Context) error) {
	if !j.live() {
		return
	}
	ctx, end := r.startStage(j.Context, stage)
	err := work(ctx)
	end(err)
	j.note(err)
}

// Package extract is `regstream extract`: the pipeline from files to JSON Lines, with no Kafka.
package extract

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"io"
	"strings"

	"go.opentelemetry.io/otel/trace"

	"regstream/internal/document/provision"
	"regstream/internal/labels/labelstudio"
	"regstream/internal/source"
	"regstream/pipeline"
)

// Job is one run of the command.
type Job struct {
	Items  <-chan source.Item
	Out    io.Writer
	Refuse func(place string, err error) // is told of each item that gave no output, perhaps concurrently
	Judge  provision.Judge               // only for provisions and changes
}

// Pages prints the pages as they were read.
func (j Job) Pages(ctx context.Context) error {
	encoder := newEncoder(j.Out)
	return j.each(ctx, func(item source.Item) error { return encoder.Encode(item.Page) })
}

// Snippets prints each page's snippets, in order.
func (j Job) Snippets(ctx context.Context, p pipeline.Pipeline) error {
	buffered := bufio.NewWriter(j.Out)
	encoder := newEncoder(buffered)
	return j.run(ctx, p, func(out *pipeline.Output) error {
		for _, snippet := range out.Snippets() {
			if err := encoder.Encode(snippet); err != nil {
				return err
			}
		}
		return buffered.Flush()
	})
}

// PageResults prints each page's result, in order.
func (j Job) PageResults(ctx context.Context, p pipeline.Pipeline) error {
	encoder := newEncoder(j.Out)
	return j.run(ctx, p, func(out *pipeline.Output) error { return encoder.Encode(out.Result) })
}

// Tasks prints a JSON array of Label Studio's tasks, one for each page that has text.
func (j Job) Tasks(ctx context.Context, p pipeline.Pipeline) error {
	encoder, before := newEncoder(j.Out), "["
	err := j.run(ctx, p, func(out *pipeline.Output) error {
		if strings.TrimSpace(out.Result.Text) == "" {
			return nil
		}
		if _, err := io.WriteString(j.Out, before); err != nil {
			return err
		}
		before = ","
		return encoder.Encode(labelstudio.Task(out.Result))
	})
	if err == nil {
		_, err = io.WriteString(j.Out, strings.TrimPrefix(before, ",")+"]\n")
	}
	return err
}

func (j Job) run(ctx context.Context, p pipeline.Pipeline, show func(*pipeline.Output) error) error {
	return j.runNoting(ctx, p, func(source.Item) {}, show)
}

// runNoting is run, and tells note of each item as it goes in. That is in another goroutine than show's.
func (j Job) runNoting(
	ctx context.Context, p pipeline.Pipeline, note func(source.Item), show func(*pipeline.Output) error,
) error {
	from := func(ctx context.Context, submit pipeline.Submit) error {
		return j.each(ctx, func(item source.Item) error {
			note(item)
			return submit(trace.ContextWithSpanContext(ctx, item.Trace), pipeline.Input{Page: item.Page})
		})
	}
	err := p.Run(ctx, from, func(_ context.Context, outputs []*pipeline.Output) error {
		for _, out := range outputs {
			if out.Fault != nil {
				j.Refuse(out.Fault.Reason, errors.New(out.Describe()))
			} else if err := show(out); err != nil {
				return err
			}
		}
		return nil
	})
	if err == nil {
		err = ctx.Err() // pages may have been dropped after the last was read
	}
	return err
}

func (j Job) each(ctx context.Context, use func(source.Item) error) error {
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case item, more := <-j.Items:
			if !more {
				return ctx.Err()
			}
			if item.Err != nil {
				j.Refuse(item.Place, item.Err)
			} else if err := use(item); err != nil {
				return err
			}
		}
	}
}

func newEncoder(w io.Writer) *json.Encoder {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder
}

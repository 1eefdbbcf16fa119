package pipeline_test

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"regstream/config"
	"regstream/inference"
	"regstream/internal/testkit/fixture"
	"regstream/pipeline"
	"regstream/schemas"
)

const poison = "confidential"

// troubled is the real model, with a hook before each call.
type troubled struct {
	pipeline.Model
	tokenize func(text string)
	run      func(ctx context.Context, poisoned bool) error

	poisoned sync.Map // of the windows of the text poison
}

func (m *troubled) Tokenize(text string) (*inference.Page, error) {
	if m.tokenize != nil {
		m.tokenize(text)
	}
	page, err := m.Model.Tokenize(text)
	if text == poison {
		m.poisoned.Store(page.Windows[0], nil)
	}
	return page, err
}

func (m *troubled) Run(ctx context.Context, batch []*inference.Window) error {
	if m.run != nil {
		poisoned := slices.ContainsFunc(batch, func(w *inference.Window) bool { _, ok := m.poisoned.Load(w); return ok })
		if err := m.run(ctx, poisoned); err != nil {
			return err
		}
	}
	return m.Model.Run(ctx, batch)
}

// oneBatch has all of a test's pages wait for each other.
func oneBatch(c *config.Config) {
	c.Batch, c.Limits.StageTimeout = config.Batch{Tokens: 1 << 20, Wait: time.Hour}, 2*time.Second
}

func TestOnlyAPageThatKeepsFailingAloneIsToBlame(t *testing.T) {
	var panics, shortages atomic.Int64
	for name, c := range map[string]struct {
		model   *troubled
		reason  string // "" if the page gets through
		message string
	}{
		"a panic in tokenize": {&troubled{tokenize: func(text string) {
			if text == poison {
				panic(text)
			}
		}}, "panic", "tokenize panicked: a value of type string, and again alone"},
		"a panic in infer": {&troubled{run: func(_ context.Context, poisoned bool) error {
			return []error{nil}[count(poisoned)]
		}}, "panic", "infer panicked: runtime error: index out of range"},
		"an overrun": {&troubled{run: func(ctx context.Context, poisoned bool) error {
			if poisoned {
				<-ctx.Done()
			}
			return ctx.Err()
		}}, "timeout", "infer took over 2s (limits.stage_timeout), and again alone"},
		"an error on one page": {&troubled{run: func(_ context.Context, poisoned bool) error {
			return []error{nil, errors.New("bad id")}[count(poisoned)]
		}}, "model_error", "the model fails on this page only: bad id"},
		"one panic": {&troubled{run: func(context.Context, bool) error {
			if panics.Add(1) == 1 {
				panic("not again")
			}
			return nil
		}}, "", ""},
		"a GPU that is out of memory for a while": {&troubled{run: func(context.Context, bool) error {
			if shortages.Add(1) <= 8 {
				return errors.New("out of memory")
			}
			return nil
		}}, "", ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p, inputs := open(t, oneBatch), texts(duty, poison, duty)
			want := process(t, p, inputs...)
			c.model.Model = p.Model
			p.Model = c.model
			for i, got := range process(t, p, inputs...) {
				if i != 1 || c.reason == "" {
					if !reflect.DeepEqual(got.Result, want[i].Result) {
						t.Errorf("page %d gave %+v, %v", i, got.Result, got.Fault)
					}
				} else if got.Fault == nil || got.Fault.Reason != c.reason || !strings.Contains(got.Describe(), "page 2 of d: "+c.message) {
					t.Errorf("got %+v", got.Fault)
				}
			}
		})
	}
}

func TestADeviceThatFailsOrHangsStopsThePipelineAndBlamesNoPage(t *testing.T) {
	for want, run := range map[string]func(context.Context, bool) error{
		"run the model: device lost":     func(context.Context, bool) error { return errors.New("device lost") },
		"run the model: infer took over": func(ctx context.Context, _ bool) error { <-ctx.Done(); return ctx.Err() },
	} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			p := open(t, func(c *config.Config) { c.Limits.StageTimeout = time.Second })
			p.Model = &troubled{Model: p.Model, run: run}
			var outputs []*pipeline.Output
			if err := p.Run(
				t.Context(),
				from(texts(duty)...),
				into(&outputs),
			); err == nil || !strings.Contains(err.Error(), want) ||
				len(outputs) != 0 {
				t.Errorf("got %v and %d outputs", err, len(outputs))
			}
		})
	}
}

func TestAWaitForASchemaHoldsUpOnlyItsOwnPartition(t *testing.T) {
	p := open(t, func(c *config.Config) { c.Workers, c.Limits.InFlightBytes = 1, 1 })
	asked, otherWritten := make(chan struct{}), make(chan struct{})
	p.Lookup = func(context.Context, schemas.Ref) (string, error) {
		close(asked)
		<-otherWritten
		return "", schemas.ErrUnknownSchema
	}
	var outputs []*pipeline.Output
	fixture.Must(t, p.Run(t.Context(), func(ctx context.Context, submit pipeline.Submit) error {
		waiting := make(chan error)
		go func() { waiting <- submit(ctx, pipeline.Input{Topic: "t", Value: []byte{0, 0, 0, 0, 1}}) }()
		<-asked
		err := submit(
			ctx,
			pipeline.Input{Topic: "t", Partition: 1, Value: fixture.Pages(t)[1].JSON, Done: func(bool) { close(otherWritten) }},
		)
		return errors.Join(err, <-waiting)
	}, into(&outputs)))
	if len(outputs) != 2 || outputs[0].Result == nil || outputs[1].Fault.Reason != "unknown_schema" {
		t.Errorf("got %+v", outputs)
	}
}

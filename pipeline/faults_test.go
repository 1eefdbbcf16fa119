package pipeline_test

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"regstream/config"
	"regstream/inference"
	"regstream/pipeline"
)

// troubled is the real model, with a hook before each call.
type troubled struct {
	pipeline.Model
	tokenize func(text string)
	run      func(ctx context.Context, batch []*inference.Window) error
}

func (m troubled) Tokenize(text string) (*inference.Page, error) {
	if m.tokenize != nil {
		m.tokenize(text)
	}
	return m.Model.Tokenize(text)
}

func (m troubled) Run(ctx context.Context, batch []*inference.Window) error {
	if m.run != nil {
		if err := m.run(ctx, batch); err != nil {
			return err
		}
	}
	return m.Model.Run(ctx, batch)
}

const poison = "confidential" // one token

func hasPoison(batch []*inference.Window) bool {
	return slices.ContainsFunc(batch, func(w *inference.Window) bool { return w.Len() == 3 })
}

// oneBatch has all of a test's pages wait for each other.
func oneBatch(c *config.Config) {
	c.Batch, c.Limits.StageTimeout = config.Batch{Tokens: 1 << 20, Wait: time.Hour}, 2*time.Second
}

func TestOnlyAPageThatFailsTwiceIsToBlame(t *testing.T) {
	var calls atomic.Int64
	for name, c := range map[string]struct {
		model   troubled
		reason  string // "" if the page gets through
		message string
	}{
		"a panic in tokenize": {troubled{tokenize: func(text string) {
			if text == poison {
				panic(text)
			}
		}}, "panic", "tokenize panicked: a value of type string, and again alone"},
		"a panic in infer": {troubled{run: func(_ context.Context, batch []*inference.Window) error {
			if hasPoison(batch) {
				_ = batch[1000]
			}
			return nil
		}}, "panic", "infer panicked: runtime error: index out of range"},
		"an overrun": {troubled{run: func(ctx context.Context, batch []*inference.Window) error {
			if hasPoison(batch) {
				<-ctx.Done()
			}
			return ctx.Err()
		}}, "timeout", "infer took over 2s (limits.stage_timeout), and again alone"},
		"one panic": {troubled{run: func(_ context.Context, batch []*inference.Window) error {
			if len(batch) > 1 {
				panic("not again")
			}
			return nil
		}}, "", ""},
		"a GPU that is out of memory for a while": {troubled{run: func(_ context.Context, batch []*inference.Window) error {
			if hasPoison(batch) && calls.Add(1) <= 3 {
				return errors.New("out of memory")
			}
			return nil
		}}, "", ""},
	} {
		t.Run(name, func(t *testing.T) {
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

func TestAModelThatKeepsFailingStopsThePipelineAndBlamesNoPage(t *testing.T) {
	p, lost := open(t, nil), errors.New("device lost")
	p.Model = troubled{Model: p.Model, run: func(context.Context, []*inference.Window) error { return lost }}
	var outputs []*pipeline.Output
	if err := p.Run(t.Context(), from(texts(duty)...), into(&outputs)); !errors.Is(err, lost) || len(outputs) != 0 {
		t.Errorf("got %v and %d outputs", err, len(outputs))
	}
}

// Package guard keeps one input's panic or endless loop from stopping the process.
package guard

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"time"

	"regstream/schemas"
)

// Crash is a panic or an overrun.
type Crash struct {
	Reason  string // schemas.ReasonPanic or schemas.ReasonTimeout
	Message string
	Stack   string
}

func (c *Crash) Error() string { return c.Message }

// AsCrash gives the Crash in err, or nil.
func AsCrash(err error) *Crash {
	c, _ := errors.AsType[*Crash](err)
	return c
}

// Recovering turns a panic in work into a *[Crash].
func Recovering[T any](ctx context.Context, stage string, work func(context.Context) (T, error)) (value T, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			// Only the runtime's own messages are sure to hold no page text.
			text := fmt.Sprintf("a value of type %T", cause)
			if own, ok := cause.(runtime.Error); ok {
				text = own.Error()
			}
			err = &Crash{schemas.ReasonPanic, stage + " panicked: " + text, string(debug.Stack())}
		}
	}()
	return work(ctx)
}

// Limit is how long work may take, and the setting that says so.
type Limit struct {
	Timeout time.Duration
	Setting string
}

// Run runs work, and turns a panic or an overrun into a *[Crash]. A goroutine can't be killed, so one that overruns
// is left behind with its ctx ended: work must share nothing with its caller but what it returns.
func Run[T any](ctx context.Context, limit Limit, stage string, work func(context.Context) (T, error)) (T, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	type outcome struct {
		value T
		err   error
	}
	done := make(chan outcome, 1)
	go func() {
		value, err := Recovering(ctx, stage, work)
		done <- outcome{value, err}
	}()
	select {
	case o := <-done:
		return o.value, o.err
	case <-time.After(limit.Timeout):
		var zero T
		message := fmt.Sprintf("%s took over %s (%s)", stage, limit.Timeout, limit.Setting)
		return zero, &Crash{Reason: schemas.ReasonTimeout, Message: message}
	}
}

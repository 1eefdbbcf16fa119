package pipeline

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"time"

	"regstream/schemas"
)

// crash is a panic or an overrun. If it happens again with the page alone, the page is to blame.
type crash struct {
	reason  string
	message string
	stack   string
}

func (c *crash) Error() string { return c.message }

// recovering turns a panic in work into a *crash.
func recovering[T any](ctx context.Context, stage string, work func(context.Context) (T, error)) (value T, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			// Only the runtime's own messages are sure to hold no page text.
			text := fmt.Sprintf("a value of type %T", cause)
			if own, ok := cause.(runtime.Error); ok {
				text = own.Error()
			}
			err = &crash{schemas.ReasonPanic, stage + " panicked: " + text, string(debug.Stack())}
		}
	}()
	return work(ctx)
}

// guard runs work, and turns a panic or an overrun into a *crash. A goroutine can't be killed, so one that overruns
// is left behind with its ctx ended: work must share nothing with its caller but what it returns.
func guard[T any](ctx context.Context, timeout time.Duration, stage string, work func(context.Context) (T, error)) (T, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	type outcome struct {
		value T
		err   error
	}
	done := make(chan outcome, 1)
	go func() {
		value, err := recovering(ctx, stage, work)
		done <- outcome{value, err}
	}()
	select {
	case o := <-done:
		return o.value, o.err
	case <-time.After(timeout):
		var zero T
		return zero, &crash{reason: schemas.ReasonTimeout, message: fmt.Sprintf("%s took over %s (limits.stage_timeout)", stage, timeout)}
	}
}

func asCrash(err error) *crash {
	c, _ := errors.AsType[*crash](err)
	return c
}

package assemble

import (
	"context"

	"regstream/internal/kafka/events"
	"regstream/schemas"
)

// deadLetter is a dead letter, and the context of its trace.
type deadLetter struct {
	traced context.Context
	schemas.DeadLetter
}

// writeDeadLetters writes dead letters, and logs and counts them.
func (o *owner) writeDeadLetters(ctx context.Context, letters ...deadLetter) error {
	for _, l := range letters {
		traced := events.Letter{DeadLetter: l.DeadLetter, Traceparent: events.Traceparent(l.traced)}
		if err := o.writer.WriteLetters(ctx, traced); err != nil {
			return err
		}
		o.log.WarnContext(l.traced, "dead letter", "reason", l.Reason, "cause", l.Message)
		o.metrics.deadLetter(ctx, l.Reason)
	}
	return nil
}

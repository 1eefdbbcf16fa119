package events

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"regstream/config"
	"regstream/consumer"
	"regstream/internal/telemetry/tracing"
	"regstream/producer"
	"regstream/schemas"
)

// Writer writes the events that it was announced for. It is safe for concurrent use.
type Writer struct {
	client   *Client
	encoder  schemas.Encoder
	producer *producer.Producer

	transaction *consumer.Transaction // nil unless the writes are part of one
}

// Serve has a tier's group commit in transactions, if delivery is exactly-once.
func (w *Writer) Serve(group *consumer.Group) {
	if w.client.Config.Delivery == config.ExactlyOnce {
		group.UseTransactions(w.producer)
	}
}

// In gives a Writer whose writes are part of a transaction, or for nil of none.
func (w *Writer) In(transaction *consumer.Transaction) *Writer {
	within := *w
	within.transaction = transaction
	return &within
}

// Message encodes an event of a document, and gives it its topic and key.
func (w *Writer) Message(documentID string, event schemas.Event) (producer.Message, error) {
	value, err := w.encoder.Encode(event)
	return producer.Message{Topic: w.client.topicOf(event), Key: []byte(keyOf(documentID, event)), Value: value}, err
}

// Encode gives an event's value, for a caller that makes the message itself.
func (w *Writer) Encode(event schemas.Event) ([]byte, error) { return w.encoder.Encode(event) }

// Write returns once the messages are acknowledged, but for those that are too large, whose indexes it gives.
func (w *Writer) Write(ctx context.Context, messages ...producer.Message) (tooLarge []int, err error) {
	err = w.WriteAll(ctx, messages...)
	if refused, ok := errors.AsType[*producer.TooLargeError](err); ok {
		return refused.Indexes, nil
	}
	return nil, err
}

// WriteFailure gives the results of Write as one error, for a span. It is nil only if all was written.
func WriteFailure(tooLarge []int, err error) error {
	if len(tooLarge) > 0 {
		return &producer.TooLargeError{Indexes: tooLarge}
	}
	return err
}

// WriteAll is Write for a caller to whom a message that is too large is an error: a *[producer.TooLargeError].
func (w *Writer) WriteAll(ctx context.Context, messages ...producer.Message) error {
	if w.transaction != nil {
		return w.transaction.Write(ctx, messages)
	}
	return w.producer.Write(ctx, messages)
}

// Letter is a dead letter to write.
type Letter struct {
	schemas.DeadLetter
	// Traceparent, if not "", continues a trace. The other trace headers are the publisher's, and may be too large.
	Traceparent string
	// Origin is where a page was, so that redrive can keep its place. It is nil for any other record.
	Origin *Position
}

// WriteLetters writes dead letters. The topic may have a lower limit than ours, and a letter must not block its
// partition, so each one that is refused is halved until it fits.
func (w *Writer) WriteLetters(ctx context.Context, letters ...Letter) error {
	limits := slices.Repeat([]int{int(w.client.Config.MaxMessageBytes)}, len(letters))
	for len(letters) > 0 {
		messages := make([]producer.Message, len(letters))
		for i, letter := range letters {
			var err error
			if messages[i], err = w.letterMessage(letter, limits[i]); err != nil {
				return err
			}
		}
		tooLarge, err := w.Write(ctx, messages...)
		if err != nil {
			return err
		}
		var refused []Letter
		var halved []int
		for _, i := range tooLarge {
			m := messages[i]
			if m.Size() > limits[i] { // there was nothing left to cut
				return fmt.Errorf("%s refuses even the shortest dead letter: raise its max.message.bytes", m.Topic)
			}
			refused = append(refused, letters[i])
			halved = append(halved, m.Size()/2)
		}
		letters = refused
		limits = halved
	}
	return nil
}

func (w *Writer) letterMessage(letter Letter, limit int) (producer.Message, error) {
	var headers []schemas.Header
	if letter.Traceparent != "" {
		headers = []schemas.Header{{Key: "traceparent", Value: []byte(letter.Traceparent)}}
	}
	if letter.Origin != nil {
		headers = append(headers, letter.Origin.Header(HeaderOrigin))
	}
	return producer.DeadLetter(w.encoder, w.client.Config.Topics.DeadLetters, letter.DeadLetter, headers, limit)
}

// Traceparent gives the header that continues a context's trace, or "".
func Traceparent(ctx context.Context) string {
	for _, header := range tracing.Headers(ctx) {
		if header.Key == "traceparent" {
			return string(header.Value)
		}
	}
	return ""
}

// WithFilter adds a header by which a subscriber can choose events without decoding them, unless its value is blank.
// It leaves the given slice as it is.
func WithFilter(headers []schemas.Header, key, value string) []schemas.Header {
	header := schemas.TextHeader(key, value)
	if len(header.Value) == 0 {
		return headers
	}
	return append(slices.Clip(headers), header)
}

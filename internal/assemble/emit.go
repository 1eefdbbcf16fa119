package assemble

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"regstream/consumer"
	"regstream/internal/document"
	"regstream/internal/document/revision"
	"regstream/internal/document/version"
	"regstream/internal/kafka/events"
	"regstream/internal/telemetry/tracing"
	"regstream/producer"
	"regstream/schemas"
)

// output is an event, or with none a tombstone.
type output struct {
	key   string
	event schemas.Event
}

// The headers that say which of two records holds, and which page a Document event answers.
const (
	headerRevision  = "revision"
	headerStep      = "step"
	headerFirstPage = "first_page"
	headerLastPage  = "last_page"
	headerRepeat    = "repeat"
)

// Repeats reports whether a Document event's record answers pages that made no revision.
func Repeats(r consumer.Record) bool { return header(r, headerRepeat) != nil }

// FirstPage gives the lowest offset in the pages topic of the pages that a Document event's record answers, or -1.
func FirstPage(r consumer.Record) int64 { return pageOffset(r, headerFirstPage) }

// LastPage gives the highest such offset, or -1.
func LastPage(r consumer.Record) int64 { return pageOffset(r, headerLastPage) }

// answeredHeaders says which pages a Document event answers.
func answeredHeaders(pages []record[pageHeader]) []schemas.Header {
	var arrivals []version.Arrival
	for _, page := range pages {
		if page.value.Version.Partition != nil {
			arrivals = append(arrivals, page.value.Version.Arrival)
		}
	}
	if arrivals == nil {
		return nil
	}
	asHeader := func(key string, a version.Arrival) schemas.Header {
		return schemas.Header{Key: key, Value: fmt.Appendf(nil, "%d/%d", *a.Partition, *a.Offset)}
	}
	byOffset := func(a, b version.Arrival) int { return cmp.Compare(*a.Offset, *b.Offset) }
	return []schemas.Header{
		asHeader(headerFirstPage, slices.MinFunc(arrivals, byOffset)),
		asHeader(headerLastPage, slices.MaxFunc(arrivals, byOffset)),
	}
}

func pageOffset(r consumer.Record, key string) int64 {
	var partition, offset int64
	if _, err := fmt.Sscanf(string(header(r, key)), "%d/%d", &partition, &offset); err != nil {
		return -1
	}
	return offset
}

// writeRevision writes a revision's changes, then its clauses, and then its provisions.
func (o *owner) writeRevision(ctx context.Context, r *revision.Revision) error {
	d, topics := &r.Document, o.config.Topics
	var changes []output
	for _, c := range r.Changes {
		changes = append(changes, output{d.DocumentID, c})
	}
	if err := o.writeEvents(ctx, topics.Changes, d, changes); err != nil {
		return err
	}
	clauses := append(clauseOutputs(d, r.Version), tombstones(d, r.GoneClauses)...)
	if err := o.writeEvents(ctx, topics.Clauses, d, clauses); err != nil {
		return err
	}
	provisions := append(provisionOutputs(d, r.Version), tombstones(d, r.Gone)...)
	return o.writeEvents(ctx, topics.Provisions, d, provisions)
}

func clauseOutputs(d *schemas.Document, v *document.Version) (outputs []output) {
	for _, c := range v.Events(d) {
		outputs = append(outputs, output{events.ProvisionKey(d.DocumentID, c.ID), c})
	}
	return outputs
}

func provisionOutputs(d *schemas.Document, v *document.Version) (outputs []output) {
	for _, p := range v.Provisions {
		outputs = append(outputs, output{events.ProvisionKey(d.DocumentID, p.ID), p})
	}
	return outputs
}

func tombstones(d *schemas.Document, ids []string) (outputs []output) {
	for _, id := range ids {
		outputs = append(outputs, output{key: events.ProvisionKey(d.DocumentID, id)})
	}
	return outputs
}

// writeEvents writes events of a document's revision. One that is too large gets a dead letter, and holds nothing up.
func (o *owner) writeEvents(
	ctx context.Context, topic string, d *schemas.Document, outputs []output, moreHeaders ...schemas.Header,
) (err error) {
	if len(outputs) == 0 {
		return nil
	}
	ctx, span := tracing.StartSend(ctx, o.tracer, "emit", topic, d.DocumentID, len(outputs))
	defer func() { tracing.End(span, err) }()
	headers := append(tracing.Headers(ctx), o.epochHeader(), numberHeader(headerRevision, d.Revision))
	messages := make([]producer.Message, len(outputs))
	offsets := slices.Repeat([]int64{-1}, len(outputs))
	for i, out := range outputs {
		messages[i] = producer.Message{
			Topic:     topic,
			Partition: &o.partition,
			Key:       []byte(out.key),
			Headers:   slices.Concat(headers, moreHeaders, filterHeaders(out.event, d)),
			Offset:    &offsets[i],
		}
		if out.event == nil {
			continue
		}
		messages[i].Value, err = o.writer.Encode(out.event)
		if err != nil {
			return err
		}
	}
	tooLarge, err := o.writer.Write(ctx, messages...)
	for _, offset := range offsets {
		if next, ok := o.checked[topic]; ok && offset == next { // our own writes need no check
			o.checked[topic]++
		}
	}
	if len(tooLarge) > 0 {
		return o.reportTooLarge(ctx, topic, d, len(tooLarge))
	}
	return err
}

func (o *owner) reportTooLarge(ctx context.Context, topic string, d *schemas.Document, refused int) error {
	const advice = "raise max_message_bytes and the topic's max.message.bytes"
	message := fmt.Sprintf("revision %d of %.200s: %s refused %d events: %s",
		d.Revision, d.DocumentID, topic, refused, advice)
	return o.writeDeadLetters(ctx, deadLetter{ctx, schemas.DeadLetter{
		Reason:          schemas.ReasonOutputTooLarge,
		Message:         message,
		DocumentID:      d.DocumentID,
		SourceTopic:     topic,
		SourcePartition: o.partition,
		SourceOffset:    -d.Revision,
		Truncated:       true,
	}})
}

// filterHeaders gives the headers by which a subscriber can choose events without decoding them.
func filterHeaders(event schemas.Event, d *schemas.Document) []schemas.Header {
	var headers []schemas.Header
	var provision *schemas.Provision
	switch event := event.(type) {
	case *schemas.Provision:
		provision = event
	case *schemas.Clause:
		headers = events.WithFilter(headers, "role", event.Role)
	case *schemas.Change:
		headers = events.WithFilter(headers, "role", event.Role)
		headers = events.WithFilter(headers, "type", event.Type)
		provision = cmp.Or(event.After, event.Before)
	}
	if provision != nil {
		headers = events.WithFilter(headers, "theme", provision.Theme)
		headers = events.WithFilter(headers, "kind", provision.Kind)
	}
	return events.WithFilter(headers, "jurisdiction", d.Jurisdiction)
}

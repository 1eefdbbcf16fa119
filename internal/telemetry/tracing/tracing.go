// Package tracing carries trace context in Kafka headers, and starts spans that follow OpenTelemetry's messaging
// conventions. Nothing here takes a page's text.
package tracing

import (
	"context"
	"net/http"
	"strconv"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/propagation"
	semconv "go.opentelemetry.io/otel/semconv/v1.45.0"
	"go.opentelemetry.io/otel/trace"

	"regstream/schemas"
)

var propagator = propagation.NewCompositeTextMapPropagator(propagation.TraceContext{}, propagation.Baggage{})

var kafkaSystem = attribute.String("messaging.system", "kafka")

// Extract continues the trace in a record's headers, if there is one.
func Extract(ctx context.Context, headers []schemas.Header) context.Context {
	carrier := propagation.MapCarrier{}
	for _, header := range headers {
		carrier[header.Key] = string(header.Value)
	}
	return propagator.Extract(ctx, carrier)
}

// ExtractHTTP continues the trace of a request, if it has one.
func ExtractHTTP(ctx context.Context, header http.Header) context.Context {
	return propagator.Extract(ctx, propagation.HeaderCarrier(header))
}

// Headers returns the headers that carry ctx's trace.
func Headers(ctx context.Context) []schemas.Header {
	carrier := propagation.MapCarrier{}
	propagator.Inject(ctx, carrier)
	var headers []schemas.Header
	for _, key := range []string{"traceparent", "tracestate", "baggage"} {
		if value := carrier[key]; value != "" {
			headers = append(headers, schemas.Header{Key: key, Value: []byte(value)})
		}
	}
	return headers
}

// Page gives the attributes that identify a page.
func Page(page *schemas.Page) []attribute.KeyValue {
	return []attribute.KeyValue{
		attribute.String("regstream.document_id", page.DocumentID),
		attribute.Int("regstream.page_number", page.PageNumber),
	}
}

// StartConsume starts the span of one record's processing.
func StartConsume(
	ctx context.Context, tracer trace.Tracer, topic, group string, partition int, offset int64, bytes int,
) (context.Context, trace.Span) {
	return tracer.Start(ctx, "consume "+topic, trace.WithSpanKind(trace.SpanKindConsumer), trace.WithAttributes(
		kafkaSystem, semconv.MessagingOperationName("consume"), semconv.MessagingOperationTypeProcess,
		semconv.MessagingDestinationName(topic), semconv.MessagingConsumerGroupName(group),
		semconv.MessagingDestinationPartitionID(strconv.Itoa(partition)),
		attribute.Int64("messaging.kafka.offset", offset),
		semconv.MessagingMessageBodySize(bytes)))
}

// StartSend starts the span of a write of count records with one key. operation is publish, emit or redrive.
func StartSend(
	ctx context.Context, tracer trace.Tracer, operation, topic, key string, count int,
) (context.Context, trace.Span) {
	attributes := []attribute.KeyValue{
		kafkaSystem,
		semconv.MessagingOperationName(operation),
		semconv.MessagingOperationTypeSend,
		semconv.MessagingDestinationName(topic),
	}
	if key != "" {
		attributes = append(attributes, attribute.String("messaging.kafka.message.key", key))
	}
	if count > 1 {
		attributes = append(attributes, semconv.MessagingBatchMessageCount(count))
	}
	kind := trace.WithSpanKind(trace.SpanKindProducer)
	return tracer.Start(ctx, operation+" "+topic, kind, trace.WithAttributes(attributes...))
}

// End ends a span, as failed if there is an error.
func End(span trace.Span, err error) {
	if err != nil {
		span.SetAttributes(semconv.ErrorTypeOther)
		span.SetStatus(codes.Error, err.Error())
	}
	span.End()
}

// EndSends ends the spans of one write.
func EndSends(spans []trace.Span, err error) {
	for _, span := range spans {
		End(span, err)
	}
}

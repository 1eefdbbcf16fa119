// Package ingest is `regstream ingest`: documents and pages over HTTP. openapi.yaml describes it.
package ingest

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"sync"
	"time"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/metric"
	"go.opentelemetry.io/otel/trace"

	"regstream/config"
	"regstream/internal/app/publish"
	"regstream/internal/app/status"
	"regstream/internal/httpserve"
	"regstream/internal/kafka/events"
	"regstream/internal/telemetry/tracing"
	"regstream/schemas"
)

//go:embed openapi.yaml
var openAPI []byte

// Server takes uploads.
type Server struct {
	Config  config.Config
	Log     *slog.Logger
	Meters  metric.MeterProvider
	Metrics http.Handler
}

// Run serves until ctx ends, and then lets the uploads in flight finish.
func (s Server) Run(ctx context.Context) error {
	address, err := httpserve.Address("ingest", s.Config.Ingest.Listen, string(s.Config.Ingest.Token))
	if err != nil {
		return err
	}
	requests, err := s.Meters.Meter("regstream/ingest").Int64Counter("regstream.ingest.requests",
		metric.WithDescription("Uploads, by route and status."))
	if err != nil {
		return err
	}
	client, err := events.Connect(ctx, s.Config, s.Log)
	if err != nil {
		return err
	}
	defer client.Close()
	publisher, err := publish.New(ctx, client)
	if err != nil {
		return err
	}
	listener, err := net.ListenTCP("tcp", address)
	if err != nil {
		return fmt.Errorf("ingest.listen: %w", err)
	}

	h := &handler{
		Server:    s,
		token:     s.Config.Ingest.Token.Follow(s.Config.Ingest.TokenFile),
		publisher: publisher,
		topics:    status.New(client),
		requests:  requests,
		serving:   ctx,
		slots:     make(chan struct{}, s.Config.Ingest.Requests),
		waiting:   make(chan struct{}, mostWaiting),
	}
	server := &http.Server{Handler: h.routes(), ReadTimeout: 10 * time.Minute}
	stop := httpserve.Serve(listener, server, s.Config.DrainTimeout, s.Log)
	defer stop()
	s.Log.Info("taking uploads", "address", listener.Addr().String())
	<-ctx.Done()
	return nil
}

func (h *handler) routes() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("POST /v1/documents", h.route(h.document, h.Config.Files.MaxBytes+formBytes))
	mux.Handle("DELETE /v1/documents/{id...}", h.route(h.withdrawal, 0))
	mux.Handle("POST /v1/pages", h.route(h.pages, min(pagesBytes, h.Config.Files.MaxBytes)))
	mux.Handle("GET /metrics", h.Metrics)
	mux.Handle("GET /healthz", httpserve.Alive)
	mux.HandleFunc("GET /openapi.yaml", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/yaml")
		_, _ = w.Write(openAPI)
	})
	return mux
}

type handler struct {
	Server
	token     func() config.Secret
	publisher *publish.Publisher
	topics    *status.Topics
	requests  metric.Int64Counter
	serving   context.Context // ends when the server is to stop
	slots     chan struct{}   // for the uploads that are being read or published
	waiting   chan struct{}   // for those that wait for an outcome
}

// upload is a request that has been read.
type upload struct {
	pages []*schemas.Page
	receipt
	options
}

// receipt is the body of an answer to an upload that Kafka has acknowledged.
type receipt struct {
	DocumentID    string           `json:"document_id,omitempty"`
	Version       string           `json:"version,omitempty"`
	PublicationID string           `json:"publication_id,omitempty"`
	Pages         int              `json:"pages"`
	Warnings      []string         `json:"warnings,omitempty"`
	Outcomes      []status.Outcome `json:"outcomes,omitempty"` // if the client asked to wait
}

// A reader makes pages of a request.
type reader func(ctx context.Context, r *http.Request) (upload, error)

// route is what the routes share.
func (h *handler) route(read reader, limit config.Bytes) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		_, route, _ := strings.Cut(strings.Replace(r.Pattern, "...", "", 1), " ")
		ctx, span := startSpan(r, route)
		got, err := h.take(ctx, w, r, read, limit)
		code := got.statusCode()
		if err != nil {
			code = httpserve.StatusOf(err, http.StatusBadRequest)
			h.Log.WarnContext(ctx, "refused an upload", "route", route, "status", code, "error", err)
		} else {
			h.Log.InfoContext(ctx, "published", "route", route, "document_id", got.DocumentID, "pages", got.Pages)
		}
		h.requests.Add(ctx, 1, metric.WithAttributes(attribute.String("route", route), attribute.Int("status", code)))
		endSpan(span, code, err)
		if err != nil {
			httpserve.WriteRefusal(w, code, err)
			return
		}
		httpserve.WriteJSON(w, code, got)
	}
}

func startSpan(r *http.Request, route string) (context.Context, trace.Span) {
	ctx := tracing.ExtractHTTP(r.Context(), r.Header)
	return otel.Tracer("regstream/ingest").Start(ctx, r.Pattern,
		trace.WithSpanKind(trace.SpanKindServer),
		trace.WithAttributes(attribute.String("http.request.method", r.Method), attribute.String("http.route", route)),
	)
}

func endSpan(span trace.Span, code int, err error) {
	span.SetAttributes(attribute.Int("http.response.status_code", code))
	if code < http.StatusInternalServerError {
		err = nil // the client's fault
	}
	tracing.End(span, err)
}

// take checks a request, reads it and publishes its pages.
func (h *handler) take(
	ctx context.Context, w http.ResponseWriter, r *http.Request, read reader, limit config.Bytes,
) (receipt, error) {
	if err := httpserve.Authorise(r, "ingest", string(h.token())); err != nil {
		return receipt{}, err
	}
	tooLarge := httpserve.Refuse(http.StatusRequestEntityTooLarge,
		"the request is over the limit of %s for this route", limit)
	if r.ContentLength > int64(limit) {
		return receipt{}, tooLarge
	}
	leave, ok := enter(h.slots)
	if !ok {
		return receipt{}, httpserve.Refuse(http.StatusTooManyRequests,
			"%d uploads are in hand already (ingest.requests)", cap(h.slots))
	}
	defer leave()
	r.Body = http.MaxBytesReader(w, r.Body, int64(limit))
	u, err := read(ctx, r)
	if errors.As(err, new(*http.MaxBytesError)) {
		return receipt{}, tooLarge
	}
	if err != nil {
		return receipt{}, err
	}
	u.Pages = len(u.pages)
	if u.wait > 0 {
		return h.publishAndWait(ctx, u, leave)
	}
	_, err = h.publish(ctx, u)
	return u.receipt, err
}

// enter takes one of a few places, if any is free. leave may be called more than once.
func enter(places chan struct{}) (leave func(), ok bool) {
	select {
	case places <- struct{}{}:
		return sync.OnceFunc(func() { <-places }), true
	default:
		return nil, false
	}
}

func (h *handler) publish(ctx context.Context, u upload) ([]publish.Publication, error) {
	for _, page := range u.pages {
		page.Replace = page.Replace || u.replace
	}
	// A client that hangs up must not leave half a document behind.
	publications, err := h.publisher.Publish(context.WithoutCancel(ctx), u.pages)
	switch {
	case errors.Is(err, publish.ErrTooLarge):
		return nil, httpserve.Refuse(http.StatusRequestEntityTooLarge, "%w", err)
	case err != nil && !errors.Is(err, publish.ErrFutureDate):
		return nil, httpserve.Refuse(http.StatusServiceUnavailable,
			"not acknowledged by Kafka, so send it again: %w", err)
	}
	return publications, err
}

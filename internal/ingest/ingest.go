// Package ingest is `regstream ingest`: documents and pages over HTTP. openapi.yaml describes it.
package ingest

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"time"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/metric"
	"go.opentelemetry.io/otel/trace"

	"regstream/config"
	"regstream/internal/httpserve"
	"regstream/internal/publish"
	"regstream/internal/tracing"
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

// ErrNeedsToken is Run's error for an address that others can reach.
var ErrNeedsToken = errors.New("is not a loopback address, so it needs a token: set REGSTREAM_INGEST_TOKEN or ingest.token_file")

// Run serves until ctx ends, and then lets the uploads in flight finish.
func (s Server) Run(ctx context.Context) error {
	address, err := net.ResolveTCPAddr("tcp", s.Config.Ingest.Listen)
	if err != nil {
		return fmt.Errorf("ingest.listen: %w", err)
	} else if !address.IP.IsLoopback() && s.Config.Ingest.Token == "" {
		return fmt.Errorf("%s %w", s.Config.Ingest.Listen, ErrNeedsToken)
	}
	requests, err := s.Meters.Meter("regstream/ingest").Int64Counter("regstream.ingest.requests", metric.WithDescription("Uploads, by route and status."))
	if err != nil {
		return err
	}
	publisher, err := publish.Open(ctx, s.Config, s.Log)
	if err != nil {
		return err
	}
	defer publisher.Close()
	listener, err := net.ListenTCP("tcp", address)
	if err != nil {
		return fmt.Errorf("ingest.listen: %w", err)
	}

	h := &handler{s, publisher, requests, make(chan struct{}, s.Config.Ingest.Requests)}
	mux := http.NewServeMux()
	mux.Handle("POST /v1/documents", h.upload(h.document, s.Config.Files.MaxBytes+formBytes))
	mux.Handle("DELETE /v1/documents/{id...}", h.upload(withdrawal, 0))
	mux.Handle("POST /v1/pages", h.upload(h.pages, min(pagesBytes, s.Config.Files.MaxBytes)))
	mux.Handle("GET /metrics", s.Metrics)
	mux.Handle("GET /healthz", httpserve.Alive)
	mux.HandleFunc("GET /openapi.yaml", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/yaml")
		_, _ = w.Write(openAPI)
	})
	stop := httpserve.Serve(listener, &http.Server{Handler: mux, ReadTimeout: 10 * time.Minute}, s.Config.DrainTimeout, s.Log)
	defer stop()
	s.Log.Info("taking uploads", "address", listener.Addr().String())
	<-ctx.Done()
	return nil
}

type handler struct {
	Server
	publisher *publish.Publisher
	requests  metric.Int64Counter
	slots     chan struct{}
}

// receipt is the body of a 202.
type receipt struct {
	DocumentID    string   `json:"document_id,omitempty"`
	Version       string   `json:"version,omitempty"`
	PublicationID string   `json:"publication_id,omitempty"`
	Pages         int      `json:"pages"`
	Warnings      []string `json:"warnings,omitempty"`
}

// refusal is an error with its status.
type refusal struct {
	status int
	error
}

// A reader makes pages of a request.
type reader func(ctx context.Context, r *http.Request) ([]*schemas.Page, receipt, error)

// upload is what the routes share.
func (h *handler) upload(read reader, limit config.Bytes) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		_, route, _ := strings.Cut(strings.Replace(r.Pattern, "...", "", 1), " ")
		ctx, span := otel.Tracer("regstream/ingest").Start(tracing.ExtractHTTP(r.Context(), r.Header), r.Pattern, trace.WithSpanKind(trace.SpanKindServer),
			trace.WithAttributes(attribute.String("http.request.method", r.Method), attribute.String("http.route", route)))
		got, err := h.take(ctx, w, r, read, limit)
		status, body := http.StatusAccepted, any(got)
		if err != nil {
			status, body = statusOf(err), map[string]string{"error": err.Error()}
			h.Log.WarnContext(ctx, "refused an upload", "route", route, "status", status, "error", err)
		} else {
			h.Log.InfoContext(ctx, "published", "route", route, "document_id", got.DocumentID, "pages", got.Pages)
		}
		switch status {
		case http.StatusUnauthorized:
			w.Header().Set("WWW-Authenticate", "Bearer")
		case http.StatusTooManyRequests, http.StatusServiceUnavailable:
			w.Header().Set("Retry-After", "2")
		}
		h.requests.Add(ctx, 1, metric.WithAttributes(attribute.String("route", route), attribute.Int("status", status)))
		if span.SetAttributes(attribute.Int("http.response.status_code", status)); status < http.StatusInternalServerError {
			err = nil // the client's fault
		}
		tracing.End(span, err)
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		_ = json.NewEncoder(w).Encode(body) // the client may have gone
	}
}

func (h *handler) take(ctx context.Context, w http.ResponseWriter, r *http.Request, read reader, limit config.Bytes) (receipt, error) {
	if err := authorise(r, string(h.Config.Ingest.Token)); err != nil {
		return receipt{}, err
	}
	tooLarge := refusal{http.StatusRequestEntityTooLarge, fmt.Errorf("the request is over the limit of %s for this route", limit)}
	if r.ContentLength > int64(limit) {
		return receipt{}, tooLarge
	}
	select {
	case h.slots <- struct{}{}:
		defer func() { <-h.slots }()
	default:
		return receipt{}, refusal{http.StatusTooManyRequests, fmt.Errorf("%d uploads are in hand already (ingest.requests)", cap(h.slots))}
	}
	r.Body = http.MaxBytesReader(w, impatient{r.Body, http.NewResponseController(w)}, int64(limit))
	pages, got, err := read(ctx, r)
	if errors.As(err, new(*http.MaxBytesError)) {
		return got, tooLarge
	} else if err != nil {
		return got, err
	}
	// A client that hangs up must not leave half a document behind.
	if err := h.publisher.Pages(context.WithoutCancel(ctx), pages); errors.Is(err, publish.ErrTooLarge) {
		return got, refusal{http.StatusRequestEntityTooLarge, err}
	} else if err != nil {
		return got, refusal{http.StatusServiceUnavailable, fmt.Errorf("not acknowledged by Kafka, so send it again: %w", err)}
	}
	got.Pages = len(pages)
	return got, nil
}

func statusOf(err error) int {
	if r, ok := errors.AsType[refusal](err); ok {
		return r.status
	}
	return http.StatusBadRequest
}

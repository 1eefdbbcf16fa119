package service

import (
	"context"
	"net/http"

	"regstream/consumer"
	"regstream/internal/httpserve"
)

// serve starts the operators' endpoints. They stay up through the drain, until stop is called.
func (s Service) serve(ctx context.Context, tiers []tier, checkHealth func() error) (stop func(), err error) {
	mux := http.NewServeMux()
	if s.Metrics != nil {
		mux.Handle("GET /metrics", s.Metrics)
	}
	mux.Handle("GET /healthz", httpserve.Probe(checkHealth))
	mux.Handle("GET /readyz", httpserve.Probe(func() error {
		return checkTiers(tiers, func(status consumer.Status) error { return readiness(status, ctx.Err() != nil) })
	}))
	return httpserve.Operators(s.Config.HTTP, mux, s.Log)
}

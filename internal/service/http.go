package service

import (
	"context"
	"net/http"
	"time"

	"regstream/consumer"
	"regstream/internal/httpserve"
)

// serve starts the operators' endpoints. They stay up through the drain, until stop is called.
func (s Service) serve(ctx context.Context, group *consumer.Group) (stop func(), err error) {
	mux := http.NewServeMux()
	if s.Metrics != nil {
		mux.Handle("GET /metrics", s.Metrics)
	}
	mux.Handle("GET /healthz", httpserve.Probe(func() error { return health(group.Status(), time.Now(), s.Config.StallTimeout) }))
	mux.Handle("GET /readyz", httpserve.Probe(func() error { return readiness(group.Status(), ctx.Err() != nil) }))
	return httpserve.Operators(s.Config.HTTP, mux, s.Log)
}

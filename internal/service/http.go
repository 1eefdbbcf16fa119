package service

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"sync"
	"syscall"
	"time"

	"regstream/config"
	"regstream/consumer"
)

// serve starts the operators' endpoints. They stay up through the drain, until stop is called.
func (s Service) serve(ctx context.Context, group *consumer.Group) (stop func(), err error) {
	if s.Config.HTTP == "off" {
		return func() {}, nil
	}
	listener, err := net.Listen("tcp", s.Config.HTTP)
	if errors.Is(err, syscall.EADDRINUSE) && s.Config.HTTP == config.Default().HTTP {
		// A second process on one machine should start with no flag.
		s.Log.Warn("the default http address is taken, so another port is used", "default", s.Config.HTTP)
		listener, err = net.Listen("tcp", "127.0.0.1:0")
	}
	if err != nil {
		return nil, fmt.Errorf("http: %w", err)
	}

	mux := http.NewServeMux()
	if s.Metrics != nil {
		mux.Handle("GET /metrics", s.Metrics)
	}
	mux.Handle("GET /healthz", probe(func() error { return health(group.Status(), time.Now(), s.Config.StallTimeout) }))
	mux.Handle("GET /readyz", probe(func() error { return readiness(group.Status(), ctx.Err() != nil) }))
	server := &http.Server{Handler: mux, ReadHeaderTimeout: 5 * time.Second, WriteTimeout: 30 * time.Second, IdleTimeout: 2 * time.Minute}
	var serving sync.WaitGroup
	serving.Go(func() {
		if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			s.Log.Error("the http server stopped", "error", err)
		}
	})
	s.Log.Info("serving /metrics, /healthz and /readyz", "address", listener.Addr().String())
	return func() {
		_ = server.Close() // it can only report that the listener had already failed
		serving.Wait()
	}, nil
}

func probe(check func() error) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		if err := check(); err != nil {
			http.Error(w, err.Error(), http.StatusServiceUnavailable)
			return
		}
		_, _ = fmt.Fprintln(w, "ok")
	}
}

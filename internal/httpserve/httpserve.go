// Package httpserve runs the commands' HTTP servers, and checks who may use them.
package httpserve

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"syscall"
	"time"

	"regstream/config"
)

// Operators serves metrics and probes on the address of the setting http, until stop is called.
func Operators(address string, handler http.Handler, log *slog.Logger) (stop func(), err error) {
	if address == "off" {
		return func() {}, nil
	}
	listener, err := net.Listen("tcp", address)
	if errors.Is(err, syscall.EADDRINUSE) && address == config.Default().HTTP {
		// A second process on one machine should start with no flag.
		log.Warn("the default http address is taken, so another port is used", "default", address)
		listener, err = net.Listen("tcp", "127.0.0.1:0")
	}
	if err != nil {
		return nil, fmt.Errorf("http: %w", err)
	}
	log.Info("serving metrics and probes", "address", listener.Addr().String())
	return Serve(listener, &http.Server{Handler: handler, WriteTimeout: 30 * time.Second}, 0, log), nil
}

// Serve serves until stop is called, which gives the requests in flight up to drain to finish.
// A handler gets an error from a body that is sent too slowly.
func Serve(listener net.Listener, server *http.Server, drain time.Duration, log *slog.Logger) (stop func()) {
	server.ReadHeaderTimeout = 5 * time.Second
	server.IdleTimeout = 2 * time.Minute
	server.Handler = requireRate(server.Handler)
	var serving sync.WaitGroup
	serving.Go(func() {
		if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			log.Error("the http server stopped", "error", err)
		}
	})
	return func() {
		ctx, cancel := context.WithTimeout(context.Background(), drain)
		defer cancel()
		_ = server.Shutdown(ctx) // what is not done by then is cut off
		_ = server.Close()
		serving.Wait()
	}
}

// Probe answers 200, or 503 with the reason.
func Probe(check func() error) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		if err := check(); err != nil {
			http.Error(w, err.Error(), http.StatusServiceUnavailable)
			return
		}
		_, _ = fmt.Fprintln(w, "ok")
	}
}

// Alive is the probe of a process that is healthy as long as it answers.
var Alive = Probe(func() error { return nil })

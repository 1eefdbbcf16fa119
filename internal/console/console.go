// Package console is `regstream console`: a web page that shows what the topics hold. It writes nothing to Kafka.
//
// It keeps an index of where each recent document's records are, and no text. A document is read from Kafka when
// someone opens it.
package console

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"time"

	"regstream/config"
	"regstream/internal/cluster"
	"regstream/internal/console/web"
	"regstream/internal/httpserve"
	"regstream/internal/risk"
	"regstream/pipeline"
)

// ErrNeedsToken is Listen's error for an address that others can reach.
var ErrNeedsToken = errors.New("is not a loopback address, so it needs a token: set REGSTREAM_CONSOLE_TOKEN or console.token_file")

// Listen opens the console's address.
func Listen(cfg config.Console) (net.Listener, error) {
	address, err := net.ResolveTCPAddr("tcp", cfg.Listen)
	if err != nil {
		return nil, fmt.Errorf("console.listen: %w", err)
	} else if !address.IP.IsLoopback() && cfg.Token == "" {
		return nil, fmt.Errorf("%s %w", cfg.Listen, ErrNeedsToken)
	}
	listener, err := net.Listen("tcp", address.String())
	if err != nil {
		return nil, fmt.Errorf("console.listen: %w", err)
	}
	return listener, nil
}

// ForTrials gives the settings with which to open a Console's model: with no register of the user's, it has the sample.
func ForTrials(cfg config.Config) config.Config {
	cfg.Risk.Register = cmp.Or(cfg.Risk.Register, risk.Sample)
	return cfg
}

// Console needs all its fields. The model is for files that people try.
type Console struct {
	Config config.Config
	Model  pipeline.Model
	Log    *slog.Logger
}

// Serve serves until ctx ends. It does so while Kafka is away too, and says that on the page.
func (c Console) Serve(ctx context.Context, listener net.Listener) error {
	t, err := openTopics(c.Config, c.Log)
	if err != nil {
		return err
	}
	tried := newTrials(c)
	if tried.risks, err = risk.ReadRegister(tried.Config.Risk.Register, slog.New(slog.DiscardHandler)); err != nil {
		return fmt.Errorf("risk.register: %w", err)
	} else if c.Config.Risk.Register != "" { // the sample's words would be wrong for another register's ids
		t.risks = tried.risks
	}
	kafka, err := cluster.New(c.Config, c.Log)
	if err != nil {
		return err
	}
	defer kafka.Close()
	var watchers sync.WaitGroup
	defer watchers.Wait()
	for _, topic := range t.names() {
		watchers.Go(func() { t.follow(ctx, topic) })
	}
	watchers.Go(func() { t.watchLag(ctx, kafka) })

	server := &http.Server{Handler: routes(guard{c.Config.Console}, t, tried), ReadTimeout: 5 * time.Minute, WriteTimeout: 20 * time.Minute}
	defer httpserve.Serve(listener, server, time.Second, c.Log)()
	c.Log.Info("serving the console", "url", "http://"+listener.Addr().String())
	<-ctx.Done()
	return nil
}

func routes(g guard, t *topics, tried *trials) http.Handler {
	api := http.NewServeMux()
	api.Handle("GET /api/live", answer(func(r *http.Request) (any, error) {
		return t.index.live(r.FormValue("q"), r.FormValue("id"), time.Now()), nil
	}))
	api.Handle("GET /api/document", answer(func(r *http.Request) (any, error) { return t.view(r.Context(), r.FormValue("id"), true) }))
	api.Handle("GET /api/document.csv", download(func(r *http.Request) (*view, error) { return t.view(r.Context(), r.FormValue("id"), false) }))
	api.Handle("GET /api/changes", answer(t.changes))
	api.Handle("POST /api/trials", answer(tried.add))
	api.Handle("GET /api/trials/{id}/provisions.csv", download(tried.view))
	api.Handle("GET /api/trials/{id}/pages/{number}", handler(tried.picture))

	mux := http.NewServeMux()
	mux.Handle("/api/", g.signedIn(api))
	mux.Handle("POST /api/session", handler(g.signIn))
	mux.Handle("GET /assets/", http.StripPrefix("/assets/", http.FileServerFS(web.Assets)))
	mux.Handle("GET /healthz", httpserve.Alive)
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, r *http.Request) {
		if w.Header().Set("Content-Type", "text/html; charset=utf-8"); !g.knows(r) {
			w.Header().Set("WWW-Authenticate", "Bearer")
			w.WriteHeader(http.StatusUnauthorized) // the page has no data, and asks for the token
		}
		_, _ = w.Write(web.Index)
	})
	return g.sameSite(mux)
}

// refusal is an error with its status. Any other is taken for Kafka's.
type refusal struct {
	status int
	error
}

func refuse(status int, format string, args ...any) error {
	return refusal{status, fmt.Errorf(format, args...)}
}

// handler answers its error as JSON.
type handler func(http.ResponseWriter, *http.Request) error

func (h handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if err := h(w, r); err != nil {
		status := http.StatusServiceUnavailable
		if own, ok := errors.AsType[refusal](err); ok {
			status = own.status
		}
		writeJSON(w, status, map[string]string{"error": err.Error()})
	}
}

func answer(get func(*http.Request) (any, error)) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		body, err := get(r)
		if err == nil {
			writeJSON(w, http.StatusOK, body)
		}
		return err
	}
}

func writeJSON(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // the client may have gone
}

package console

import (
	"errors"
	"fmt"
	"net/http"
	"strconv"

	"regstream/internal/app/search"
	"regstream/internal/export/web"
	"regstream/internal/httpserve"
	"regstream/internal/index"
)

func routes(g guard, s *server, tried *trials) http.Handler {
	api := http.NewServeMux()
	api.Handle("GET /api/session", answer(g.session))
	api.Handle("GET /api/live", answer(s.live))
	api.Handle("GET /api/status", answer(s.status))
	api.Handle("GET /api/letters", answer(s.letters))
	api.Handle("GET /api/held", answer(s.held))
	api.Handle("GET /api/document", s.inTurn(answer(s.document)))
	api.Handle("GET /api/pages", s.inTurn(answer(s.pages)))
	api.Handle("GET /api/changes", s.inTurn(answer(s.changes)))
	api.Handle("GET /api/offers", answer(s.offers))
	api.Handle("GET /api/search", s.inTurn(answer(s.search)))
	api.Handle("GET /api/feed", s.inTurn(answer(s.feed)))
	for _, format := range []string{search.CSV, search.XLSX} {
		api.Handle("GET /api/search."+format, s.inTurn(s.export(search.Options{Format: format})))
		api.Handle("GET /api/feed."+format, s.inTurn(s.export(search.Options{Format: format, Changes: true})))
	}
	api.Handle("POST /api/trials", answer(tried.add))
	api.Handle("GET /api/trials/progress", answer(tried.progressOf))
	api.Handle("GET /api/trials/{id}/pages/{number}", handler(tried.picture))
	for _, method := range []string{http.MethodGet, http.MethodPost} {
		api.Handle(method+" /api/document.csv", s.inTurn(download(s.exactRevision)))
		api.Handle(method+" /api/trials/{id}/provisions.csv", download(tried.view))
	}

	mux := http.NewServeMux()
	mux.Handle("/api/", g.signedIn(api))
	mux.Handle("POST /api/session", handler(g.signIn))
	mux.HandleFunc("DELETE /api/session", g.signOut)
	mux.Handle("GET /assets/", http.StripPrefix("/assets/", http.FileServerFS(web.Assets)))
	mux.Handle("GET /healthz", httpserve.Alive)
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		if !g.knows(r) {
			w.Header().Set("WWW-Authenticate", "Bearer")
			w.WriteHeader(http.StatusUnauthorized) // the page has no data, and asks for the token
		}
		_, _ = w.Write(web.Index)
	})
	return g.sameSite(mux)
}

// handler answers its error as JSON. One that is no refusal is taken for a failure of Kafka or of the database.
type handler func(http.ResponseWriter, *http.Request) error

func (h handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if err := h(w, r); err != nil {
		httpserve.WriteError(w, statusOf(err), err)
	}
}

// statusOf gives the status with which an error is answered.
func statusOf(err error) int {
	if _, isFilter := errors.AsType[*index.FilterError](err); isFilter {
		return http.StatusBadRequest
	}
	if errors.Is(err, index.ErrNotFound) {
		return http.StatusNotFound
	}
	return httpserve.StatusOf(err, http.StatusServiceUnavailable)
}

func answer(get func(*http.Request) (any, error)) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		body, err := get(r)
		if err == nil {
			httpserve.WriteJSON(w, http.StatusOK, body)
		}
		return err
	}
}

// Each document or download that is being answered is in memory whole.
const turnsAtOnce = 4

func (s *server) inTurn(next handler) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		select {
		case s.turns <- struct{}{}:
			defer func() { <-s.turns }()
			return next(w, r)
		case <-r.Context().Done():
			return r.Context().Err()
		}
	}
}

// awaitTurns takes every turn, so that the encoder can be closed.
func (s *server) awaitTurns() {
	for range turnsAtOnce {
		s.turns <- struct{}{}
	}
}

// wholeNumber reads a parameter, and gives otherwise if there is none.
func wholeNumber(r *http.Request, name string, otherwise int64) (int64, error) {
	text := r.URL.Query().Get(name)
	if text == "" {
		return otherwise, nil
	}
	n, err := strconv.ParseInt(text, 10, 32)
	if err != nil || n < 0 {
		return 0, httpserve.Refuse(http.StatusBadRequest, "%s is %.40q, which is no whole number", name, text)
	}
	return n, nil
}

const textRunes = 400 // of a name or a message

func clip(text string) string { return fmt.Sprintf("%.*s", textRunes, text) }

package console

import (
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"sync/atomic"
	"testing"

	"regstream/internal/testkit/fixture"
)

// front is a proxy between the browser and a console, in which some requests can be made to hang or fail.
type front struct {
	*httptest.Server
	hangs, fails atomic.Pointer[func(*http.Request) bool]
}

func newFront(t *testing.T, s *site) *front {
	t.Helper()
	target, err := url.Parse(s.url)
	fixture.Must(t, err)
	proxy := httputil.NewSingleHostReverseProxy(target)
	f := new(front)
	f.mend()
	f.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case (*f.hangs.Load())(r):
			_, _ = io.Copy(io.Discard, r.Body) // or the server would not see the browser give up
			<-r.Context().Done()
		case (*f.fails.Load())(r):
			http.Error(w, `{"error": "the database is away"}`, http.StatusServiceUnavailable)
		default:
			proxy.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(f.Close)
	return f
}

func (f *front) hang(which func(*http.Request) bool) { f.hangs.Store(&which) }

func (f *front) fail(which func(*http.Request) bool) { f.fails.Store(&which) }

func (f *front) mend() {
	none := func(*http.Request) bool { return false }
	f.hang(none)
	f.fail(none)
}

package kafkatest

import (
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"github.com/twmb/franz-go/pkg/sr/srfake"
)

// Registry is franz-go's stand-in for a Confluent schema registry, on loopback.
type Registry struct {
	*srfake.Registry
	Address string
	Down    atomic.Bool  // while set, every answer is a 503
	Refused atomic.Int64 // how many such answers there were
}

// NewRegistry starts a registry, which is stopped with the test.
func NewRegistry(t *testing.T, options ...srfake.Option) *Registry {
	t.Helper()
	r := &Registry{Registry: srfake.New(options...)}
	t.Cleanup(r.Close)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if r.Down.Load() {
			r.Refused.Add(1)
			http.Error(w, "down", http.StatusServiceUnavailable)
			return
		}
		r.Handler().ServeHTTP(w, request)
	}))
	t.Cleanup(server.Close)
	r.Address = server.URL
	return r
}

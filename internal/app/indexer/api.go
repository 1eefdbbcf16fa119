package indexer

import (
	"context"
	_ "embed"
	"errors"
	"net/http"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/metric"

	"regstream/config"
	"regstream/internal/app/search"
	"regstream/internal/export/sheet"
	"regstream/internal/httpserve"
	"regstream/internal/index"
)

//go:embed openapi.yaml
var openAPI []byte

// These bound the memory. Downloads and comparisons are long, and must not keep the other queries waiting.
const (
	queriesAtOnce = 8
	longAtOnce    = 2
)

type api struct {
	Service
	index    *index.Index
	follower *index.Follower
	seconds  metric.Float64Histogram
	token    func() config.Secret

	queries, long chan struct{}
}

func newAPI(s Service, x *index.Index, follower *index.Follower) (*api, error) {
	meter := s.Meters.Meter("regstream/index")
	seconds, secondsErr := meter.Float64Histogram("regstream.index.request.duration", metric.WithUnit("s"),
		metric.WithDescription("Requests to the search API, by route and status."),
		metric.WithExplicitBucketBoundaries(0.01, 0.05, 0.1, 0.5, 2, 10, 30))
	_, lagErr := meter.Int64ObservableGauge("regstream.index.lag",
		metric.WithDescription("Offsets that the index has yet to read."),
		metric.WithInt64Callback(func(_ context.Context, o metric.Int64Observer) error {
			o.Observe(follower.Health().Lag)
			return nil
		}))
	_, followingErr := meter.Int64ObservableGauge("regstream.index.following",
		metric.WithDescription("1 while the index can read the topics and write to its database."),
		metric.WithInt64Callback(func(_ context.Context, o metric.Int64Observer) error {
			if follower.Health().Problem == "" {
				o.Observe(1)
			} else {
				o.Observe(0)
			}
			return nil
		}))
	return &api{
		Service: s, index: x, follower: follower, seconds: seconds,
		token:   s.Config.Index.Token.Follow(s.Config.Index.TokenFile),
		queries: make(chan struct{}, queriesAtOnce), long: make(chan struct{}, longAtOnce),
	}, errors.Join(secondsErr, lagErr, followingErr)
}

func (a *api) routes() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /v1/provisions", a.route(a.provisions))
	mux.Handle("GET /v1/changes", a.route(a.changes))
	mux.Handle("GET /v1/comparison", a.route(a.comparison))
	mux.Handle("GET /v1/documents", a.route(a.asJSON(a.documents)))
	mux.Handle("GET /v1/documents/{id...}", a.route(a.asJSON(a.document)))
	mux.Handle("GET /v1/clauses", a.route(a.asJSON(a.clauses)))
	mux.Handle("GET /v1/status", a.route(a.asJSON(a.status)))
	mux.Handle("GET /metrics", a.Metrics)
	mux.Handle("GET /healthz", httpserve.Alive)
	mux.Handle("GET /readyz", httpserve.Probe(a.ready))
	mux.HandleFunc("GET /openapi.yaml", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/yaml")
		_, _ = w.Write(openAPI)
	})
	return mux
}

// ready stays so when Kafka goes away, since the index then still answers.
func (a *api) ready() error {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	if a.index.Ping(ctx) != nil {
		return errors.New("the database does not answer")
	}
	if !a.follower.Health().CaughtUp {
		return errors.New("the index has yet to catch up with the topics")
	}
	return nil
}

// answer writes nothing if it gives an error.
type answer func(w http.ResponseWriter, r *http.Request) error

// route is what the routes of /v1 share.
func (a *api) route(respond answer) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		started := time.Now()
		w.Header().Set("X-Content-Type-Options", "nosniff")
		err := httpserve.Authorise(r, "index", string(a.token()))
		if err == nil {
			err = respond(w, r)
		}
		code := http.StatusOK
		if err != nil {
			code = a.refuse(w, r, err)
		}
		a.seconds.Record(r.Context(), time.Since(started).Seconds(),
			metric.WithAttributes(attribute.String("route", r.Pattern), attribute.Int("status", code)))
	}
}

func (a *api) refuse(w http.ResponseWriter, r *http.Request, err error) (code int) {
	if bad, ok := errors.AsType[*index.FilterError](err); ok {
		httpserve.WriteJSON(w, http.StatusBadRequest, map[string]string{"error": bad.Error(), "filter": bad.Name})
		return http.StatusBadRequest
	}
	code = httpserve.StatusOf(err, http.StatusInternalServerError)
	switch {
	case errors.Is(err, index.ErrNotFound):
		code = http.StatusNotFound
	case errors.Is(err, sheet.ErrTooManyRows):
		code = http.StatusBadRequest
	case errors.Is(err, search.ErrTimeout):
		code = http.StatusServiceUnavailable
	case r.Context().Err() != nil: // the client has gone
		code = http.StatusRequestTimeout
	case code == http.StatusInternalServerError:
		a.Log.Error("a query failed", "route", r.Pattern, "error", err)
		err = errors.New("the query failed, and the index's log says why")
	}
	httpserve.WriteRefusal(w, code, err)
	return code
}

// asJSON answers with what a query gives within the time limit, which includes the wait for its turn.
func (a *api) asJSON(query func(context.Context, *http.Request) (any, error)) answer {
	return func(w http.ResponseWriter, r *http.Request) error {
		body, err := search.Within(r.Context(), a.Config.Index.QueryTimeout, func(ctx context.Context) (any, error) {
			select {
			case a.queries <- struct{}{}:
				defer func() { <-a.queries }()
				return query(ctx, r)
			case <-ctx.Done():
				return nil, ctx.Err()
			}
		})
		if err == nil {
			httpserve.WriteJSON(w, http.StatusOK, body)
		}
		return err
	}
}

// asLong does some long work, unless there is enough of that in hand.
func (a *api) asLong(work func() error) error {
	select {
	case a.long <- struct{}{}:
		defer func() { <-a.long }()
		return work()
	default:
		return httpserve.Refuse(http.StatusTooManyRequests, "%d downloads or comparisons are in hand already", longAtOnce)
	}
}

func (a *api) comparisonTime() time.Duration {
	return search.ComparisonTime(a.Config.Index.QueryTimeout)
}

// waitForQueries takes every turn, so that the encoder can be closed.
func (a *api) waitForQueries() {
	for _, turns := range []chan struct{}{a.queries, a.long} {
		for range cap(turns) {
			turns <- struct{}{}
		}
	}
}

package feed

import (
	"context"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"regstream/internal/app/publish"
	"regstream/internal/telemetry"
	"regstream/internal/testkit/fixture"
	"regstream/internal/testkit/kafkatest"
	"regstream/schemas"
)

// world is a regulator's site, a broker, a state file and a clock. Each poll is a new start of the command.
type world struct {
	*kafkatest.Space
	t       *testing.T
	url     string
	yaml    string
	state   string
	now     time.Time
	metrics http.Handler
	checked int // pages that want has seen

	mutex    sync.Mutex
	files    map[string]string
	handlers map[string]http.HandlerFunc
	requests []string
}

func newWorld(t *testing.T, settings string) *world {
	t.Helper()
	w := &world{
		Space:    kafkatest.New(t),
		t:        t,
		state:    filepath.Join(t.TempDir(), "state"),
		now:      time.Now(),
		files:    map[string]string{},
		handlers: map[string]http.HandlerFunc{},
	}
	server := httptest.NewServer(w)
	t.Cleanup(server.Close)
	w.url = server.URL
	w.yaml = "feeds:\n- {name: n, publisher: MAV, url: '" + server.URL + "/feed', " + settings + "}\n"
	w.Config.Fetch.Allow = []string{server.Listener.Addr().String()}
	w.Config.Fetch.Interval = 0
	w.Config.Topics.Partitions = 1
	return w
}

func (w *world) ServeHTTP(out http.ResponseWriter, r *http.Request) {
	w.mutex.Lock()
	body, found := w.files[r.URL.Path]
	handler := w.handlers[r.URL.Path]
	tag := fmt.Sprintf(`"%x"`, sha256.Sum256([]byte(body)))
	request := r.URL.Path
	if r.Header.Get("If-None-Match") == tag {
		request += " 304"
	}
	w.requests = append(w.requests, request)
	w.mutex.Unlock()
	switch {
	case handler != nil:
		handler(out, r)
	case !found || r.UserAgent() != w.Config.Fetch.UserAgent:
		http.NotFound(out, r)
	default:
		out.Header().Set("ETag", tag)
		if filepath.Ext(r.URL.Path) == ".css" {
			out.Header().Set("Content-Type", "text/css")
		}
		http.ServeContent(out, r, "", time.Time{}, strings.NewReader(body))
	}
}

// serve takes pairs of a path and its content, or "" to remove it.
func (w *world) serve(pairs ...string) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	for pair := range slices.Chunk(pairs, 2) {
		path, content := pair[0], pair[1]
		w.files[path] = content
		if content == "" {
			delete(w.files, path)
		}
	}
}

func (w *world) handle(path string, handler http.HandlerFunc) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.handlers[path] = handler
}

// rss takes items of the form "guid link".
func rss(items ...string) string {
	feed := `<?xml version="1.0"?><rss version="2.0"><channel><language>en</language>`
	for _, item := range items {
		guid, link, _ := strings.Cut(item, " ")
		feed += fmt.Sprintf(`<item><title> Notice %s </title><guid isPermaLink="false">%[1]s</guid><link>%s</link>`+
			`<pubDate>Sun, 01 Mar 2026 09:00:00 +0100</pubDate></item>`, guid, link)
	}
	return feed + "</channel></rss>"
}

func (w *world) run(ctx context.Context, once bool) error {
	feeds, err := Load(fixture.Write(w.t, "feeds.yaml", w.yaml))
	if err != nil {
		return err
	}
	state, err := OpenState(w.state)
	if err != nil {
		return err
	}
	defer state.Close()
	publisher, err := publish.Open(ctx, w.Config, w.Log)
	if err != nil {
		return err
	}
	defer publisher.Close()
	meters, metrics, err := telemetry.NewMetrics()
	if err != nil {
		return err
	}
	job := Job{
		Config: w.Config, Feeds: feeds, State: state, Publisher: publisher, Log: w.Log, Meters: meters, Once: once,
	}
	w.mutex.Lock()
	w.metrics = metrics
	w.requests = nil
	if once {
		job.Now = func() time.Time { return w.now }
	}
	w.mutex.Unlock()
	return job.Run(ctx)
}

// poll moves the clock on, polls once, and checks what was published.
func (w *world) poll(after time.Duration, succeeds bool, want ...string) {
	w.t.Helper()
	w.now = w.now.Add(after)
	if err := w.run(w.t.Context(), true); (err == nil) != succeeds {
		w.t.Fatalf("the poll gave %v, want success to be %t", err, succeeds)
	}
	var got []string
	for _, page := range w.pages()[w.checked:] {
		got = append(got, page.DocumentID+": "+page.Text)
		w.checked++
	}
	if !slices.Equal(got, want) {
		w.t.Fatalf("published %q, want %q", got, want)
	}
}

func (w *world) pages() []*schemas.Page {
	return kafkatest.Events[*schemas.Page](w.Space, w.Config.Topics.Pages)
}

func (w *world) wantRequests(want ...string) {
	w.t.Helper()
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if !slices.Equal(w.requests, want) {
		w.t.Fatalf("requested %q, want %q", w.requests, want)
	}
}

func (w *world) scrape() string {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	out := httptest.NewRecorder()
	if w.metrics != nil {
		w.metrics.ServeHTTP(out, httptest.NewRequest(http.MethodGet, "/metrics", nil))
	}
	return out.Body.String()
}

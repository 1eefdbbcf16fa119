package console

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"regstream/config"
	"regstream/internal/app/publish"
	"regstream/internal/app/service"
	"regstream/internal/page"
	"regstream/internal/source"
	"regstream/internal/testkit/fixture"
	"regstream/internal/testkit/kafkatest"
	"regstream/schemas"
)

// site is a console on a test's own topics.
type site struct {
	*kafkatest.Space
	t     *testing.T
	url   string
	model *page.Models
	stop  func()
}

func TestMain(m *testing.M) {
	kafkatest.Main(m)
	if tab.close != nil {
		tab.close()
	}
}

// models opens them once for all the tests.
var models = sync.OnceValues(func() (*page.Models, error) {
	cfg := config.Default()
	cfg.Device = "cpu"
	return page.Open(context.Background(), ForTrials(cfg), slog.New(slog.DiscardHandler))
})

// serve is for a test to which the kind of broker makes no difference.
func serve(t *testing.T, change ...func(*config.Config)) *site {
	t.Helper()
	kafkatest.SkipOnApache(t)
	t.Parallel()
	return serveOn(t, kafkatest.New(t), change...)
}

func serveOn(t *testing.T, space *kafkatest.Space, change ...func(*config.Config)) *site {
	t.Helper()
	s := &site{Space: space, t: t}
	s.Config.Device = "cpu"
	s.Config.Console.Listen = "127.0.0.1:0"
	s.Config.Topics.Partitions = 2
	for _, change := range change {
		change(&s.Config)
	}
	var err error
	s.model, err = models()
	fixture.Must(t, err)
	s.start()
	return s
}

// start starts the console, each time on a new address.
func (s *site) start() {
	s.t.Helper()
	listener, err := Listen(s.Config.Console)
	fixture.Must(s.t, err)
	s.t.Cleanup(func() { _ = listener.Close() })
	s.url = "http://" + listener.Addr().String()
	console := Console{s.Config, s.model, s.Log}
	s.stop = kafkatest.Background(s.t, func(ctx context.Context) error { return console.Serve(ctx, listener) })
}

func (s *site) runService() (stop func()) {
	return kafkatest.Background(s.t, service.Service{Config: s.Config, Model: s.model, Log: s.Log}.Run)
}

func (s *site) publish(id, text string, metadata schemas.Metadata) {
	s.t.Helper()
	s.publishFile(id, source.File{Name: "a.txt", Data: []byte(text)}, metadata)
}

func (s *site) publishFile(id string, file source.File, metadata schemas.Metadata) {
	s.t.Helper()
	document, err := source.Parse(s.t.Context(), file, s.Config)
	fixture.Must(s.t, err)
	pages, err := document.Pages(id, metadata)
	fixture.Must(s.t, err)
	s.send(pages...)
}

func (s *site) send(pages ...*schemas.Page) {
	s.t.Helper()
	publish.NewStamp().Apply(pages...)
	publisher, err := publish.Open(s.t.Context(), s.Config, s.Log)
	fixture.Must(s.t, err)
	defer publisher.Close()
	fixture.Must(s.t, publisher.Pages(s.t.Context(), pages))
}

// ask takes pairs of a header's name and its value.
func (s *site) ask(method, path, body string, headers ...string) (status int, answer string) {
	s.t.Helper()
	request, err := http.NewRequestWithContext(s.t.Context(), method, s.url+path, strings.NewReader(body))
	fixture.Must(s.t, err)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
		if headers[i] == "Host" {
			request.Host = headers[i+1]
		}
	}
	response, err := http.DefaultClient.Do(request)
	fixture.Must(s.t, err)
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	fixture.Must(s.t, err)
	return response.StatusCode, string(data)
}

func get[T any](s *site, path string) (answer T) {
	s.t.Helper()
	status, body := s.ask(http.MethodGet, path, "")
	if err := json.Unmarshal([]byte(body), &answer); err != nil || status != http.StatusOK {
		s.t.Fatalf("%s gave %d, %v: %.300s", path, status, err, body)
	}
	return answer
}

func (s *site) awaitRevision(id string, revision int64) {
	s.t.Helper()
	s.awaitLive(fmt.Sprintf("revision %d of %s", revision, id), func(l live) bool {
		return slices.ContainsFunc(l.Documents, func(d row) bool { return d.ID == id && d.Revision == revision })
	})
}

func (s *site) awaitLive(what string, holds func(live) bool) {
	s.t.Helper()
	kafkatest.Eventually(s.t, what, func() bool { return holds(get[live](s, "/api/live")) })
}

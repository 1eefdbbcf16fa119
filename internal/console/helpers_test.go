package console

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"

	"regstream/config"
	"regstream/inference"
	"regstream/internal/fixture"
	"regstream/internal/kafkatest"
	"regstream/internal/publish"
	"regstream/internal/service"
	"regstream/internal/source"
	"regstream/schemas"
)

func TestMain(m *testing.M) { kafkatest.Main(m) }

// site is a console on a test's own topics.
type site struct {
	*kafkatest.Space
	t     *testing.T
	url   string
	model *inference.Model
}

func serve(t *testing.T, change ...func(*config.Config)) *site {
	t.Helper()
	s := &site{Space: kafkatest.New(t), t: t}
	s.Config.Device, s.Config.Console.Listen = "cpu", "127.0.0.1:0"
	for _, change := range change {
		change(&s.Config)
	}
	listener, err := Listen(s.Config.Console)
	fixture.Must(t, err)
	s.url = "http://" + listener.Addr().String()
	s.model, err = inference.Open(t.Context(), ForTrials(s.Config), s.Log)
	fixture.Must(t, err)
	t.Cleanup(func() { fixture.Must(t, s.model.Close()) })
	kafkatest.Background(t, func(ctx context.Context) error { return Console{s.Config, s.model, s.Log}.Serve(ctx, listener) })
	return s
}

func (s *site) runService() {
	kafkatest.Background(s.t, service.Service{Config: s.Config, Model: s.model, Log: s.Log}.Run)
}

func (s *site) publish(id, text string, metadata schemas.Metadata) {
	s.t.Helper()
	document, err := source.Parse(s.t.Context(), source.File{Name: "a.txt", Data: []byte(text)}, s.Config)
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
		if request.Header.Set(headers[i], headers[i+1]); headers[i] == "Host" {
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

func (s *site) awaitRevision(revision int64) {
	s.t.Helper()
	kafkatest.Eventually(s.t, "the revision", func() bool {
		documents := get[live](s, "/api/live").Documents
		return len(documents) > 0 && documents[0].Revision == revision
	})
}

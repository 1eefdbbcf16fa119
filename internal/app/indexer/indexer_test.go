package indexer_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"regstream/config"
	"regstream/internal/app/indexer"
	"regstream/internal/httpserve"
	"regstream/internal/telemetry"
	"regstream/internal/testkit/apitest"
	"regstream/internal/testkit/fixture"
	"regstream/internal/testkit/kafkatest"
	"regstream/internal/testkit/laws"
	"regstream/schemas"
)

type server struct {
	t       *testing.T
	address string
	api     apitest.API
}

// start serves two revisions of "XA/bees", and "hives".
func start(t *testing.T, change func(*config.Index)) server {
	t.Helper()
	space := kafkatest.New(t)
	laws.CreateTopics(space)
	bees := laws.New("XA/bees", "Bees Act", "XA")
	amends := func(p *schemas.Provision) {
		p.Amends = []schemas.Amendment{{Instrument: "Bees Act", Targets: []string{"2"}, Action: schemas.ActionDelete}}
	}
	space.Produce(laws.Records(t, space.Config.Topics,
		bees.Revise("2024-01-01", laws.Rule("1", "A keeper shall report a swarm yearly.")),
		bees.Revise("2025-01-01", laws.Rule("1", "A keeper shall report a swarm at once."), laws.Rule("2", "=SUM(1)")),
		laws.New("hives", "Hives Act", "XA").Revise("2025-06-01",
			laws.Rule("7", "Any swarm must be reported by its keeper at once."), laws.Rule("8", "Omit it.", amends)),
	)...)

	s := server{t: t, address: kafkatest.FreeAddress()}
	cfg := space.Config
	cfg.Database = config.Database(filepath.Join(t.TempDir(), "index.db"))
	cfg.Index.Listen = s.address
	change(&cfg.Index)
	meters, metrics, err := telemetry.NewMetrics()
	fixture.Must(t, err)
	kafkatest.Background(t, indexer.Service{Config: cfg, Log: space.Log, Meters: meters, Metrics: metrics}.Run)
	kafkatest.Eventually(t, "the index to be ready", func() bool { return s.send("GET", "/readyz") == "200 ok\n" })
	s.api = apitest.Load(t, strings.TrimPrefix(s.send("GET", "/openapi.yaml"), "200 "))
	return s
}

// send gives the status and the body. It holds a JSON answer of /v1 to the OpenAPI file.
func (s server) send(method, target string, headers ...string) string {
	s.t.Helper()
	request, err := http.NewRequestWithContext(s.t.Context(), method, "http://"+s.address+target, nil)
	fixture.Must(s.t, err)
	if headers != nil {
		request.Header.Set(headers[0], headers[1])
		request.Host = request.Header.Get("Host")
	}
	answer, err := http.DefaultClient.Do(request)
	if err != nil {
		return err.Error()
	}
	defer answer.Body.Close()
	body, err := io.ReadAll(answer.Body)
	fixture.Must(s.t, err)
	if answer.Header.Get("Content-Type") == "application/json" {
		path := request.URL.Path
		if strings.HasPrefix(path, "/v1/documents/") {
			path = "/v1/documents/{id}"
		}
		s.api.Check(s.t, path, answer, body)
	}
	return fmt.Sprint(answer.StatusCode, " ", string(body))
}

func want(t *testing.T, target, got string, status int, part string) {
	t.Helper()
	if !strings.HasPrefix(got, fmt.Sprint(status, " ")) || !strings.Contains(got, part) {
		t.Errorf("%s gave %.600q, want %d with %q", target, got, status, part)
	}
}

func TestEachRouteAnswersAsTheOpenAPIFileSays(t *testing.T) {
	t.Parallel()
	s := start(t, func(*config.Index) {})
	for _, c := range []struct {
		target string
		status int
		part   string
	}{
		{"/v1/provisions?q=swarms+reported&document=Bees+Act", 200, "swarm at once"},
		{"/v1/provisions?citation=2", 200, `"amended_by":[{"action":"delete"`},
		{"/v1/provisions?as_of=2024-06-01", 200, "history starts on 2024-01-01"},
		{"/v1/provisions?like=XA/bees%231&limit=1", 200, `"citation":"7"`},
		{"/v1/provisions?format=csv", 200, "XA/bees,¶ 2,obligation,'=SUM(1)"},
		{"/v1/provisions?format=xlsx", 200, "xl/worksheets/sheet1.xml"},
		{"/v1/provisions?format=jsonl&q=wasp", 200, ""},
		{"/v1/changes?since=2025-01-01", 200, `"type":"amended"`},
		{"/v1/changes?format=csv", 200, "2025-01-01,XA/bees,¶ 1,amended,A keeper shall report a swarm yearly."},
		{"/v1/comparison?like=hives&document=XA/bees", 200, `"counterpart":null`},
		{"/v1/comparison?like=hives&document=XA/bees&format=csv", 200, "at once.,¶ 1,A keeper shall"},
		{"/v1/documents/XA/bees", 200, `"valid_from":"2024-01-01T00:00:00Z"`},
		{"/v1/clauses?document=XA/bees&revision=1", 200, "yearly"},
		{"/v1/status", 200, `"documents":2`},
		{"/v1/documents/wasps", 404, "wasps"},
		{"/v1/clauses?document=hives&revision=2", 404, "revision 2"},
		{"/v1/provisions?deadline_within=soon", 400, `"filter":"deadline_within"`},
		{"/v1/provisions?colour=red&format=csv", 400, `"filter":"colour"`},
		{"/v1/provisions?like=wasps%231&format=csv", 400, `"filter":"like"`},
		{"/v1/provisions?format=pdf", 400, `"filter":"format"`},
		{"/v1/provisions?kind=a;b", 400, "query string"},
		{"/v1/comparison?like=hives", 400, `"filter":"like"`},
		{"/v1/documents?kind=a", 400, `"filter":"kind"`},
	} {
		want(t, c.target, s.send("GET", c.target), c.status, c.part)
	}
	want(t, "DELETE", s.send("DELETE", "/v1/documents/hives"), 405, "")
	want(t, "another name", s.send("GET", "/v1/status", "Host", "rebound.example"), 403, "index.token")
	for _, path := range []string{"/v1/provisions", "/v1/changes"} {
		for _, parameter := range s.api.Paths.Find(path).Get.Parameters {
			target := path + "?" + parameter.Value.Name + "="
			want(t, target, s.send("GET", target), 200, "")
		}
	}
	kafkatest.CheckMetricNames(t, s.send("GET", "/metrics"), "regstream_index_")

	for path, count := range map[string]int{"/v1/provisions": 4, "/v1/changes": 2, "/v1/documents": 2} {
		pages := map[string]bool{}
		for cursor := ""; cursor != "" || len(pages) == 0; {
			body := strings.TrimPrefix(s.send("GET", path+"?limit=1&cursor="+cursor), "200 ")
			var page struct{ Next string }
			fixture.Must(t, json.Unmarshal([]byte(body), &page))
			pages[body] = true
			cursor = page.Next
		}
		if len(pages) != count {
			t.Errorf("%s has %d different pages of one, want %d", path, len(pages), count)
		}
	}
}

func TestATokenIsCheckedAndAQueryHasATimeLimit(t *testing.T) {
	t.Parallel()
	s := start(t, func(c *config.Index) {
		c.Token = "sesame"
		c.QueryTimeout = time.Nanosecond
	})
	for path := range s.api.Paths.Map() {
		want(t, path, s.send("GET", path, "Authorization", "Bearer barley"), 401, "Bearer TOKEN")
	}
	for _, target := range []string{"/v1/provisions?q=swarm", "/v1/changes?format=csv", "/v1/comparison?like=a&document=b"} {
		want(t, target, s.send("GET", target, "Authorization", "Bearer sesame"), 503, "index.query_timeout")
	}
}

func TestOffLoopbackItNeedsAToken(t *testing.T) {
	cfg := config.Default()
	cfg.Index.Listen = "0.0.0.0:0"
	if err := (indexer.Service{Config: cfg}).Run(t.Context()); !errors.Is(err, httpserve.ErrNeedsToken) {
		t.Errorf("Run() = %v, want ErrNeedsToken", err)
	}
}

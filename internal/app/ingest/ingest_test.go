package ingest_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"regstream/config"
	"regstream/internal/app/ingest"
	"regstream/internal/httpserve"
	"regstream/internal/source"
	"regstream/internal/telemetry"
	"regstream/internal/testkit/apitest"
	"regstream/internal/testkit/fixture"
	"regstream/internal/testkit/kafkatest"
	"regstream/internal/testkit/sample"
	"regstream/schemas"
)

type server struct {
	*kafkatest.Space
	t   *testing.T
	api apitest.API
}

func start(t *testing.T, change func(*config.Config)) server {
	t.Helper()
	s := server{Space: kafkatest.New(t), t: t}
	s.Config.Ingest.Listen = kafkatest.FreeAddress()
	s.Config.Topics.Partitions = 1
	change(&s.Config)
	meters, metrics, err := telemetry.NewMetrics()
	fixture.Must(t, err)
	kafkatest.Background(t, ingest.Server{Config: s.Config, Log: s.Log, Meters: meters, Metrics: metrics}.Run)
	kafkatest.Eventually(t, "the server", func() bool { return s.get("/healthz") == "ok\n" })
	s.api = apitest.Load(t, s.get("/openapi.yaml"))
	return s
}

func (s server) get(path string) string {
	answer, err := http.Get("http://" + s.Config.Ingest.Listen + path)
	if err != nil {
		return ""
	}
	defer answer.Body.Close()
	body, _ := io.ReadAll(answer.Body)
	return string(body)
}

// post takes pairs of a header and its value, and holds the answer to the OpenAPI file. It gives the status and body.
func (s server) post(target string, body io.Reader, headers ...string) string {
	s.t.Helper()
	request, _ := http.NewRequestWithContext(s.t.Context(), http.MethodPost, "http://"+s.Config.Ingest.Listen+target,
		body)
	for pair := range slices.Chunk(headers, 2) {
		request.Header.Set(pair[0], pair[1])
		if pair[0] == "Host" {
			request.Host = pair[1]
		}
	}
	answer, err := http.DefaultClient.Do(request)
	if err != nil {
		return err.Error()
	}
	defer answer.Body.Close()
	text, _ := io.ReadAll(answer.Body)
	s.api.Check(s.t, request.URL.Path, answer, text)
	return fmt.Sprint(answer.StatusCode, " ", string(text))
}

func (s server) want(want, target, body string, headers ...string) {
	s.t.Helper()
	got := s.post(target, strings.NewReader(body), headers...)
	if !strings.HasPrefix(got, want[:3]) || !strings.Contains(got, want[3:]) {
		s.t.Errorf("%s: got %s, want %s", target, got, want)
	}
}

const page = `{"document_id":"d","page_number":1,"text":"One."}`

func TestDocumentsAndPagesArePublishedInTheCallersTrace(t *testing.T) {
	s := start(t, func(*config.Config) {})
	const trace = "0af7651916cd43dd8448eb211c80319c"
	var form bytes.Buffer
	w := multipart.NewWriter(&form)
	file, _ := w.CreateFormFile("file", "notice.pdf")
	_, err := file.Write(sample.PDF(sample.Lines("One."), sample.Lines("Two.")))
	fixture.Must(t, errors.Join(err, w.WriteField("publisher", "MAV"), w.Close()))
	s.want(`202"document_id":"MAV/notice"`, "/v1/documents?effective_from=2026-07-01&attribute=a%3Db", form.String(),
		"Content-Type", w.FormDataContentType(), "traceparent", "00-"+trace+"-b7ad6b7169203331-01")
	s.want(`202"version":"2"`, "/v1/documents?id=own&version=2", "<p>\xb3", "Content-Type",
		"text/html; charset=iso-8859-2")
	s.want(`202"pages":3`, "/v1/pages", page+"\n[\n"+page+","+page+"]")

	var got []string
	pages := kafkatest.Events[*schemas.Page](s.Space, s.Config.Topics.Pages)
	for _, p := range pages {
		got = append(got, fmt.Sprint(p.DocumentID, " ", p.Text, " ", p.PublicationID == pages[0].PublicationID))
	}
	want := []string{
		"MAV/notice One. true", "MAV/notice Two. true", "own ł false", "d One. false", "d One. false", "d One. false",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	if pages[1].EffectiveFrom.Month() != time.July || pages[1].Attributes["a"] != "b" {
		t.Errorf("got %+v", pages[1].Metadata)
	}
	headers := s.Records(s.Config.Topics.Pages)[1].Headers
	if len(headers) != 1 || !bytes.Contains(headers[0].Value, []byte(trace)) {
		t.Errorf("the headers are %q", headers)
	}
	for _, field := range source.Fields {
		if s.api.Paths.Find("/v1/documents").Post.Parameters.GetByInAndName("query", field.Name) == nil {
			t.Errorf("openapi.yaml lacks %s", field.Name)
		}
	}
	kafkatest.CheckMetricNames(t, s.get("/metrics"), "regstream_ingest_")
}

func TestARealDateThatLooksLikeMillisecondsReachesTheService(t *testing.T) {
	s := start(t, func(*config.Config) {})
	dates := []string{"1970-01-21T00:00:00Z", "1970-01-15T00:00:00+07:30", "1969-12-30T09:30:00-05:00"}
	for _, date := range dates {
		s.want("202", "/v1/pages", strings.Replace(page, "{", `{"effective_from":"`+date+`",`, 1))
	}
	records := s.Records(s.Config.Topics.Pages)
	for i, date := range dates {
		var got schemas.Page
		err := new(schemas.Decoder).DecodeInto(t.Context(), records[i].Value, &got)
		if want, _ := time.Parse(time.RFC3339, date); err != nil || !got.EffectiveFrom.Equal(want) {
			t.Errorf("%s was read as %s, with the error %v", date, got.EffectiveFrom, err)
		}
	}
}

func TestBadRequestsPublishNothing(t *testing.T) {
	s := start(t, func(c *config.Config) {
		c.Files.MaxBytes = 4 * config.KiB
		c.Files.MaxPages = 2
		c.Limits.PageBytes = 100
	})
	s.want("400give id, or publisher", "/v1/documents?publisher=MAV", "One.")
	s.want("400titel: is not a known field", "/v1/documents?id=d&titel=x", "One.")
	s.want("400published_at", "/v1/documents?id=d&published_at=yesterday", "One.")
	s.want("400the body", "/v1/documents?id=d", "--b\r\nContent-Disposition: form-data; name=file\r\n\r\nhalf",
		"Content-Type", "multipart/form-data; boundary=b")
	s.want("413files.max_bytes", "/v1/documents?id=d", strings.Repeat("x", 5000))
	s.want("413files.max_pages", "/v1/documents?id=d", "a\fb\fc")
	s.want("415is RTF", "/v1/documents?id=d", `{\rtf1}`)
	s.want("415is JSON", "/v1/documents?id=d", page)
	s.want("422needs a password", "/v1/documents?id=d", string(sample.LockedPDF()))
	s.want("422has no text", "/v1/documents?id=d", "")
	s.want("400record 2: document_id is missing", "/v1/pages", page+"\n{}")
	s.want("400record 2: bad JSON", "/v1/pages", page+"\n{")
	s.want("413limits.page_bytes", "/v1/pages", strings.Replace(page, "One.", strings.Repeat("x", 101), 1))
	s.want("413over the limit", "/v1/pages", strings.Repeat(page, 100))
	s.want("403", "/v1/pages", page, "Origin", "https://elsewhere.test")
	s.want("403", "/v1/pages", page, "Host", "rebound.test")
	got := s.post("/v1/pages", io.MultiReader(strings.NewReader(strings.Repeat(page, 100))))
	if !strings.HasPrefix(got, "413") {
		t.Errorf("a body of unknown length got %s", got)
	}
	if records := s.Records(s.Config.Topics.Pages); len(records) > 0 {
		t.Errorf("%d were published", len(records))
	}
}

func TestATokenIsNeededOffLoopbackAndThenChecked(t *testing.T) {
	open := config.Default()
	open.Ingest.Listen = ":0"
	if err := (ingest.Server{Config: open}).Run(t.Context()); !errors.Is(err, httpserve.ErrNeedsToken) {
		t.Errorf("got %v", err)
	}
	s := start(t, func(c *config.Config) { c.Ingest.Token = "secret" })
	s.want("401", "/v1/pages", page)
	s.want("401", "/v1/documents?id=d", "One.", "Authorization", "Bearer secre")
	s.want("202", "/v1/pages", page, "Authorization", "bearer secret", "Host", "ingest.test")
}

func TestARotatedTokenReplacesTheOldOne(t *testing.T) {
	file := fixture.Write(t, "token", "old\n")
	s := start(t, func(c *config.Config) {
		c.Ingest.Token = "old"
		c.Ingest.TokenFile = file
	})
	for _, text := range []string{"new\n", ""} { // an empty file must not open the server
		fixture.Must(t, os.WriteFile(file, []byte(text), 0o600))
		s.want("401", "/v1/pages", page)
		s.want("401", "/v1/pages", page, "Authorization", "Bearer old")
		s.want("202", "/v1/pages", page, "Authorization", "Bearer new")
	}
}

func TestWithNoAcknowledgementThereIsNo202AndOthersAreTurnedAway(t *testing.T) {
	s := start(t, func(c *config.Config) {
		c.Ingest.Requests = 1
		c.ConnectTimeout = 4 * time.Second
	})
	s.RefuseWrites.Store(true)
	body, send := io.Pipe()
	answer := make(chan string)
	go func() { answer <- s.post("/v1/pages", body, "Expect", "100-continue") }()
	_, _ = send.Write([]byte(page)) // which the client reads once the server has asked for it
	s.want("429", "/v1/pages", page)
	_ = send.Close()
	if !strings.HasPrefix(<-answer, "503") {
		t.Error("it was not refused")
	}
	s.RefuseWrites.Store(false)
	s.want("202", "/v1/pages", page)
}

package systemtest

import (
	"encoding/json"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/twmb/franz-go/pkg/kgo"

	"regstream/internal/testkit/fixture"
	"regstream/internal/testkit/kafkatest"
	"regstream/schemas"
)

const duty = "1. A bank must report every suspicious transaction to the Authority within three days."

func pageRecord(t *testing.T, id string, number int, text string) *kgo.Record {
	t.Helper()
	value, err := json.Marshal(schemas.Page{DocumentID: id, PageNumber: number, Text: text})
	fixture.Must(t, err)
	return &kgo.Record{Key: []byte(id), Value: value}
}

func wantText(t *testing.T, got string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(got, want) {
			t.Errorf("want %q in:\n%.3000s", want, got)
		}
	}
}

func countLines(text string) int { return strings.Count(text, "\n") }

func sorted(values []string) []string { return slices.Sorted(slices.Values(values)) }

func sortedLines(text string) []string { return slices.Sorted(strings.Lines(text)) }

func snippetsIn(t *testing.T, out string) (snippets []schemas.Snippet) {
	t.Helper()
	for line := range strings.Lines(out) {
		var s schemas.Snippet
		fixture.Must(t, json.Unmarshal([]byte(line), &s))
		snippets = append(snippets, s)
	}
	return snippets
}

func resultsIn(t *testing.T, out string) (results []*schemas.PageResult) {
	t.Helper()
	for line := range strings.Lines(out) {
		result := new(schemas.PageResult)
		fixture.Must(t, json.Unmarshal([]byte(line), result))
		results = append(results, result)
	}
	return results
}

// extract gives the snippets that the binary finds with no Kafka. It fails the test if there are none to compare with.
func extract(sh shell, args ...string) string {
	sh.t.Helper()
	out, _ := sh.run(0, append([]string{"extract"}, args...)...)
	if out == "" {
		sh.t.Fatalf("extract %s printed nothing, want snippets", args)
	}
	return out
}

// tailAll prints a topic that has stopped growing. It waits for the count, since an idle time could be a slow start.
func tailAll(sh shell, s *kafkatest.Space, topic string) string {
	sh.t.Helper()
	p := sh.start("tail", "--topic", topic, "--from-beginning")
	count := len(s.Records(topic))
	kafkatest.Eventually(sh.t, "tail", func() bool { return !p.alive() || countLines(p.stdout.String()) >= count })
	p.stop(sh.t)
	return p.stdout.String()
}

func request(t *testing.T, method, url, body string) (status int, answer string) {
	t.Helper()
	r, err := http.NewRequestWithContext(t.Context(), method, url, strings.NewReader(body))
	fixture.Must(t, err)
	response, err := http.DefaultClient.Do(r)
	fixture.Must(t, err)
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	fixture.Must(t, err)
	return response.StatusCode, string(data)
}

// metric adds up the series that start with a prefix. It is 0 if the service doesn't answer.
func metric(address, prefix string) (sum float64) {
	response, err := http.Get("http://" + address + "/metrics")
	if err != nil {
		return 0
	}
	defer response.Body.Close()
	text, _ := io.ReadAll(response.Body)
	for line := range strings.Lines(string(text)) {
		if strings.HasPrefix(line, prefix) {
			value, _ := strconv.ParseFloat(strings.TrimSpace(line[strings.LastIndex(line, " "):]), 64)
			sum += value
		}
	}
	return sum
}

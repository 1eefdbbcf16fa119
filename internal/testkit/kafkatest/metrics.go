package kafkatest

import (
	"regexp"
	"strings"
	"testing"

	"regstream/internal/testkit/fixture"
)

var (
	exportedMetric = regexp.MustCompile(`# TYPE (regstream_\w+)`)
	// Its group is the prefix of feed's, ingest's or index's own metrics.
	namedMetric = regexp.MustCompile(`\b(?:(regstream_(?:feed|ingest|index)_)|regstream_|process_|go_)\w+`)
)

// CheckMetricNames holds one command's /metrics to the manual, the alerts and the dashboard, both ways. prefix is that
// of feed's, ingest's or index's own metrics, or "" for run's.
func CheckMetricNames(t *testing.T, scraped, prefix string) {
	t.Helper()
	manual := string(fixture.Read(t, fixture.Path("docs", "operations.md")))
	for _, match := range exportedMetric.FindAllStringSubmatch(scraped, -1) {
		if !strings.Contains(manual, "\n| `"+match[1]+"` |") {
			t.Errorf("docs/operations.md does not list %s", match[1])
		}
	}
	files := []string{"deploy/prometheus/alerts.yml", "deploy/grafana/dashboard.json", "docs/operations.md"}
	for _, file := range files {
		names := namedMetric.FindAllStringSubmatch(string(fixture.Read(t, fixture.Path(file))), -1)
		if len(names) == 0 {
			t.Errorf("%s names no metric", file)
		}
		for _, name := range names {
			if name[1] == prefix && !regexp.MustCompile(`(?m)^(# TYPE )?`+name[0]+`[ {]`).MatchString(scraped) {
				t.Errorf("%s names %s, which is not exported", file, name[0])
			}
		}
	}
}

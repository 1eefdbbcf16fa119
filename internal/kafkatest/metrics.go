package kafkatest

import (
	"regexp"
	"strings"
	"testing"

	"regstream/internal/fixture"
)

// CheckMetricNames holds one command's /metrics to the manual, the alerts and the dashboard, both ways. prefix is that
// of feed's or ingest's own metrics, or "" for run's.
func CheckMetricNames(t *testing.T, scraped, prefix string) {
	t.Helper()
	manual := string(fixture.Read(t, fixture.Path("docs", "observability.md")))
	for _, match := range regexp.MustCompile(`# TYPE (regstream_\w+)`).FindAllStringSubmatch(scraped, -1) {
		if !strings.Contains(manual, "`"+match[1]+"`") {
			t.Errorf("docs/observability.md does not list %s", match[1])
		}
	}
	for _, file := range []string{"deploy/prometheus/alerts.yml", "deploy/grafana/dashboard.json", "docs/observability.md", "docs/operations.md"} {
		names := regexp.MustCompile(`\b(?:(regstream_(?:feed|ingest)_)|regstream_|process_|go_)\w+`).FindAllStringSubmatch(string(fixture.Read(t, fixture.Path(file))), -1)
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

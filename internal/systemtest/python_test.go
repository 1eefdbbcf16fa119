package systemtest

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"regstream/internal/testkit/fixture"
	"regstream/internal/testkit/kafkatest"
)

// Python's own slices of the pages must be the snippets.
const sliceCheck = `
import json, sys
pages = {(p["document_id"], p["page_number"]): p["text"] for p in map(json.loads, open(sys.argv[1], "rb"))}
snippets = [json.loads(line) for line in sys.stdin]
print(sum(pages[s["document_id"], s["page_number"]][s["start"]:s["end"]] == s["text"] for s in snippets))
`

func TestAPythonClientPublishesAndSubscribes(t *testing.T) {
	t.Parallel()
	want := extract(newShell(t, nil), fixture.PagesFile)
	count := fmt.Sprint(countLines(want))
	for _, framing := range []string{"single-object", "confluent"} {
		t.Run(framing, func(t *testing.T) {
			t.Parallel()
			s := kafkatest.New(t)
			from := fixture.Path("schemas")
			if framing == "confluent" {
				s.Config.Registry.URL = kafkatest.NewRegistry(t).Address
				from = s.Config.Registry.URL
			}
			sh := newShell(t, &s.Config)
			topics := s.Config.Topics
			sh.start("run").awaitLog(t, "partitions assigned")
			py := python(sh)
			// Each page twice over, so that the subscriber meets duplicates.
			twice := strings.Repeat(string(fixture.Read(t, fixture.PagesFile)), 2)
			py.fed(twice).run(0, pythonExample("publish.py"), s.Address(), fixture.Path("schemas"), topics.Pages)
			s.AwaitNoLag()
			got, _ := py.run(0, pythonExample("subscribe.py"), s.Address(), from, topics.Snippets, count)

			equal, _ := py.fed(got).run(0, "-c", sliceCheck, fixture.PagesFile)
			if equal != count+"\n" {
				t.Errorf("%s snippets equal Python's slices, want all %s", strings.TrimSpace(equal), count)
			}
			// Both null and set timestamps are among the fields that must have come through.
			if !slices.Equal(canonical(t, got), canonical(t, want)) {
				t.Errorf("Python decoded\n%.1000s\nwant\n%.1000s", got, want)
			}
		})
	}
}

func canonical(t *testing.T, lines string) []string {
	t.Helper()
	var all []string
	for _, snippet := range snippetsIn(t, lines) {
		text, err := json.Marshal(snippet)
		fixture.Must(t, err)
		all = append(all, string(text))
	}
	return sorted(all)
}

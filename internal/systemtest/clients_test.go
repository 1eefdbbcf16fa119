package systemtest

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/twmb/franz-go/pkg/kgo"

	"regstream/internal/fixture"
	"regstream/internal/kafkatest"
	"regstream/schemas"
)

func python(sh shell) shell {
	sh.t.Helper()
	env, err := kafkatest.Provide("python.sh", "client")
	fixture.Must(sh.t, err)
	return sh.running(filepath.Join(env, "bin", "python"))
}

// Python's own slices of the pages must be the snippets.
const sliceCheck = `
import json, sys
pages = {(p["document_id"], p["page_number"]): p["text"] for p in map(json.loads, open(sys.argv[1], "rb"))}
snippets = [json.loads(line) for line in sys.stdin]
print(sum(pages[s["document_id"], s["page_number"]][s["start"]:s["end"]] == s["text"] for s in snippets))
`

func TestAPythonClientPublishesAndSubscribes(t *testing.T) {
	want, _ := newShell(t, nil).run(0, "extract", fixture.PagesFile)
	count := fmt.Sprint(strings.Count(want, "\n"))
	for _, framing := range []string{"single-object", "confluent"} {
		t.Run(framing, func(t *testing.T) {
			s, from := kafkatest.New(t), fixture.Path("schemas")
			if framing == "confluent" {
				s.Config.Registry.URL = kafkatest.NewRegistry(t).Address
				from = s.Config.Registry.URL
			}
			sh, topics := newShell(t, &s.Config), s.Config.Topics
			sh.start("run").awaitLog(t, "partitions assigned")
			py := python(sh)
			// Each page twice over, so that the subscriber meets duplicates.
			twice := strings.Repeat(string(fixture.Read(t, fixture.PagesFile)), 2)
			py.fed(twice).run(0, fixture.Path("examples", "python", "publish.py"), s.Address(), fixture.Path("schemas"), topics.Pages)
			s.AwaitNoLag()
			got, _ := py.run(0, fixture.Path("examples", "python", "subscribe.py"), s.Address(), from, topics.Snippets, count)

			if equal, _ := py.fed(got).run(0, "-c", sliceCheck, fixture.PagesFile); equal != count+"\n" {
				t.Errorf("%s of %s snippets equal Python's slices", equal, count)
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
	for line := range strings.Lines(lines) {
		var snippet schemas.Snippet
		fixture.Must(t, json.Unmarshal([]byte(line), &snippet))
		text, err := json.Marshal(snippet)
		fixture.Must(t, err)
		all = append(all, string(text))
	}
	return slices.Sorted(slices.Values(all))
}

func TestFingerprintsAgreeWithPython(t *testing.T) {
	const script = `
import json, sys
from fastavro.schema import fingerprint, to_parsing_canonical_form
print(fingerprint(to_parsing_canonical_form(json.load(sys.stdin)), "CRC-64-AVRO"))
`
	for _, event := range []schemas.Event{&schemas.Page{}, &schemas.Snippet{}, &schemas.PageResult{}, &schemas.DeadLetter{}} {
		schema := event.Schema()
		if got, _ := python(newShell(t, nil)).fed(schema.Text()).run(0, "-c", script); got != schema.Fingerprint().String()+"\n" {
			t.Errorf("%s: Python has %s, and we have %s", schema.Name(), got, schema.Fingerprint())
		}
	}
}

func TestTheGoExamplePrintsEachSnippetOnce(t *testing.T) {
	s := kafkatest.New(t)
	topic := s.Config.Topics.Snippets
	s.CreateTopic(topic, 1)
	for _, id := range []string{"a", "a", "b"} {
		value, err := schemas.Encoder{}.Encode(&schemas.Snippet{Finding: schemas.Finding{ID: id, Kind: "kind", Label: "label"}, Text: "é"})
		fixture.Must(t, err)
		s.Produce(&kgo.Record{Topic: topic, Value: value})
	}
	example, err := compile("subscriber", "regstream/examples/subscriber")
	fixture.Must(t, err)
	got, _ := newShell(t, nil).running(example).run(0, "-broker", s.Address(), "-topic", topic, "-count", "2")
	if want := "a kind label \"é\"\nb kind label \"é\"\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestASubscriberNeedsNoCgoAndNothingElseOfOurs(t *testing.T) {
	sh := newShell(t, nil).running("go")
	out, _ := sh.run(0, "list", "-C", fixture.Path(), "-deps", "-f", "{{if and (not .Standard) (or .CgoFiles .Module.Main)}}{{.ImportPath}}{{end}}", "./schemas", "./config")
	if got := sortedLines(out); !slices.Equal(got, []string{"regstream/config\n", "regstream/schemas\n"}) {
		t.Errorf("they depend on %q", got)
	}
}

package systemtest

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/twmb/franz-go/pkg/kgo"

	"regstream/internal/testkit/fixture"
	"regstream/internal/testkit/kafkatest"
	"regstream/schemas"
)

// subscriber runs an example until it has printed count snippets, and expects an exit status.
type subscriber func(sh shell, s *kafkatest.Space, count string, status int) (stdout, stderr string)

func goSubscriber(sh shell, s *kafkatest.Space, count string, status int) (stdout, stderr string) {
	example, err := goExample()
	fixture.Must(sh.t, err)
	topics := s.Config.Topics
	stdout, stderr = sh.running(example).run(status,
		"-broker", s.Address(), "-topic", topics.Snippets, "-schemas", topics.Schemas, "-count", count)
	return strings.ReplaceAll(stdout, `"`, ""), stderr
}

func pythonSubscriber(sh shell, s *kafkatest.Space, count string, status int) (stdout, stderr string) {
	topics := s.Config.Topics
	lines, stderr := python(sh).run(status, pythonExample("subscribe.py"),
		s.Address(), fixture.Path("schemas"), topics.Snippets, count, topics.Schemas)
	for line := range strings.Lines(lines) {
		var snippet schemas.Snippet
		fixture.Must(sh.t, json.Unmarshal([]byte(line), &snippet))
		stdout += strings.Join([]string{snippet.ID, snippet.Kind, snippet.Label, snippet.Text}, " ") + "\n"
		if !strings.Contains(line, `"sentences"`) || strings.Contains(line, "novelty") {
			sh.t.Errorf("subscribe.py printed %s, want the fields of this release's schema", line)
		}
	}
	return stdout, stderr
}

func javaSubscriber(sh shell, s *kafkatest.Space, count string, status int) (stdout, stderr string) {
	topics := s.Config.Topics
	return runJava(sh, status, "example.Subscriber", s.Address(), topics.Snippets, count, topics.Schemas)
}

var subscribers = map[string]subscriber{"Go": goSubscriber, "Python": pythonSubscriber, "Java": javaSubscriber}

func TestEachExampleReadsEarlierAndLaterEventsOnceAndNoAbortedOne(t *testing.T) {
	t.Parallel()
	snippet := func(id string) *schemas.Snippet {
		return &schemas.Snippet{Finding: schemas.Finding{ID: id, Kind: "kind", Label: "label"}, Text: "é"}
	}
	for language, subscribe := range subscribers {
		t.Run(language, func(t *testing.T) {
			t.Parallel()
			r := newReleases(t)
			topic := r.space.Config.Topics.Snippets
			r.space.CreateTopic(topic, 1)
			record := func(value []byte) *kgo.Record { return &kgo.Record{Topic: topic, Value: value} }
			r.space.Produce(record(r.earlier("snippet.1")))
			r.space.Begin(record(r.current(snippet("aborted"))))(kgo.TryAbort)
			r.space.Begin(record(r.current(snippet("a"))))(kgo.TryCommit)
			r.space.Produce(record(r.later(snippet("a"))), record(r.later(snippet("b"))))
			got, _ := subscribe(newShell(t, nil), r.space, "3", 0)
			got = strings.ReplaceAll(got, `\x00`, "\x00") // Go quotes the text
			if want := "id obligation aml-cdd-timing must\x00pay\na kind label é\nb kind label é\n"; got != want {
				t.Errorf("the example printed %q, want %q", got, want)
			}
		})
	}
}

func TestEachExampleStopsAtASchemaThatIsNowhere(t *testing.T) {
	t.Parallel()
	for language, subscribe := range subscribers {
		t.Run(language, func(t *testing.T) {
			t.Parallel()
			r := newReleases(t)
			r.earlier("snippet.1") // so that there is something to search through
			topic := r.space.Config.Topics.Snippets
			r.space.CreateTopic(topic, 1)
			r.space.Produce(&kgo.Record{Topic: topic, Value: []byte("\xc3\x01nonesuch")})
			_, log := subscribe(newShell(t, nil), r.space, "1", 1)
			wantText(t, log, "fingerprint")
		})
	}
}

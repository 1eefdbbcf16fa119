package systemtest

import (
	"flag"
	"os"
	"slices"
	"strings"
	"testing"

	"regstream/internal/testkit/fixture"
	"regstream/internal/testkit/kafkatest"
)

var (
	streamPages = flag.String("stream.pages", fixture.PagesFile, "the pages for TestKafkaGivesExactlyWhatExtractGives")
	streamOut   = flag.String("stream.out", "", "a file for that test's snippets, to score them")
)

// byDocument keeps the order of lines within each document, which is all that Kafka keeps.
func byDocument(text string) []string {
	document := func(line string) string {
		id, _, _ := strings.Cut(line, `,"page_number"`)
		return id
	}
	return slices.SortedStableFunc(strings.Lines(text), func(a, b string) int {
		return strings.Compare(document(a), document(b))
	})
}

func TestKafkaGivesExactlyWhatExtractGives(t *testing.T) {
	t.Parallel()
	want := extract(newShell(t, nil), *streamPages)
	for _, flags := range []string{
		"--workers=1 --batch-tokens=1",
		"--workers=2",
		"--workers=5 --batch-tokens=20000 --batch-wait=50ms",
	} {
		s := kafkatest.New(t)
		sh := newShell(t, &s.Config)
		sh.run(0, "publish", *streamPages)
		service := sh.start(strings.Fields("run " + flags)...)
		s.AwaitNoLag()
		service.stop(t)
		got := tailAll(sh, s, s.Config.Topics.Snippets)
		if !slices.Equal(byDocument(got), byDocument(want)) {
			t.Errorf("%s: tail's %d snippets are not extract's %d", flags, countLines(got), countLines(want))
		}
		t.Logf("%s: %d snippets", flags, countLines(got))
		if *streamOut != "" {
			fixture.Must(t, os.WriteFile(*streamOut, []byte(got), 0o600))
		}
	}
}

func TestHistoryReplaysWithAnotherModelIntoNewTopics(t *testing.T) {
	kafkatest.SkipOnApache(t)
	t.Parallel()
	s := kafkatest.New(t)
	sh := newShell(t, &s.Config)
	sh.run(0, "publish", fixture.PagesFile)
	sh.start("run")
	s.AwaitNoLag()
	old := s.Config.Topics
	roberta := fixture.Path("testdata", "roberta")
	before := tailAll(sh, s, old.Snippets)

	s.Config.Group += "-v2"
	sh.start("run", "--model", roberta, "--group", s.Config.Group, "--topics-snippets", old.Snippets+".v2",
		"--topics-page-results", old.PageResults+".v2", "--topics-dead-letters", old.DeadLetters+".v2")
	s.AwaitNoLag()
	want := extract(sh, "--model", roberta, fixture.PagesFile)
	if got := tailAll(sh, s, old.Snippets+".v2"); !slices.Equal(sortedLines(got), sortedLines(want)) {
		t.Errorf("the new topic has\n%swant what extract gives\n%s", got, want)
	}
	if got := tailAll(sh, s, old.Snippets); !slices.Equal(sortedLines(got), sortedLines(before)) {
		t.Errorf("the old topic has\n%swant what it had before\n%s", got, before)
	}
}

package systemtest

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/twmb/franz-go/pkg/kgo"

	"regstream/internal/fixture"
	"regstream/internal/kafkatest"
	"regstream/schemas"
)

var (
	streamPages = flag.String("stream.pages", fixture.PagesFile, "the pages for TestKafkaGivesExactlyWhatExtractGives")
	streamOut   = flag.String("stream.out", "", "a file for that test's snippets, to score them")
)

const duty = "1. A bank must report every suspicious transaction to the Authority within three days."

func pageRecord(t *testing.T, id string, number int, text string) *kgo.Record {
	t.Helper()
	value, err := json.Marshal(schemas.Page{DocumentID: id, PageNumber: number, Text: text})
	fixture.Must(t, err)
	return &kgo.Record{Key: []byte(id), Value: value}
}

func TestKafkaGivesExactlyWhatExtractGives(t *testing.T) {
	want, _ := newShell(t, nil).run(0, "extract", *streamPages)
	if want == "" {
		t.Fatal("extract found nothing")
	}
	// byDocument keeps the order within each document, which is all that Kafka keeps.
	byDocument := func(text string) []string {
		document := func(line string) string { id, _, _ := strings.Cut(line, `,"page_number"`); return id }
		return slices.SortedStableFunc(strings.Lines(text), func(a, b string) int { return strings.Compare(document(a), document(b)) })
	}
	for _, flags := range []string{"--workers=1 --batch-tokens=1", "--workers=2", "--workers=5 --batch-tokens=20000 --batch-wait=50ms"} {
		s := kafkatest.New(t)
		sh := newShell(t, &s.Config)
		sh.run(0, "publish", *streamPages)
		service := sh.start(strings.Fields("run " + flags)...)
		s.AwaitNoLag()
		service.stop(t)
		got := tailAll(sh, s, s.Config.Topics.Snippets)
		if !slices.Equal(byDocument(got), byDocument(want)) {
			t.Errorf("%s: tail's %d snippets are not extract's %d", flags, strings.Count(got, "\n"), strings.Count(want, "\n"))
		}
		t.Logf("%s: %d snippets", flags, strings.Count(got, "\n"))
		if *streamOut != "" {
			fixture.Must(t, os.WriteFile(*streamOut, []byte(got), 0o600))
		}
	}
}

func TestSIGTERMDrainsSoThatNothingIsRepeated(t *testing.T) {
	s := kafkatest.New(t)
	s.CreateTopic(s.Config.Topics.Pages, 1)
	var want []int
	for number := 1; number <= 60; number++ {
		s.Produce(pageRecord(t, "notice", number, fixture.Pages(t)[0].Page.Text))
		want = append(want, number)
	}
	sh := newShell(t, &s.Config)
	first := sh.start("run", "--log-level=debug", "--workers=1", "--limits-in-flight-bytes=32KiB")
	first.awaitLog(t, "page emitted")
	first.stop(t)
	if done, committed := len(s.ResultPages()), s.Committed(0); int64(done) != committed || done == len(want) {
		t.Errorf("stopped with %d results and %d committed", done, committed)
	}
	sh.start("run")
	s.AwaitNoLag()
	if got := s.ResultPages(); !slices.Equal(got, want) {
		t.Errorf("results for the pages %v", got)
	}
}

func TestAHugePageThenNineTinyOnesSurviveKill9(t *testing.T) {
	s := kafkatest.New(t)
	s.CreateTopic(s.Config.Topics.Pages, 1)
	s.Config.Limits.InFlightBytes = 1 << 20 // so that all ten are in flight together
	sh := newShell(t, &s.Config)
	s.Produce(pageRecord(t, "notice", 1, strings.Repeat(duty+"\n\n", 1500)))
	for number := 2; number <= 10; number++ {
		s.Produce(pageRecord(t, "notice", number, duty))
	}
	s.Config.HTTP = kafkatest.FreeAddress()
	first := sh.start("run", "--http", s.Config.HTTP, "--workers=1")
	kafkatest.Eventually(t, "all ten to be in flight", func() bool {
		return metric(s.Config.HTTP, `regstream_stage_duration_seconds_count{stage="tokenize"}`) == 10
	})
	first.signal(syscall.SIGKILL)
	sh.start("run")
	s.AwaitNoLag()
	if got := s.ResultPages(); len(got) < 10 || !slices.Equal(got[len(got)-10:], []int{1, 2, 3, 4, 5, 6, 7, 8, 9, 10}) {
		t.Errorf("results for the pages %v", got)
	}
}

func TestRedriveRepublishesWhatARaisedLimitNowAllows(t *testing.T) {
	s := kafkatest.New(t)
	s.CreateTopic(s.Config.Topics.Pages, 2)
	// A text, a correction, and a return to the text, in both partitions: one of them is not the key's.
	for partition := range int32(2) {
		for _, text := range []string{duty, duty + " Corrected.", duty} {
			record := pageRecord(t, "notice\x1b[2J", int(partition)+1, text)
			record.Partition = partition
			s.Produce(record)
		}
	}
	s.Produce(kgo.StringRecord("garbage"))
	sh := newShell(t, &s.Config)
	strict := sh.start("run", "--limits-page-bytes=50")
	s.AwaitNoLag()
	strict.stop(t)

	list, _ := sh.run(0, "redrive")
	wantText(t, list, "page_too_large", fmt.Sprintf(`page 1 of notice\x1b[2J: text is %d bytes`, len(duty)), "undecodable")
	if none, _ := sh.run(0, "redrive", "--since=1ms"); strings.Count(list, "\n") != 6 || none != "" || s.Lag() != 0 {
		t.Errorf("listed %q, and %q since a moment ago", list, none)
	}
	sh.run(0, "redrive", "--republish", "--reason=page_too_large")
	sh.start("run")
	s.AwaitNoLag()
	last := map[int32][]byte{}
	for _, r := range s.Records(s.Config.Topics.Pages) {
		last[r.Partition] = r.Value
	}
	for partition, value := range last {
		if !slices.Equal(value, pageRecord(t, "notice\x1b[2J", int(partition)+1, duty).Value) {
			t.Errorf("partition %d ends with %s", partition, value)
		}
	}
	if got := s.ResultPages(); len(got) != 4 {
		t.Errorf("results for the pages %v", got)
	}
}

func TestHistoryReplaysWithAnotherModelIntoNewTopics(t *testing.T) {
	s := kafkatest.New(t)
	sh := newShell(t, &s.Config)
	sh.run(0, "publish", fixture.PagesFile)
	sh.start("run")
	s.AwaitNoLag()
	old, roberta := s.Config.Topics, fixture.Path("testdata", "roberta")
	before := tailAll(sh, s, old.Snippets)

	s.Config.Group += "-v2"
	sh.start("run", "--model", roberta, "--group", s.Config.Group, "--topics-snippets", old.Snippets+".v2",
		"--topics-page-results", old.PageResults+".v2", "--topics-dead-letters", old.DeadLetters+".v2")
	s.AwaitNoLag()
	want, _ := sh.run(0, "extract", "--model", roberta, fixture.PagesFile)
	if got := tailAll(sh, s, old.Snippets+".v2"); !slices.Equal(sortedLines(got), sortedLines(want)) || len(tailAll(sh, s, old.Snippets)) != len(before) {
		t.Errorf("the new topic has %s", got)
	}
}

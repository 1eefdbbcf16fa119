package systemtest

import (
	"slices"
	"strings"
	"syscall"
	"testing"

	"regstream/internal/testkit/fixture"
	"regstream/internal/testkit/kafkatest"
)

func TestSIGTERMDrainsSoThatNothingIsRepeated(t *testing.T) {
	t.Parallel()
	s := kafkatest.New(t)
	s.CreateTopic(s.Config.Topics.Pages, 1)
	text := fixture.Pages(t)[0].Page.Text
	var want []int
	for number := 1; number <= 60; number++ {
		s.Produce(pageRecord(t, "notice", number, text))
		want = append(want, number)
	}
	s.Config.Limits.CacheBytes = 0 // or the copies would all be done before the signal
	sh := newShell(t, &s.Config)
	first := sh.start("run", "--log-level=debug", "--workers=1", "--limits-in-flight-bytes=32KiB")
	first.awaitLog(t, "page emitted")
	first.stop(t)
	done := len(s.ResultPages())
	if committed := s.Committed(0); int64(done) != committed || done == len(want) {
		t.Errorf("run stopped with %d results and %d committed, want as many of each, and not all", done, committed)
	}
	sh.start("run")
	s.AwaitNoLag()
	if got := s.ResultPages(); !slices.Equal(got, want) {
		t.Errorf("the two runs gave results for the pages %v, want 1 to 60 once each", got)
	}
}

func TestAHugePageThenNineTinyOnesSurviveKill9(t *testing.T) {
	t.Parallel()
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
	first.await(t, -1)
	if got := s.Committed(0); got != 0 {
		t.Fatalf("run had committed %d when it was killed, want 0 while the huge page is unfinished", got)
	}
	sh.start("run")
	s.AwaitNoLag()
	want := []int{1, 2, 3, 4, 5, 6, 7, 8, 9, 10}
	if got := s.ResultPages(); len(got) < 10 || !slices.Equal(got[len(got)-10:], want) {
		t.Errorf("the two runs gave results for the pages %v, want them to end with %v", got, want)
	}
}

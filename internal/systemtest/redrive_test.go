package systemtest

import (
	"fmt"
	"slices"
	"testing"

	"github.com/twmb/franz-go/pkg/kgo"

	"regstream/internal/testkit/kafkatest"
)

func TestRedriveRepublishesWhatARaisedLimitNowAllows(t *testing.T) {
	t.Parallel()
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
	escaped := fmt.Sprintf(`page 1 of notice\x1b[2J: text is %d bytes`, len(duty))
	wantText(t, list, "page_too_large", escaped, "undecodable")
	if countLines(list) != 6 {
		t.Errorf("redrive listed\n%swant 6 lines", list)
	}
	if recent, _ := sh.run(0, "redrive", "--since=1ms"); recent != "" {
		t.Errorf("redrive --since=1ms listed %q, want nothing", recent)
	}
	if got := len(s.Records(s.Config.Topics.Pages)); got != 7 {
		t.Errorf("redrive with no --republish left %d pages, want the 7 that there were", got)
	}
	sh.run(0, "redrive", "--republish", "--reason=page_too_large")
	sh.start("run")
	s.AwaitNoLag()
	last := map[int32][]byte{}
	for _, r := range s.Records(s.Config.Topics.Pages) {
		last[r.Partition] = r.Value
	}
	for partition, value := range last {
		want := pageRecord(t, "notice\x1b[2J", int(partition)+1, duty).Value
		if !slices.Equal(value, want) {
			t.Errorf("partition %d ends with %s, want %s", partition, value, want)
		}
	}
	if got := s.ResultPages(); len(got) != 4 {
		t.Errorf("run gave results for the pages %v, want four", got)
	}
}

package systemtest

import (
	"strings"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"regstream/internal/testkit/kafkatest"
	"regstream/producer"
)

func TestWaitGivesEachPublicationItsOwnOutcome(t *testing.T) {
	t.Parallel()
	s := kafkatest.New(t)
	s.Config.Assemble.Quiet = 300 * time.Millisecond
	sh := newShell(t, &s.Config)
	sh.start("run")
	const (
		five  = "keep its records of every transaction for five years"
		six   = "keep its records of every transaction for six years"
		other = "never lend to directors, their families or companies that they control"
		id    = `"publication_id": "p",`
	)
	unreadable := `{"document_id": "scan", "page_number": 1, "page_count": 1, "text": "", "text_source": "unreadable"}`
	for _, c := range []struct {
		name   string
		lines  []string
		status int
		want   []string // a part of each line that is printed
	}{
		{
			name:   "the withdrawal of an unknown id",
			lines:  []string{`{"document_id": "nothing", "page_number": 1, "text": "", "withdrawn": true}`},
			status: 1,
			want:   []string{"check the id"},
		},
		{
			name: "a withdrawal that was observed before the text",
			lines: []string{
				pageLine("late", `"publication_id": "1", "observed_at": "2026-03-02T00:00:00Z",`, 1, 1, five),
				`{"document_id": "late", "page_number": 1, "text": "", "withdrawn": true, "observed_at": "2026-03-01"}`,
			},
			status: 1,
			want:   []string{"revision 1 is current", "held: older: its observed_at, 2026-03-01"},
		},
		{
			name:   "no readable page",
			lines:  []string{unreadable},
			status: 1,
			want:   []string{"no page has text that can be read"},
		},
		{
			name: "one unreadable page of two",
			lines: []string{
				pageLine("logo", `"text_source": "unreadable",`, 1, 2, ""),
				pageLine("logo", "", 2, 2, five),
			},
			want: []string{"it lacks page 1"},
		},
		{
			name: "versions with no names",
			lines: []string{
				pageLine("a", "", 1, 1, five),
				pageLine("a", "", 1, 1, other),
				pageLine("a", "", 1, 1, six),
			},
			status: 1,
			want:   []string{"revision 1 is current", "held: unrelated", "revision 2 is current"},
		},
		{
			name: "two publications with no names, among each other",
			lines: []string{
				pageLine("mixed", "", 1, 2, five),
				pageLine("mixed", "", 1, 2, other),
				pageLine("mixed", "", 2, 2, five),
				pageLine("mixed", "", 2, 2, other),
			},
			status: 1,
			want:   []string{"held: mixed"},
		},
		{
			name:  "a publication_id that is used again",
			lines: []string{pageLine("b", id, 1, 1, five), pageLine("b", id, 1, 1, six), pageLine("b", id, 1, 1, six)},
			want:  []string{"revision 1 is current", "revision 2 is current", "unchanged, at revision 2"},
		},
	} {
		out, _ := sh.fed(strings.Join(c.lines, "")).run(c.status, "publish", "--wait=1m", "-")
		printed := strings.Split(strings.TrimSpace(out), "\n")
		if len(printed) != len(c.want) {
			t.Errorf("%s: publish --wait printed %q, want %q", c.name, printed, c.want)
			continue
		}
		for i, want := range c.want {
			wantText(t, printed[i], want)
		}
	}
}

func TestWithdrawSaysWhetherItTookEffect(t *testing.T) {
	t.Parallel()
	s := kafkatest.New(t)
	sh := newShell(t, &s.Config)
	const duty = "keep its records for five years"
	sh.fed(pageLine("a", "", 1, 1, duty)).run(0, "publish", "-")
	out, _ := sh.run(1, "withdraw", "--wait=1ms", "a")
	wantText(t, out, "a: no outcome yet")

	// These publishers' clocks are ahead. They also choose other partitions than ours, so no offsets compare.
	for id, lead := range map[string]time.Duration{"ahead": 4 * time.Minute, "far-ahead": time.Hour} {
		ahead := time.Now().Add(lead)
		observed := `"observed_at": "` + ahead.Format(time.RFC3339) + `",`
		page := []byte(pageLine(id, observed, 1, 1, duty))
		partitions := s.Config.Topics.Partitions
		other := (producer.PartitionOf([]byte(id), partitions) + 1) % partitions
		s.Produce(&kgo.Record{Partition: int32(other), Key: []byte(id), Value: page, Timestamp: ahead})
	}
	sh.start("run")
	sh.fed(pageLine("b", "", 1, 1, duty)).run(0, "publish", "--wait", "-")
	s.AwaitNoLag()
	s.AwaitAssembled()

	out, _ = sh.run(0, "withdraw", "b")
	wantText(t, out, "b: revision 2 is withdrawn", "1 removed")
	out, _ = sh.run(0, "withdraw", "far-ahead") // a time so far off is not believed
	wantText(t, out, "far-ahead: revision 2 is withdrawn")
	out, log := sh.run(1, "withdraw", "ahead")
	wantText(t, out, "ahead: held: older")
	wantText(t, log, "the withdrawal did not take effect")
}

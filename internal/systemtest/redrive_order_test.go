package systemtest

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"regstream/internal/testkit/kafkatest"
	"regstream/schemas"
)

// pageLine is a line of JSON Lines whose page has one duty. fields are more of its fields, each followed by a comma.
func pageLine(id, fields string, number, count int, text string) string {
	return fmt.Sprintf(`{"document_id": %q, %s "page_number": %d, "page_count": %d, `+
		`"text": "%d. A bank must %s."}`+"\n", id, fields, number, count, number, text)
}

func TestARedrivenPageKeepsItsPlaceAmongTheVersions(t *testing.T) {
	t.Parallel()
	s := kafkatest.New(t)
	s.Config.Assemble.Quiet = 300 * time.Millisecond
	sh := newShell(t, &s.Config)
	const (
		short = "keep its records for five years"
		long  = "keep its records for five years, and show them to the Authority whenever it asks"
		train = "train all of its staff"
	)
	lines := []string{
		pageLine("named", `"version": "1",`, 1, 1, long),
		pageLine("named", `"version": "2",`, 1, 1, short),
		pageLine("unnamed", "", 1, 1, long),
		pageLine("unnamed", "", 1, 1, short),
		pageLine("latest", `"version": "1",`, 1, 1, short),
		pageLine("latest", `"version": "2",`, 1, 1, long),
		pageLine("dated", `"version": "2", "published_at": "2026-03-01",`, 1, 1, long),
		pageLine("dated", `"version": "1", "published_at": "2020-03-01",`, 1, 1, short),
		pageLine("lacking", "", 1, 2, long),
		pageLine("lacking", "", 2, 2, train),
		pageLine("uncounted", "", 1, 0, train),
		pageLine("uncounted", "", 2, 0, long),
	}
	strict := sh.start("run", "--limits-page-bytes=60")
	sh.fed(strings.Join(lines, "")).run(1, "publish", "--wait", "-")
	sh.fed(pageLine("uncounted", "", 1, 0, train+" each year")).run(0, "publish", "--wait", "-")
	strict.stop(t)

	// The pages fail a second time, and still keep their first places.
	sh.run(0, "redrive", "--republish")
	strict = sh.start("run", "--limits-page-bytes=60")
	s.AwaitNoLag()
	strict.stop(t)
	sh.run(0, "redrive", "--republish")
	sh.start("run")

	want := map[string]string{
		"named":     "revision 1, current, held older",
		"unnamed":   "revision 1, current, held older",
		"latest":    "revision 2, current",
		"dated":     "revision 2, current",
		"lacking":   "revision 2, current",
		"uncounted": "revision 2, incomplete, held older",
	}
	got := map[string]string{}
	kafkatest.Eventually(t, "an answer to each redriven page", func() bool {
		counts := map[string]int{}
		for _, d := range kafkatest.Events[*schemas.Document](s, s.Config.Topics.Documents) {
			counts[d.DocumentID]++
			got[d.DocumentID] = fmt.Sprintf("revision %d, %s", d.Revision, d.State)
			if d.Held != nil {
				got[d.DocumentID] += ", held " + d.Held.Reason
			}
		}
		for id := range want {
			if counts[id] < 2 || counts["uncounted"] < 3 {
				return false
			}
		}
		return true
	})
	for id := range want {
		if got[id] != want[id] {
			t.Errorf("after redrive --republish, %s is at %q, want %q", id, got[id], want[id])
		}
	}
}

package systemtest

import (
	"testing"

	"regstream/internal/testkit/fixture"
	"regstream/internal/testkit/kafkatest"
)

func TestDiffComparesTwoFormatsWithNoKafka(t *testing.T) {
	kafkatest.SkipOnApache(t)
	t.Parallel()
	const second = "2. A bank shall keep its records for five years."
	const text = "1. A bank may report a \"doubtful\" payment to the Auth-\nority within 30 days.\n\n" + second + "\n"
	const html = "<html><body><p>1. A bank must report a “doubtful” payment to the Authority within 30 days." +
		"<p>" + second + "</html>"
	sh := newShell(t, nil)
	old := fixture.Write(t, "old.txt", text)
	out, _ := sh.run(0, "diff", old, fixture.Write(t, "new.html", html))
	wantText(t, out, "amended  1 ", "A bank [-may-] {+must+} report", "0 added, 1 amended, 0 renumbered, 0 removed")
	out, _ = sh.fed(html).run(0, "diff", "--json", "--id=n", old, "-")
	wantText(t, out, `{"document_id":"n",`, `"type":"amended"`, `{"op":"insert","text":"must "}`)
	out, _ = sh.run(0, "diff", old, fixture.Write(t, "empty.txt", ""))
	wantText(t, out, "0 removed", "not compared: 1 of NEW's pages")
	out, log := sh.run(1, "diff", old, fixture.PagesFile)
	wantText(t, log, "has more than one document")
	if out != "" {
		t.Errorf("diff with a file of several documents printed %q, want nothing", out)
	}
}

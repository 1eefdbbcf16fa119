package systemtest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"regstream/internal/testkit/fixture"
	"regstream/internal/testkit/kafkatest"
	"regstream/internal/testkit/sample"
)

func TestTheDemoShowsSnippetsAndStageTimes(t *testing.T) {
	kafkatest.SkipOnApache(t)
	t.Parallel()
	sh := newShell(t, nil).with("REGSTREAM_BROKERS=" + kafkatest.FreeAddress()) // it must use its own
	out, _ := sh.run(0, "demo")
	wantText(t, out, "Published 2 pages", "prohibition  aml-cdd-", "shall not open or maintain an anonymous",
		"continues)", "continued)", "infer", "[-three business days-] {+one business day+}", "renumbered  2.4 → 2.3",
		"1 added, 2 amended, 1 renumbered, 1 removed")
	if strings.Contains(out, "Twelve firms") || strings.Contains(out, "Page 1 of 2") {
		t.Errorf("demo printed\n%s\nwant no background or furniture among the snippets", out)
	}
	out, _ = sh.run(0, "demo", fixture.PagesFile)
	wantText(t, out, "Published 6 pages", "payments-act, page 2")
}

func TestTheDemoTakesEachFormatAndABadFileStopsNoOther(t *testing.T) {
	kafkatest.SkipOnApache(t)
	t.Parallel()
	folder := t.TempDir()
	rule := rules[3] + " " + rules[4]
	for name, data := range map[string]string{
		"a.pdf":  string(sample.PDF(sample.Lines(rules...))),
		"b.pdf":  string(sample.LockedPDF()),
		"b.html": "<html><p>" + rule,
		"c.xml":  "<act><text>" + rule + "</text></act>",
		"d.docx": string(sample.DOCX("<w:p><w:r><w:t>" + rule + "</w:t></w:r></w:p>")),
		"e.md":   "# Accounts\n\n" + rule,
	} {
		fixture.Must(t, os.WriteFile(filepath.Join(folder, name), []byte(data), 0o600))
	}
	out, log := newShell(t, nil).run(1, "demo", "--publisher", "MAV", folder)
	wantText(t, out, "MAV/a, page 1", "MAV/b.html, page 1", "MAV/c, page 1", "MAV/d, page 1", "MAV/e, page 1")
	wantText(t, log, "b.pdf: is an encrypted PDF", "refused 1 of the inputs")
}

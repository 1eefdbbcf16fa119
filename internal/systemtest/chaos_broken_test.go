package systemtest

import (
	"encoding/json"
	"strings"
	"testing"

	"regstream/internal/testkit/fixture"
)

// breakage is a change to one file of the consumer package.
type breakage struct {
	file  string
	pairs []string // each text, and what takes its place
}

var breakages = map[string]breakage{
	// A record counts as finished as soon as it is handed out.
	"early": {"watermark.go", []string{"return w.open[0].offset", "return w.position"}},
	// Nothing stops a process that has lost its partitions: it shares no transactional id with the next owner, and its
	// offsets have no generation.
	"unfenced": {"transaction.go", []string{
		"TransactionalID(g.config.Group, p.id)", `TransactionalID(g.config.Group, p.id) + "." + g.lease.MemberID`,
		"int(g.lease.ID),", "-1,",
		"g.lease.MemberID,", `"",`,
	}},
}

// buildBroken builds the service with one of the breakages.
func buildBroken(t *testing.T, name string) string {
	t.Helper()
	b, ok := breakages[name]
	if !ok {
		t.Fatalf("there is no broken build %q", name)
	}
	path := fixture.Path("consumer", b.file)
	source := string(fixture.Read(t, path))
	for i := 0; i < len(b.pairs); i += 2 {
		if strings.Count(source, b.pairs[i]) != 1 {
			t.Fatalf("%s no longer has %q once, where this test breaks it", path, b.pairs[i])
		}
	}
	broken := fixture.Write(t, b.file, strings.NewReplacer(b.pairs...).Replace(source))
	overlay, err := json.Marshal(map[string]any{"Replace": map[string]string{path: broken}})
	fixture.Must(t, err)
	overlayFile := fixture.Write(t, "overlay.json", string(overlay))
	program, err := compile(name, "regstream/cmd/regstream", "-overlay", overlayFile)
	fixture.Must(t, err)
	return program
}

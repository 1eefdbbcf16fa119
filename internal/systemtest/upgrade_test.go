package systemtest

import (
	"encoding/json"
	"net/http"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"regstream/internal/testkit/fixture"
	"regstream/internal/testkit/kafkatest"
	"regstream/schemas"
)

func released(name string) string { return fixture.Path("testdata", "released", name) }

// serveSite serves the feed that the stored state follows, at the address that it knows. It amends the circular
// on request.
func serveSite(t *testing.T) (amend func()) {
	t.Helper()
	listener, err := kafkatest.ListenWhenFree("127.0.0.77:18477")
	fixture.Must(t, err)
	files := map[string]string{
		"/feed.rss":     string(fixture.Read(t, released("site/feed.rss"))),
		"/circular.txt": string(fixture.Read(t, released("site/circular.txt"))),
	}
	var amended atomic.Bool
	server := &http.Server{Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		text := files[r.URL.Path]
		if amended.Load() {
			text = strings.Replace(text, "30 days", "60 days", 1)
		}
		_, _ = w.Write([]byte(text))
	})}
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(func() { _ = server.Close() })
	return func() { amended.Store(true) }
}

// This starts the current build on what testdata/released/record.sh had the release store.
func TestWhatTheFirstReleaseStoredOpensWholeAndTakesNewVersions(t *testing.T) {
	kafkatest.SkipOnApache(t)
	t.Parallel()
	stored := t.TempDir()
	address := kafkatest.FreeAddress()
	fixture.Must(t, exec.Command("tar", "-xzf", released("0e4c1d3.tar.gz"), "-C", stored).Run())
	sh := newShell(t, nil).with("REGSTREAM_BROKERS="+address, "REGSTREAM_HTTP=off",
		"REGSTREAM_ASSEMBLE_QUIET=1000000h", "REGSTREAM_CONNECT_TIMEOUT=1m",
		"REGSTREAM_FETCH_ALLOW=127.0.0.77", "REGSTREAM_FETCH_INTERVAL=0s")
	sh.start("broker", "--listen", address, "--data", filepath.Join(stored, "broker")).awaitLog(t, "listening")
	events := func(topic, id string) (all []map[string]any) {
		out, _ := sh.run(0, "tail", "--from-beginning", "--idle", "500ms", "--topic", topic)
		for line := range strings.Lines(out) {
			var event map[string]any
			fixture.Must(t, json.Unmarshal([]byte(line), &event))
			if event["document_id"] == id {
				all = append(all, event)
			}
		}
		return all
	}
	var oldIDs []any
	for _, p := range events("regulation.provisions", "MAV/14") {
		oldIDs = append(oldIDs, p["id"])
	}
	sh.start("run")

	// A stored document gets its clauses without being published again.
	var latest map[string]any
	kafkatest.Eventually(t, "a count of the stored document's clauses", func() bool {
		all := events("regulation.documents", "MAV/14")
		latest = all[len(all)-1]
		return latest["clauses"] != 0.0
	})
	clauses, linked := events("regulation.clauses", "MAV/14"), map[any]bool{}
	for _, c := range clauses {
		if slices.Contains(oldIDs, c["provision_id"]) && c["revision"] == 1.0 {
			linked[c["provision_id"]] = true
		}
	}
	if latest["revision"] != 1.0 || latest["clauses"] != float64(len(clauses)) || len(linked) != len(oldIDs) {
		t.Errorf(
			"%d clauses are in %d of %d provisions, and the event is %v",
			len(clauses),
			len(linked),
			len(oldIDs),
			latest,
		)
	}

	const counts = "revision 2 is current, with 11 provisions: 1 added, 2 amended, 1 renumbered, 1 removed"
	for _, id := range []string{"MAV/14", "MAV/mistyped"} { // the second was dated 2062, and blocked
		amended := released("notice-amended.txt")
		out, _ := sh.run(0, "publish", "--wait", "--id", id, "--published-at=2026-03-01", amended)
		wantText(t, out, id+": "+counts)
	}
	kept := 0
	for _, p := range events("regulation.provisions", "MAV/14") {
		if p["revision"] == 2.0 && slices.Contains(oldIDs, p["id"]) {
			kept++
		}
	}
	if len(oldIDs) != 10 || kept != 9 {
		t.Errorf("%d of %d provisions kept their ids, want 9 of 10", kept, len(oldIDs))
	}

	_, secondPage, _ := strings.Cut(string(fixture.Read(t, released("waiting.jsonl"))), "\n")
	out, _ := sh.fed(secondPage).run(0, "publish", "--wait", "-")
	wantText(t, out, "MAV/waiting: revision 1 is current, with 2 provisions")

	amend := serveSite(t)
	poll := func() string {
		_, log := sh.run(0, "feed", "--once", "--state", filepath.Join(stored, "feed-state.db"), released("feeds.yaml"))
		return log
	}
	if log := poll(); strings.Contains(log, "MAV/circular-3") {
		t.Errorf("the feed published again what it had published:\n%s", log)
	}
	amend()
	kafkatest.Eventually(t, "the feed to publish the amendment", func() bool {
		return strings.Contains(poll(), "MAV/circular-3")
	})
	for id, want := range map[string]schemas.Document{
		"MAV/circular-3": {Revision: 2, Provisions: 4, Changes: 1},
		"MAV/unread":     {Revision: 1, Provisions: 4, Changes: 4},
	} {
		var got struct{ Document *schemas.Document }
		kafkatest.Eventually(t, "a revision of "+id, func() bool {
			p := sh.start("status", "--json", id)
			<-p.exited
			err := json.Unmarshal([]byte(p.stdout.String()), &got)
			return err == nil && got.Document != nil && got.Document.Revision >= want.Revision
		})
		d := got.Document
		if d.Revision != want.Revision || d.Provisions != want.Provisions || d.Changes != want.Changes {
			t.Errorf("%s has %+v, want %+v", id, d, want)
		}
	}

	// The bundle is of the release's format, and has learned these pages by heart.
	out = extract(sh, "--model", fixture.Path("testdata", "golden", "bundles", "token"), fixture.PagesFile)
	first := fixture.Pages(t)[0].Regions[0]
	if got := snippetsIn(t, out)[0]; got.Start != first.Start || got.End != first.End || got.Kind != first.Kind {
		t.Errorf("the bundle's first snippet is %+v, want %+v", got.Finding, first)
	}
}

package systemtest

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"regstream/internal/demo"
	"regstream/internal/testkit/fixture"
	"regstream/internal/testkit/kafkatest"
)

const maintenance = "This site is down for maintenance. Please try again later."

// The sample has ten provisions, and the model wrongly takes its disclaimer for an eleventh.
func TestPublishSaysWhatBecameOfEachVersion(t *testing.T) {
	t.Parallel()
	s := kafkatest.New(t)
	s.Config.Assemble.Quiet = time.Second
	sh := newShell(t, &s.Config)
	notice := fixture.Write(t, "notice.txt", demo.Sample)
	publish := func(status int, args ...string) string {
		out, _ := sh.run(status, append([]string{"publish", "--publisher", "MAV"}, args...)...)
		return out
	}
	if out := publish(0, notice); out != "MAV/notice\n" {
		t.Errorf("publish printed %q, want the id", out)
	}
	wantText(t, publish(1, "--wait=1ms", notice), "MAV/notice: no outcome yet")
	_, log := sh.run(2, "publish", "--id", "a", "--published-at", "2062-03-01", notice)
	wantText(t, log, "published_at 2062-03-01 is more than two days ahead")
	_, log = sh.run(1, "withdraw", "MAV/notcie")
	wantText(t, log, "no such document")

	metrics := kafkatest.FreeAddress()
	sh.start("run", "--http", metrics, "--limits-page-bytes", "4KiB")
	wantText(t, publish(0, "--wait", "--published-at", "2026-03-01", notice),
		"MAV/notice: revision 3 is current, with 11 provisions: 0 added")
	wantText(t, publish(1, "--wait", "--published-at", "2020-03-01", notice),
		"MAV/notice: held: older: its published_at, 2020-03-01")
	down := fixture.Write(t, "notice.txt", maintenance)
	wantText(t, publish(1, "--wait", down), "MAV/notice: held: unrelated: it keeps 0% of the current text")
	out, _ := sh.run(0, "status", "MAV/notice")
	wantText(t, out, "3, with 11 provisions", "unrelated: it keeps 0%")
	_, counters := request(t, http.MethodGet, "http://"+metrics+"/metrics", "")
	wantText(t, counters, `regstream_assemble_held_total{reason="unrelated"} 1`,
		`regstream_assemble_held_total{reason="older"} 1`)
	wantText(t, publish(0, "--wait", "--replace", down), "revision 4 is current, with 0 provisions", "20 removed")

	page := func(text string) shell {
		return sh.fed(fmt.Sprintf(`{"document_id": "plain", "page_number": 1, "text": %q}`, text))
	}
	const duty = "1. A bank must keep its records for five years."
	for _, want := range []string{
		"plain: revision 1 is incomplete, with 1 provisions",
		"plain: unchanged, at revision 1",
	} {
		out, _ = page(duty).run(0, "publish", "--wait", "-")
		wantText(t, out, want)
	}
	out, _ = page(strings.Repeat(duty, 100)).run(1, "publish", "--wait", "-")
	wantText(t, out, "plain: dead letter (page_too_large)")
}

func TestIngestSaysWhatBecameOfEachVersion(t *testing.T) {
	t.Parallel()
	s := kafkatest.New(t)
	sh, address := newShell(t, &s.Config), kafkatest.FreeAddress()
	sh.start("ingest", "--ingest-listen", address).awaitLog(t, "taking uploads")
	want := func(method, path, body string, status int, texts ...string) {
		t.Helper()
		got, answer := request(t, method, "http://"+address+path, body)
		if got != status {
			t.Errorf("%s %s gave %d, want %d: %s", method, path, got, status, answer)
		}
		wantText(t, answer, texts...)
	}
	want("DELETE", "/v1/documents/MAV/14", "", 404, "no such document")
	want("POST", "/v1/documents?id=a&published_at=2062-03-01", demo.Sample, 400, "two days ahead")
	const futurePage = `{"document_id": "a", "page_number": 1, "text": "", "published_at": "2062-03-01"}`
	want("POST", "/v1/pages", futurePage, 400, "two days ahead")
	want("POST", "/v1/documents?id=a&wait=soon", demo.Sample, 400, "wait: ")
	if records := s.Records(s.Config.Topics.Pages); len(records) > 0 {
		t.Errorf("the refused requests left %d pages, want none", len(records))
	}
	want("POST", "/v1/documents?id=MAV/13&wait=10ms", demo.Sample, 202, `"done":false`)
	want("DELETE", "/v1/documents/MAV/13", "", 202) // its pages are still on their way

	sh.start("run")
	want("POST", "/v1/documents?id=MAV/14&wait=", demo.Sample, 200, `"revision":1`, `"added":11`)
	want("POST", "/v1/documents?id=MAV/14&wait=60", maintenance, 409, `"reason":"unrelated"`, `"provisions":11`)
	// Its provisions are removed, and its other clauses.
	want("POST", "/v1/documents?id=MAV/14&wait=1m&replace=true", maintenance, 200, `"revision":2`, `"removed":20`)
	want("DELETE", "/v1/documents/MAV/14?wait", "", 200, `"state":"withdrawn"`)
	want("DELETE", "/v1/documents/MAV/15", "", 404)
}

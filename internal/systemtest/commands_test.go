package systemtest

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"regstream/internal/bench"
	"regstream/internal/fixture"
	"regstream/internal/kafkatest"
)

func TestTheDemoShowsSnippetsAndStageTimes(t *testing.T) {
	sh := newShell(t, nil).with("REGSTREAM_BROKERS=127.0.0.1:1") // it must use its own
	out, _ := sh.run(0, "demo")
	wantText(t, out, "Published 2 pages", "prohibition  aml-cdd-", "shall not open or maintain an anonymous", "continues)", "continued)", "infer",
		"[-three business days-] {+one business day+}", "renumbered  2.4 → 2.3", "1 added, 2 amended, 1 renumbered, 1 removed")
	if strings.Contains(out, "Twelve firms") || strings.Contains(out, "Page 1 of 2") {
		t.Errorf("background or furniture came out as a snippet:\n%s", out)
	}
	out, _ = sh.run(0, "demo", fixture.PagesFile)
	wantText(t, out, "Published 6 pages", "payments-act, page 2")
}

func TestUsageErrorsExitWithTwoAndFailuresWithOne(t *testing.T) {
	sh := newShell(t, nil)
	for _, c := range []struct {
		args    string
		status  int
		message string
	}{
		{"extrakt", 2, "Did you mean this?"},
		{"extract", 2, "name at least one file"},
		{"extract --emit all -", 2, "is not one of snippets"},
		{"extract --workers many -", 2, "--workers"},
		{"extract --window 64 --overlap 64 -", 2, "overlap (64) must be less than window (64)"},
		{"extract --annotate actors -", 2, `annotate: "actors" is not one of sentences`},
		{"annotate --taggers-spans " + fixture.Path("models", "regions") + " -", 1, "has no head named sentence"},
		{"run --sasl-password x", 2, "unknown flag"},
		{"config --config missing.yaml", 2, "missing.yaml"},
		{"publish " + fixture.Path("README.md"), 2, "needs --publisher or --id"},
		{"publish --published-at 1/2/2026 -", 2, "is not a date"},
		{"feed missing.yaml", 2, "missing.yaml: no such file"},
		{"ingest --listen :0", 2, "needs a token"},
		{"console --listen :0", 2, "needs a token"},
		{"demo --serve --listen :0", 2, "needs a token"},
		{"extract missing.txt", 1, "missing.txt: no such file"},
		{"extract --model missing -", 1, "model missing: no such folder"},
		{"extract --onnxruntime /missing.so -", 1, "load ONNX Runtime"},
		{"publish --connect-timeout 300ms --brokers " + kafkatest.FreeAddress() + " -", 1, "start one with `regstream broker`"},
	} {
		out, log := sh.run(c.status, strings.Fields(c.args)...)
		if wantText(t, log, c.message); out != "" {
			t.Errorf("%s printed %q", c.args, out)
		}
	}
}

func TestEveryCommandHasExamples(t *testing.T) {
	sh := newShell(t, nil)
	for _, command := range strings.Fields("demo run assemble publish withdraw status feed ingest tail console extract diff annotate eval align bench redrive config broker") {
		out, _ := sh.run(0, command, "--help")
		wantText(t, out, "Examples:\n  regstream "+command)
	}
	out, _ := sh.run(0, "--version")
	wantText(t, out, "regstream version ")
}

func TestABadLineIsReportedAndTheRestGoThrough(t *testing.T) {
	sh, pages := newShell(t, nil), fixture.Pages(t)
	out, log := sh.fed(fmt.Sprintf("%s{}\n%s", pages[1].JSON, pages[3].JSON)).run(1, "extract", "--emit", "page-results", "-")
	if wantText(t, log, "stdin:2: document_id is missing"); strings.Count(out, "\n") != 2 {
		t.Errorf("got %s", out)
	}
}

func TestTheBrokerKeepsItsDataAndTextIsStampedOncePerPublication(t *testing.T) {
	address, data := kafkatest.FreeAddress(), t.TempDir()
	sh, file := newShell(t, nil).with("REGSTREAM_BROKERS="+address), fixture.Write(t, "notice.txt", "one\ftwo")
	for range 2 {
		broker := sh.start("broker", "--listen", address, "--data", data)
		sh.run(0, "publish", "--publisher=MAV", file)
		broker.stop(t)
	}
	broker := sh.start("broker", "--listen", address, "--data", data)
	// However short the idle time, what is stored is printed.
	out, _ := sh.run(0, "tail", "--topic", "regulation.pages", "--from-beginning", "--idle", "1ns")
	stamps := regexp.MustCompile(`"publication_id":"\w+","observed_at":"[^"]+"`).FindAllString(out, -1)
	if len(stamps) != 4 || len(slices.Compact(stamps)) != 2 {
		t.Errorf("got %s", out)
	}
	_, log := sh.run(1, "tail", "--topic", "no.such", "--idle", "300ms")
	wantText(t, log, "topic no.such does not exist")

	tail := sh.start("tail", "--topic", "regulation.pages", "--from-beginning", "--idle", "3s", "--connect-timeout", "2s")
	kafkatest.Eventually(t, "output", func() bool { return tail.stdout.String() != "" })
	broker.signal(syscall.SIGKILL)
	tail.await(t, 1) // a dead broker is not an idle topic
}

func TestBenchReportsEachFigureAndAServiceThatStops(t *testing.T) {
	sh := newShell(t, nil)
	out, _ := sh.run(0, "bench", "--duration=200ms", "--annotate=actor", "--json")
	var row bench.Row
	fixture.Must(t, json.Unmarshal([]byte(out), &row))
	if min(row.PagesPerSecond, row.CPUPerPage, row.PeakMB, row.Trickle.P50, row.Loaded.P99, row.Beside.Page, row.Beside.Document, row.Stages["infer"], row.Stages["annotate"]) <= 0 {
		t.Errorf("got %s", out)
	}
	_, log := sh.run(1, "bench", "--model=missing")
	wantText(t, log, "no such folder", "the service stopped")
}

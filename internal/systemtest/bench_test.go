package systemtest

import (
	"encoding/json"
	"testing"

	"regstream/internal/app/bench"
	"regstream/internal/testkit/fixture"
	"regstream/internal/testkit/kafkatest"
)

func TestBenchReportsEachFigureAndAServiceThatStops(t *testing.T) {
	kafkatest.SkipOnApache(t)
	t.Parallel()
	sh := newShell(t, nil)
	out, _ := sh.run(0, "bench", "--duration=200ms", "--annotate=actor", "--json")
	var row bench.Row
	fixture.Must(t, json.Unmarshal([]byte(out), &row))
	least := min(row.PagesPerSecond, row.CPUPerPage, row.PeakMB, row.Trickle.P50, row.Loaded.P99,
		row.Beside.Page, row.Beside.Document, row.Stages["infer"], row.Stages["annotate"])
	if least <= 0 {
		t.Errorf("bench gave %s, want each figure above zero", out)
	}
	_, log := sh.run(1, "bench", "--model=missing")
	wantText(t, log, "no such folder", "the service stopped")
}

func TestBenchMeasuresANewVersionInBothTiers(t *testing.T) {
	kafkatest.SkipOnApache(t)
	t.Parallel()
	out, _ := newShell(t, nil).run(0, "bench", "--suite=versions", "--duration=200ms", "--json")
	var row bench.Row
	fixture.Must(t, json.Unmarshal([]byte(out), &row))
	if v := row.NewVersion; v.Pages != 2 || v.Changed != 1 || v.First <= 0 || row.PeakMB <= 0 {
		t.Errorf("bench gave %s, want two pages, of which one differs, and their cost", out)
	}
}

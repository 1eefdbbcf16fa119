package bench

import (
	"encoding/json"
	"fmt"
	"io"
	"text/tabwriter"
)

// Report has a row for each set-up.
type Report []Row

// WriteJSON writes an object to a line.
func (r Report) WriteJSON(w io.Writer) error {
	for _, row := range r {
		if err := json.NewEncoder(w).Encode(row); err != nil {
			return err
		}
	}
	return nil
}

// WriteTable writes a column for each set-up.
func (r Report) WriteTable(w io.Writer) error {
	table := tabwriter.NewWriter(w, 0, 0, 3, ' ', 0)
	line := func(name string, cell func(Row) string) {
		for _, row := range r {
			name += "\t" + cell(row)
		}
		_, _ = fmt.Fprintln(table, name) // Flush has the error
	}
	latency := func(l Latency) string { return fmt.Sprintf("%.0f, %.0f (of %d)", l.P50, l.P99, l.Pages) }
	line("", func(row Row) string { return row.Name })
	line("pages a second", func(row Row) string { return fmt.Sprintf("%.1f", row.PagesPerSecond) })
	line("CPU for a page, ms", func(row Row) string { return fmt.Sprintf("%.1f", row.CPUPerPage) })
	line("peak memory, MB", func(row Row) string { return fmt.Sprintf("%.0f", row.PeakMB) })
	line("p50, p99 at a trickle, ms", func(row Row) string { return latency(row.Trickle) })
	line("p50, p99 at 80% load, ms", func(row Row) string { return latency(row.Loaded) })
	line("a page beside a long document, ms", func(row Row) string {
		return fmt.Sprintf("%.0f (its %d pages: %.0f)", row.Beside.Page, row.Beside.Pages, row.Beside.Document)
	})
	line("idle, % of a core", func(row Row) string { return fmt.Sprintf("%.1f", row.IdleCPU) })
	for _, stage := range []string{"admit", "decode", "tokenize", "batch", "infer", "post-process", "annotate", "emit"} {
		line(stage+" at a trickle, ms", func(row Row) string {
			if ms, ok := row.Stages[stage]; ok {
				return fmt.Sprintf("%.2f", ms)
			}
			return "-"
		})
	}
	return table.Flush()
}

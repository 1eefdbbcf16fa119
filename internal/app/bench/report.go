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

// figure is a line of a table.
type figure struct {
	name string
	cell func(Row) string
}

func number(name, format string, of func(Row) float64) figure {
	return figure{name, func(row Row) string { return fmt.Sprintf(format, of(row)) }}
}

func figuresOf(suite Suite) []figure {
	memory := number("peak memory, MB", "%.0f", func(row Row) float64 { return row.PeakMB })
	if suite == Versions {
		return []figure{
			number("pages", "%.0f", func(row Row) float64 { return float64(row.NewVersion.Pages) }),
			number("pages that differ", "%.0f", func(row Row) float64 { return float64(row.NewVersion.Changed) }),
			number("CPU for the first version, ms", "%.0f", func(row Row) float64 { return row.NewVersion.First }),
			number("CPU for the second, ms", "%.0f", func(row Row) float64 { return row.NewVersion.Second }),
			memory,
		}
	}
	figures := []figure{
		number("pages a second", "%.1f", func(row Row) float64 { return row.PagesPerSecond }),
		number("CPU for a page, ms", "%.1f", func(row Row) float64 { return row.CPUPerPage }),
		memory,
	}
	if suite == Processes {
		return figures
	}
	return append(figures, latencyFigures()...)
}

func latencyFigures() []figure {
	latency := func(l Latency) string { return fmt.Sprintf("%.0f, %.0f (of %d)", l.P50, l.P99, l.Pages) }
	figures := []figure{
		{"p50, p99 at a trickle, ms", func(row Row) string { return latency(row.Trickle) }},
		{"p50, p99 at 80% load, ms", func(row Row) string { return latency(row.Loaded) }},
		{"a page beside a long document, ms", func(row Row) string {
			return fmt.Sprintf("%.0f (its %d pages: %.0f)", row.Beside.Page, row.Beside.Pages, row.Beside.Document)
		}},
		number("idle, % of a core", "%.1f", func(row Row) float64 { return row.IdleCPU }),
	}
	stages := []string{"admit", "decode", "tokenize", "batch", "infer", "post-process", "annotate", "emit"}
	for _, stage := range stages {
		figures = append(figures, figure{stage + " at a trickle, ms", func(row Row) string {
			if ms, ok := row.Stages[stage]; ok {
				return fmt.Sprintf("%.2f", ms)
			}
			return "-"
		}})
	}
	return figures
}

// WriteTable writes a column for each set-up. They are all of one suite.
func (r Report) WriteTable(w io.Writer) error {
	table := tabwriter.NewWriter(w, 0, 0, 3, ' ', 0)
	names := figure{"", func(row Row) string { return row.Name }}
	for _, f := range append([]figure{names}, figuresOf(r[0].Suite)...) {
		line := f.name
		for _, row := range r {
			line += "\t" + f.cell(row)
		}
		_, _ = fmt.Fprintln(table, line) // Flush has the error
	}
	return table.Flush()
}

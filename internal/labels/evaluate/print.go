package evaluate

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"

	"regstream/internal/text/chars"
)

func (s Score) fields() map[string]any {
	n := s.counts
	fields := map[string]any{
		"documents": s.documents,
		"pages":     int(n[pages]),
		"regions":   int(n[regions]),
		"snippets":  int(n[snippets]),
		"intervals": s.intervals,
	}
	for _, f := range n.figures() {
		fields[f.name] = rounded(f.value)
	}
	return fields
}

// WriteJSON writes one object, which has the reference scorer's fields at its top level.
func (r Report) WriteJSON(w io.Writer) error {
	fields := r.fields()
	fields["ignored"] = r.ignored
	for by, groups := range r.groups {
		named := map[string]any{}
		for name, score := range groups {
			named[name] = score.fields()
		}
		fields["by_"+by] = named
	}
	if r.thresholds != nil {
		fields["by_confidence"] = r.thresholds
		fields["calibration_error"] = r.calibrationError
	}
	if len(r.worst) > 0 {
		fields["errors"] = r.worst
	}
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(fields)
}

func (s Score) interval(name string) string {
	if bounds, ok := s.intervals[name]; ok {
		return fmt.Sprintf("%.3f to %.3f", bounds[0], bounds[1])
	}
	return "-"
}

// table lines up columns. Its Flush has any error of its writes.
type table struct{ *tabwriter.Writer }

func (t table) printf(format string, args ...any) { _, _ = fmt.Fprintf(t, format, args...) }

// WriteTable writes for people.
func (r Report) WriteTable(w io.Writer) error {
	t := table{tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)}
	t.printf("documents %d, pages %.0f, regions %.0f, snippets %.0f, ignored %d\n",
		r.documents, r.counts[pages], r.counts[regions], r.counts[snippets], r.ignored)
	t.printf("\nfigure\tvalue\t95%% interval\n")
	for _, f := range r.counts.figures() {
		t.printf("%s\t%.3f\t%s\n", f.name, f.value, r.interval(f.name))
	}
	for _, by := range groupings {
		t.groups(by, r.groups[by])
	}
	if r.thresholds != nil {
		t.thresholds(r.thresholds)
		t.printf("calibration_error %.3f\n", r.calibrationError)
	}
	for _, page := range r.worst {
		t.mistakes(page)
	}
	return t.Flush()
}

func (t table) groups(by string, scores map[string]Score) {
	columns := []string{"region_precision", "region_recall", "exact_f1", "kind", "topic"}
	if by == "kind" { // a pair counts only where both have the kind
		columns = slices.DeleteFunc(columns, func(column string) bool { return column == "kind" })
	}
	t.printf("\nby %s\tregions\tregion_f1\t95%% interval\t%s\n", by, strings.Join(columns, "\t"))
	for _, name := range slices.Sorted(maps.Keys(scores)) {
		fields := scores[name].fields()
		interval := scores[name].interval("region_f1")
		t.printf("%s\t%d\t%.3f\t%s", oneLine(name, 40), fields["regions"], fields["region_f1"], interval)
		for _, column := range columns {
			t.printf("\t%.3f", fields[column])
		}
		t.printf("\n")
	}
}

func (t table) thresholds(rows []Threshold) {
	t.printf("\nmin_confidence\tsnippets\tmean_confidence\tregion_precision\tregion_recall\n")
	for _, r := range rows {
		t.printf("%.1f\t%d\t%.3f\t%.3f\t%.3f\n", r.MinConfidence, r.Snippets, r.MeanConfidence, r.Precision, r.Recall)
	}
}

func (t table) mistakes(page PageErrors) {
	t.printf("\n%s page %d: regions %d, mistakes %d\n",
		oneLine(page.DocumentID, 200), page.PageNumber, page.Regions, len(page.Mistakes))
	for _, m := range page.Mistakes {
		t.printf("  %s\t%d-%d\t%s\t%s\n", m.Type, m.Start, m.End, oneLine(m.Kind, 20), oneLine(m.Text, 120))
	}
}

// oneLine keeps both ends of a text, where a wrong boundary shows, and nothing that a terminal would act on.
func oneLine(text string, width int) string {
	runes := []rune(chars.OneLine(text))
	if len(runes) <= width {
		return string(runes)
	}
	return string(runes[:width*2/3]) + " … " + string(runes[len(runes)-width/3:])
}

package evaluate

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"
	"unicode"
)

func (s Score) fields() map[string]any {
	n := s.counts
	fields := map[string]any{"documents": s.documents, "pages": int(n[pages]), "regions": int(n[regions]), "snippets": int(n[snippets]), "intervals": s.intervals}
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
		fields["by_confidence"], fields["calibration_error"] = r.thresholds, r.calibrationError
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

// WriteTable writes for people.
func (r Report) WriteTable(w io.Writer) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	printf := func(format string, args ...any) { _, _ = fmt.Fprintf(table, format, args...) } // Flush has the error
	printf("documents %d, pages %.0f, regions %.0f, snippets %.0f, ignored %d\n\nfigure\tvalue\t95%% interval\n",
		r.documents, r.counts[pages], r.counts[regions], r.counts[snippets], r.ignored)
	for _, f := range r.counts.figures() {
		printf("%s\t%.3f\t%s\n", f.name, f.value, r.interval(f.name))
	}
	for _, by := range groupings {
		columns := []string{"region_precision", "region_recall", "exact_f1", "kind", "topic"}
		if by == "kind" {
			columns = slices.Delete(columns, 3, 4) // a pair counts only where both have the kind
		}
		printf("\nby %s\tregions\tregion_f1\t95%% interval\t%s\n", by, strings.Join(columns, "\t"))
		for _, name := range slices.Sorted(maps.Keys(r.groups[by])) {
			score := r.groups[by][name]
			fields := score.fields()
			printf("%s\t%d\t%.3f\t%s", oneLine(name, 40), fields["regions"], fields["region_f1"], score.interval("region_f1"))
			for _, column := range columns {
				printf("\t%.3f", fields[column])
			}
			printf("\n")
		}
	}
	if r.thresholds != nil {
		printf("\nmin_confidence\tsnippets\tmean_confidence\tregion_precision\tregion_recall\n")
		for _, t := range r.thresholds {
			printf("%.1f\t%d\t%.3f\t%.3f\t%.3f\n", t.MinConfidence, t.Snippets, t.MeanConfidence, t.Precision, t.Recall)
		}
		printf("calibration_error %.3f\n", r.calibrationError)
	}
	for _, page := range r.worst {
		printf("\n%s page %d: regions %d, mistakes %d\n", oneLine(page.DocumentID, 200), page.PageNumber, page.Regions, len(page.Mistakes))
		for _, m := range page.Mistakes {
			printf("  %s\t%d-%d\t%s\t%s\n", m.Type, m.Start, m.End, oneLine(m.Kind, 20), oneLine(m.Text, 120))
		}
	}
	return table.Flush()
}

// oneLine keeps both ends of a text, where a wrong boundary shows, and nothing that a terminal would act on.
func oneLine(text string, width int) string {
	runes := []rune(strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " "))
	if len(runes) <= width {
		return string(runes)
	}
	return string(runes[:width*2/3]) + " … " + string(runes[len(runes)-width/3:])
}

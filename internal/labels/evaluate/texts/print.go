package texts

import (
	"encoding/json"
	"fmt"
	"io"
	"math"
	"text/tabwriter"
)

func rounded(value float64) float64 { return math.Round(value*1000) / 1000 }

// WriteJSON writes one object, with a field for each measure.
func (r Report) WriteJSON(w io.Writer) error {
	fields := map[string]any{"texts": r.Texts}
	for _, m := range r.Measures {
		fields[m.Name] = Measure{
			Labelled:  m.Labelled,
			Found:     m.Found,
			Precision: rounded(m.Precision),
			Recall:    rounded(m.Recall),
			F1:        rounded(m.F1),
		}
	}
	for name, accuracy := range r.Accuracy {
		fields[name+"_accuracy"] = rounded(accuracy)
	}
	for _, at := range r.Rankings {
		fields[fmt.Sprint("risk_recall_at_", at.Depth)] = rounded(at.Recall)
		fields[fmt.Sprint("risk_map_at_", at.Depth)] = rounded(at.MAP)
	}
	if len(r.Mistakes) > 0 {
		fields["errors"] = r.Mistakes
	}
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(fields)
}

// WriteTable writes for people.
func (r Report) WriteTable(w io.Writer) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	printf := func(format string, args ...any) { _, _ = fmt.Fprintf(table, format, args...) } // Flush has the error
	printf("texts %d\n\nmeasure\tlabelled\tfound\tprecision\trecall\tf1\n", r.Texts)
	for _, m := range r.Measures {
		printf("%s\t%d\t%d\t%.3f\t%.3f\t%.3f", m.Name, m.Labelled, m.Found, m.Precision, m.Recall, m.F1)
		if accuracy, ok := r.Accuracy[m.Name]; ok {
			printf("\taccuracy %.3f", accuracy)
		}
		printf("\n")
	}
	if len(r.Rankings) > 0 {
		printf("\nrisks\trecall\tmap\n")
	}
	for _, at := range r.Rankings {
		printf("at %d\t%.3f\t%.3f\n", at.Depth, at.Recall, at.MAP)
	}
	if len(r.Mistakes) > 0 {
		printf("\n")
	}
	for _, m := range r.Mistakes {
		printf("%.60q\t%s\t%s\t%s\n", m.ID, m.Measure, m.Type, m.Text)
	}
	return table.Flush()
}

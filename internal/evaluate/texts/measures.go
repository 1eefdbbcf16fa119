package texts

import (
	"cmp"
	"slices"
	"strings"

	"regstream/internal/tagging"
)

// Measure is one figure's counts. By overlap, several predictions may be right about one label.
type Measure struct {
	Name      string  `json:"-"`
	Labelled  int     `json:"labelled"`
	Found     int     `json:"found"`
	Precision float64 `json:"precision"`
	Recall    float64 `json:"recall"`
	F1        float64 `json:"f1"`

	right, recalled int
}

// Mistake is a label that was missed, or a prediction that is wrong.
type Mistake struct {
	ID      string `json:"id"`
	Measure string `json:"measure"`
	Type    string `json:"type"`
	Start   int    `json:"start"`
	End     int    `json:"end"`
	Text    string `json:"text"` // the span in ⟦⟧, with what is around it
}

// Report is all that eval prints of texts.
type Report struct {
	Texts    int
	Measures []*Measure
	Accuracy map[string]float64
	Rankings []Ranking
	Mistakes []Mistake
}

// Report scores whatever the texts are labelled with. docs/evaluation.md defines each measure.
func (g *Gold) Report() Report {
	report, right, judged := Report{Texts: len(g.records), Accuracy: map[string]float64{}}, map[string]float64{}, map[string]float64{}
	judge := func(name string, ok bool) {
		if judged[name]++; ok {
			right[name]++
		}
		report.Accuracy[name] = right[name] / judged[name]
	}
	// A set that marks bare numbers leaves most units unmarked.
	titlesOnly := slices.ContainsFunc(g.records, func(r *record) bool { return len(ofType(r.Spans, "internal_number")) > 0 })
	for _, r := range g.records {
		count := func(name string, labelled, found []mark, same func(a, b mark) bool) bool {
			return report.count(r, name, labelled, found, same)
		}
		if r.Sentences != nil {
			count("sentence_boundary", ends(r.Sentences), ends(r.found.Sentences), exact)
			count("sentence", r.Sentences, r.found.Sentences, exact)
		}
		for _, kind := range []string{"unit", "act"} {
			if r.References != nil {
				count(kind, ofType(r.References, kind), ofType(r.found.References, kind), exact)
			}
		}
		switch {
		case r.Nodes != nil:
			count("heading", nodeLabels(r.Nodes), nodeMarks(r, r.found.Headings), exactWithType)
			if r.plain.Headings != nil {
				count("heading_text_only", nodeLabels(r.Nodes), nodeMarks(r, r.plain.Headings), exactWithType)
			}
		case r.Headings != nil:
			count("heading", r.Headings, r.found.Headings, exact)
		case r.Spans != nil && titlesOnly:
			others := ofType(r.Spans, "other_external")
			titles := slices.DeleteFunc(ofType(r.found.References, "act"), func(m mark) bool {
				return slices.ContainsFunc(others, func(o mark) bool { return overlap(m, o) })
			})
			count("title", ofType(r.Spans, "act", "regulation"), titles, exact)
			count("title_overlap", ofType(r.Spans, "act", "regulation"), titles, overlap)
		case r.Spans != nil:
			count("reference_overlap", slices.DeleteFunc(slices.Clone(r.Spans), func(m mark) bool { return m.Type == "self" }), r.found.References, overlapOfSort)
		}
		if r.hasActor {
			judge("actor", count("actor", one(r.Actor), one(r.found.Actor), overlap))
			judge("actor_with_type", count("actor_with_type", one(r.Actor), one(r.found.Actor), func(a, b mark) bool {
				return overlap(a, b) && cmp.Or(a.Type, "unknown") == cmp.Or(b.Type, "unknown")
			}))
		}
		if r.TimeLimits != nil {
			judge("time_limit", count("time_limit", r.TimeLimits, r.found.TimeLimits, func(a, b mark) bool {
				return overlap(a, b) && a.Duration == b.Duration && a.Date == b.Date
			}))
		}
	}
	g.scoreRisks(&report)
	for _, m := range report.Measures {
		m.Precision, m.Recall = float64(m.right)/float64(max(m.Found, 1)), float64(m.recalled)/float64(max(m.Labelled, 1))
		m.F1 = 2 * m.Precision * m.Recall / max(m.Precision+m.Recall, 1e-9)
	}
	return report
}

// count adds a text to a measure, and reports whether it had no mistake. Whatever is the same must touch.
func (report *Report) count(r *record, name string, labelled, found []mark, same func(labelled, found mark) bool) bool {
	i := slices.IndexFunc(report.Measures, func(m *Measure) bool { return m.Name == name })
	if i < 0 {
		i, report.Measures = len(report.Measures), append(report.Measures, &Measure{Name: name})
	}
	m, before := report.Measures[i], len(report.Mistakes)
	m.Labelled, m.Found = m.Labelled+len(labelled), m.Found+len(found)
	tally := func(own, others []mark, mistake string, matches func(own, other mark) bool) (n int) {
		for _, a := range own {
			if slices.ContainsFunc(others, func(b mark) bool { return a.Start <= b.End && b.Start <= a.End && matches(a, b) }) {
				n++
				continue
			}
			text := string(r.text[max(a.Start-40, 0):a.Start]) + "⟦" + string(r.text[a.Start:min(a.End, a.Start+120)]) + "⟧" + string(r.text[a.End:min(a.End+30, len(r.text))])
			report.Mistakes = append(report.Mistakes, Mistake{strings.Trim(string(r.ID), `"`), name, strings.TrimSpace(mistake + " " + a.Type), a.Start, a.End, oneLine([]rune(text))})
		}
		return n
	}
	m.recalled += tally(labelled, found, "missed", same)
	m.right += tally(found, labelled, "wrong", func(a, b mark) bool { return same(b, a) })
	return len(report.Mistakes) == before
}

func oneLine(text []rune) string {
	return strings.Join(strings.FieldsFunc(string(text), tagging.IsBlank), " ")
}

func exact(a, b mark) bool         { return a.Span == b.Span }
func exactWithType(a, b mark) bool { return a.Span == b.Span && a.Type == b.Type }
func overlap(a, b mark) bool       { return a.Start < b.End && b.Start < a.End }

// sorts gives our type for those of the public sets that are only one of ours.
var sorts = map[string]string{"unit": "unit", "PROVISION": "unit", "act": "act", "STATUTE": "act"}

func overlapOfSort(labelled, found mark) bool {
	return overlap(labelled, found) && cmp.Or(sorts[labelled.Type], found.Type) == found.Type
}

func ofType(all []mark, types ...string) []mark {
	return slices.DeleteFunc(slices.Clone(all), func(m mark) bool { return !slices.Contains(types, m.Type) })
}

func ends(sentences []mark) []mark {
	ends := slices.Clone(sentences)
	for i := range ends {
		ends[i].Start = ends[i].End
	}
	return ends
}

func one(m *mark) []mark {
	if m == nil {
		return nil
	}
	return []mark{*m}
}

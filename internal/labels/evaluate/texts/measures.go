package texts

import (
	"cmp"
	"slices"
	"strings"

	"regstream/internal/text/chars"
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

	judged, faultless map[string]float64 // texts, by the name of a measure that has an accuracy
}

// Report scores whatever the texts are labelled with. docs/training.md defines each measure.
func (g *Gold) Report() Report {
	report := Report{
		Texts:     len(g.records),
		Accuracy:  map[string]float64{},
		judged:    map[string]float64{},
		faultless: map[string]float64{},
	}
	// A set that marks bare numbers leaves most units unmarked.
	marksNumbers := func(r *record) bool { return len(ofType(r.Spans, "internal_number")) > 0 }
	titlesOnly := slices.ContainsFunc(g.records, marksNumbers)
	for _, r := range g.records {
		report.add(r, titlesOnly)
	}
	g.scoreRisks(&report)
	for _, m := range report.Measures {
		m.Precision = float64(m.right) / float64(max(m.Found, 1))
		m.Recall = float64(m.recalled) / float64(max(m.Labelled, 1))
		m.F1 = 2 * m.Precision * m.Recall / max(m.Precision+m.Recall, 1e-9)
	}
	return report
}

// add counts a text in each measure that it has labels for.
func (report *Report) add(r *record, titlesOnly bool) {
	if r.Sentences != nil {
		report.count(r, "sentence_boundary", ends(r.Sentences), ends(r.found.Sentences), exact)
		report.count(r, "sentence", r.Sentences, r.found.Sentences, exact)
	}
	if r.References != nil {
		for _, kind := range []string{"unit", "act"} {
			report.count(r, kind, ofType(r.References, kind), ofType(r.found.References, kind), exact)
		}
	}
	switch {
	case r.Nodes != nil:
		report.count(r, "heading", nodeLabels(r.Nodes), nodeMarks(r, r.found.Headings), exactWithType)
		if r.plain.Headings != nil {
			report.count(r, "heading_text_only", nodeLabels(r.Nodes), nodeMarks(r, r.plain.Headings), exactWithType)
		}
	case r.Headings != nil:
		report.count(r, "heading", r.Headings, r.found.Headings, exact)
	case r.Spans != nil && titlesOnly:
		labelled := ofType(r.Spans, "act", "regulation")
		found := r.foundTitles()
		report.count(r, "title", labelled, found, exact)
		report.count(r, "title_overlap", labelled, found, overlap)
	case r.Spans != nil:
		labelled := slices.DeleteFunc(slices.Clone(r.Spans), func(m mark) bool { return m.Type == "self" })
		report.count(r, "reference_overlap", labelled, r.found.References, overlapOfSort)
	}
	if r.hasActor {
		report.judge(r, "actor", r.labelledActor(), one(r.found.Actor), overlap)
		report.judge(r, "actor_with_type", r.labelledActor(), one(r.found.Actor), sameActor)
	}
	if r.TimeLimits != nil {
		report.judge(r, "time_limit", r.TimeLimits, r.found.TimeLimits, sameTimeLimit)
	}
	if r.Amounts != nil {
		report.count(r, "amount", r.Amounts, r.found.Amounts, sameAmount)
	}
}

// labelledActor is moved to the actor that was found if that has the same words, since a text may name a party twice.
func (r *record) labelledActor() []mark {
	labelled, found := one(r.Actor), r.found.Actor
	words := func(m *mark) string { return chars.OneLine(string(r.text[m.Start:m.End])) }
	if r.Actor != nil && found != nil && strings.EqualFold(words(r.Actor), words(found)) {
		labelled[0].Span = found.Span
	}
	return labelled
}

// foundTitles leaves out what is labelled as the title of something other than an act or a regulation.
func (r *record) foundTitles() []mark {
	others := ofType(r.Spans, "other_external")
	return slices.DeleteFunc(ofType(r.found.References, "act"), func(m mark) bool {
		return slices.ContainsFunc(others, func(other mark) bool { return overlap(m, other) })
	})
}

// matcher says whether a prediction is right about a label. It is asked only about those that touch.
type matcher func(labelled, found mark) bool

// judge is count for a measure that also has an accuracy: the share of texts with no mistake.
func (report *Report) judge(r *record, name string, labelled, found []mark, same matcher) {
	before := len(report.Mistakes)
	report.count(r, name, labelled, found, same)
	report.judged[name]++
	if len(report.Mistakes) == before {
		report.faultless[name]++
	}
	report.Accuracy[name] = report.faultless[name] / report.judged[name]
}

// count adds a text to a measure.
func (report *Report) count(r *record, name string, labelled, found []mark, same matcher) {
	matches := func(label, prediction mark) bool { return touch(label, prediction) && same(label, prediction) }
	m := report.measure(name)
	m.Labelled += len(labelled)
	m.Found += len(found)
	for _, label := range labelled {
		if slices.ContainsFunc(found, func(prediction mark) bool { return matches(label, prediction) }) {
			m.recalled++
		} else {
			report.Mistakes = append(report.Mistakes, r.mistake(name, "missed", label))
		}
	}
	for _, prediction := range found {
		if slices.ContainsFunc(labelled, func(label mark) bool { return matches(label, prediction) }) {
			m.right++
		} else {
			report.Mistakes = append(report.Mistakes, r.mistake(name, "wrong", prediction))
		}
	}
}

// measure finds a measure, or adds it.
func (report *Report) measure(name string) *Measure {
	for _, m := range report.Measures {
		if m.Name == name {
			return m
		}
	}
	m := &Measure{Name: name}
	report.Measures = append(report.Measures, m)
	return m
}

func (r *record) mistake(measure, what string, m mark) Mistake {
	before := r.text[max(m.Start-40, 0):m.Start]
	span := r.text[m.Start:min(m.End, m.Start+120)]
	after := r.text[m.End:min(m.End+30, len(r.text))]
	return Mistake{
		ID:      r.name(),
		Measure: measure,
		Type:    strings.TrimSpace(what + " " + m.Type),
		Start:   m.Start,
		End:     m.End,
		Text:    chars.OneLine(string(before) + "⟦" + string(span) + "⟧" + string(after)),
	}
}

func exact(a, b mark) bool         { return a.Span == b.Span }
func exactWithType(a, b mark) bool { return a.Span == b.Span && a.Type == b.Type }
func overlap(a, b mark) bool       { return a.Start < b.End && b.Start < a.End }
func touch(a, b mark) bool         { return a.Start <= b.End && b.Start <= a.End }

func sameActor(a, b mark) bool {
	return overlap(a, b) && cmp.Or(a.Type, "unknown") == cmp.Or(b.Type, "unknown")
}

// sameTimeLimit asks for a relation only if the label has one.
func sameTimeLimit(labelled, found mark) bool {
	isRelated := labelled.Relation == "" || labelled.Relation == found.Relation
	return overlap(labelled, found) && isRelated && timeOf(labelled) == timeOf(found)
}

func timeOf(limit mark) string {
	value, _ := limit.Value.(string)
	return cmp.Or(limit.Duration, limit.Date, limit.DayOfYear, value)
}

func sameAmount(labelled, found mark) bool {
	want, _ := labelled.Value.(float64)
	got, _ := found.Value.(float64)
	return overlap(labelled, found) && got == want && labelled.Unit == found.Unit
}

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

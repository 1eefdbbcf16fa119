package snippet

import (
	"cmp"
	"math"
	"slices"

	"regstream/schemas"
)

// label scores each valid path through the ontology, by the sum of its three levels.
func label(f *schemas.Finding, page Page, r run, rules Rules) {
	if len(rules.Labels) == 0 {
		return
	}
	var words []float64
	if page.Words != nil {
		words = page.Words(r.first, r.end)
	}
	scores := make([]float64, len(rules.Labels))
	for level, name := range []string{"theme", "topic", "subtopic"} {
		head := page.Heads[name]
		pooled := head.pooled(r)
		if words != nil {
			for column := range pooled {
				pooled[column] += words[column]
			}
			words = words[len(pooled):]
		}
		for i, l := range rules.Labels {
			scores[i] += pooled[slices.Index(head.Classes, [...]string{l.Theme, l.Topic, l.Topic + "-" + l.Subtopic}[level])]
		}
	}
	best := largest(scores)
	var total float64
	for _, score := range scores {
		total += math.Exp((score - scores[best]) / cmp.Or(rules.Calibration.LabelTemperature, 1))
	}
	l := rules.Labels[best]
	f.Theme, f.Topic, f.Subtopic, f.Label = l.Theme, l.Topic, l.Subtopic, l.Theme+"-"+l.Topic+"-"+l.Subtopic
	f.LabelConfidence = max(rounded(1/total), 0.0001) // zero would be written as absent
}

package snippet

import (
	"cmp"
	"math"
	"slices"

	"regstream/schemas"
)

// LabelHeads are the levels of a label. [Find] and [Whole] only pool them, so their logits will do.
var LabelHeads = []string{"theme", "topic", "subtopic"}

// labelColumns gives each label's column in each of [LabelHeads].
func labelColumns(page Page, rules Rules) [][3]int {
	themes, topics, subtopics := page.Heads["theme"], page.Heads["topic"], page.Heads["subtopic"]
	columns := make([][3]int, len(rules.Labels))
	for i, l := range rules.Labels {
		columns[i] = [...]int{
			slices.Index(themes.Classes, l.Theme),
			slices.Index(topics.Classes, l.Topic),
			slices.Index(subtopics.Classes, l.Topic+"-"+l.Subtopic),
		}
	}
	return columns
}

// label scores each valid path through the ontology, by the sum of its three levels.
func label(f *schemas.Finding, page Page, r run, rules Rules, columns [][3]int) {
	if len(rules.Labels) == 0 {
		return
	}
	var words []float64
	if page.Words != nil {
		words = page.Words(r.first, r.end)
	}
	scores := make([]float64, len(rules.Labels))
	for level, name := range LabelHeads {
		pooled := r.pooled(page.Heads[name])
		if words != nil {
			for column := range pooled {
				pooled[column] += words[column]
			}
			words = words[len(pooled):]
		}
		for i := range scores {
			scores[i] += pooled[columns[i][level]]
		}
	}
	best, confidence := choose(scores, rules.Calibration.LabelTemperature)
	l := rules.Labels[best]
	f.Theme, f.Topic, f.Subtopic = l.Theme, l.Topic, l.Subtopic
	f.Label = l.Theme + "-" + l.Topic + "-" + l.Subtopic
	f.LabelConfidence = confidence
}

// kind takes the class with the largest mean log probability, so that one sure word, such as "not", can decide.
func kind(f *schemas.Finding, page Page, r run, rules Rules) {
	head, ok := page.Heads["kind"]
	if !ok {
		return
	}
	scores := r.pooled(head)
	if r.len() > 0 {
		start, end := page.span(r)
		scores = withDenial(scores, head.Classes, page.Text[start:end])
	}
	best, confidence := choose(scores, rules.Calibration.KindTemperature)
	f.Kind = head.Classes[best]
	f.KindConfidence = confidence
}

// choose gives the best of some scores, and its softmax at a temperature, which is 0 if there is no calibration.
func choose(scores []float64, temperature float64) (best int, confidence float64) {
	best = largest(scores)
	var total float64
	for _, score := range scores {
		total += math.Exp((score - scores[best]) / cmp.Or(temperature, 1))
	}
	return best, max(rounded(1/total), 0.0001) // zero would be written as absent
}

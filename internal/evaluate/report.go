package evaluate

import (
	"cmp"
	"maps"
	"math"
	"slices"
)

// Score is the figures of some pages.
type Score struct {
	counts    counts
	documents int
	intervals map[string][2]float64
}

// Threshold is what a min_confidence would leave.
type Threshold struct {
	MinConfidence  float64 `json:"min_confidence"`
	Snippets       int     `json:"snippets"`
	MeanConfidence float64 `json:"mean_confidence"`
	Precision      float64 `json:"region_precision"`
	Recall         float64 `json:"region_recall"`
}

// Report is all that eval prints.
type Report struct {
	Score
	ignored          int
	groups           map[string]map[string]Score // by theme, publisher and kind
	thresholds       []Threshold                 // none if the snippets have no confidence
	calibrationError float64
	worst            []PageErrors
}

var groupings = []string{"theme", "publisher", "kind"}

// tally is counts by document.
type tally map[string]counts

func (t tally) add(document string, n counts) {
	n.add(t[document])
	t[document] = n
}

func (t tally) score() (s Score) {
	var documents []counts
	for _, name := range slices.Sorted(maps.Keys(t)) {
		s.counts.add(t[name])
		documents = append(documents, t[name])
	}
	s.documents, s.intervals = len(documents), intervals(documents)
	return s
}

// Report scores the snippets, and lists the mistakes on up to worst pages.
func (g *Gold) Report(worst int) Report {
	r := Report{ignored: g.ignored, groups: map[string]map[string]Score{}}
	whole, groups := tally{}, map[[2]string]tally{}
	var outcomes []outcome
	for _, page := range g.pages {
		add := func(by, name string, n counts) {
			key := [2]string{by, cmp.Or(name, "(none)")}
			if groups[key] == nil {
				groups[key] = tally{}
			}
			groups[key].add(page.DocumentID, n)
		}
		c, kinds := page.compare(), map[string]bool{}
		n, first := c.count(), len(outcomes)
		page.countHeadings(c, &n)
		whole.add(page.DocumentID, n)
		add("theme", page.Theme, n)
		add("publisher", page.Publisher, n)
		for _, region := range c.regions {
			kinds[region.Kind] = true
		}
		for _, s := range c.snippets {
			kinds[s.Kind], outcomes = true, append(outcomes, outcome{confidence: s.Confidence})
		}
		for kind := range kinds {
			add("kind", kind, c.only(kind).count())
		}
		for _, p := range c.pairs() {
			outcomes[first+p.snippet].right = 1
		}
	}
	r.Score = whole.score()
	for key, t := range groups {
		if r.groups[key[0]] == nil {
			r.groups[key[0]] = map[string]Score{}
		}
		r.groups[key[0]][key[1]] = t.score()
	}
	if slices.ContainsFunc(outcomes, func(o outcome) bool { return o.confidence > 0 }) {
		r.thresholds, r.calibrationError = thresholds(outcomes, r.counts[regions]), calibrationError(outcomes)
	}
	r.worst = g.worstPages(worst)
	return r
}

// outcome is a snippet's confidence, and 1 if it was paired.
type outcome struct{ confidence, right float64 }

func thresholds(outcomes []outcome, regions float64) (rows []Threshold) {
	for _, least := range []float64{0, 0.5, 0.7, 0.8, 0.9} {
		var kept, confidence, right float64
		for _, o := range outcomes {
			if o.confidence >= least {
				kept, confidence, right = kept+1, confidence+o.confidence, right+o.right
			}
		}
		rows = append(rows, Threshold{least, int(kept), rounded(ratio(confidence, kept)), rounded(ratio(right, kept)), rounded(ratio(right, regions))})
	}
	return rows
}

// calibrationError is the mean gap between confidence and precision, in ten bands of confidence.
func calibrationError(outcomes []outcome) (sum float64) {
	var gaps [10]float64
	for _, o := range outcomes {
		gaps[min(max(int(o.confidence*10), 0), 9)] += o.confidence - o.right
	}
	for _, gap := range gaps {
		sum += math.Abs(gap)
	}
	return rounded(sum / float64(len(outcomes)))
}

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
	s.documents = len(documents)
	s.intervals = intervals(documents)
	return s
}

// group is the pages, or the spans, that have one theme, publisher or kind.
type group struct{ by, name string }

type groupTallies map[group]tally

func (g groupTallies) add(by, name, document string, n counts) {
	key := group{by, cmp.Or(name, "(none)")}
	if g[key] == nil {
		g[key] = tally{}
	}
	g[key].add(document, n)
}

func (g groupTallies) scores() map[string]map[string]Score {
	scores := map[string]map[string]Score{}
	for key, t := range g {
		if scores[key.by] == nil {
			scores[key.by] = map[string]Score{}
		}
		scores[key.by][key.name] = t.score()
	}
	return scores
}

// Report scores the snippets, and lists the mistakes on up to worst pages.
func (g *Gold) Report(worst int) Report {
	whole := tally{}
	groups := groupTallies{}
	var outcomes []outcome
	for _, page := range g.pages {
		c := page.compare()
		n := c.count()
		page.countHeadings(c, &n)
		whole.add(page.DocumentID, n)
		groups.add("theme", page.Theme, page.DocumentID, n)
		groups.add("publisher", page.Publisher, page.DocumentID, n)
		for kind := range c.kinds() {
			groups.add("kind", kind, page.DocumentID, c.only(kind).count())
		}
		outcomes = append(outcomes, c.outcomes()...)
	}
	r := Report{Score: whole.score(), ignored: g.ignored, groups: groups.scores(), worst: g.worstPages(worst)}
	if slices.ContainsFunc(outcomes, func(o outcome) bool { return o.confidence > 0 }) {
		r.thresholds = thresholds(outcomes, r.counts[regions])
		r.calibrationError = calibrationError(outcomes)
	}
	return r
}

// kinds is the set of those that a region or a snippet has.
func (c comparison) kinds() map[string]bool {
	kinds := map[string]bool{}
	for _, r := range c.regions {
		kinds[r.Kind] = true
	}
	for _, s := range c.snippets {
		kinds[s.Kind] = true
	}
	return kinds
}

// outcome is a snippet's confidence, and 1 if it was paired.
type outcome struct{ confidence, right float64 }

func (c comparison) outcomes() []outcome {
	all := make([]outcome, len(c.snippets))
	for i, s := range c.snippets {
		all[i].confidence = s.Confidence
	}
	for _, p := range c.pairs() {
		all[p.snippet].right = 1
	}
	return all
}

func thresholds(outcomes []outcome, regions float64) (rows []Threshold) {
	for _, least := range []float64{0, 0.5, 0.7, 0.8, 0.9} {
		var kept, confidence, right float64
		for _, o := range outcomes {
			if o.confidence >= least {
				kept++
				confidence += o.confidence
				right += o.right
			}
		}
		rows = append(rows, Threshold{
			MinConfidence:  least,
			Snippets:       int(kept),
			MeanConfidence: rounded(ratio(confidence, kept)),
			Precision:      rounded(ratio(right, kept)),
			Recall:         rounded(ratio(right, regions)),
		})
	}
	return rows
}

// calibrationError is the mean gap between confidence and precision, in ten bands of confidence.
func calibrationError(outcomes []outcome) (sum float64) {
	var gaps [10]float64
	for _, o := range outcomes {
		band := min(max(int(o.confidence*10), 0), 9)
		gaps[band] += o.confidence - o.right
	}
	for _, gap := range gaps {
		sum += math.Abs(gap)
	}
	return rounded(sum / float64(len(outcomes)))
}

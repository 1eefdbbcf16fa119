package texts

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"regstream/internal/risk"
	"regstream/schemas"
)

// Depth is how many risks of each text the measures need.
const Depth = 30

var depths = []int{10, 20, Depth}

var idSeparators = regexp.MustCompile(`\s*[;,|]\s*`)

// CheckRisks finds a label that a register could never give.
func (g *Gold) CheckRisks(register []risk.Risk) error {
	known := map[string]bool{}
	for _, one := range register {
		known[strings.ToLower(one.ID)] = true
	}
	for _, r := range g.records {
		if i := slices.IndexFunc(r.risks, func(id string) bool { return !known[strings.ToLower(id)] }); i >= 0 {
			return fmt.Errorf("the text %.80s has the risk %.80q, and the register does not", r.ID, r.risks[i])
		}
	}
	return nil
}

// RankedTo is the most risks that were found for any text.
func (g *Gold) RankedTo() (depth int) {
	for _, r := range g.records {
		depth = max(depth, len(r.found.Risks))
	}
	return depth
}

// scoreRisks adds the mean recall and average precision over the texts that have a risk, and how right the risks are
// that would be emitted.
func (g *Gold) scoreRisks(report *Report) {
	if !slices.ContainsFunc(g.records, func(r *record) bool { return r.risks != nil && r.found.Risks != nil }) {
		return
	}
	sums, texts, emitted := map[string]float64{}, 0.0, &Measure{Name: "risk"}
	for _, r := range g.records {
		if r.risks == nil {
			continue
		}
		isRight := func(found schemas.Risk) bool {
			return slices.ContainsFunc(r.risks, func(id string) bool { return strings.EqualFold(id, found.ID) })
		}
		hits, missed := 0.0, slices.Clone(r.risks)
		for place, found := range r.found.Risks {
			shown := place < g.RiskTop && found.Score >= g.RiskMinScore
			if shown {
				emitted.Found++
			}
			if !isRight(found) {
				continue
			} else if hits++; shown {
				emitted.right, emitted.recalled = emitted.right+1, emitted.recalled+1
			}
			for _, depth := range depths {
				if place < depth {
					sums[fmt.Sprint("risk_recall_at_", depth)] += 1 / float64(len(r.risks))
					sums[fmt.Sprint("risk_map_at_", depth)] += hits / float64(place+1) / float64(len(r.risks))
				}
			}
			if place < depths[0] {
				missed = slices.DeleteFunc(missed, func(id string) bool { return strings.EqualFold(id, found.ID) })
			}
		}
		for _, id := range missed {
			report.Mistakes = append(report.Mistakes, Mistake{strings.Trim(string(r.ID), `"`), "risk", fmt.Sprintf("missed %.40q", id), 0, len(r.text), oneLine(r.text[:min(len(r.text), 160)])})
		}
		if emitted.Labelled += len(r.risks); len(r.risks) > 0 {
			texts++
		}
	}
	if emitted.Labelled > 0 {
		report.Measures = append(report.Measures, emitted)
		for _, depth := range depths {
			recall, precision := sums[fmt.Sprint("risk_recall_at_", depth)], sums[fmt.Sprint("risk_map_at_", depth)]
			report.Rankings = append(report.Rankings, Ranking{depth, recall / texts, precision / texts})
		}
	}
}

// Ranking is how well the risks are ranked, down to a depth.
type Ranking struct {
	Depth       int
	Recall, MAP float64
}

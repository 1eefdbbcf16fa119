package texts

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"regstream/internal/page/risk"
	"regstream/internal/text/chars"
	"regstream/schemas"
)

// Depth is how many risks of each text the measures need.
const Depth = 30

var depths = []int{10, 20, Depth}

var idSeparators = regexp.MustCompile(`\s*[;,|]\s*`)

// riskIDs reads a list of ids, or one string of them as in a spreadsheet's cell. It gives each once, and never nil.
func riskIDs(field json.RawMessage) ([]string, error) {
	ids, err := risk.IDs(field)
	if err != nil {
		return nil, err
	}
	if field[0] == '"' {
		ids = idSeparators.Split(strings.Trim(ids[0], ";,| "), -1)
		ids = slices.DeleteFunc(ids, func(id string) bool { return id == "" })
	}
	slices.Sort(ids)
	return append([]string{}, slices.Compact(ids)...), nil
}

// CheckRisks finds a label that a register could never give.
func (g *Gold) CheckRisks(register []risk.Risk) error {
	known := map[string]bool{}
	for _, one := range register {
		known[strings.ToLower(one.ID)] = true
	}
	for _, r := range g.records {
		for _, id := range r.risks {
			if !known[strings.ToLower(id)] {
				return fmt.Errorf("the text %.80s has the risk %.80q, and the register does not", r.ID, id)
			}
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
	emitted := &Measure{Name: "risk"}
	var withRisks []*record
	for _, r := range g.records {
		if r.risks == nil {
			continue
		}
		g.countEmitted(r, emitted)
		report.Mistakes = append(report.Mistakes, r.missedRisks()...)
		if len(r.risks) > 0 {
			withRisks = append(withRisks, r)
		}
	}
	if len(withRisks) == 0 {
		return
	}
	report.Measures = append(report.Measures, emitted)
	for _, depth := range depths {
		report.Rankings = append(report.Rankings, rank(withRisks, depth))
	}
}

func (r *record) hasRisk(found schemas.Risk) bool {
	return slices.ContainsFunc(r.risks, func(id string) bool { return strings.EqualFold(id, found.ID) })
}

// topRisks are the first so many that were found.
func (r *record) topRisks(count int) []schemas.Risk {
	return r.found.Risks[:min(len(r.found.Risks), count)]
}

func (g *Gold) countEmitted(r *record, m *Measure) {
	m.Labelled += len(r.risks)
	for place, found := range r.found.Risks {
		if place >= g.RiskTop || found.Score < g.RiskMinScore {
			continue
		}
		m.Found++
		if r.hasRisk(found) {
			m.right++
			m.recalled++
		}
	}
}

// missedRisks has a mistake for each labelled risk that is not within the first of the depths.
func (r *record) missedRisks() (mistakes []Mistake) {
	for _, id := range r.risks {
		isIt := func(found schemas.Risk) bool { return strings.EqualFold(id, found.ID) }
		if slices.ContainsFunc(r.topRisks(depths[0]), isIt) {
			continue
		}
		mistakes = append(mistakes, Mistake{
			ID:      r.name(),
			Measure: "risk",
			Type:    fmt.Sprintf("missed %.40q", id),
			End:     len(r.text),
			Text:    chars.OneLine(string(r.text[:min(len(r.text), 160)])),
		})
	}
	return mistakes
}

// rank takes texts that each have a risk.
func rank(records []*record, depth int) Ranking {
	var recall, precision float64
	for _, r := range records {
		labelled := float64(len(r.risks))
		hits := 0.0
		for place, found := range r.topRisks(depth) {
			if r.hasRisk(found) {
				hits++
				recall += 1 / labelled
				precision += hits / float64(place+1) / labelled
			}
		}
	}
	count := float64(len(records))
	return Ranking{Depth: depth, Recall: recall / count, MAP: precision / count}
}

// Ranking is how well the risks are ranked, down to a depth.
type Ranking struct {
	Depth       int
	Recall, MAP float64
}

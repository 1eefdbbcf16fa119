// Package risk maps a statement to the risks in a register, after Kesen et al. 2022: several signals score each risk,
// and a LambdaRank model combines them. No signal knows a particular risk, so it works on any register.
package risk

import (
	_ "embed"
	"errors"
	"fmt"
	"log/slog"
	"strings"
)

// Sample stands in the place of a path for the register that we ship.
const Sample = "sample"

//go:embed register.csv
var sample string

const (
	mostRisks    = 20_000
	mostExamples = 50_000
	longestID    = 200
)

// Risk is a row of a register.
type Risk struct {
	ID          string `json:"id"`
	Description string `json:"description"`
	Type        string `json:"type,omitempty"`
	Impact      string `json:"impact,omitempty"`
}

var registerColumns = []column{
	{name: "id", required: true, headings: strings.Fields(`riskid id riskref riskreference riskno risknumber riskcode
		ref reference refno code identifier no number key`)},
	{name: "description", required: true, headings: strings.Fields(`description riskdescription descriptionofrisk
		descriptionoftherisk enusdescription engbdescription desc riskstatement risk riskname risktitle name title text`)},
	{name: "name", headings: strings.Fields("riskname risktitle name title risk")},
	{name: "type", headings: strings.Fields("type risktype category riskcategory")},
	{name: "impact", headings: strings.Fields("impact riskimpact impactscore impactrating severity")},
}

// ReadRegister reads a spreadsheet that was saved as CSV. It warns of each row that it passes over.
func ReadRegister(path string, log *slog.Logger) (risks []Risk, err error) {
	text := sample
	if path != Sample {
		if text, err = readText(path); err != nil {
			return nil, err
		}
	}
	rows, err := readTable(text, registerColumns)
	if err != nil {
		return nil, err
	}
	seen := map[string]int{}
	for _, r := range rows {
		risk := Risk{r.get("id"), r.get("description"), r.get("type"), r.get("impact")}
		if name := r.get("name"); name != "" && name != risk.Description {
			risk.Description = strings.TrimSuffix(name+": "+risk.Description, ": ")
		}
		switch key := strings.ToLower(risk.ID); {
		case r.lone != "":
			log.Warn("a row of the risk register has only one cell, so it is no risk",
				"row", r.number, "cell", fmt.Sprintf("%.80s", r.lone))
		case risk.ID == "" && risk.Description == "":
		case risk.ID == "":
			return nil, fmt.Errorf("row %d has no id", r.number)
		case len(risk.ID) > longestID:
			return nil, fmt.Errorf("row %d: the id is over the limit of %d bytes", r.number, longestID)
		case risk.Description == "":
			return nil, fmt.Errorf("row %d: %q has no description", r.number, risk.ID)
		case seen[key] > 0:
			return nil, fmt.Errorf("row %d: the id %q is also in row %d", r.number, risk.ID, seen[key])
		default:
			seen[key] = r.number
			risks = append(risks, risk)
		}
	}
	if len(risks) == 0 {
		return nil, errors.New("has no risks below its header")
	}
	if len(risks) > mostRisks {
		return nil, fmt.Errorf("has %d risks, over the limit of %d", len(risks), mostRisks)
	}
	return risks, nil
}

// Descriptions gives those of a register's risks by id, or none if path is "". It logs no warning.
func Descriptions(path string) (map[string]string, error) {
	descriptions := map[string]string{}
	if path == "" {
		return descriptions, nil
	}
	risks, err := ReadRegister(path, slog.New(slog.DiscardHandler))
	if err != nil {
		return nil, fmt.Errorf("risk.register %s: %w", path, err)
	}
	for _, r := range risks {
		descriptions[r.ID] = r.Description
	}
	return descriptions, nil
}

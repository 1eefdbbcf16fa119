package risk

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Example is a statement that someone has mapped: to some risks, by their places in the register, or to none.
type Example struct {
	Text  string
	Risks []int
}

var exampleColumns = []column{
	{name: "text", required: true, headings: strings.Fields(`text statement policystatement controlstatement
		policydescription controldescription description provision requirement obligation control policy reference`)},
	{name: "risk_ids", required: true, repeats: true,
		headings: strings.Fields("riskids riskid risks risk riskrefs riskref mappedrisks")},
}

// examples gathers them. Rows with one text are one example, as when a spreadsheet has a row for each pair.
type examples struct {
	all    []Example
	byText map[string]int
	places map[string]int // of the register's ids, in lower case
}

// ReadExamples reads CSV, or JSON Lines of text and risk_ids.
func ReadExamples(path string, register []Risk) ([]Example, error) {
	text, err := readText(path)
	if err != nil {
		return nil, err
	}
	e := &examples{byText: map[string]int{}, places: map[string]int{}}
	for i, risk := range register {
		e.places[strings.ToLower(risk.ID)] = i
	}
	switch start := strings.TrimSpace(text); {
	case strings.HasPrefix(start, "{"):
		err = e.readLines(text)
	case strings.HasPrefix(start, "[") && json.Valid([]byte(start)):
		err = errors.New("is a JSON array: put one object on each line")
	default:
		err = e.readCSV(text)
	}
	switch {
	case err != nil:
		return nil, err
	case len(e.all) > mostExamples:
		return nil, fmt.Errorf("has %d statements, over the limit of %d", len(e.all), mostExamples)
	case !slices.ContainsFunc(e.all, func(example Example) bool { return example.Risks != nil }):
		return nil, errors.New("maps no statement to a risk")
	}
	return e.all, nil
}

func (e *examples) readLines(text string) error {
	for i, line := range strings.Split(text, "\n") {
		line = strings.TrimPrefix(strings.TrimSpace(line), "\ufeff")
		if line == "" {
			continue
		}
		if err := e.readLine(line); err != nil {
			return fmt.Errorf("line %d: %w", i+1, err)
		}
	}
	return nil
}

func (e *examples) readLine(line string) error {
	var record struct {
		Text string
		IDs  json.RawMessage `json:"risk_ids"`
	}
	if err := json.Unmarshal([]byte(line), &record); err != nil {
		return err
	}
	ids, err := IDs(record.IDs)
	if err != nil {
		return err
	}
	return e.add(record.Text, ids)
}

// IDs reads the JSON of risk_ids: strings or numbers, in a list or alone.
func IDs(data json.RawMessage) ([]string, error) {
	if data == nil {
		return nil, errors.New("risk_ids is missing: give [] for a statement with no risk")
	}
	var items []json.RawMessage
	if json.Unmarshal(data, &items) != nil {
		items = []json.RawMessage{data}
	}
	ids := make([]string, len(items))
	for i, item := range items {
		if json.Unmarshal(item, &ids[i]) == nil {
			continue
		}
		var number json.Number
		if json.Unmarshal(item, &number) != nil {
			return nil, fmt.Errorf("risk_ids has %.40s, which is no id", item)
		}
		ids[i] = number.String()
	}
	return ids, nil
}

func (e *examples) readCSV(text string) error {
	rows, err := readTable(text, exampleColumns)
	if err != nil {
		return err
	}
	statement := ""
	for _, r := range rows {
		if r.get("text") == "" && r.get("risk_ids") == "" {
			continue
		}
		statement = cmp.Or(r.get("text"), statement) // a merged cell is saved in its first row
		if err := e.add(statement, r.cells["risk_ids"]); err != nil {
			return fmt.Errorf("row %d: %w", r.number, err)
		}
	}
	return nil
}

func (e *examples) add(text string, cells []string) error {
	text = oneLine(text)
	if text == "" {
		return errors.New("text is missing or empty")
	}
	at, known := e.byText[text]
	if !known {
		at = len(e.all)
		e.byText[text] = at
		e.all = append(e.all, Example{Text: text})
	}
	for _, cell := range cells {
		for _, id := range e.split(cell, ";|\n", ",[]\"'", " ") {
			place, ok := e.places[strings.ToLower(id)]
			if !ok && slices.Contains([]string{"n/a", "na", "none", "-", "–", "—"}, strings.ToLower(id)) {
				continue
			}
			if !ok {
				return fmt.Errorf("the register has no risk %.80q", id)
			}
			if !slices.Contains(e.all[at].Risks, place) {
				e.all[at].Risks = append(e.all[at].Risks, place)
			}
		}
	}
	return nil
}

// split cuts a cell at each set of separators in turn, but never inside an id that the register has.
func (e *examples) split(cell string, separators ...string) (ids []string) {
	if _, known := e.places[strings.ToLower(oneLine(cell))]; known || len(separators) == 0 {
		return []string{oneLine(cell)}
	}
	for part := range strings.FieldsFuncSeq(cell, func(r rune) bool { return strings.ContainsRune(separators[0], r) }) {
		ids = append(ids, e.split(part, separators[1:]...)...)
	}
	return slices.DeleteFunc(ids, func(id string) bool { return id == "" })
}

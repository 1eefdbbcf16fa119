// Package labelstudio writes predictions as Label Studio's tasks, and reads its export. examples/label-studio.xml is
// the labelling interface that goes with them.
package labelstudio

import (
	"cmp"
	"strings"

	"regstream/schemas"
)

// The names of the interface's parts.
const (
	textName  = "text"
	kindName  = "kind"
	labelName = "label"
	flagsName = "flags"
)

// result is one thing said of a region. The results of a region share its id.
type result struct {
	ID       string  `json:"id"`
	FromName string  `json:"from_name"`
	ToName   string  `json:"to_name"`
	Type     string  `json:"type"`
	Value    value   `json:"value"`
	Score    float64 `json:"score,omitempty"`
}

type value struct {
	Start           *int       `json:"start"`
	End             *int       `json:"end"`
	X               *float64   `json:"x,omitempty"` // of a rectangle
	Text            any        `json:"text"`        // a string, or for a transcription a list of them
	Labels          []string   `json:"labels,omitempty"`
	RectangleLabels []string   `json:"rectanglelabels,omitempty"`
	Choices         []string   `json:"choices,omitempty"`
	Taxonomy        [][]string `json:"taxonomy,omitempty"`
}

// Task gives a page with its snippets as predictions, ready to marshal.
func Task(page *schemas.PageResult) any {
	text := []rune(page.Text)
	results := []result{}
	leastConfidence := 1.0
	for _, s := range page.Snippets {
		results = append(results, resultsOf(s, string(text[s.Start:s.End]))...)
		leastConfidence = min(leastConfidence, s.Confidence)
	}
	data := map[string]any{
		textName:      page.Text,
		"document_id": page.DocumentID,
		"page_number": page.PageNumber,
		"title":       page.Title,
		"publisher":   page.Publisher,
	}
	// Sorted by this score, the pages that most need a look come first.
	prediction := map[string]any{"model_version": page.Model, "score": leastConfidence, "result": results}
	return map[string]any{"data": data, "predictions": []any{prediction}}
}

// resultsOf gives a snippet's kind, and its label and flags if it has them.
func resultsOf(s schemas.Finding, text string) (results []result) {
	add := func(name, control string, v value) {
		v.Start = &s.Start
		v.End = &s.End
		v.Text = text
		results = append(results, result{
			ID: s.ID, FromName: name, ToName: textName, Type: control, Value: v, Score: s.Confidence,
		})
	}
	add(kindName, "labels", value{Labels: []string{cmp.Or(s.Kind, "provision")}})
	if s.Label != "" {
		add(labelName, "taxonomy", value{Taxonomy: [][]string{strings.Split(s.Label, "-")}})
	}
	var flags []string
	if s.Continued {
		flags = append(flags, "continued")
	}
	if s.Continues {
		flags = append(flags, "continues")
	}
	if flags != nil {
		add(flagsName, "choices", value{Choices: flags})
	}
	return results
}

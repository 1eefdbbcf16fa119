package texts_test

import (
	"fmt"
	"strings"
	"testing"

	"regstream/internal/labels/evaluate/texts"
	"regstream/internal/testkit/fixture"
)

func TestEachKindOfLabelHasItsMeasure(t *testing.T) {
	const text = `"id": 1, "text": "1.1\nScope\nSee section 5 of the Bank Act."`
	const unit = `{"start": 14, "end": 23, "type": "unit"}`
	const references = `"references": [` + unit + `, {"start": 31, "end": 35, "type": "act"}]`
	for _, c := range []struct{ gold, found, want string }{
		{
			`"sentences": [{"start": 0, "end": 9}, {"start": 10, "end": 40}]`,
			`"sentences": [{"start": 0, "end": 40}]`,
			"sentence_boundary 0.67 sentence 0.00",
		},
		{
			`"references": [` + unit + `, {"start": 31, "end": 39, "type": "act"}]`,
			references,
			"unit 1.00 act 0.00",
		},
		{
			`"spans": [{"start": 14, "end": 39, "type": "unit_of_act"}, {"start": 0, "end": 3, "type": "act"}]`,
			references,
			"reference_overlap 0.67",
		},
		{
			`"spans": [{"start": 22, "end": 23, "type": "internal_number"}, {"start": 31, "end": 39, "type": "act"}]`,
			references,
			"title 0.00 title_overlap 1.00",
		},
		{
			`"nodes": [{"start": 0, "end": 3, "tag": "s_ssn"}, {"start": 4, "end": 9, "tag": "b_sst"}, ` +
				`{"start": 10, "end": 40, "tag": "e_sst"}]`,
			`"headings": [{"start": 0, "end": 9, "type": "section", "depth": 2, "number": "1.1"}]`,
			"heading 0.50",
		},
		{
			`"actor": {"start": 31, "end": 35, "type": "firm"}`,
			`"actor": {"start": 27, "end": 35, "type": "authority"}`,
			"actor 1.00 actor_with_type 0.00",
		},
		{
			`"time_limits": [{"start": 1, "end": 5, "duration": "P1D"}]`,
			`"time_limits": [{"start": 2, "end": 5, "duration": "P1D"}, {"start": 6, "end": 8}]`,
			"time_limit 0.67",
		},
		{
			`"time_limits": [{"start": 1, "end": 5, "value": "--03-31", "relation": "by"}]`,
			`"time_limits": [{"start": 1, "end": 5, "day_of_year": "--03-31", "relation": "by"}, ` +
				`{"start": 1, "end": 5, "day_of_year": "--03-31", "relation": "from"}]`,
			"time_limit 0.67",
		},
		{
			`"amounts": [{"start": 1, "end": 5, "value": 5, "unit": "%"}]`,
			`"amounts": [{"start": 1, "end": 5, "value": 5.0, "unit": "%"}, {"start": 1, "end": 5, "value": 5}]`,
			"amount 0.67",
		},
	} {
		var gold texts.Gold
		fixture.Must(t, gold.Add([]byte("{"+text+","+c.gold+"}")))
		fixture.Must(t, gold.ReadFound("-", strings.NewReader(`{"id": 1, `+c.found+"}")))
		var got []string
		for _, m := range gold.Report().Measures {
			got = append(got, fmt.Sprintf("%s %.2f", m.Name, m.F1))
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: got %s, want %s", c.gold, got, c.want)
		}
	}
}

func TestASpanOutsideItsTextIsRefused(t *testing.T) {
	err := new(texts.Gold).Add([]byte(`{"id": 1, "text": "é", "sentences": [{"start": 0, "end": 2}]}`))
	if err == nil || !strings.Contains(err.Error(), "0-2 is outside the text") {
		t.Errorf("Add gave %v, want an error about the span 0-2", err)
	}
}

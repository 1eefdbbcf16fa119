package register

import (
	"encoding/csv"
	"regexp"
	"slices"
	"strings"
	"testing"

	"regstream/internal/testkit/fixture"
	"regstream/schemas"
)

func TestNoCellOfTheRegisterCanBecomeAFormulaOrOverflow(t *testing.T) {
	var out strings.Builder
	r, err := New(&out)
	fixture.Must(t, err)
	for _, text := range []string{
		"=1+1", "\t+1", "\r\n-1", " @SUM(A1)", "\x00=1", "＝1", "a;=1", `a; "=1`, "a\n=1",
		strings.Repeat("𝟙", 40000), "“Société”, must\npay; and",
	} {
		id := text[:min(len(text), 12)]
		fixture.Must(t, r.Add(&schemas.Provision{Citation: "6.10", DocumentID: id, Text: text}))
	}
	text, marked := strings.CutPrefix(out.String(), "\ufeff")
	if !marked {
		t.Error("the register has no byte order mark, want one")
	}
	rows, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	fixture.Must(t, err)
	if lines := strings.Count(text, "\r\n"); len(rows) != 14 || lines != 14 {
		t.Fatalf("the register has %d rows on %d lines, want 14 of each", len(rows), lines)
	}
	for _, c := range []struct {
		row, column int
		want        string
	}{{1, 1, "¶ 6.10"}, {1, 3, "'=1+1"}, {13, 3, "“Société”, must pay; and"}} {
		if got := rows[c.row][c.column]; got != c.want {
			t.Errorf("row %d has the %s %q, want %q", c.row, Columns[c.column].Name, got, c.want)
		}
	}
	if found := regexp.MustCompile(`(?m)(^|[,;])[\s"]*[=+\-@＝]`).FindString(text); found != "" {
		t.Errorf("a cell starts with %q, want no formula", found)
	}
	const want = 40000 + 3*3 // the text, and the id in each of its three rows
	if got := strings.Count(text, "𝟙"); got != want {
		t.Errorf("the register has %d characters of the long text, want %d", got, want)
	}
}

func TestARowHasAProvisionsAnnotations(t *testing.T) {
	var out strings.Builder
	r, err := New(&out)
	fixture.Must(t, err)
	r.Risks = map[string]string{"R1": "Late reports"}
	fixture.Must(t, r.Add(&schemas.Provision{
		Text: "text", Term: "RE", Risks: []schemas.Risk{{ID: "R1", Score: 0.5}},
		Actor: &schemas.Actor{Text: "REs", Type: "firm", Covers: []string{"banks", "insurers"}},
		TimeLimits: []schemas.TimeLimit{
			{Relation: "by", DayOfYear: "--03-31"},
			{Relation: "within", Duration: "P5D", BusinessDays: true, Trigger: &schemas.Trigger{Text: "receipt"}},
		},
		Amounts:    []schemas.Amount{{Value: 5e7, Unit: "INR"}, {Text: "$5", Value: 5}},
		References: []schemas.Link{{Reference: schemas.Reference{Text: "Article 5", Instrument: "GDPR"}}},
		Amends: []schemas.Amendment{
			{Instrument: "Bank Act", Targets: []string{"section 2"}, Action: "delete", Part: "“or”"},
		},
	}))
	rows, err := csv.NewReader(strings.NewReader(out.String())).ReadAll()
	fixture.Must(t, err)
	for column, want := range map[string]string{
		"risk_descriptions": "Late reports", "term": "RE", "actor_type": "firm", "actor_covers": "banks | insurers",
		"relations": "by | within", "durations": "| P5D (business days)", "dates": "each year on 03-31 |",
		"triggers": "| receipt", "amounts": "50000000 INR | $5", "references": "Article 5 (GDPR)",
		"amends": "delete “or” in section 2 (Bank Act)",
	} {
		if got := rows[1][slices.Index(rows[0], column)]; got != want {
			t.Errorf("the %s cell is %q, want %q", column, got, want)
		}
	}
}

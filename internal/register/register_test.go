package register

import (
	"encoding/csv"
	"regexp"
	"strings"
	"testing"

	"regstream/internal/fixture"
	"regstream/schemas"
)

func TestNoCellOfTheRegisterCanBecomeAFormulaOrOverflow(t *testing.T) {
	var out strings.Builder
	r, err := New(&out)
	fixture.Must(t, err)
	for _, text := range []string{"=1+1", "\t+1", "\r\n-1", " @SUM(A1)", "\x00=1", "＝1", "a;=1", `a; "=1`, "a\n=1", strings.Repeat("𝟙", 40000), "“Société”, must\npay; and"} {
		fixture.Must(t, r.Add(&schemas.Provision{Citation: "6.10", DocumentID: text[:min(len(text), 12)], Text: text}))
	}
	text, marked := strings.CutPrefix(out.String(), "\ufeff")
	rows, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	if fixture.Must(t, err); !marked || len(rows) != 14 || rows[1][1] != "¶ 6.10" || strings.Count(text, "\r\n") != 14 || rows[1][3] != "'=1+1" || rows[13][3] != "“Société”, must pay; and" {
		t.Errorf("got %d rows: %.600q", len(rows), text)
	}
	if found := regexp.MustCompile(`(?m)(^|[,;])[\s"]*[=+\-@＝]`).FindString(text); found != "" || strings.Count(text, "𝟙") != 40000+3*3 {
		t.Errorf("a cell starts with %q, or text is lost", found)
	}
}

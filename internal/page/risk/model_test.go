package risk

import (
	"fmt"
	"log/slog"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"regstream/config"
	"regstream/internal/onnx"
	"regstream/internal/testkit/fixture"
	"regstream/schemas"
)

// No training has seen these.
var ownRisks = []string{
	"HS-1,Workers falling from ladders and scaffolding",
	"HS-2,Food that is stored too warm making guests ill",
	"EN-1,Chemicals leaking into a river",
	"IT-1,Passwords being guessed or stolen",
	"FI-1,Suppliers being paid twice for one invoice",
	"X-1,Project Heron",
}

func mapWith(t *testing.T, rows []string, examples string) func(text string, top int, least float64) []schemas.Risk {
	t.Helper()
	cfg := config.Risk{Register: fixture.Write(t, "register.csv", "id,description\n"+strings.Join(rows, "\n"))}
	if examples != "" {
		cfg.Examples = fixture.Write(t, "examples.csv", "text,risk_ids\n"+examples)
	}
	fixture.Must(t, onnx.Load(""))
	r, err := Open(t.Context(), cfg, slog.New(slog.DiscardHandler))
	fixture.Must(t, err)
	t.Cleanup(func() { fixture.Must(t, r.Close()) })
	return func(text string, top int, least float64) []schemas.Risk {
		risks, err := r.Map(t.Context(), text, top, least)
		fixture.Must(t, err)
		return risks
	}
}

func TestARegisterThatNoTrainingSawIsRankedAndNothingFitsWhatIsAboutNothing(t *testing.T) {
	rank, defaults := mapWith(t, ownRisks, ""), config.Default().Risk
	for text, want := range map[string]string{
		"An employer must provide a harness to anyone who works at height.":    "HS-1",
		"Meat and dairy products shall be kept refrigerated below 5 degrees.":  "HS-2",
		"A firm must use multi-factor authentication for every login.":         "IT-1",
		"No person shall discharge toxic waste into any watercourse.":          "EN-1",
		"This Regulation shall enter into force on the day after publication.": "",
		"12. 13. —": "",
	} {
		if got := append(rank(text, defaults.Top, defaults.MinScore), schemas.Risk{}); got[0].ID != want {
			t.Errorf("%s: got %v, want %s", text, got, want)
		}
	}
	if got := rank(
		strings.Repeat("passwörd 𝟙 ", 20_000),
		100,
		0,
	); len(got) != len(ownRisks) || got[0].Score < got[1].Score ||
		got[0].Score > 1 {
		t.Errorf("a long text got %v", got)
	}
}

func TestExamplesTeachARiskThatItsDescriptionDoesNot(t *testing.T) {
	const text = "A bank must rehearse the migration from its old core banking platform."
	alone := mapWith(t, ownRisks, "")(text, 6, 0)
	taught := mapWith(
		t,
		ownRisks,
		"The old core banking platform is replaced in stages,X-1\nMigration of customer data is rehearsed,X-1\nLadders are inspected,HS-1\n",
	)(
		text,
		6,
		0,
	)
	before := alone[slices.IndexFunc(alone, func(r schemas.Risk) bool { return r.ID == "X-1" })]
	if !slices.ContainsFunc(taught[:2], func(r schemas.Risk) bool { return r.ID == "X-1" && r.Score > 4*before.Score }) {
		t.Errorf("with examples %v, and without %v", taught, alone)
	}
}

func TestARisksIDAndPlaceInALongRegisterChangeNoScore(t *testing.T) {
	rows := slices.Clone(ownRisks)
	for i := range 100 {
		rows = append(rows, fmt.Sprintf("N%d,Branch %d closing early", i, i))
	}
	const text = "A firm must use multi-factor authentication for every login."
	want := mapWith(t, rows, "")(text, 1, 0)
	rand.New(rand.NewPCG(1, 0)).Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
	for i := range rows {
		rows[i] = "new" + rows[i]
	}
	if got := mapWith(
		t,
		rows,
		"",
	)(
		text,
		1,
		0,
	); want[0].ID != "IT-1" ||
		got[0] != (schemas.Risk{ID: "newIT-1", Score: want[0].Score}) {
		t.Errorf("got %v, and before %v", got, want)
	}
}

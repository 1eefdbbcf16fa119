package page_test

import (
	"log/slog"
	"math/rand/v2"
	"reflect"
	"testing"

	"regstream/config"
	"regstream/internal/page"
	"regstream/internal/testkit/fixture"
	"regstream/schemas"
)

func TestTheJudgesCacheChangesNoAnnotation(t *testing.T) {
	cfg := config.Default()
	cfg.Device = "cpu"
	models, err := page.Open(t.Context(), cfg, slog.New(slog.DiscardHandler))
	fixture.Must(t, err)
	t.Cleanup(func() { fixture.Must(t, models.Close()) })
	cached, err := models.Judge(cfg)
	fixture.Must(t, err)
	cfg.Limits.CacheBytes = 0
	uncached, err := models.Judge(cfg)
	fixture.Must(t, err)

	texts := []string{"", "A bank must pay $5,000 under section 3 by 03/04/2027. It may appeal.", "A firm may apply."}
	rng := rand.New(rand.NewPCG(1, 0))
	for range 40 {
		text := texts[rng.IntN(len(texts))]
		about := schemas.Metadata{Jurisdiction: []string{"", "US", "AU"}[rng.IntN(3)]}
		want, err := uncached.Annotate(t.Context(), text, about)
		fixture.Must(t, err)
		got, err := cached.Annotate(t.Context(), text, about)
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("Annotate(%q, %+v) gave %+v and %v, want %+v", text, about, got, err, want)
		}
	}
}

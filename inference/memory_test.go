package inference

import (
	"log/slog"
	"math/rand/v2"
	"os"
	"runtime/debug"
	"strconv"
	"strings"
	"testing"

	"regstream/config"
)

// BenchmarkResidentMemory runs batches of varying shape, and fails unless resident memory levels off: what it is at
// the end, over what it was a fifth of the way in. Run it with -benchtime 5000x.
func BenchmarkResidentMemory(b *testing.B) {
	m, err := Open(b.Context(), config.Default(), slog.New(slog.DiscardHandler))
	if err != nil {
		b.Fatal(err)
	}
	defer m.Close()
	rng := rand.New(rand.NewPCG(1, 0))
	var early float64
	for i := range b.N {
		var batch []*Window
		for range 1 + rng.IntN(3) {
			// Mostly short, to be quick, and now and then as long as a window gets.
			most := 40
			if rng.IntN(8) == 0 {
				most = 510
			}
			page, err := m.Tokenize(strings.Repeat("firms ", 1+rng.IntN(most)))
			if err != nil {
				b.Fatal(err)
			}
			batch = append(batch, page.Windows...)
		}
		if err := m.Run(b.Context(), batch); err != nil {
			b.Fatal(err)
		}
		if i == b.N/5 {
			early = residentMB(b)
		}
	}
	late := residentMB(b)
	b.ReportMetric(late, "resident-MB")
	b.ReportMetric(late/early, "late/early")
	if b.N >= 1000 && late > 1.1*early {
		b.Errorf("resident memory grew from %.0f to %.0f MB", early, late)
	}
}

func residentMB(b *testing.B) float64 {
	b.Helper()
	debug.FreeOSMemory()
	data, err := os.ReadFile("/proc/self/statm")
	if err != nil {
		b.Fatal(err)
	}
	pages, err := strconv.Atoi(strings.Fields(string(data))[1])
	if err != nil {
		b.Fatal(err)
	}
	return float64(pages*os.Getpagesize()) / 1e6
}

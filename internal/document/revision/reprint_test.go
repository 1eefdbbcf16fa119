package revision_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"regstream/internal/demo"
	"regstream/schemas"
)

var seeds = flag.Int("reprint.seeds", 200, "how many reprints to compare")

// reprint sets paragraphs anew: other line lengths, hyphens, pages, headers and quotation marks.
func reprint(rng *rand.Rand, paragraphs []string) string {
	width, height, hyphens := 45+rng.IntN(60), 9+rng.IntN(30), rng.IntN(2) == 0
	var lines []string
	for _, paragraph := range paragraphs {
		if rng.IntN(2) == 0 {
			paragraph = edited(paragraph, ` "`, " “", `" `, "” ", "'", "’")
		}
		line := ""
		for word := range strings.FieldsSeq(paragraph) {
			if line != "" && len(line+word) >= width {
				if half := len(word) / 2; hyphens && regexp.MustCompile(`^[a-z]{8,}$`).MatchString(word) {
					line, word = line+word[:half]+"-", word[half:]
				}
				lines, line = append(lines, strings.TrimSpace(line)), ""
			}
			line += word + " "
		}
		lines = append(lines, strings.TrimSpace(line)+[]string{"", "\n"}[width%2])
	}
	var pages []string
	header := []string{"", "Verrania Gazette\n\n", "Notice 14, reissued\n\n"}[rng.IntN(3)]
	if len(lines) <= height {
		header = "" // on the only page, it would be a title
	}
	for page := range slices.Chunk(lines, height) {
		n := len(pages) + 1
		footer := []string{fmt.Sprint("Page ", n), fmt.Sprint("- ", n, " -"), fmt.Sprint(n)}[height%3]
		pages = append(pages, header+strings.Join(page, "\n")+"\n\n"+footer)
	}
	return strings.Join(pages, "\f")
}

func TestRewrappingAndRepaginationAreNoChange(t *testing.T) {
	plain := regexp.MustCompile(`\s*Page 1 of 2\s*\f.*\s*|\s*Page 2 of 2\s*`).ReplaceAllString(demo.Sample, " ")
	paragraphs := regexp.MustCompile(`\n\n`).Split(edited(plain, "\n(", "\n\n("), -1)
	previous := after(t, nil, given(demo.Sample))
	for seed := range uint64(*seeds) {
		text := reprint(rand.New(rand.NewPCG(seed, 0)), paragraphs)
		if r := after(t, previous, given(text)); r.Changes != nil || r.Document.Clauses < 18 {
			t.Errorf("seed %d gave %d clauses and %s:\n%s", seed, r.Document.Clauses, summary(r), text)
		} else {
			previous = r
		}
	}
}

// BenchmarkPages builds and compares a version in which one provision in fifty is amended, and all are renumbered.
func BenchmarkPages(b *testing.B) {
	for _, pages := range []int{200, 2000, 20000} {
		b.Run(fmt.Sprint(pages), func(b *testing.B) { benchmarkProvisions(b, 5*pages) })
	}
}

func benchmarkProvisions(b *testing.B, provisions int) {
	b.Helper()
	words := strings.Fields(regexp.MustCompile(`[^a-z ]+`).ReplaceAllString(demo.Sample, " "))
	version := func(shift int) []*schemas.PageResult {
		rng := rand.New(rand.NewPCG(1, 0))
		var text strings.Builder
		for n := range provisions {
			if n%5 == 0 && n > 0 {
				text.WriteString("\f")
			}
			fmt.Fprintf(&text, "⟦%d.%d A bank shall", n/100+1, n%100+1+shift)
			if shift > 0 && n%50 == 0 {
				text.WriteString(" not")
			}
			for i := range 100 {
				text.WriteString([]string{" ", "\n"}[min(i%12, 1)^1] + words[rng.IntN(len(words))])
			}
			text.WriteString(".⟧\n")
		}
		return given(text.String())
	}
	first, pages := after(b, nil, version(0)), version(1)
	for b.Loop() {
		if d := after(b, first, pages).Document; d.Amended != provisions/50 || d.Changes != provisions {
			b.Fatalf("got %+v", d)
		}
	}
}

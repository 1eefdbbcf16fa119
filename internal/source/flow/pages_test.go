package flow_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"regstream/internal/source/flow"
)

func TestPagesAreCutBetweenProvisionsAndLoseNothing(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 0))
	words := func() string { return strings.Repeat("the firm's own récords ", 1+rng.IntN(12)) + "there" }
	opensProvision := regexp.MustCompile(`^(\d+\.\d+ |Part \d+)`)
	for range 50 {
		var document flow.Document
		var texts []string
		add := func(tag, text string) {
			document.Blocks = append(document.Blocks, flow.Block{Cues: flow.Cues{Tag: tag}, Text: text})
			texts = append(texts, text)
		}
		for n := range 60 {
			if rng.IntN(6) == 0 {
				add("h2", fmt.Sprint("Part ", n))
			}
			add("p", fmt.Sprintf("%d.1 A firm must keep %s:", n, words()))
			for item := range rng.IntN(8) {
				add("li", fmt.Sprintf("(%c) %s%s", 'a'+item, words(), []string{";", "; and", "."}[rng.IntN(3)]))
			}
			add("li", "(z) "+words()+".")
		}
		whole := strings.Join(texts, "\n\n")
		var marked []string
		cut, err := document.Pages(1<<18, 1000)
		if err != nil {
			t.Fatal(err)
		}
		for _, page := range cut {
			marked = append(marked, page.Text)
		}
		plain := slices.Collect(flow.CutText(whole, 1<<18))
		for between, pages := range map[string][]string{"\n\n": marked, "": plain} {
			if strings.Join(pages, between) != whole {
				t.Fatal("the pages don't add up to the text")
			}
			for i, page := range pages {
				isWhole := opensProvision.MatchString(page) && strings.HasSuffix(strings.TrimSpace(page), ".")
				isUsualSize := len(page) <= 6000 && (len(page) >= 1400 || i == len(pages)-1)
				if !isWhole || !isUsualSize {
					t.Fatalf("page %d has %d bytes, from %q to %q", i+1, len(page), page[:20], page[len(page)-20:])
				}
			}
		}
	}
}

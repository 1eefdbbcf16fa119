package evaluate

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"

	"regstream/internal/labels/labelled"
	"regstream/schemas"
)

// Snippet is a prediction.
type Snippet struct {
	labelled.Region
	Confidence float64
}

// Page is a labelled page, and its snippets in order.
type Page struct {
	labelled.Page
	Snippets []Snippet
	Headings []schemas.Heading // nil if none were looked for
}

// isSpace is Python's, so that the figures equal the reference scorer's.
func isSpace(r rune) bool { return unicode.IsSpace(r) || (r >= 0x1c && r <= 0x1f) }

// comparison is a page that is being scored.
type comparison struct {
	text     []rune
	ink      []int // characters other than white space, before each offset
	regions  []labelled.Region
	snippets []Snippet
}

func (p Page) compare() comparison {
	c := comparison{text: []rune(p.Text), ink: []int{0}, regions: p.Regions, snippets: p.Snippets}
	for i, r := range c.text {
		c.ink = append(c.ink, c.ink[i])
		if !isSpace(r) {
			c.ink[i+1]++
		}
	}
	return c
}

// only keeps the regions and the snippets of a kind.
func (c comparison) only(kind string) comparison {
	c.regions = slices.DeleteFunc(slices.Clone(c.regions), func(r labelled.Region) bool { return r.Kind != kind })
	c.snippets = slices.DeleteFunc(slices.Clone(c.snippets), func(s Snippet) bool { return s.Kind != kind })
	return c
}

func (c comparison) shared(a, b labelled.Region) int {
	return max(c.ink[min(a.End, b.End)]-c.ink[max(a.Start, b.Start)], 0)
}

type pair struct {
	overlap         float64
	snippet, region int
}

// pairs matches snippets and regions one to one, best first, where their intersection is at least half their union.
func (c comparison) pairs() (chosen []pair) {
	var all []pair
	for i, s := range c.snippets {
		for j, r := range c.regions {
			union := c.ink[max(s.End, r.End)] - c.ink[min(s.Start, r.Start)]
			overlap := ratio(float64(c.shared(s.Region, r)), float64(union))
			if overlap >= 0.5 {
				all = append(all, pair{overlap, i, j})
			}
		}
	}
	slices.SortFunc(all, func(a, b pair) int {
		return cmp.Or(cmp.Compare(b.overlap, a.overlap), b.snippet-a.snippet, b.region-a.region)
	})
	for _, p := range all {
		if !slices.ContainsFunc(chosen, func(o pair) bool { return o.snippet == p.snippet || o.region == p.region }) {
			chosen = append(chosen, p)
		}
	}
	return chosen
}

// agreement says, for the kind and then each level of the label, whether two regions have the same.
func agreement(a, b labelled.Region) [levels]bool {
	got := strings.Split(a.Label, "-")
	want := strings.Split(b.Label, "-")
	same := func(from, to int) bool {
		return slices.Equal(got[from:min(to, len(got))], want[from:min(to, len(want))])
	}
	return [levels]bool{a.Kind == b.Kind, same(0, 1), same(1, 2), same(1, 3)}
}

func (c comparison) count() (n counts) {
	n[pages] = 1
	n[regions] = float64(len(c.regions))
	n[snippets] = float64(len(c.snippets))
	for _, p := range c.pairs() {
		n[paired]++
		n.addIf(exact, p.overlap >= 0.9)
		for level, right := range agreement(c.snippets[p.snippet].Region, c.regions[p.region]) {
			n.addIf(rightPairs+level, right)
		}
	}
	c.addText(&n)
	c.addLikeness(&n)
	return n
}

// addText counts the characters and the words, by the snippet and the region that each is in.
func (c comparison) addText(n *counts) {
	said := make([]*labelled.Region, len(c.text))
	want := make([]*labelled.Region, len(c.text))
	for i := range c.snippets {
		cover(said, &c.snippets[i].Region)
	}
	for i := range c.regions {
		cover(want, &c.regions[i])
	}
	var saidWords, wantWords []*labelled.Region
	for i, r := range c.text {
		if isSpace(r) {
			continue
		}
		n.addIf(saidInk, said[i] != nil)
		n.addIf(trueInk, want[i] != nil)
		n.addIf(bothInk, said[i] != nil && want[i] != nil)
		if i == 0 || isSpace(c.text[i-1]) {
			saidWords = append(saidWords, said[i])
			wantWords = append(wantWords, want[i])
		}
	}
	n.addWords(saidWords, wantWords)
	n.addProbes(segments(saidWords), segments(wantWords))
}

func cover(owners []*labelled.Region, r *labelled.Region) {
	for i := r.Start; i < r.End; i++ {
		owners[i] = r
	}
}

// addWords takes the snippet and the region, or nil, that each word starts in.
func (n *counts) addWords(said, want []*labelled.Region) {
	for i := range said {
		saidTag := tagOf(said, i)
		trueTag := tagOf(want, i)
		n[words]++
		n[saidTags+saidTag]++
		n[trueTags+trueTag]++
		n.addIf(sameTags, saidTag == trueTag)
		if said[i] == nil || want[i] == nil {
			continue
		}
		n[bothWords]++
		for level, right := range agreement(*said[i], *want[i]) {
			n.addIf(rightWords+level, right)
		}
	}
}

func tagOf(owners []*labelled.Region, i int) int {
	switch {
	case owners[i] == nil:
		return outside
	case i == 0 || owners[i-1] != owners[i]:
		return begin
	}
	return inside
}

// addProbes counts for Pk, which asks whether two words, half a mean segment apart, are in one segment.
func (n *counts) addProbes(got, want []int) {
	if len(want) == 0 {
		return
	}
	count := want[len(want)-1] + 1
	halfMean := float64(len(want)) / float64(2*count)
	k := max(int(math.RoundToEven(halfMean)), 2)
	for i := 0; i+k < len(want); i++ {
		n[probes]++
		n.addIf(wrongProbes, (got[i] == got[i+k]) != (want[i] == want[i+k]))
	}
}

// segments gives each word the number of its segment. A stretch outside is a segment too.
func segments(owners []*labelled.Region) []int {
	numbers := make([]int, len(owners))
	for i := 1; i < len(owners); i++ {
		numbers[i] = numbers[i-1]
		if owners[i] != owners[i-1] {
			numbers[i]++
		}
	}
	return numbers
}

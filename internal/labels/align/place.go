package align

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"regstream/internal/text/marker"
)

// Span is a range of code points. The zero Span is that of a text that could not be placed.
type Span struct{ Start, End int }

func (s Span) shared(o Span) int { return max(min(s.End, o.End)-max(s.Start, o.Start), 0) }

// folded is a text without what readers disagree on: white space, case, accents, ligatures and quotation marks' forms.
type folded struct {
	runes  []rune
	origin []int // where each came from
}

func fold(text []rune) (f folded) {
	for i, char := range text {
		for _, r := range norm.NFKD.String(string(char)) {
			switch {
			case unicode.IsSpace(r) || unicode.In(r, unicode.Cc, unicode.Cf, unicode.Mn):
				continue
			case unicode.In(r, unicode.Pi, unicode.Pf) || r == '"':
				r = '\''
			case unicode.Is(unicode.Pd, r):
				r = '-'
			}
			f.runes = append(f.runes, unicode.ToLower(r))
			f.origin = append(f.origin, i)
		}
	}
	return f
}

// Wanted is a region's text, and where it was said to start, if it was.
type Wanted struct {
	Text string
	Near *int
}

// Place finds each text in the page, outside the spans that are taken. No two of its spans overlap.
func Place(page string, wanted []Wanted, taken []Span) []Span {
	p := placer{text: []rune(page), taken: slices.Clone(taken)}
	p.page = fold(p.text)
	searches := make([]search, len(wanted))
	for i, w := range wanted {
		searches[i] = p.search(i, w.Text)
	}
	slices.SortStableFunc(searches, func(a, b search) int { return cmp.Compare(a.doubt(), b.doubt()) })
	spans := make([]Span, len(wanted))
	for _, s := range searches {
		away := func(start int) int {
			if near := wanted[s.index].Near; near != nil {
				return max(start-*near, *near-start)
			}
			if s.index > 0 && start < spans[s.index-1].End { // regions are taken to be listed in the page's order
				return start + len(p.text)
			}
			return start
		}
		span := p.choose(s.matches, away)
		wasExact := len(s.matches) > 0 && s.matches[0].distance == 0
		if span.End == 0 && wasExact {
			span = p.choose(closeMatches(p.page.runes, s.region), away)
		}
		spans[s.index] = span
		p.take(span)
	}
	return spans
}

// search is where one of the wanted texts could go.
type search struct {
	index   int
	region  []rune // folded
	matches []match
}

// doubt orders the searches: the closest go first, and of those the longest.
func (s search) doubt() float64 {
	switch {
	case len(s.matches) == 0:
		return 0
	case len(s.matches) > 1 && s.matches[0].distance == s.matches[1].distance:
		return 1 // it could go in two places, so it waits for its neighbours
	}
	return (float64(s.matches[0].distance) + 0.1) / float64(len(s.region))
}

type placer struct {
	text  []rune
	page  folded
	taken []Span
}

func (p placer) search(index int, text string) search {
	region := fold([]rune(text)).runes
	matches := exactMatches(p.page.runes, region)
	if matches == nil {
		matches = closeMatches(p.page.runes, region)
	}
	return search{index, region, matches}
}

// take keeps later texts out of a span, unless it is the zero Span.
func (p *placer) take(s Span) {
	if s.End > 0 {
		p.taken = append(p.taken, s)
	}
}

// choose takes the closest match that is free. Of equals, it prefers one that is whole lines, and then the least away.
func (p placer) choose(matches []match, away func(start int) int) (best Span) {
	var least float64
	for _, m := range matches {
		unfolded := Span{p.page.origin[m.start], p.page.origin[m.end-1] + 1}
		span := p.free(p.widen(unfolded, m.distance == 0))
		if span.End == 0 {
			continue
		}
		cost := float64(m.distance) + 0.1*float64(away(span.Start))/float64(len(p.text))
		for _, rest := range []string{p.before(span.Start), p.after(span.End)} {
			if strings.TrimSpace(rest) != "" {
				cost += 0.4
			}
		}
		if best.End == 0 || cost < least {
			best = span
			least = cost
		}
	}
	return best
}

const nearby = 12 // code points

// before and after give the rest of the line, or enough of it to show that there is more than a marker.
func (p placer) before(i int) string {
	text := string(p.text[max(i-3*nearby, 0):i])
	return text[strings.LastIndexAny(text, "\r\n")+1:]
}

func (p placer) after(i int) string {
	text, _, _ := strings.Cut(string(p.text[i:min(i+3*nearby, len(p.text))]), "\n")
	return text
}

// snap moves an offset that is inside a word to the nearer end of that. outward is -1 for a start and 1 for an end,
// and wins a tie.
func (p placer) snap(i, outward int) int {
	for distance := range nearby {
		for _, j := range [2]int{i + outward*distance, i - outward*distance} {
			if j <= 0 || j >= len(p.text) || unicode.IsSpace(p.text[j-1]) || unicode.IsSpace(p.text[j]) {
				return j
			}
		}
	}
	return i
}

// widen makes an inexact span whole words, and takes in a number that opens its line.
func (p placer) widen(s Span, exact bool) Span {
	words := p.trim(Span{p.snap(s.Start, -1), p.snap(s.End, 1)})
	if !exact && words.Start < words.End {
		s = words
	}
	rest := strings.TrimLeftFunc(p.before(s.Start), unicode.IsSpace)
	if marker.Is(strings.TrimSpace(rest)) {
		s.Start -= len([]rune(rest))
	}
	return s
}

// free trims a span that runs a little into one that is taken, and gives the zero Span if it runs far.
func (p placer) free(s Span) Span {
	whole := s.End - s.Start
	for _, other := range p.taken {
		switch {
		case s.shared(other) == 0:
		case other.Start <= s.Start:
			s.Start = other.End
		default:
			s.End = other.Start
		}
	}
	s = p.trim(s)
	lostOverAQuarter := 4*(s.End-s.Start) < 3*whole
	if lostOverAQuarter || s.Start == s.End {
		return Span{}
	}
	return s
}

func (p placer) trim(s Span) Span {
	for s.Start < s.End && unicode.IsSpace(p.text[s.Start]) {
		s.Start++
	}
	for s.Start < s.End && unicode.IsSpace(p.text[s.End-1]) {
		s.End--
	}
	return s
}

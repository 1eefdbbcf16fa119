package document

import (
	"regexp"
	"strings"
	"unicode"

	"regstream/internal/marker"
	"regstream/internal/outline"
)

// Furniture is looked for in so many lines at the top and the bottom of a page.
const edgeLines = 5

var (
	pageNumber = regexp.MustCompile(`^(?i)(?:[-–—] ?\d{1,4} ?[-–—]|page \d{1,4}(?: ?(?:of|/) ?\d{1,4})?|\d{1,4} ?of ?\d{1,4}|\d{1,3} ?/ ?\d{1,3})$`) // not 2016/1011
	// The marks with which a consolidated EU text shows where its amendments begin and end.
	amendmentMark = regexp.MustCompile(`[▼►](?:B|[MCA]\d+)\b(?: —{3,})?|◄`)
)

// markFurniture finds the running headers and footers by how they repeat, which one page can't show the model.
func markFurniture(lines []*line, pages int) {
	type sightings struct {
		lines                          []*line
		pages, called, inSnippet, same int
	}
	seen := map[string]*sightings{}
	for i, l := range lines {
		if i > 0 && i+1 < len(lines) {
			before, after := lines[i-1], lines[i+1]
			l.inSentence = !ended(before.text) && (!l.apart || l.index == 0) && (!after.apart || after.index == 0) && startsLower(after.text) && marker.Is(l.text)
		}
		if strings.ContainsAny(l.text, "▼►◄") && strings.TrimSpace(amendmentMark.ReplaceAllString(l.text, "")) == "" {
			l.role = furniture
		}
		if strings.HasPrefix(l.text, "___") && strings.Trim(l.text, "_ ") == "" { // the rule above footnotes
			l.role = furniture
		}
		if l.fromEdge >= edgeLines || l.isMarkup() || len(l.text) > 250 {
			continue
		}
		if pageNumber.MatchString(l.text) && (l.text[0] > '9' || l.text[0] < '0' || (l.fromEdge <= 1 && l.apart)) {
			l.role = furniture
		}
		key := pattern(l.text)
		if seen[key] == nil {
			seen[key] = new(sightings)
		}
		s := seen[key]
		if len(s.lines) == 0 || s.lines[len(s.lines)-1].page != l.page {
			s.pages++
		}
		s.lines = append(s.lines, l)
		s.called, s.inSnippet, s.same = s.called+count(l.called == "furniture"), s.inSnippet+count(l.snippet != nil), s.same+count(l.text == s.lines[0].text)
	}
	for key, s := range seen {
		if key == "#" {
			markPageNumbers(s.lines)
			continue
		}
		often := s.pages >= 3 && 10*s.pages >= 3*pages
		judged := s.pages >= 2 && 2*s.called >= len(s.lines)
		for _, l := range s.lines {
			// What the model mostly takes for a provision's text must be the same each time, and stand apart.
			outside := 2*s.inSnippet < len(s.lines) || (s.same == len(s.lines) && l.apart && !startsLower(l.text))
			if (judged || (often && outside && !endsLikeText(l.text))) && !marker.Is(l.text) && !outline.NamesUnit(l.text) {
				l.role = furniture
			}
		}
	}
}

// pattern is a line with a sign for each number.
func pattern(text string) string {
	var key []rune
	for _, r := range strings.Join(strings.Fields(strings.ToLower(text)), " ") {
		if !unicode.IsDigit(r) {
			key = append(key, r)
		} else if len(key) == 0 || key[len(key)-1] != '#' {
			key = append(key, '#')
		}
	}
	return string(key)
}

func endsLikeText(text string) bool {
	return strings.ContainsAny(text[len(text)-1:], ".;:,") || strings.HasSuffix(text, " and") || strings.HasSuffix(text, " or")
}

// markPageNumbers takes the bare numbers that keep step with the pages. Another may be a paragraph's.
func markPageNumbers(lines []*line) {
	ahead := func(l *line) (n int) {
		for _, digit := range l.text[:min(len(l.text), 6)] {
			n = 10*n + int(digit-'0')
		}
		return n - l.page.PageNumber
	}
	steps := map[int]int{}
	for _, l := range lines {
		steps[ahead(l)]++
	}
	done := map[int]bool{}
	for _, l := range lines {
		if n := steps[ahead(l)]; !done[l.page.PageNumber] && ((n >= 2 && (l.snippet == nil || l.isLast)) || (n >= 3 && l.fromEdge == 0)) {
			l.role, done[l.page.PageNumber] = furniture, true
		} else if l.role == aside && l.inSentence && ahead(l) != 0 {
			l.role = body
		}
	}
}

func count(yes bool) int {
	if yes {
		return 1
	}
	return 0
}

// markInterruptions sets aside the short lines at a page's edge that stand in the way of a sentence or a provision:
// a header or a footer that is seen too seldom to be known by its repeats.
func markInterruptions(lines []*line) {
	loose := func(l *line) bool {
		return l.snippet == nil && !l.isMarkup() && l.fromEdge < edgeLines && len(l.text) < 120 && !l.inSentence && !startsLower(l.text) && !endsLikeText(l.text) && !marker.Opens(l.text) && !outline.NamesUnit(l.text)
	}
	passed := func(l *line) bool { return l.role == aside || l.role == furniture || loose(l) }
	for turn := 1; turn < len(lines); turn++ {
		if lines[turn].page.PageNumber != lines[turn-1].page.PageNumber+1 {
			continue
		}
		before, after := turn-1, turn
		for before >= 0 && lines[before].page == lines[turn-1].page && passed(lines[before]) && (lines[before].role != body || lines[before].apart || (before > 0 && passed(lines[before-1]))) {
			before--
		}
		for after < len(lines) && lines[after].page == lines[turn].page && passed(lines[after]) {
			after++
		}
		if before < 0 || after == len(lines) || (after > turn && !lines[after].apart && lines[after-1].role == body) {
			continue
		}
		a, b := lines[before], lines[after]
		flagged := a.snippet != nil && a.snippet.Continues && b.snippet != nil && b.snippet.Continued
		if !ended(a.text) && (flagged || (startsLower(b.text) && outline.Term(b.text) == "")) {
			for _, l := range lines[before+1 : after] {
				l.role = max(l.role, aside)
			}
		}
	}
}

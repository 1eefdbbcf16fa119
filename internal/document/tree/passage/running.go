package passage

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"regstream/internal/text/marker"
)

// markRunningSections finds a header that names the section of its own page, such as "Section 35". Most pages have it
// at one height, and its numbers repeat and jump as a heading's never do.
func (f *furnisher) markRunningSections(edges []edge) {
	const fewest = 6
	byWord := map[string][]sighting{}
	for _, e := range edges {
		for _, line := range e.lines {
			isSection := line.mark != nil && line.mark.Unit.Class == marker.Section && line.rest == ""
			if isSection && !e.bottom && isNearEdge(line, 0.15) {
				byWord[line.mark.Unit.Word] = append(byWord[line.mark.Unit.Word], sighting{line, e.sheet})
			}
		}
	}
	for _, group := range byWord {
		for _, alike := range splitByHeight(group) {
			if len(alike) < max(fewest, f.pages/2) || !repeatsANumber(alike) {
				continue
			}
			for _, s := range alike {
				f.repeats[s.line] = true
			}
		}
	}
}

// repeatsANumber reports whether two neighbouring sightings are the same.
func repeatsANumber(alike []sighting) bool {
	for i, s := range alike[1:] {
		if s.line.Text == alike[i].line.Text {
			return true
		}
	}
	return false
}

// markPlainHeads finds the lines of plain text that name their page's own part and section. They touch a line that all
// pages repeat, a blank line parts them from the text, and many are on the page before too.
func (f *furnisher) markPlainHeads(edges []edge) {
	var all, before []*Line
	pages, repeated := 0, 0
	for _, e := range edges {
		if e.bottom {
			continue
		}
		head := f.plainHeadOf(e)
		for _, line := range head {
			if slices.ContainsFunc(before, func(other *Line) bool { return isSameText(line, other) }) {
				repeated++
			}
		}
		if head != nil {
			pages++
		}
		all, before = append(all, head...), head
	}
	if pages < 3 || 2*pages < f.pages || 3*repeated < len(all) {
		return
	}
	for _, line := range all {
		f.repeats[line] = true
	}
}

// plainHeadOf gives the lines between a page's running header and its first blank line, unless one may be text.
func (f *furnisher) plainHeadOf(top edge) []*Line {
	end := slices.IndexFunc(top.lines[1:], func(line *Line) bool { return line.apart }) + 1
	if end < 2 || !top.lines[0].isPlain() || !f.repeats[top.lines[0]] {
		return nil
	}
	head := top.lines[1:end]
	isText := func(line *Line) bool {
		title, _, _ := strings.Cut(line.Text, "  ") // contents are known by theirs
		isTitlesEnd := line != head[0] && head[0].mark != nil && head[0].mark.Unit.Class == marker.Annex
		return looksLikeText(line) || (startsLower(line.Text) && !isTitlesEnd) || hasVerb(line.Text) ||
			contentsTitle.MatchString(title)
	}
	if slices.ContainsFunc(head, isText) {
		return nil
	}
	return head
}

func isSameText(a, b *Line) bool { return slices.Equal(strings.Fields(a.Text), strings.Fields(b.Text)) }

var pageOfAll = regexp.MustCompile(`  (?i:page) (\d{1,4}) of \d{1,4}$`)

// markCountedPages finds the outermost lines of plain text that end in their page's own "page 3 of 89".
func (f *furnisher) markCountedPages(edges []edge) {
	var counted []*Line
	for _, e := range edges {
		line := e.lines[0]
		match := pageOfAll.FindStringSubmatch(line.Text[max(len(line.Text)-24, 0):])
		if match != nil && line.isPlain() && match[1] == strconv.Itoa(line.Page.PageNumber) {
			counted = append(counted, line)
		}
	}
	if len(counted) < max(3, f.pages/2) {
		return
	}
	for _, line := range counted {
		f.repeats[line] = true
	}
}

package outline

import (
	"slices"
	"strings"
)

const longestTitle = 200

// path is the headings above a paragraph. One page can't say how deep a heading is, but the headings of a level are
// numbered alike, so each closes the last one of its style.
type path struct {
	open    []entry
	stacked bool     // no body has come since the last heading
	shared  []string // what titles gave last
}

type entry struct {
	title string
	style string // "" if it has no number
	rank  int    // a lower one is never inside a higher one
	level int    // in markup
	bare  bool   // it is only a number, so far
}

const (
	rankAnnex = iota
	rankDivision
	rankUnit
	rankPlain
)

func (p *path) bodyCame() { p.stacked = false }

func (p *path) add(h Paragraph, marks []string) {
	e := entry{title: h.Text, rank: rankPlain, level: h.Level}
	if runes := []rune(e.title); len(runes) > longestTitle {
		e.title = string(runes[:longestTitle]) + "…"
	}
	if m := unitHeading.FindStringSubmatch(h.Text); m != nil {
		e.style, e.rank, e.bare = strings.ToLower(m[1]), rankDivision, m[3] == ""
		if e.style == "" || IsAnnex(e.style) {
			e.style, e.rank = "annex", rankAnnex
		} else if slices.Contains([]string{"article", "§", "sec.", "rule", "regulation", "principle", "recommendation", "guideline"}, e.style) {
			e.rank = rankUnit
		}
	} else if marks != nil && marks[0] != "•" {
		e.style, e.rank = readings(marks[0])[0].style, rankUnit
		if isSection(marks[0]) {
			e.style = strings.Repeat("#", 1+strings.Count(strings.TrimSuffix(marks[0], "."), "."))
		}
	}
	p.shared = nil
	switch last := len(p.open) - 1; {
	case e.style == "" && p.stacked && last >= 0 && p.open[last].bare:
		p.open[last].title, p.open[last].bare = p.open[last].title+" "+e.title, false
		return
	case e.style == "" && h.IsTitle:
		return // the document's own
	}
	keep := slices.IndexFunc(p.open, func(o entry) bool { return e.closes(o, p.stacked) })
	if keep < 0 {
		keep = min(len(p.open), 9)
	}
	p.open, p.stacked = append(p.open[:keep], e), true
}

func (e entry) closes(o entry, stacked bool) bool {
	switch {
	case e.level > 0 && o.level > 0 && (e.style == "" || o.style == ""):
		return o.level >= e.level
	case e.style == "":
		return o.style == "" && !stacked
	}
	return o.style == e.style || (o.rank > e.rank && (o.style != "" || !stacked || e.rank < rankUnit)) || (e.style[0] == '#' && strings.HasPrefix(o.style, e.style))
}

func (p *path) titles() []string {
	if p.shared == nil {
		for _, e := range p.open {
			p.shared = append(p.shared, e.title)
		}
	}
	return p.shared
}

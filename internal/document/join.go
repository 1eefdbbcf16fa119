package document

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"regstream/internal/marker"
	"regstream/internal/outline"
	"regstream/schemas"
)

// A provision is not joined past this many bytes, so that its events fit in a record.
const longestProvision = 100 << 10

// paragraph is the lines of a provision, of another paragraph of the body, of a heading or of an aside.
type paragraph struct {
	lines   []*line
	bytes   int
	cut     bool
	text    string
	origins []int // for each code point of text, its offset on its page
}

func (p *paragraph) last() *line { return p.lines[len(p.lines)-1] }

func (p *paragraph) hasSnippet() bool {
	return slices.ContainsFunc(p.lines, func(l *line) bool { return l.snippet != nil })
}

// paragraphsOf puts what interrupts a paragraph after it.
func paragraphsOf(lines []*line, pages []*schemas.PageResult) []*paragraph {
	// lacks counts the pages that are missing up to each one.
	lacks, end := map[int]int{}, -1
	for i, page := range pages {
		lacks[page.PageNumber] = page.PageNumber - i - 1
		if page.PageCount > 0 {
			end = page.PageCount - len(pages)
		}
	}
	lines = slices.DeleteFunc(slices.Clone(lines), func(l *line) bool { return l.role == furniture })
	var all []*paragraph
	var waiting *paragraph // the last that has a snippet
	var open *paragraph    // the last of the body, unless a heading has followed it
	interrupted, headed, page := false, false, 0
	for _, run := range runsOf(lines) {
		first := run.lines[0]
		if first.role != body {
			all, interrupted, headed = append(all, run), true, headed || first.role == heading
			continue
		}
		gap := lacks[first.page.PageNumber] > lacks[page]
		if gap && open != nil {
			open.cut = true
		}
		if waiting != open && !gap && waiting != nil && resumes(waiting, run) {
			open, interrupted, headed = waiting, true, false
		}
		if page = first.page.PageNumber; open != nil && !gap && open.bytes+run.bytes <= longestProvision && joins(open, run, interrupted, headed) {
			open.lines, open.bytes = append(open.lines, run.lines...), open.bytes+run.bytes
		} else {
			all, open, run.cut = append(all, run), run, gap
		}
		if interrupted, headed = false, false; first.snippet != nil {
			waiting = open
		}
	}
	if open != nil && lacks[page] != end {
		open.cut = true
	}
	return all
}

// runsOf groups the neighbouring lines of one snippet, heading or block.
func runsOf(lines []*line) (runs []*paragraph) {
	for i, l := range lines {
		if i == 0 || !sameRun(lines[i-1], l) {
			runs = append(runs, new(paragraph))
		}
		run := runs[len(runs)-1]
		run.lines, run.bytes = append(run.lines, l), run.bytes+len(l.text)
	}
	return runs
}

func sameRun(a, b *line) bool {
	switch {
	case a.page != b.page || a.role != b.role:
		return false
	case a.role == heading:
		return a.heading == b.heading && !outline.NamesUnit(b.text) && (a.heading != nil || !b.apart) && a.level() == b.level()
	case a.role == body && (a.snippet != nil || b.snippet != nil):
		return a.snippet == b.snippet
	}
	return marker.Is(a.text) || (!b.apart && !ended(a.text) && !marker.Opens(b.text) && !outline.NamesUnit(b.text) && !outline.NamesUnit(a.text))
}

var (
	sentenceEnd = regexp.MustCompile(`(?:[.!?]["'’”)\]]*(?: ?\d{1,3})?|\. \([^()]+\))$`)
	shortForm   = regexp.MustCompile(`(?i)\b(?:no|art|para|sec|reg|e\.g|i\.e|u\.s\.c|u\.s|rs)\.$`)
	// What qualifies a provision is part of it.
	proviso    = regexp.MustCompile(`^(?:Provided,? (?:that|further|also|however)|Explanation\b|For greater certainty\b)`)
	listGoesOn = regexp.MustCompile(`(?:[:;,—–]|[;,] ?(?:and|or|but|and/or)|:-)$`)
)

func tail(text string) string { return text[max(len(text)-80, 0):] }

func ended(text string) bool {
	last, _ := utf8.DecodeLastRuneInString(text)
	return !unicode.IsLetter(last) && sentenceEnd.MatchString(tail(text)) && !shortForm.MatchString(tail(text))
}

func startsLower(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	return unicode.IsLower(first)
}

// opening is a paragraph's first words, which may be on the line after its number.
func (p *paragraph) opening() string {
	text := ""
	for _, l := range p.lines {
		if text += l.text + " "; len(text) > 120 {
			break
		}
	}
	return text
}

// resumes is true of a run that goes on with a provision from the page before, past a column in another language.
func resumes(a, b *paragraph) bool {
	last, first := a.last(), b.lines[0]
	return last.snippet != nil && last.snippet.Continues && first.snippet != nil && first.page.PageNumber == last.page.PageNumber+1 &&
		(first.snippet.Continued || joins(a, b, true, false))
}

// joins reports whether a run of the body goes on with the paragraph before it.
func joins(a, b *paragraph, interrupted, headed bool) bool {
	last, first, opening := a.last(), b.lines[0], b.opening()
	turned := last.page != first.page
	continues, continued := last.snippet != nil && last.snippet.Continues, first.snippet != nil && first.snippet.Continued
	marks, rest := outline.Marks(opening)
	open, listed := !ended(last.text), listGoesOn.MatchString(tail(last.text))
	// A line's break in "paragraph / (2) of Article 5" makes no item.
	midSentence := open && !listed && startsLower(rest) && (len(marks) == 0 || !first.isMarkup())
	switch {
	case !headed && last.snippet != nil && last.snippet == first.snippet:
		return true // furniture or a footnote was inside the snippet
	case outline.Term(rest) != "" && (!continued || listed || !open || a.isDefinition()), outline.NamesUnit(first.text) && (!open || listed || first.isMarkup()):
		return false
	case headed:
		return turned && continued && (continues || midSentence) && len(marks) == 0
	case continues && !turned && first.snippet == nil && isAbove(first.block, last.block):
		return false // the next column is something else
	case len(marks) == 0 && proviso.MatchString(rest) && a.hasSnippet():
		return true
	case midSentence:
		return turned || interrupted || a.hasSnippet() || first.snippet != nil || !first.isMarkup()
	case len(marks) > 0 && a.hasSnippet() && a.hasList() && outline.IsNextItem(a.items(), marks[0], false) && !outline.IsNextItem(a.ownMarks(), marks[0], false):
		return true
	case len(marks) > 0 && outline.IsNextItem(a.items(), marks[0], listed):
		return (turned && (continues || continued || a.hasSnippet())) || (listed && (startsLower(rest) || (a.hasSnippet() && (continues || continued || !hasOwnVerb(b)))))
	case len(marks) > 0:
		return turned && continued && (continues || listed) && !outline.IsNextItem(a.ownMarks(), marks[0], false)
	case turned || interrupted:
		return (continued && a.hasSnippet()) || (open && (continues || continued)) || (startsLower(rest) && (continued || a.hasSnippet()))
	}
	return (continues && first.snippet != nil && (continued || open)) || (continued && last.snippet != nil && (open || last.snippet.Continued)) || (listed && startsLower(rest) && a.hasSnippet())
}

// hasList is true of a paragraph with a lead-in, whose list is all its own.
func (p *paragraph) hasList() bool {
	return slices.ContainsFunc(p.lines[:len(p.lines)-1], func(l *line) bool { return strings.HasSuffix(l.text, ":") || strings.HasSuffix(l.text, "—") })
}

func isAbove(a, b *schemas.Block) bool {
	return a != nil && b != nil && len(a.BBox) == 4 && len(b.BBox) == 4 && a.BBox[3] < b.BBox[1]
}

func hasOwnVerb(p *paragraph) bool {
	return slices.ContainsFunc(p.lines[:min(len(p.lines), 4)], func(l *line) bool { return modal.MatchString(l.text) })
}

func (p *paragraph) isDefinition() bool {
	_, rest := outline.Marks(p.opening())
	return outline.Term(rest) != ""
}

func (p *paragraph) ownMarks() []string {
	marks, _ := outline.Marks(p.opening())
	return marks
}

// items are the marks that open its lines after the first. A part that began on an earlier page has no first line.
func (p *paragraph) items() (items []string) {
	for i, l := range p.lines {
		if i > 0 || (l.snippet != nil && l.snippet.Continued) {
			marks, _ := outline.Marks(l.text)
			items = append(items, marks...)
		}
	}
	return items
}

// outlined is the paragraph as the outline reads it.
func (p *paragraph) outlined() outline.Paragraph {
	first := p.lines[0]
	out := outline.Paragraph{Text: p.text, First: first.text, Heading: first.role == heading, Aside: first.role == aside, Level: first.level()}
	if first.heading != nil && out.Heading {
		out.IsTitle = first.heading.Type == "title"
	}
	out.Contents = first.called == "contents"
	for i, l := range p.lines[1:] {
		before := p.lines[i]
		if l.apart || l.isMarkup() || ended(before.text) || listGoesOn.MatchString(tail(before.text)) || (i == 0 && len(before.text) < 80) {
			out.Inner = append(out.Inner, l.text)
		}
	}
	return out
}

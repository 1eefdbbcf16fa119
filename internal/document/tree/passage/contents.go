package passage

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"regstream/internal/text/marker"
)

var (
	contentsTitle = regexp.MustCompile(`^(?i)(?:(?:table of )?contents?|index|table of provisions|arrangement of \w+` +
		`|table des matières|table analytique|sommaire|inhalt(?:sverzeichnis|sübersicht)?|índice|spis treści)[.:]?$`)
	pageAtEnd = regexp.MustCompile(`^\d{1,3}(?:-\d{1,3})?$`)
	leaders   = regexp.MustCompile(`(?:[.…_] ?){4,} ?(?:\d{1,4}|[ivx]{1,5})$`)
)

// entry is what a passage has of an entry in a table of contents.
type entry struct {
	echo     int  // the next passage that has its title or its unit's number, or 0
	leaders  bool // dots lead to a page number
	paged    bool // it ends in a figure, which may be a page's
	numbered bool
	prose    bool // it is no entry
	early    bool // little of the document's prose comes before it
}

// run is entries that follow one another.
type run struct {
	end                   int
	echoed, numbered, led int // entries whose title comes after the run; those with a number too; those with leaders
}

// markContents finds tables of contents: runs of titles that come again later, or that lead to page numbers. Their
// changes are not reported, so a run needs dots, or two of these: a title such as "Contents", numbers, an early place.
func markContents(text []*Passage) {
	const fewestLed, fewestTitled, fewestUntitled = 3, 2, 6
	entries := entriesOf(text)
	for start := 0; start < len(text); start++ {
		first := entries[start]
		titled := isContentsTitle(text[start])
		if first.prose || (!titled && first.echo == 0 && !first.leaders) {
			continue
		}
		r := runFrom(entries, start, titled)
		length, found := r.end-start, r.echoed+r.led
		isContents := (r.led >= fewestLed && 4*found >= length) ||
			(titled && first.early && r.echoed >= fewestTitled && 3*found >= length) ||
			(titled && r.numbered >= fewestUntitled && 2*found >= length) ||
			(first.early && r.numbered >= fewestUntitled && 2*found >= length)
		if isContents {
			for _, p := range text[start:r.end] {
				p.Kind, p.Mark, p.Heading, p.Cells, p.Columns = Contents, nil, false, nil, nil
			}
		}
		if title := slices.IndexFunc(text[start+1:r.end], isContentsTitle); title >= 0 && !isContents {
			start += title
		} else {
			start = r.end - 1
		}
	}
}

func isContentsTitle(p *Passage) bool {
	return len(p.First().Text) < 40 && contentsTitle.MatchString(p.First().Text)
}

// runFrom gives the entries from start on. They end at prose, or where the text that they list begins.
func runFrom(entries []entry, start int, titled bool) run {
	const longestLapse, longest = 8, 5000
	r := run{end: start + 1}
	limit := min(len(entries), start+longest)
	for i := start; i < limit && !entries[i].prose && i-r.end < longestLapse; i++ {
		if e := entries[i]; e.leaders || e.echo > 0 || (titled && e.paged) {
			r.end = i + 1
		}
	}
	r.end = firstListed(entries, start, r.end)
	for _, e := range entries[start:r.end] {
		switch {
		case e.leaders || (titled && e.paged && e.early):
			r.led++
		case e.echo >= r.end && e.numbered:
			r.echoed++
			r.numbered++
		case e.echo >= r.end:
			r.echoed++
		}
	}
	return r
}

// firstListed gives where the text begins, if its first headings are at the end of a run. They echo the run's first.
func firstListed(entries []entry, start, end int) int {
	const few = 6
	for _, e := range entries[start:min(start+few, end)] {
		if e.echo > start+few && e.echo < end && e.echo >= end-few && !entries[e.echo].leaders {
			end = e.echo
		}
	}
	return end
}

func entriesOf(text []*Passage) []entry {
	entries := make([]entry, len(text))
	later := map[string]int{}
	proseAfter := make([]int, len(text)+1) // in bytes
	for i, p := range slices.Backward(text) {
		words, last := p.Opening(), p.Last().Text
		mark := p.Mark
		if first := p.First(); p.Kind == Row && mark == nil && first.mark != nil {
			mark, words = first.mark, strings.TrimPrefix(words, first.mark.Text)
		}
		title, unit := titleKey(words), ""
		if mark != nil && mark.Unit.Class != 0 && (p.Evidence != Unlikely || p.Kind == Row) {
			unit = mark.Unit.Word + " " + mark.Name
		}
		e := &entries[i]
		e.leaders, e.numbered = slices.ContainsFunc(p.Lines, hasLeaders), mark != nil
		isUnderTitle := words == "" && (p.Continues || !p.First().apart) // as a page's number that has a line of its own is
		e.paged = p.size() < longestHeading && pageAtEnd.MatchString(lastWord(last)) && (title != "" || isUnderTitle)
		isSentence := (endsClause(last) && hasVerb(words)) || EndsItem(last) || LeadsIn(last)
		isItem := p.Mark != nil && (p.Mark.Form == marker.Bullet || startsLower(words))
		isLong := p.size() > 2*longestHeading || (isSentence && p.size() > 150)
		isRunIn := p.Inline && hasVerb(words)
		e.prose = !e.leaders && (isLong || isRunIn || (isSentence && p.size() > 40 && later[title] == 0))
		if !isItem && !isSentence && p.size() < longestHeading {
			e.echo = cmp.Or(later[title], later[unit])
		}
		proseAfter[i] = proseAfter[i+1]
		if e.prose {
			proseAfter[i] += p.size()
		}
		later[title], later[unit] = i, i
		for _, note := range p.Notes {
			later[titleKey(note.Opening())] = i
		}
		delete(later, "")
	}
	for i := range entries {
		entries[i].early = proseAfter[i] > 0 && 100*proseAfter[i] >= 85*proseAfter[0]
	}
	doubtEarlyAnnexes(text, entries)
	return entries
}

// doubtEarlyAnnexes weakens the annexes that would hold most of the document, and that come again or follow entries.
// They are listed there, and come later.
func doubtEarlyAnnexes(text []*Passage, entries []entry) {
	const near = 3
	lastEntry := -near - 1
	for i, p := range text {
		if !entries[i].early {
			return
		}
		e, isAnnex := entries[i], opensAnnex(p) && p.Evidence != Stated
		isTitled := isAnnex && p.Evidence > Unlikely // "Attachment: 7 pages" is no entry
		isListed := isAnnex && i+1 < len(text) && opensAnnex(text[i+1]) && text[i+1].Mark.Unit == p.Mark.Unit
		if isAnnex && (e.echo > 0 || i-lastEntry <= near || isListed) {
			p.Evidence = Unlikely
		}
		if isTitled || e.leaders || ((e.echo > 0 || e.paged) && e.numbered) {
			lastEntry = i
		}
	}
}

func opensAnnex(p *Passage) bool { return p.Mark != nil && p.Mark.Unit.Class == marker.Annex }

func hasLeaders(line *Line) bool {
	last := lastRune(line.Text)
	return (unicode.IsDigit(last) || strings.ContainsRune("ivx", last)) &&
		leaders.MatchString(line.Text[max(len(line.Text)-24, 0):])
}

// titleKey is the first letters of a title.
func titleKey(words string) string {
	const enough = 24
	var key []rune
	for _, r := range strings.TrimLeft(words, ".—–-: ") {
		if len(key) == enough || strings.ContainsRune(".—–[", r) {
			break
		}
		if unicode.IsLetter(r) {
			key = append(key, unicode.ToLower(r))
		}
	}
	if len(key) < 4 {
		return ""
	}
	return string(key)
}

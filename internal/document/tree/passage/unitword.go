package passage

import (
	"slices"
	"strings"
	"unicode"

	"regstream/internal/text/marker"
)

// captions has how the words start that count things other than provisions.
var captions = strings.Fields("tab fig cuadro abb rys chart graph gráf diagram box not footnote page pág seite str")

// learnUnitWord finds a document's own word for its provisions, such as "Standard" or "Pasal", and gives the lines
// that it opens their marks. The word counts up through most of the text, and other numbers start again after it.
func learnUnitWord(sheets []*sheet) {
	var lines []*Line
	uses := map[string][]int{} // places in lines, by the word in lower case
	known := 0
	for _, s := range sheets {
		for _, line := range s.lines {
			if line.kind != Body || line.Block.Cell != nil || line.Block.Note != "" {
				continue
			}
			if word := wordBeforeFigure(line); word != "" {
				uses[word] = append(uses[word], len(lines))
			} else if line.mark != nil && line.mark.Unit.Class == marker.Section && !startsLower(line.rest) {
				known++
			}
			lines = append(lines, line)
		}
	}
	var most []int
	for _, places := range uses {
		isMore := len(places) > len(most) || (len(places) == len(most) && places[0] < most[0])
		if isMore && len(places) > 2*known && isOutline(lines, places) {
			most = places
		}
	}
	for _, at := range most {
		if mark, rest, ok := cutAsUnit(lines[at]); ok {
			lines[at].mark, lines[at].rest = &mark, rest
		}
	}
}

// MayNameUnit is true of a heading such as "Lampiran 1" or "Bijlage II: Fees", whose word we don't know.
func (p *Passage) MayNameUnit() bool {
	line := p.First()
	word, after, _ := strings.Cut(line.Text, " ")
	if p.Mark != nil || after == "" || !mayBeUnitWord(word) {
		return false
	}
	mark, rest, ok := cutAsUnit(line)
	return ok && mark.Readings[0].Counts[0].Value < 100 && !unicode.IsLetter(firstRune(rest))
}

// wordBeforeFigure gives in lower case the word of a line such as "Standard 4: Audit", or "".
func wordBeforeFigure(line *Line) string {
	word, rest, _ := strings.Cut(line.Text, " ")
	if line.mark != nil || !unicode.IsDigit(firstRune(rest)) || !mayBeUnitWord(word) {
		return ""
	}
	return strings.ToLower(word)
}

func mayBeUnitWord(word string) bool {
	lower := strings.ToLower(word)
	isCaption := slices.ContainsFunc(captions, func(start string) bool { return strings.HasPrefix(lower, start) })
	return unicode.IsUpper(firstRune(word)) && !isCaption && strings.TrimFunc(word, unicode.IsLetter) == ""
}

func cutAsUnit(line *Line) (mark marker.Mark, rest string, ok bool) {
	word, _, _ := strings.Cut(line.Text, " ")
	return marker.CutAs(word, line.Text)
}

// isOutline reports whether the lines at some places, which start with one word, number the whole text.
func isOutline(lines []*Line, places []int) bool {
	const fewest = 3
	inOrder, crossed := 0, 0
	first, last := 0, 0
	for _, at := range places {
		mark, rest, ok := cutAsUnit(lines[at])
		if !ok || startsLower(rest) || !slices.Equal(mark.Readings[0].Counts, []marker.Count{{Value: inOrder + 1}}) {
			continue
		}
		if inOrder == 0 {
			first = at
		}
		inOrder, last = inOrder+1, at
		if goesOnWithList(lines[at+1:]) {
			crossed++
		}
	}
	return inOrder >= fewest && 3*inOrder > len(places) && 2*(last-first) >= len(lines) && 5*crossed < inOrder
}

// goesOnWithList reports whether the first number among some lines is not the first of its list.
func goesOnWithList(lines []*Line) bool {
	const near = 100 // lines
	for _, line := range lines[:min(len(lines), near)] {
		if mark := line.mark; mark != nil && mark.Form != marker.Bullet && mark.Unit.Class == 0 && !isBareFigure(mark) {
			return !isFirst(mark)
		}
	}
	return false
}

package passage

import (
	"slices"
	"strings"

	"regstream/internal/text/marker"
)

// commonWords has, for English, French, German, Spanish and Polish, the short words that tell each from the others.
var commonWords = [...]string{
	"the of and to that shall must may is or by with for which any",
	"le la les des du et est une dans qui par pour au aux doit peut ou",
	"der die das und ist den dem von zu nicht oder mit für eine muss",
	"el los las del y por con para una deberá podrá al",
	"się nie oraz lub jest przez w z na może który które",
}

var languageOfWord = indexLanguages()

func indexLanguages() map[string]int {
	languages := map[string]int{}
	for language, words := range commonWords {
		for word := range strings.FieldsSeq(words) {
			languages[word] = language
		}
	}
	return languages
}

// votes counts a text's common words by their language.
type votes [len(commonWords)]int

func votesOf(text string) (v votes) {
	for word := range strings.FieldsSeq(strings.ToLower(text)) {
		if language, ok := languageOfWord[word]; ok {
			v[language]++
		}
	}
	return v
}

// translatedLines finds the second language of a plain text that has most of its numbers in two. Unless it has kept its
// layout, only the words show where one column ends and the other starts.
func translatedLines(sheets []*sheet) map[*Line]bool {
	var lines []*Line
	var all []votes
	for _, s := range sheets {
		for _, line := range s.lines {
			if line.Box == nil && !line.IsMarkup() && line.kind != furniture {
				lines = append(lines, line)
				all = append(all, votesOf(line.Text))
			}
		}
	}
	sides := make([]int, len(lines))
	for i, line := range lines {
		sides[i] = max(line.side-1, 0)
	}
	if !areNumbersLevel(lines) {
		pair, ok := twoLanguages(all)
		if !ok {
			return nil
		}
		sides = sidesOf(lines, all, pair)
	}
	if !haveSameNumbers(lines, sides) {
		return nil
	}
	translated := map[*Line]bool{}
	for i, line := range lines {
		translated[line] = sides[i] != sides[0]
	}
	return translated
}

// twoLanguages gives the two commonest, unless one has nearly all the words.
func twoLanguages(all []votes) (pair [2]int, ok bool) {
	var total votes
	for _, v := range all {
		for language, count := range v {
			total[language] += count
		}
	}
	var counts [2]int
	for language, count := range total {
		switch {
		case count > counts[0]:
			pair = [2]int{language, pair[0]}
			counts = [2]int{count, counts[0]}
		case count > counts[1]:
			pair[1], counts[1] = language, count
		}
	}
	return pair, 4*counts[1] > counts[0]
}

// sidesOf gives each line one of a pair of languages, as 0 or 1, so that the fewest words are in the wrong one.
func sidesOf(lines []*Line, all []votes, pair [2]int) []int {
	// What a change of language costs, in such words:
	const betweenParagraphs, insideParagraph, insideColumn = 0.6, 2.5, 20
	var costs [2]float64
	changes := make([][2]bool, len(lines))
	for i, line := range lines {
		change := insideParagraph
		switch {
		case i > 0 && line.side != 0 && line.side == lines[i-1].side && line.Page == lines[i-1].Page:
			change = insideColumn
		case line.apart || (i > 0 && line.side != lines[i-1].side):
			change = betweenParagraphs
		}
		before := costs
		for side := range 2 {
			changed := before[1-side] + change
			changes[i][side] = changed < before[side]
			costs[side] = min(changed, before[side]) + float64(all[i][pair[1-side]])
		}
	}
	side := 0
	if costs[1] < costs[0] {
		side = 1
	}
	sides := make([]int, len(lines))
	for i := len(lines) - 1; i >= 0; i-- {
		sides[i] = side
		if changes[i][side] {
			side = 1 - side
		}
	}
	return sides
}

// haveSameNumbers reports whether most of the numbers on each side are on the other too.
func haveSameNumbers(lines []*Line, sides []int) bool {
	counts := [2]map[string]int{{}, {}}
	all := 0
	for i, line := range lines {
		if line.mark != nil && line.mark.Form != marker.Bullet {
			counts[sides[i]][line.mark.Name]++
			all++
		}
	}
	paired := 0
	for name, count := range counts[0] {
		paired += 2 * min(count, counts[1][name])
	}
	return 3*paired > 2*all
}

// areNumbersLevel reports whether most numbers of the right column stand near the same number in the left.
func areNumbersLevel(lines []*Line) bool {
	const near = 8 // halves of lines
	type number struct {
		page int
		name string
	}
	onTheLeft := map[number][]int{}
	all, level := 0, 0
	for _, line := range lines {
		if line.mark == nil || line.mark.Form == marker.Bullet || line.side == 0 {
			continue
		}
		own := number{line.Page.PageNumber, line.mark.Name}
		if line.side == 1 {
			onTheLeft[own] = append(onTheLeft[own], line.Index)
			continue
		}
		all++
		if i, _ := slices.BinarySearch(onTheLeft[own], line.Index-near); i < len(onTheLeft[own]) &&
			onTheLeft[own][i] <= line.Index+near {
			level++
		}
	}
	return level >= fewestTwins && 2*level > all
}

// fewestTwins is how many numbers must stand beside their like, for two columns to be of one text.
const fewestTwins = 3

// isEntangled is true of plain text whose lines still have a line of each language, as in "(2) A bank (2) La banque".
func isEntangled(sheets []*sheet) bool {
	all, twins := 0, 0
	for _, s := range sheets {
		for _, line := range s.lines {
			mark := line.mark
			if mark == nil || line.Box != nil || line.IsMarkup() || mark.Form == marker.Bullet || isBareFigure(mark) {
				continue
			}
			all++
			if hasTwin(line) {
				twins++
			}
		}
	}
	return twins >= fewestTwins && 5*twins > all
}

// hasTwin reports whether a line's number comes again amid its words, in the same style or with one bracket fewer.
func hasTwin(line *Line) bool {
	words := strings.Fields(line.rest)
	number := strings.TrimPrefix(line.mark.Text, "(")
	for i := 1; i < len(words)-1; i++ {
		if strings.TrimPrefix(words[i], "(") == number && !endsInReference(words[i-1]) {
			return true
		}
	}
	return false
}

package passage

import (
	"regexp"
	"strconv"
	"strings"

	"regstream/internal/text/marker"
)

// CommentWord is the [marker.Unit.Word] of a heading that names the provision that the paragraphs under it interpret.
const CommentWord = "comment"

// interpreted opens such a heading: "2(a) Access device" or "Paragraph 2(b)(2)".
var interpreted = regexp.MustCompile(`^(?:Paragraph )?((\d{1,3})\(([a-z])\)((?:\(\w{1,4}\))*))(?:\.?$| +\p{Lu})`)

// markComments finds the headings of an official commentary. Each has a provision's whole number, and its own
// paragraph 1.
func markComments(text []*Passage) {
	for i := len(text) - 2; i >= 0; i-- {
		p, next := text[i], text[i+1].Mark
		if next == nil || p.Kind != Body || p.Quoted || p.size() > longestHeading {
			continue
		}
		if isFirstComment := next.Text == "1."; !isFirstComment && next.Unit.Word != CommentWord {
			continue
		}
		line := p.First()
		match := interpreted.FindStringSubmatch(line.Text)
		if match == nil || LeadsIn(p.Last().Text) {
			continue
		}
		name, letter, inner := match[1], match[3], match[4]
		section, _ := strconv.Atoi(match[2])
		end := strings.Index(line.Text, name) + len(name)
		counts := []marker.Count{{Value: section}, {Value: marker.Value(letter, "a"), Insert: inner}}
		line.mark = &marker.Mark{
			Text: line.Text[:end], Name: name, Cited: "Comment " + name,
			Unit:     marker.Unit{Word: CommentWord, Class: marker.Section},
			Readings: []marker.Reading{{Style: "1", Counts: counts}},
		}
		line.rest = strings.TrimLeft(line.Text[end:], ". ")
		p.Mark, p.Evidence = line.mark, Likely
	}
}

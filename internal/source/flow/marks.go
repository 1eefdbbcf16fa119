package flow

import (
	"regexp"
	"strings"
	"unicode"
)

// mark is a call to a footnote, in bytes of its block's text. If it isn't empty, it is raised text that is only a call
// if the document has such a footnote.
type mark struct {
	start, end int
	label      string
}

var (
	markLabel     = regexp.MustCompile(`^(?:\*?\d{1,4}|[*†‡]{1,3})$`)
	footnoteLabel = regexp.MustCompile(`^[(\[]? ?(\*?\d{1,4}|[*†‡]{1,3})`)
)

// suspectMark notes raised text that starts at an offset, unless it could be a power, as in 10⁶, m² or (a+b)².
func (p *paragraph) suspectMark(start int, label string) {
	const longestUnit = 2
	before := p.text.String()[max(start-2*longestUnit-2, 0):start]
	letters := len(before) - len(strings.TrimRightFunc(before, unicode.IsLetter))
	last := lastRune(before)
	couldBePower := unicode.IsNumber(last) || last == ')' || last == '⁻' || (letters > 0 && letters <= longestUnit)
	if !couldBePower && markLabel.MatchString(label) {
		p.marks = append(p.marks, mark{start, p.text.Len(), label})
	}
}

// settleMarks takes the calls to footnotes out of the blocks' texts, and forgets what only looked like one.
func settleMarks(blocks []Block) {
	footnotes := map[string]bool{}
	for _, block := range blocks {
		if block.Tag != "footnote" && !block.startsRaised {
			continue
		}
		if match := footnoteLabel.FindStringSubmatch(block.Text); match != nil {
			footnotes[match[1]] = true
		}
	}
	for i := range blocks {
		if len(blocks[i].marks) > 0 {
			blocks[i].cutMarks(footnotes)
		}
	}
}

// cutMarks also takes out the brackets round a call, and the space before it.
func (b *Block) cutMarks(footnotes map[string]bool) {
	var text strings.Builder
	var kept []mark
	done := 0 // bytes of the old text
	for _, m := range b.marks {
		if m.start < m.end && !footnotes[m.label] {
			continue
		}
		start, end := withBrackets(b.Text, max(m.start, done), max(m.end, done))
		before := b.Text[done:max(start, done)]
		next := firstRune(b.Text[end:])
		if !unicode.IsLetter(next) && !unicode.IsNumber(next) && !strings.ContainsRune(openers, next) {
			before = strings.TrimRight(before, " ")
		}
		text.WriteString(before)
		kept = append(kept, mark{text.Len(), text.Len(), m.label})
		done = end
	}
	text.WriteString(b.Text[done:])
	b.Text, b.marks = text.String(), kept
}

// withBrackets widens a span over the brackets that hold nothing else, unless they open the text.
func withBrackets(text string, start, end int) (int, int) {
	before := strings.TrimSuffix(text[:start], " ")
	after := strings.TrimPrefix(text[end:], " ")
	for _, pair := range []string{"()", "[]"} {
		if len(before) > 1 && strings.HasSuffix(before, pair[:1]) && strings.HasPrefix(after, pair[1:]) {
			return len(before) - 1, len(text) - len(after) + 1
		}
	}
	return start, end
}

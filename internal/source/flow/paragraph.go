package flow

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"regstream/internal/text/chars"
	"regstream/internal/text/marker"
)

// Emphasis is how a piece of text is set.
type Emphasis struct{ Bold, Italic, Raised, Lowered bool }

// paragraph gathers the text of one block.
type paragraph struct {
	cues              Cues
	text              strings.Builder
	gap               string // the white space that is owed before more text
	gapIsLoose        bool   // it may be only the layout of the markup
	last              rune
	hasWords          bool // on the line, for what is raised to stand beside
	startsRaised      bool
	lastRaised        bool // the last character is of a raised number that opens its line
	all, bold, italic int  // characters
	marks             []mark
}

const (
	openers = "([{“‘"
	closers = ")]}”’.,;:?!"
	// longestScript is the most bytes that a power or an index has. Some files raise whole sentences.
	longestScript = 24
)

func (p *paragraph) add(text string, emphasis Emphasis, cues Cues) {
	if len(text) > longestScript && len(strings.TrimSpace(text)) > longestScript {
		emphasis.Raised, emphasis.Lowered = false, false
	}
	if emphasis.Raised && p.hasWords && p.gap == "" {
		if power := Caret(text, p.last); power != "" {
			text, emphasis.Raised = power, false
		}
	}
	start := -1
	for _, char := range text {
		switch {
		case unicode.IsSpace(char) || unicode.IsControl(char):
			p.space()
			continue
		case char == '\u00ad' || chars.IsZeroWidth(char): // hints for breaking lines
			continue
		case p.all == 0:
			p.cues = cues
		default:
			p.text.WriteString(p.gapBefore(char, emphasis))
		}
		if start < 0 {
			start = p.text.Len()
		}
		p.write(char, emphasis)
	}
	if emphasis.Raised && p.hasWords && start >= 0 {
		p.suspectMark(start, strings.TrimSpace(text))
	}
}

func (p *paragraph) space() {
	if p.gap == "" {
		p.gap = " "
	}
	p.gapIsLoose = false
}

func (p *paragraph) gapBefore(char rune, emphasis Emphasis) string {
	isScript := emphasis.Raised || emphasis.Lowered
	clings := isScript || strings.ContainsRune(closers, char) || strings.ContainsRune(openers, p.last)
	followsNumber := p.lastRaised && !isScript && unicode.IsDigit(p.last) && unicode.IsLetter(char)
	switch {
	case p.gapIsLoose && clings:
		return ""
	case p.gap == "" && followsNumber:
		return " "
	}
	return p.gap
}

// write adds a character. Raised figures become superscripts, unless they open a line and so are its number.
func (p *paragraph) write(char rune, emphasis Emphasis) {
	switch {
	case emphasis.Raised && p.hasWords:
		char = Superscript(char, p.last)
	case emphasis.Raised:
		const longestOpening = 4 // characters, such as a bracket
		p.startsRaised = p.startsRaised || p.all < longestOpening
	case emphasis.Lowered && p.all > 0:
		char = Subscript(char)
	default:
		p.hasWords = p.hasWords || unicode.IsLetter(char) || unicode.IsNumber(char)
	}
	p.text.WriteRune(char)
	p.last = char
	p.lastRaised = emphasis.Raised && !p.hasWords
	p.gap, p.gapIsLoose = "", false
	p.all++
	if emphasis.Bold {
		p.bold++
	}
	if emphasis.Italic {
		p.italic++
	}
}

func (p *paragraph) block() Block {
	text := p.text.String()
	return Block{
		Cues: p.cues, Text: text, Bold: 2*p.bold > p.all, Italic: 2*p.italic > p.all,
		marks: p.marks, isMarker: marker.Is(text), startsRaised: p.startsRaised,
	}
}

func lastRune(text string) rune {
	last, _ := utf8.DecodeLastRuneInString(text)
	return last
}

func firstRune(text string) rune {
	first, _ := utf8.DecodeRuneInString(text)
	return first
}

package legalxml

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"regstream/internal/source/flow"
	"regstream/internal/source/formula"
	"regstream/internal/source/xmltree"
)

func (r *reader) text(text string, at place) {
	r.setCues(at)
	r.Text(text, at.Emphasis)
}

// textNode reads a run of text. A new line beside an inline element may be only how the file was indented, as
// in the Federal Register, where it would make "( 1 )" of "(1)".
func (r *reader) textNode(text string, at place) {
	words := strings.TrimLeftFunc(text, unicode.IsSpace)
	if isIndent(text[:len(text)-len(words)]) {
		r.LooseSpace()
		text = words
	}
	words = strings.TrimRightFunc(text, unicode.IsSpace)
	if !isIndent(text[len(words):]) {
		r.text(text, at)
		return
	}
	r.text(words, at)
	r.LooseSpace()
}

func isIndent(space string) bool { return strings.HasPrefix(space, "\n") }

func (r *reader) inline(n *xmltree.Node, at place) {
	at.Emphasis = emphasisOf(n, at.Emphasis)
	switch n.Name {
	case "QUOT.START", "QUOT.END":
		if code, err := strconv.ParseInt(n.Attr("CODE"), 16, 32); err == nil {
			r.text(string(rune(code)), at)
		}
	case "br", "brk", "LineBreak":
		r.LineBreak()
	case "eol", "eop":
		if n.Attr("breakAt") == "" && n.Attr("breakWith") == "" { // else the line ends inside a word
			r.text(" ", at)
		}
		r.children(n, at)
	case "Character":
		r.text(cmp.Or(characters[n.Attr("Name")], " "), at)
	case "OP.MATH", "OP.CMP":
		r.text(cmp.Or(operators[n.Attr("TYPE")], " "), at)
	case "LI", "Leader", "LeaderRightJustified": // a line of a cell, and a row of dots
		r.text(" ", at)
		r.children(n, at)
	case "FR", "FRACTION", "Fraction", "fraction":
		r.fraction(n, at)
	case "math":
		r.text(formula.MathML(n), at)
	case "quote.in", "quotedText":
		r.quotedWords(n, at)
	case "Repeal", "Addition", "Substitution":
		if stands(n, at) {
			r.children(n, at)
		}
	case "Date":
		r.date(n, at)
	default:
		if label := r.callLabel(n); label != "" {
			r.Mark(label)
		} else {
			r.children(n, at)
		}
	}
}

func emphasisOf(n *xmltree.Node, around flow.Emphasis) flow.Emphasis {
	looks := strings.ToLower(n.Name + " " + n.Attr("style") + n.Attr("class") + n.Attr("TYPE"))
	typeface := n.Name + n.Attr("T") + n.Attr("TYPE")
	if n.Name == "inline" { // Akoma Ntoso's, for what has no element of its own
		typeface = n.Attr("name")
	}
	return flow.Emphasis{
		Bold:   around.Bold || strings.Contains(looks, "bold") || bold[typeface],
		Italic: around.Italic || strings.Contains(looks, "italic") || italic[typeface],
		Raised: around.Raised || raised[typeface] || strings.Contains(looks, "superscript") || hasStyle(n, raisedStyle),
		Lowered: around.Lowered || lowered[typeface] || strings.Contains(looks, "subscript") ||
			hasStyle(n, loweredStyle),
	}
}

// quotedWords adds the quotation marks that a style sheet would, if the text has none.
func (r *reader) quotedWords(n *xmltree.Node, at place) {
	const quotes = `“‘"'«„`
	text := n.AllText()
	hasOwn := strings.TrimLeft(text, quotes) != text || (strings.ContainsRune(quotes, r.Last()) && !r.AfterSpace())
	if hasOwn {
		r.children(n, at)
		return
	}
	r.text(n.AttrOr("startQuote", "“"), at)
	r.children(n, at)
	r.text(n.AttrOr("endQuote", "”"), at)
}

func (r *reader) fraction(n *xmltree.Node, at place) {
	parts := slices.DeleteFunc(n.Elements(), func(part *xmltree.Node) bool { return part.Name == "OVER" })
	r.text(" ", at) // it must not run into its whole number
	if len(parts) != 2 {
		r.children(n, at)
		return
	}
	for i, part := range parts {
		if i > 0 {
			r.text("/", at)
		}
		isSimple := len(part.Elements()) == 0 && !strings.ContainsAny(part.AllText(), " +-−×/")
		if !isSimple {
			r.text("(", at)
		}
		r.children(part, at)
		if !isSimple {
			r.text(")", at)
		}
	}
}

func (r *reader) date(n *xmltree.Node, at place) {
	if n.At("YYYY") == nil {
		r.children(n, at)
		return
	}
	r.text(fmt.Sprintf(" %s-%02s-%02s", n.At("YYYY").AllText(), n.At("MM").AllText(), n.At("DD").AllText()), at)
}

// visibleText is an element's words on one line, without what is deleted and without its notes. A raised figure stays
// raised, as in Article 12¹, unless it comes first.
func visibleText(n *xmltree.Node) string {
	var line []rune
	hasWords := false
	write := func(text string, isRaised bool) {
		for _, char := range text {
			if isRaised && hasWords {
				char = flow.Superscript(char, line[len(line)-1])
			}
			hasWords = hasWords || !isRaised && (unicode.IsLetter(char) || unicode.IsNumber(char))
			line = append(line, char)
		}
	}
	var add func(n *xmltree.Node, isRaised bool)
	add = func(n *xmltree.Node, isRaised bool) {
		isRaised = isRaised || n.Name != "" && emphasisOf(n, flow.Emphasis{}).Raised
		write(n.Text, isRaised)
		for _, child := range n.Children {
			isRepealed := child.Name == "Repeal" && child.Attr("Extent") == ""
			isNote := isCall(child) || footnotes[child.Name] || sideNotes[child.Name]
			switch {
			case isLeftOut(child, n.Name) || isRepealed || isNote:
			case child.Name == "QUOT.START" || child.Name == "QUOT.END":
				code, _ := strconv.ParseInt(child.Attr("CODE"), 16, 32)
				line = append(line, rune(max(code, ' ')))
			case child.Name == "Character":
				write(cmp.Or(characters[child.Attr("Name")], " "), isRaised)
			case structure[child.Name] || child.Name == "br" || child.Name == "eol":
				line = append(line, ' ')
				add(child, isRaised)
			default:
				add(child, isRaised)
			}
		}
	}
	if n != nil {
		add(n, false)
	}
	return flow.Collapse(string(line))
}

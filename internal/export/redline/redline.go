// Package redline writes changes for people to read.
package redline

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"

	"regstream/internal/text/chars"
	"regstream/schemas"
)

const (
	lineWidth = 100
	// Of a longer run of words that stay, this many are shown at each end.
	context = 12
)

const plain = "\x1b[0m"

// colours makes deletions red and insertions green.
var colours = strings.NewReplacer("[-", "\x1b[31m[-", "-]", "-]"+plain, "{+", "\x1b[32m{+", "+}", "+}"+plain)

// Write marks deleted words as [-so-] and inserted ones as {+so+}, in colour if asked, and ends with the counts.
func Write(w io.Writer, changes []*schemas.Change, colour bool) error {
	var out strings.Builder
	counts := map[string]int{}
	for _, c := range changes {
		counts[c.Type]++
		text := Wrap(Marked(c), "    ")
		if colour {
			text = colours.Replace(text) + plain
		}
		fmt.Fprintf(&out, "%s  %s\n%s\n", c.Type, title(c), text)
	}
	fmt.Fprintf(&out, "%d added, %d amended, %d renumbered, %d removed\n",
		counts[schemas.ChangeAdded], counts[schemas.ChangeAmended],
		counts[schemas.ChangeRenumbered], counts[schemas.ChangeRemoved])
	_, err := io.WriteString(w, out.String())
	return err
}

func editsOf(c *schemas.Change) []schemas.Edit {
	switch c.Type {
	case schemas.ChangeAdded:
		return []schemas.Edit{{Op: "insert", Text: c.After.Text}}
	case schemas.ChangeRemoved:
		return []schemas.Edit{{Op: "delete", Text: c.Before.Text}}
	case schemas.ChangeRenumbered:
		return []schemas.Edit{{Text: c.After.Text}}
	}
	return c.Diff
}

func name(p *schemas.Provision) string {
	if p.Term != "" {
		return strings.TrimSpace(p.Citation + " “" + p.Term + "”")
	}
	return cmp.Or(p.Citation, "unnumbered")
}

func title(c *schemas.Change) string {
	p := cmp.Or(c.After, c.Before)
	text := name(p)
	if c.Before != nil && c.Before.Citation != p.Citation {
		text = name(c.Before) + " → " + text
	}
	if len(p.Parts) > 0 {
		text += fmt.Sprintf("  (%s, page %d)", cmp.Or(p.Kind, c.Role), p.Parts[0].PageNumber)
	}
	return chars.OneLine(text)
}

// Marked gives a change's text with its deletions and insertions marked.
func Marked(c *schemas.Change) string {
	var out strings.Builder
	for _, e := range editsOf(c) {
		text := strings.TrimRight(e.Text, " ")
		spaces := e.Text[len(text):]
		switch e.Op {
		case "delete":
			text = "[-" + text + "-]"
		case "insert":
			text = "{+" + text + "+}"
		default:
			text = shortened(text)
		}
		out.WriteString(text + spaces)
	}
	return out.String()
}

// shortened leaves out the middle of a long text.
func shortened(text string) string {
	words := strings.Split(text, " ")
	if len(words) <= 3*context {
		return text
	}
	return strings.Join(words[:context], " ") + " … " + strings.Join(words[len(words)-context:], " ")
}

// Printable is a text as it is, but with a space for each control character.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}

// Wrap gives a text in indented lines.
func Wrap(text, indent string) string {
	lines := Lines(text, lineWidth-len(indent))
	if lines[0] == "" {
		return "\n"
	}
	return indent + strings.Join(lines, "\n"+indent) + "\n"
}

// Lines breaks a text between its words, into one line at least.
func Lines(text string, width int) []string {
	lines := []string{""}
	// Fields splits at control characters too, so that a document can't send escape codes to the terminal.
	for _, word := range chars.Fields(text) {
		last := &lines[len(lines)-1]
		switch {
		case *last == "":
			*last = word
		case utf8.RuneCountInString(*last)+utf8.RuneCountInString(word) >= width:
			lines = append(lines, word)
		default:
			*last += " " + word
		}
	}
	return lines
}

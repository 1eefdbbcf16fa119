// Package redline writes changes for people to read.
package redline

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"

	"regstream/schemas"
)

const (
	lineWidth = 100
	// Of a longer run of words that stay, this many are shown at each end.
	context = 12
)

// Write marks deleted words as [-so-] and inserted ones as {+so+}, in colour if asked, and ends with the counts.
func Write(w io.Writer, changes []*schemas.Change, colour bool) error {
	var out strings.Builder
	counts := map[string]int{}
	for _, c := range changes {
		counts[c.Type]++
		fmt.Fprintf(&out, "%s  %s\n", c.Type, title(c))
		edits := c.Diff
		switch c.Type {
		case schemas.ChangeAdded:
			edits = []schemas.Edit{{Op: "insert", Text: c.After.Text}}
		case schemas.ChangeRemoved:
			edits = []schemas.Edit{{Op: "delete", Text: c.Before.Text}}
		case schemas.ChangeRenumbered:
			edits = []schemas.Edit{{Text: c.After.Text}}
		}
		text := Wrap(marked(edits), "    ")
		if colour {
			text = strings.NewReplacer("[-", "\x1b[31m[-", "-]", "-]\x1b[0m", "{+", "\x1b[32m{+", "+}", "+}\x1b[0m").Replace(text) + "\x1b[0m"
		}
		out.WriteString(text + "\n")
	}
	fmt.Fprintf(&out, "%d added, %d amended, %d renumbered, %d removed\n",
		counts[schemas.ChangeAdded], counts[schemas.ChangeAmended], counts[schemas.ChangeRenumbered], counts[schemas.ChangeRemoved])
	_, err := io.WriteString(w, out.String())
	return err
}

func title(c *schemas.Change) string {
	name := func(p *schemas.Provision) string {
		if p.Term != "" {
			return strings.TrimSpace(p.Citation + " “" + p.Term + "”")
		}
		return cmp.Or(p.Citation, "unnumbered")
	}
	p := cmp.Or(c.After, c.Before)
	text := name(p)
	if c.Before != nil && c.Before.Citation != p.Citation {
		text = name(c.Before) + " → " + text
	}
	if len(p.Parts) > 0 {
		text += fmt.Sprintf("  (%s, page %d)", cmp.Or(p.Kind, "provision"), p.Parts[0].PageNumber)
	}
	return strings.Join(Words(text), " ")
}

func marked(edits []schemas.Edit) string {
	var text strings.Builder
	for _, e := range edits {
		own := strings.TrimRight(e.Text, " ")
		switch words := strings.Split(own, " "); {
		case e.Op == "delete":
			own = "[-" + own + "-]"
		case e.Op == "insert":
			own = "{+" + own + "+}"
		case len(words) > 3*context:
			own = strings.Join(words[:context], " ") + " … " + strings.Join(words[len(words)-context:], " ")
		}
		text.WriteString(own + e.Text[len(strings.TrimRight(e.Text, " ")):])
	}
	return text.String()
}

// Words splits at control characters too, so that a document can't send escape codes to the terminal.
func Words(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) })
}

// Wrap gives a text in indented lines.
func Wrap(text, indent string) string {
	var out strings.Builder
	length := 0
	for _, word := range Words(text) {
		n := utf8.RuneCountInString(word)
		switch {
		case length == 0:
			out.WriteString(indent)
			length = len(indent)
		case length+n >= lineWidth:
			out.WriteString("\n" + indent)
			length = len(indent)
		default:
			out.WriteByte(' ')
			length++
		}
		out.WriteString(word)
		length += n
	}
	return out.String() + "\n"
}

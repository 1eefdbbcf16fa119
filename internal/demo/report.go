package demo

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"

	"regstream/schemas"
)

const lineWidth = 96

// report writes the demo's output for a person to read.
type report struct {
	out      io.Writer
	err      error
	heading  string
	snippets int
}

func (r *report) printf(format string, args ...any) {
	_, err := fmt.Fprintf(r.out, format, args...)
	r.err = cmp.Or(r.err, err)
}

func (r *report) snippet(s *schemas.Snippet) {
	if heading := fmt.Sprintf("%s, page %d", strings.Join(words(s.DocumentID), " "), s.PageNumber); heading != r.heading {
		r.printf("\n%s\n", heading)
		r.heading = heading
	}
	notes := ""
	if s.Continued {
		notes += ", continued"
	}
	if s.Continues {
		notes += ", continues"
	}
	r.printf("\n  %s  (confidence %.2f%s)\n", strings.TrimSpace(cmp.Or(s.Kind, "snippet")+"  "+s.Label), s.Confidence, notes)
	line := "   "
	for _, word := range words(s.Text) {
		if line != "   " && utf8.RuneCountInString(line+word) >= lineWidth {
			r.printf("%s\n", line)
			line = "   "
		}
		line += " " + word
	}
	r.printf("%s\n", line)
	var found []string
	if s.Actor != nil {
		found = append(found, fmt.Sprintf("who: %s (%s)", s.Actor.Text, cmp.Or(s.Actor.Type, "unknown")))
	}
	for _, limit := range s.TimeLimits {
		found = append(found, "when: "+limit.Text)
	}
	for _, reference := range s.References {
		found = append(found, "cites: "+reference.Text)
	}
	if found != nil {
		r.printf("    → %s\n", strings.Join(found, "; "))
	}
	r.snippets++
}

// words splits at control characters too, so that a document can't send escape codes to the terminal.
func words(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) })
}

func (r *report) summary(pages int, device string, seen tally) {
	r.printf("\n%s on %s. A page's mean time in each stage, on the %s:\n\n", plural(r.snippets, "snippet"), plural(pages, "page"), strings.ToUpper(device))
	for _, stage := range []string{"admit", "decode", "tokenize", "batch", "infer", "post-process", "annotate", "emit"} {
		r.printf("  %-13s %8.2f ms\n", stage, seen.stages[stage].Seconds()*1000)
	}
}

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

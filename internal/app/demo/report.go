package demo

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"regstream/internal/export/redline"
	"regstream/internal/text/chars"
	"regstream/schemas"
)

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
	heading := fmt.Sprintf("%s, page %d", strings.Join(chars.Fields(s.DocumentID), " "), s.PageNumber)
	if heading != r.heading {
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
	label := strings.TrimSpace(cmp.Or(s.Kind, "snippet") + "  " + s.Label)
	r.printf("\n  %s  (confidence %.2f%s)\n", label, s.Confidence, notes)
	r.printf("%s", redline.Wrap(s.Text, "    "))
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
	for _, risk := range s.Risks {
		found = append(found, fmt.Sprintf("risk: %s (%.2f)", risk.ID, risk.Score))
	}
	if found != nil {
		r.printf("    → %s\n", strings.Join(found, "; "))
	}
	r.snippets++
}

func (r *report) summary(device string, seen tally) {
	r.printf("\nA page's mean time in each stage, on the %s:\n\n", strings.ToUpper(device))
	stages := []string{"admit", "decode", "tokenize", "batch", "infer", "post-process", "annotate", "emit"}
	for _, stage := range stages {
		r.printf("  %-13s %8.2f ms\n", stage, seen.stages[stage].Seconds()*1000)
	}
}

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

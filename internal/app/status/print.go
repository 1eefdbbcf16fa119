package status

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"time"

	"regstream/internal/text/chars"
	"regstream/schemas"
)

// WriteJSON writes one object.
func (s *Status) WriteJSON(w io.Writer) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(s)
}

// WriteTable writes for people. Control characters become spaces, so a publisher's text can't steer the terminal.
func (s *Status) WriteTable(w io.Writer) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	row := func(name string, format string, args ...any) {
		if text := chars.OneLine(fmt.Sprintf(format, args...)); text != "" {
			_, _ = fmt.Fprintf(table, "%s\t%s\n", name, text) // Flush has the error
		}
	}
	when := func(t time.Time) string {
		if t.IsZero() {
			return ""
		}
		return t.UTC().Format(time.RFC3339)
	}
	row("document", "%s", s.DocumentID)
	row("state", "%s", s.State)
	if d := s.Document; d != nil {
		row("title", "%s", d.Title)
		row("version", "%s", d.Version)
		row("revision", "%d, with %d provisions", d.Revision, d.Provisions)
		row("changes", "%s", describeChanges(d))
		row("missing pages", "%s", listPages(d.MissingPages))
		if d.State == schemas.StateIncomplete && d.PageCount == 0 {
			row("page count", "not given")
		}
		row("published", "%s", when(d.PublishedAt))
		row("observed", "%s", when(d.ObservedAt))
		row("assembled", "%s", when(d.AssembledAt))
		row("trace", "%s", d.TraceID)
	}
	if s.Held != nil {
		row("held", "%s", describeHeld(s.Held))
	}
	for _, v := range s.Waiting {
		of := "its"
		if v.PageCount > 0 {
			of = fmt.Sprint(v.PageCount)
		}
		row("waiting", "%s has %d of %s pages, the last at %s %s", v.Name, v.Pages, of, when(v.LastPage), v.TraceID)
	}
	for _, l := range s.DeadLetters {
		row("dead letter", "%s %s: %s", when(l.Time), l.Reason, l.Message)
	}
	return table.Flush()
}

// String is one line for people.
func (o Outcome) String() string {
	var parts []string
	switch d := o.Document; {
	case o.Held != nil:
		parts = append(parts, "held: "+describeHeld(o.Held))
	case o.Unreadable:
		parts = append(parts, fmt.Sprintf("no page has text that can be read, so revision %d is %s, with %d provisions",
			d.Revision, d.State, d.Provisions))
	case d != nil && o.Unchanged:
		parts = append(parts, fmt.Sprintf("unchanged, at revision %d with %d provisions", d.Revision, d.Provisions))
	case d != nil:
		parts = append(parts, fmt.Sprintf("revision %d is %s, with %d provisions: %s",
			d.Revision, d.State, d.Provisions, describeChanges(d)))
		if len(d.MissingPages) > 0 {
			parts = append(parts, "it lacks page "+listPages(d.MissingPages))
		}
	case !o.Done:
		parts = append(parts, "no outcome yet")
	}
	for _, l := range o.DeadLetters {
		parts = append(parts, fmt.Sprintf("dead letter (%s): %s", l.Reason, l.Message))
	}
	return chars.OneLine(o.DocumentID + ": " + strings.Join(parts, "; "))
}

func describeHeld(h *schemas.Held) string {
	text := fmt.Sprintf("%s: %s", h.Reason, h.Message)
	if h.Version != "" {
		text += fmt.Sprintf(" (version %s)", h.Version)
	}
	return text
}

func describeChanges(d *schemas.Document) string {
	return fmt.Sprintf("%d added, %d amended, %d renumbered, %d removed",
		d.Added, d.Amended, d.Renumbered, d.Removed)
}

func listPages(numbers []int) string {
	return fmt.Sprintf("%.300s", strings.Trim(fmt.Sprint(numbers), "[]"))
}

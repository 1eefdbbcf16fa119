package check

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
)

// The values of [Finding.Status].
const (
	OK      = "ok"
	Warning = "warning" // it would work, but not as well or as safely as it should
	Failed  = "failed"
	Skipped = "skipped"
)

// Finding is one line of a report.
type Finding struct {
	Area   string `json:"area"`
	Status string `json:"status"`
	Detail string `json:"detail"`
	Remedy string `json:"remedy,omitempty"` // every warning and failure has one
}

// Report has at least one finding in each area.
type Report struct {
	Findings []Finding `json:"findings"`
}

// Err is nil unless something failed.
func (r *Report) Err() error {
	var areas []string
	for _, f := range r.Findings {
		if f.Status == Failed && !slices.Contains(areas, f.Area) {
			areas = append(areas, f.Area)
		}
	}
	if len(areas) == 0 {
		return nil
	}
	return fmt.Errorf("the check failed: %s", strings.Join(areas, ", "))
}

// WriteJSON writes one object.
func (r *Report) WriteJSON(w io.Writer) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(r)
}

// WriteTable writes a line for each finding, with its remedy under it.
func (r *Report) WriteTable(w io.Writer) error {
	const row = "%-8s %-10s %s\n"
	var out strings.Builder
	for _, f := range r.Findings {
		status := f.Status
		if status == Failed {
			status = strings.ToUpper(status)
		}
		fmt.Fprintf(&out, row, status, f.Area, f.Detail)
		if f.Remedy != "" {
			fmt.Fprintf(&out, row, "", "", "remedy: "+f.Remedy)
		}
	}
	_, err := io.WriteString(w, out.String())
	return err
}

// area adds the findings of one area to a report.
type area struct {
	report *Report
	name   string
}

func (r *Report) on(name string) area { return area{r, name} }

func (r *Report) skipAll(reason string, names ...string) {
	for _, name := range names {
		r.on(name).skip(reason)
	}
}

func (a area) ok(detail string)           { a.add(OK, detail, "") }
func (a area) skip(reason string)         { a.add(Skipped, reason, "") }
func (a area) warn(detail, remedy string) { a.add(Warning, detail, remedy) }
func (a area) fail(detail, remedy string) { a.add(Failed, detail, remedy) }

// okIfSilent is ok for an area with no finding yet.
func (a area) okIfSilent(detail string) {
	if !slices.ContainsFunc(a.report.Findings, func(f Finding) bool { return f.Area == a.name }) {
		a.ok(detail)
	}
}

func (a area) add(status, detail, remedy string) {
	oneLine := strings.Join(strings.Fields(detail), " ") // it may quote a server
	a.report.Findings = append(a.report.Findings, Finding{a.name, status, oneLine, remedy})
}

// Package register writes provisions as CSV for a spreadsheet.
package register

import (
	"encoding/csv"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"regstream/schemas"
)

// Excel's cells hold 32,767 UTF-16 units.
const cellRunes = 16000

// Writer writes a row for each provision.
type Writer struct{ out *csv.Writer }

// New writes the header.
func New(w io.Writer) (Writer, error) {
	r := Writer{csv.NewWriter(w)}
	r.out.UseCRLF = true
	if _, err := io.WriteString(w, "\ufeff"); err != nil { // without it, Excel takes the file for Windows-1252
		return r, err
	}
	return r, r.out.WriteAll([][]string{strings.Fields("document_id citation kind text actor time_limits section theme topic subtopic label confidence label_confidence page_number " +
		"title publisher jurisdiction legal_status published_at effective_from version source_url id risks")})
}

// Add gives a text that is too long for one cell several rows, with the same id.
func (r Writer) Add(s *schemas.Provision) error {
	number := func(v float64) string { return strconv.FormatFloat(v, 'f', 2, 64) }
	date := func(t time.Time) string {
		if t.IsZero() {
			return ""
		}
		return t.Format(time.DateOnly)
	}
	var actor, page string
	var limits, risks []string
	for _, risk := range s.Risks[:min(len(s.Risks), 50)] {
		risks = append(risks, risk.ID+" ("+number(risk.Score)+")")
	}
	if s.Actor != nil {
		actor = s.Actor.Text
	}
	if len(s.Parts) > 0 {
		page = strconv.Itoa(s.Parts[0].PageNumber)
	}
	for _, limit := range s.TimeLimits[:min(len(s.TimeLimits), 100)] {
		limits = append(limits, limit.Text)
	}
	var rows [][]string
	for text := range slices.Chunk([]rune(s.Text), cellRunes) {
		row := []string{
			s.DocumentID, citation(s.Citation), s.Kind, string(text), actor, strings.Join(limits, " | "), strings.Join(s.SectionPath, " > "), s.Theme, s.Topic, s.Subtopic, s.Label,
			number(s.Confidence), number(s.LabelConfidence), page, s.Title, s.Publisher, s.Jurisdiction, s.LegalStatus, date(s.PublishedAt), date(s.EffectiveFrom), s.Version, s.SourceURL, s.ID, strings.Join(risks, " | "),
		}
		for i, text := range row {
			row[i] = cell(text)
		}
		rows = append(rows, row)
	}
	return r.out.WriteAll(rows)
}

// citation keeps a spreadsheet from reading 6.10 as 6.1, 1.2.3 as a date, or (4) as minus four.
func citation(text string) string {
	if text != "" && strings.Trim(text, "0123456789.-()") == "" {
		return "¶ " + text
	}
	return text
}

// Where the list separator is a semicolon, as in much of Europe, Excel starts a cell after each one.
var opensFormula = regexp.MustCompile(`(^|;)( ?"*[=+\-@＝＋－＠])`)

// cell puts a text on one line, with an apostrophe wherever a spreadsheet could take it for a formula.
func cell(text string) string {
	text = strings.ReplaceAll(text, "\n- ", "\n• ") // after a semicolon, a list's dash would need one
	text = strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
	return opensFormula.ReplaceAllString(text, "$1'$2")
}

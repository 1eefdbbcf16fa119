// Package register gives provisions as the rows of a spreadsheet.
package register

import (
	"cmp"
	"io"
	"strconv"
	"strings"
	"time"

	"regstream/internal/export/sheet"
	"regstream/schemas"
)

// Columns are in the order of [Cells].
var Columns = []sheet.Column{
	{Name: "document_id"}, {Name: "citation", Kind: sheet.Citation}, {Name: "kind"}, {Name: "text", Kind: sheet.Prose},
	{Name: "actor"}, {Name: "time_limits"}, {Name: "section"},
	{Name: "theme"}, {Name: "topic"}, {Name: "subtopic"}, {Name: "label"}, {Name: "confidence", Kind: sheet.Number},
	{Name: "label_confidence", Kind: sheet.Number}, {Name: "page_number", Kind: sheet.Number},
	{Name: "title"}, {Name: "publisher"}, {Name: "jurisdiction"}, {Name: "legal_status"},
	{Name: "published_at", Kind: sheet.Date}, {Name: "effective_from", Kind: sheet.Date},
	{Name: "version"}, {Name: "source_url", Kind: sheet.Link}, {Name: "id"}, {Name: "risks"},
	{Name: "risk_descriptions"}, {Name: "term"}, {Name: "actor_type"}, {Name: "actor_covers"},
	{Name: "relations"}, {Name: "durations"}, {Name: "dates"}, {Name: "triggers"},
	{Name: "amounts"}, {Name: "references"}, {Name: "amends"},
	{Name: "kind_confidence", Kind: sheet.Number}, {Name: "citation_certain"},
}

// Writer writes a row of CSV for each provision.
type Writer struct {
	// Risks has the description of each risk, by its id. It may be nil.
	Risks map[string]string

	out sheet.Writer
}

// New writes the header.
func New(w io.Writer) (Writer, error) {
	out, err := sheet.NewCSV(w, Columns)
	return Writer{out: out}, err
}

// Add gives a text that is too long for one cell several rows, with the same id.
func (r Writer) Add(p *schemas.Provision) error { return r.out.Add(Cells(p, r.Risks)) }

// Cells takes the descriptions of the risks by id, or nil.
func Cells(p *schemas.Provision, risks map[string]string) []string {
	var actor schemas.Actor
	if p.Actor != nil {
		actor = *p.Actor
		actor.Type = cmp.Or(actor.Type, "unknown")
	}
	page := ""
	if len(p.Parts) > 0 {
		page = strconv.Itoa(p.Parts[0].PageNumber)
	}
	description := func(risk schemas.Risk) string { return risks[risk.ID] }
	return []string{
		p.DocumentID, p.Citation, p.Kind, p.Text, actor.Text,
		list(p.TimeLimits, limitText), strings.Join(p.SectionPath, " > "),
		p.Theme, p.Topic, p.Subtopic, p.Label, number(p.Confidence), number(p.LabelConfidence), page,
		p.Title, p.Publisher, p.Jurisdiction, p.LegalStatus, Date(p.PublishedAt), Date(p.EffectiveFrom),
		p.Version, p.SourceURL, p.ID, list(p.Risks, riskScore),
		list(p.Risks, description), p.Term, actor.Type, list(actor.Covers, strings.TrimSpace),
		list(p.TimeLimits, relation), list(p.TimeLimits, duration), list(p.TimeLimits, day), list(p.TimeLimits, trigger),
		list(p.Amounts, amount), list(p.References, reference), list(p.Amends, amendment),
		number(p.KindConfidence), strconv.FormatBool(p.CitationCertain),
	}
}

func number(value float64) string { return strconv.FormatFloat(value, 'f', 2, 64) }

// Date gives the cell of a time, which is empty for the zero time.
func Date(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.Format(time.DateOnly)
}

package search

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"regstream/internal/export/redline"
	"regstream/internal/export/register"
	"regstream/internal/export/sheet"
	"regstream/internal/index"
	"regstream/schemas"
)

func hitForm(q index.Query, risks map[string]string) form[index.Hit] {
	return form[index.Hit]{
		columns: slices.Concat(register.Columns, []sheet.Column{
			{Name: "revision", Kind: sheet.Number}, {Name: "score", Kind: sheet.Number},
			{Name: "also_binds"}, {Name: "deadlines"}, {Name: "amended_by"},
		}),
		cells: func(h index.Hit) []string {
			revision := strconv.FormatInt(h.Revision, 10)
			return append(register.Cells(h.Provision, risks), revision, score(h.Score),
				strings.Join(alsoBinds(h), " | "), strings.Join(deadlines(h), " | "), strings.Join(amendedBy(h), " | "))
		},
		headings: []string{"DOCUMENT", "CITATION", "KIND", "TEXT"},
		row: func(h index.Hit) tableRow {
			return tableRow{cells: []string{h.DocumentID, h.Citation, h.Kind}, text: h.Text, remarks: remarks(h, q)}
		},
	}
}

func score(value float64) string {
	if value == 0 {
		return ""
	}
	return strconv.FormatFloat(value, 'f', 2, 64)
}

func amendedBy(h index.Hit) (all []string) {
	for _, a := range h.AmendedBy {
		text := strings.TrimSpace(a.DocumentID + " " + a.Citation)
		if !a.Date.IsZero() {
			text += " on " + a.Date.Format(time.DateOnly)
		}
		text += ": " + register.Instruction(a.Action, a.Part, a.Targets)
		if a.Text != "" {
			text += " “" + a.Text + "”"
		}
		all = append(all, text)
	}
	return all
}

func describeParty(name string, covers []string) string {
	if len(covers) == 0 {
		return name
	}
	return name + ", which covers " + strings.Join(covers, ", ")
}

func alsoBinds(h index.Hit) (all []string) {
	for _, party := range h.AlsoBinds {
		all = append(all, party.Text)
	}
	return all
}

func deadlines(h index.Hit) (all []string) {
	for _, deadline := range h.Deadlines {
		all = append(all, deadline.Text+", counted from: "+cmp.Or(deadline.Trigger, "no event that was found"))
	}
	return all
}

// remarks show what a query asked about, and what amends the provision.
func remarks(h index.Hit, q index.Query) (all []string) {
	if q.Like != "" {
		all = append(all, "score "+score(h.Score))
	}
	if len(q.Actors) > 0 && h.Actor != nil {
		all = append(all, "actor: "+describeParty(h.Actor.Text, h.Actor.Covers))
		for _, party := range h.AlsoBinds {
			all = append(all, "also binds: "+describeParty(party.Text, party.Covers))
		}
	}
	if q.DeadlineWithin != "" {
		for _, deadline := range deadlines(h) {
			all = append(all, "deadline: "+deadline)
		}
	}
	if len(q.Risks) > 0 {
		all = append(all, "risks: "+riskIDs(h.Provision))
	}
	if !q.AsOf.IsZero() {
		all = append(all, fmt.Sprintf("as in revision %d", h.Revision))
	}
	for _, amendment := range amendedBy(h) {
		all = append(all, "amended by "+amendment)
	}
	return all
}

// riskIDs takes provisions that may be nil.
func riskIDs(provisions ...*schemas.Provision) string {
	var ids []string
	for _, p := range provisions {
		for _, risk := range orBlank(p).Risks {
			if !slices.Contains(ids, risk.ID) {
				ids = append(ids, risk.ID)
			}
		}
	}
	return strings.Join(ids, " | ")
}

func orBlank(p *schemas.Provision) *schemas.Provision { return cmp.Or(p, new(schemas.Provision)) }

func changeForm() form[*schemas.Change] {
	return form[*schemas.Change]{
		columns: []sheet.Column{
			{Name: "detected_at", Kind: sheet.Date}, {Name: "document_id"}, {Name: "citation", Kind: sheet.Citation},
			{Name: "type"}, {Name: "text_before", Kind: sheet.Prose}, {Name: "text_after", Kind: sheet.Prose},
			{Name: "citation_before", Kind: sheet.Citation}, {Name: "role"}, {Name: "kind"}, {Name: "topic"},
			{Name: "risks"}, {Name: "title"}, {Name: "publisher"}, {Name: "jurisdiction"},
			{Name: "revision", Kind: sheet.Number}, {Name: "first_version"}, {Name: "reader_changed"},
			{Name: "source_url", Kind: sheet.Link}, {Name: "provision_id"}, {Name: "id"},
		},
		cells: func(c *schemas.Change) []string {
			p, before := cmp.Or(c.After, c.Before), orBlank(c.Before)
			return []string{
				register.Date(c.DetectedAt), c.DocumentID, p.Citation,
				c.Type, before.Text, orBlank(c.After).Text,
				before.Citation, c.Role, p.Kind, p.Topic,
				riskIDs(c.After, c.Before), c.Title, c.Publisher, c.Jurisdiction,
				strconv.FormatInt(c.Revision, 10), strconv.FormatBool(c.FirstVersion), strconv.FormatBool(c.ReaderChanged),
				p.SourceURL, c.ProvisionID, c.ID,
			}
		},
		headings: []string{"DETECTED", "DOCUMENT", "CITATION", "TYPE", "TEXT"},
		row:      changeRow,
	}
}

func changeRow(c *schemas.Change) tableRow {
	citation := cmp.Or(c.After, c.Before).Citation
	row := tableRow{
		cells:   []string{register.Date(c.DetectedAt), c.DocumentID, citation, c.Type},
		text:    redline.Marked(c),
		isWhole: c.Type == schemas.ChangeAmended,
	}
	if c.Before != nil && c.Before.Citation != citation {
		row.remarks = append(row.remarks, "was "+c.Before.Citation)
	}
	if ids := riskIDs(c.After, c.Before); ids != "" {
		row.remarks = append(row.remarks, "risks: "+ids)
	}
	if c.ReaderChanged {
		row.remarks = append(row.remarks, "another reader read this version, so the difference may not be in the law")
	}
	return row
}

func pairForm() form[index.Pair] {
	return form[index.Pair]{
		columns: []sheet.Column{
			{Name: "document_id"}, {Name: "citation", Kind: sheet.Citation}, {Name: "text", Kind: sheet.Prose},
			{Name: "counterpart_citation", Kind: sheet.Citation}, {Name: "counterpart_text", Kind: sheet.Prose},
			{Name: "score", Kind: sheet.Number}, {Name: "nearest_citation", Kind: sheet.Citation},
			{Name: "counterpart_document_id"},
			{Name: "source_url", Kind: sheet.Link}, {Name: "counterpart_source_url", Kind: sheet.Link},
		},
		cells: func(pair index.Pair) []string {
			p, other := pair.Provision, orBlank(pair.Counterpart)
			return []string{
				p.DocumentID, p.Citation, p.Text,
				other.Citation, other.Text,
				score(pair.Score), pair.NearestCitation,
				other.DocumentID,
				p.SourceURL, other.SourceURL,
			}
		},
		headings: []string{"DOCUMENT", "CITATION", "COUNTERPART", "SCORE", "TEXT"},
		row: func(pair index.Pair) tableRow {
			p, other := pair.Provision, "none"
			if pair.Counterpart != nil {
				other = cmp.Or(pair.Counterpart.Citation, "unnumbered")
			}
			row := tableRow{cells: []string{p.DocumentID, p.Citation, other, score(pair.Score)}, text: p.Text}
			if pair.Counterpart == nil && pair.NearestCitation != "" {
				row.remarks = []string{"the nearest is " + pair.NearestCitation}
			}
			return row
		},
	}
}

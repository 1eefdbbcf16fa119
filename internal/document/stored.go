package document

import (
	"encoding/json"

	"regstream/internal/document/tree"
	"regstream/internal/text/marker"
	"regstream/schemas"
)

// storedClause is the JSON of a [Clause]. Later releases must read it, whatever becomes of the tree's types.
type storedClause struct {
	ID          string       `json:"id"`
	ProvisionID string       `json:"provision_id,omitempty"`
	Parent      int          `json:"parent"`
	Role        string       `json:"role"`
	Number      string       `json:"number,omitempty"`
	Name        string       `json:"name,omitempty"`
	Unit        string       `json:"unit,omitempty"`
	Citation    string       `json:"citation,omitempty"`
	Certain     bool         `json:"certain,omitempty"`
	PartTitle   string       `json:"part_title,omitempty"`
	Text        string       `json:"text"`
	Lead        int          `json:"lead,omitempty"`
	Parts       []storedPart `json:"parts,omitempty"`
	Anchor      string       `json:"anchor,omitempty"`
	Cells       []string     `json:"cells,omitempty"`
	Columns     []string     `json:"columns,omitempty"`
	Inline      bool         `json:"inline,omitempty"`
	Quoted      bool         `json:"quoted,omitempty"`
	Stray       bool         `json:"stray,omitempty"`
	Translation bool         `json:"translation,omitempty"`
	Appended    bool         `json:"appended,omitempty"`
}

type storedPart struct {
	Page  int         `json:"page"`
	Start int         `json:"start"`
	End   int         `json:"end"`
	Boxes [][]float64 `json:"boxes,omitempty"`
}

// MarshalJSON gives the stored form.
func (c Clause) MarshalJSON() ([]byte, error) {
	s := storedClause{
		ID: c.ID, ProvisionID: c.ProvisionID, Parent: c.Parent, Role: c.Role, Number: c.Number, Name: c.Name,
		Unit: c.Unit.Word, Citation: c.Citation, Certain: c.Certain, Text: c.Text, Lead: c.Lead, Anchor: c.Anchor,
		Cells: c.Cells, Columns: c.Columns, Inline: c.Inline, Quoted: c.Quoted, Translation: c.Translation,
		Stray: c.Stray, PartTitle: c.PartTitle, Appended: c.Appended,
	}
	for _, part := range c.Parts {
		s.Parts = append(s.Parts, storedPart{part.PageNumber, part.Start, part.End, part.Boxes})
	}
	return json.Marshal(s)
}

// UnmarshalJSON reads the stored form.
func (c *Clause) UnmarshalJSON(data []byte) error {
	var s storedClause
	if err := json.Unmarshal(data, &s); err != nil {
		return err
	}
	*c = Clause{ID: s.ID, ProvisionID: s.ProvisionID, Stray: s.Stray, Clause: tree.Clause{
		Parent: s.Parent, Role: s.Role, Number: s.Number, Name: s.Name, Unit: marker.UnitCalled(s.Unit),
		Citation: s.Citation, Certain: s.Certain, Text: s.Text, Lead: s.Lead, Anchor: s.Anchor,
		Cells: s.Cells, Columns: s.Columns, Inline: s.Inline, Quoted: s.Quoted, Translation: s.Translation,
		PartTitle: s.PartTitle, Appended: s.Appended,
	}}
	for _, part := range s.Parts {
		span := schemas.Span{Start: part.Start, End: part.End}
		c.Parts = append(c.Parts, schemas.Part{PageNumber: part.Page, Span: span, Boxes: part.Boxes})
	}
	return nil
}

// Paragraph is what format 1 stored in the place of clauses: a provision, or other text.
type Paragraph struct {
	Provision *schemas.Provision `json:"provision,omitempty"`
	Text      string             `json:"text,omitempty"`
	Lead      int                `json:"lead,omitempty"` // the bytes of the numbers that open it
}

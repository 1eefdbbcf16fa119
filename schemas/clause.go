package schemas

// The values of [Clause.Role].
const (
	RoleHeading   = "heading"
	RoleParagraph = "paragraph"
	RoleRow       = "row"
	RoleFootnote  = "footnote"
	RoleNote      = "note" // marginal or editorial
	RoleContents  = "contents"
)

// Clause is a node of a document's tree. Every word of a version's pages is in exactly one, apart from running headers,
// footers and page numbers.
type Clause struct {
	DocumentID      string   `avro:"document_id"`
	ID              string   `avro:"id"`
	ParentID        string   `avro:"parent_id"`
	Revision        int64    `avro:"revision"`
	Position        int      `avro:"position"`
	Role            string   `avro:"role"`
	Number          string   `avro:"number"`
	Citation        string   `avro:"citation"`
	CitationCertain bool     `avro:"citation_certain"`
	Text            string   `avro:"text"`
	Parts           []Part   `avro:"parts"`
	Cells           []string `avro:"cells"`
	Columns         []string `avro:"columns"`
	ProvisionID     string   `avro:"provision_id"`
}

// Schema implements [Event].
func (*Clause) Schema() *Schema { return clauseSchema() }

// MarshalJSON gives every field under its Avro name, with null where it is absent.
func (c Clause) MarshalJSON() ([]byte, error) { return marshal(&c, false) }

// UnmarshalJSON ignores unknown fields, and returns a *[RecordError] for a missing or wrong one.
func (c *Clause) UnmarshalJSON(data []byte) error { return unmarshal(data, c) }

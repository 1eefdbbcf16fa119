package schemas

import "time"

// Provision is a whole provision of the current revision of a document. Its annotations count from the start of Text.
type Provision struct {
	DocumentID      string      `avro:"document_id"`
	ID              string      `avro:"id"`
	Revision        int64       `avro:"revision"`
	Position        int         `avro:"position"`
	Citation        string      `avro:"citation"`
	Term            string      `avro:"term"`
	SectionPath     []string    `avro:"section_path"`
	Text            string      `avro:"text"`
	Parts           []Part      `avro:"parts"`
	SourceURL       string      `avro:"source_url"`
	Confidence      float64     `avro:"confidence"`
	Kind            string      `avro:"kind"`
	Label           string      `avro:"label"`
	Theme           string      `avro:"theme"`
	Topic           string      `avro:"topic"`
	Subtopic        string      `avro:"subtopic"`
	LabelConfidence float64     `avro:"label_confidence"`
	Sentences       []Span      `avro:"sentences"`
	References      []Link      `avro:"references"`
	Actor           *Actor      `avro:"actor"`
	TimeLimits      []TimeLimit `avro:"time_limits"`
	Risks           []Risk      `avro:"risks"`
	Model           string      `avro:"model"`
	Metadata
}

// Part is a piece of a provision on one page.
type Part struct {
	PageNumber int `avro:"page_number"`
	Span
	Boxes [][]float64 `avro:"boxes"`
}

// Link is a reference, and the provisions of its own document that it points at.
type Link struct {
	Reference
	ProvisionIDs []string `avro:"provision_ids"`
}

// The values of [Change.Type].
const (
	ChangeAdded      = "added"
	ChangeAmended    = "amended"
	ChangeRenumbered = "renumbered"
	ChangeRemoved    = "removed"
)

// Change is what happened to one provision between two revisions.
type Change struct {
	DocumentID  string     `avro:"document_id"`
	ID          string     `avro:"id"`
	Revision    int64      `avro:"revision"`
	Type        string     `avro:"type"`
	Reason      string     `avro:"reason"` // "withdrawn", or "" for a new text
	ProvisionID string     `avro:"provision_id"`
	Before      *Provision `avro:"before"`
	After       *Provision `avro:"after"`
	Diff        []Edit     `avro:"diff"`
	Metadata
}

// Edit is a run of words in an amendment.
type Edit struct {
	Op   string `avro:"op"` // "delete", "insert", or "" for equal
	Text string `avro:"text"`
}

// The values of [Document.State].
const (
	StateCurrent    = "current"
	StateIncomplete = "incomplete"
	StateWithdrawn  = "withdrawn"
)

// Document is a revision of a document. It is written once all its changes and provisions are acknowledged.
type Document struct {
	DocumentID    string    `avro:"document_id"`
	Revision      int64     `avro:"revision"`
	State         string    `avro:"state"`
	PublicationID string    `avro:"publication_id"`
	ObservedAt    time.Time `avro:"observed_at"`
	AssembledAt   time.Time `avro:"assembled_at"`
	PageCount     int       `avro:"page_count"`
	MissingPages  []int     `avro:"missing_pages"`
	Provisions    int       `avro:"provisions"`
	Changes       int       `avro:"changes"`
	Added         int       `avro:"added"`
	Amended       int       `avro:"amended"`
	Renumbered    int       `avro:"renumbered"`
	Removed       int       `avro:"removed"`
	TraceID       string    `avro:"trace_id"`
	Model         string    `avro:"model"`
	Metadata
}

// Schema implements [Event].
func (*Provision) Schema() *Schema { return provisionSchema }

// Schema implements [Event].
func (*Change) Schema() *Schema { return changeSchema }

// Schema implements [Event].
func (*Document) Schema() *Schema { return documentSchema }

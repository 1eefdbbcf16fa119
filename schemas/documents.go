package schemas

import "time"

// Provision is a whole provision of the current revision of a document. Its annotations count from the start of Text.
type Provision struct {
	DocumentID      string      `avro:"document_id"`
	ID              string      `avro:"id"`
	Revision        int64       `avro:"revision"`
	Position        int         `avro:"position"`
	Citation        string      `avro:"citation"`
	CitationCertain bool        `avro:"citation_certain"`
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
	KindConfidence  float64     `avro:"kind_confidence"`
	Sentences       []Span      `avro:"sentences"`
	References      []Link      `avro:"references"`
	Actor           *Actor      `avro:"actor"`
	TimeLimits      []TimeLimit `avro:"time_limits"`
	Amounts         []Amount    `avro:"amounts"`
	Amends          []Amendment `avro:"amends"`
	Risks           []Risk      `avro:"risks"`
	Model           string      `avro:"model"`
	Metadata
}

// Amendment is an instruction that changes another instrument.
type Amendment struct {
	Instrument string   `avro:"instrument"`
	Identifier string   `avro:"identifier"`
	Targets    []string `avro:"targets"` // full citations; none for a whole instrument
	Action     string   `avro:"action"`
	Text       string   `avro:"text"` // the new words
	Part       string   `avro:"part"` // what is deleted or replaced, if that is less than the whole of each target
}

// The values of [Amendment.Action].
const (
	ActionInsert  = "insert"
	ActionReplace = "replace"
	ActionDelete  = "delete"
	ActionRepeal  = "repeal" // of a whole instrument
)

// Part is a piece of a provision on one page.
type Part struct {
	PageNumber int `avro:"page_number"`
	Span
	Boxes [][]float64 `avro:"boxes"`
}

// Link is a reference, and the provisions and citations of its own document that it points at.
type Link struct {
	Reference
	ProvisionIDs []string `avro:"provision_ids"`
	Citations    []string `avro:"citations"`
}

// The values of [Change.Type].
const (
	ChangeAdded      = "added"
	ChangeAmended    = "amended"
	ChangeRenumbered = "renumbered"
	ChangeRemoved    = "removed"
)

// RoleProvision is the [Change.Role] of a change to a provision.
const RoleProvision = "provision"

// Change is what happened between two revisions to one provision, or to a clause that is in none. Of a clause,
// ProvisionID is its id, and Before and After have no kind or label.
type Change struct {
	DocumentID  string     `avro:"document_id"`
	ID          string     `avro:"id"`
	Revision    int64      `avro:"revision"`
	Type        string     `avro:"type"`
	Reason      string     `avro:"reason"` // "withdrawn", or "" for a new text
	Role        string     `avro:"role"`   // [RoleProvision], or the clause's
	ProvisionID string     `avro:"provision_id"`
	Before      *Provision `avro:"before"`
	After       *Provision `avro:"after"`
	Diff        []Edit     `avro:"diff"`
	// ReaderChanged says that the two versions have different values of [Page.Reader], so the difference may be in
	// the reading and not in the law.
	ReaderChanged bool `avro:"reader_changed"`
	// FirstVersion says that the provision is added only because the document is new.
	FirstVersion bool      `avro:"first_version"`
	DetectedAt   time.Time `avro:"detected_at"`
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

// Document is a revision of a document. It is written once all its changes, clauses and provisions are acknowledged.
type Document struct {
	DocumentID    string        `avro:"document_id"`
	Revision      int64         `avro:"revision"`
	State         string        `avro:"state"`
	PublicationID string        `avro:"publication_id"`
	ObservedAt    time.Time     `avro:"observed_at"`
	AssembledAt   time.Time     `avro:"assembled_at"`
	PageCount     int           `avro:"page_count"`
	MissingPages  []int         `avro:"missing_pages"`
	Clauses       int           `avro:"clauses"`
	Provisions    int           `avro:"provisions"`
	Changes       int           `avro:"changes"`
	Added         int           `avro:"added"`
	Amended       int           `avro:"amended"`
	Renumbered    int           `avro:"renumbered"`
	Removed       int           `avro:"removed"`
	TraceID       string        `avro:"trace_id"`
	Model         string        `avro:"model"`
	Identifiers   []string      `avro:"identifiers"`
	Aliases       []string      `avro:"aliases"`
	Commencement  *Commencement `avro:"commencement"`
	Held          *Held         `avro:"held"`
	Metadata
}

// Commencement is the day on which a document says that it comes into force.
type Commencement struct {
	Date        string `avro:"date"`
	ProvisionID string `avro:"provision_id"`
}

// The values of [Held.Reason].
const (
	HeldUnrelated = "unrelated" // it shares too little with the current text, and does not have Page.Replace
	HeldOlder     = "older"     // it comes before the current version
	HeldMixed     = "mixed"     // its pages are of two publications that can't be told apart
	HeldFailed    = "failed"    // the document tier failed on it, and its pages are dead letters
)

// Held is a version that came and has not taken effect. A [Document] that has one otherwise repeats the current
// revision, or has revision 0 if there is none.
type Held struct {
	Version       string `avro:"version"`
	PublicationID string `avro:"publication_id"`
	Reason        string `avro:"reason"`
	Message       string `avro:"message"`
}

// Schema implements [Event].
func (*Provision) Schema() *Schema { return provisionSchema() }

// Schema implements [Event].
func (*Change) Schema() *Schema { return changeSchema() }

// Schema implements [Event].
func (*Document) Schema() *Schema { return documentSchema() }

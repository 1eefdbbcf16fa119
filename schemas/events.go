// Package schemas holds regstream's events: their Avro schemas, their Go types, and the codec between the two.
//
// The .avsc files beside this one document every field. In Go, a field that is null in Avro has its zero value, and
// so has an enum that is at its default. Offsets count Unicode code points, so a snippet's text is
// string([]rune(page.Text)[start:end]).
//
// A subscriber needs a [Decoder], and a publisher an [Encoder]. Events marshal to JSON with the Avro field names.
// The package uses no cgo and nothing else of regstream's.
//
// Importing it lowers goavro's global MaxBlockCount and MaxBlockSize, without which five corrupt bytes can ask for
// gigabytes.
package schemas

import "time"

// Event is a *[Page], *[Snippet], *[PageResult], *[DeadLetter], *[Clause], *[Provision], *[Change] or *[Document].
type Event interface {
	// Schema returns the schema that this release writes the event with.
	Schema() *Schema
}

// Metadata describes a document. It is all optional, and is passed on from a page to its events.
type Metadata struct {
	Version       string            `avro:"version"`
	Title         string            `avro:"title"`
	Publisher     string            `avro:"publisher"`
	Jurisdiction  string            `avro:"jurisdiction"`
	Language      string            `avro:"language"`
	URL           string            `avro:"url"`
	PublishedAt   time.Time         `avro:"published_at"`
	EffectiveFrom time.Time         `avro:"effective_from"`
	LegalStatus   string            `avro:"legal_status"` // "proposed", "final", or "" for unknown
	Attributes    map[string]string `avro:"attributes"`
}

// Page is one page of a published document.
type Page struct {
	DocumentID string `avro:"document_id"`
	PageNumber int    `avro:"page_number"`
	Text       string `avro:"text"`
	Metadata
	PageCount     int       `avro:"page_count"`
	PublicationID string    `avro:"publication_id"`
	ObservedAt    time.Time `avro:"observed_at"`
	TextSource    string    `avro:"text_source"` // "ocr", "unreadable", or "" for native
	Width         float64   `avro:"width"`
	Height        float64   `avro:"height"`
	Withdrawn     bool      `avro:"withdrawn"`
	Replace       bool      `avro:"replace"` // confirms a wholly new text
	// Reader names what made the page from a file, with its version, such as "pdf/2". Another reader may give another
	// text for the same file. SourceSHA256 is that file's hash, in hexadecimal. Both are "" if unknown.
	Reader       string  `avro:"reader"`
	SourceSHA256 string  `avro:"source_sha256"`
	Blocks       []Block `avro:"blocks"`
}

// Finding is what the model says of a snippet: where it is, and what it is about.
type Finding struct {
	ID              string      `avro:"id"`
	Start           int         `avro:"start"`
	End             int         `avro:"end"`
	Confidence      float64     `avro:"confidence"`
	Kind            string      `avro:"kind"`
	Label           string      `avro:"label"`
	Theme           string      `avro:"theme"`
	Topic           string      `avro:"topic"`
	Subtopic        string      `avro:"subtopic"`
	LabelConfidence float64     `avro:"label_confidence"`
	KindConfidence  float64     `avro:"kind_confidence"`
	Continued       bool        `avro:"continued"`
	Continues       bool        `avro:"continues"`
	Boxes           [][]float64 `avro:"boxes"`
	Annotations
}

// Snippet is a provision, or the part of one that lies on a page.
type Snippet struct {
	DocumentID string `avro:"document_id"`
	PageNumber int    `avro:"page_number"`
	Finding
	Text  string `avro:"text"`
	Model string `avro:"model"`
	Metadata
}

// PageResult is all that was found on a page. It supersedes earlier results for that page.
type PageResult struct {
	Page
	SourcePartition *int      `avro:"source_partition"`
	SourceOffset    *int64    `avro:"source_offset"`
	SourceTime      time.Time `avro:"source_time"`
	Snippets        []Finding `avro:"snippets"`
	Roles           []Role    `avro:"roles"`
	Headings        []Heading `avro:"headings"`
	SkippedLanguage string    `avro:"skipped_language"` // of text that the model can't read
	SkippedReason   string    `avro:"skipped_reason"`
	Model           string    `avro:"model"`
}

// Role marks lines that are not body text.
type Role struct {
	Start int    `avro:"start"`
	End   int    `avro:"end"`
	Role  string `avro:"role"`
}

// DeadLetter is a record that could not be processed, and why.
type DeadLetter struct {
	Reason          string   `avro:"reason"`
	Message         string   `avro:"message"`
	DocumentID      string   `avro:"document_id"`
	PageNumber      int      `avro:"page_number"`
	SourceTopic     string   `avro:"source_topic"`
	SourcePartition int      `avro:"source_partition"`
	SourceOffset    int64    `avro:"source_offset"`
	Key             []byte   `avro:"key"`
	Value           []byte   `avro:"value"`
	Headers         []Header `avro:"headers"`
	Truncated       bool     `avro:"truncated"`
	ValueBytes      int64    `avro:"value_bytes"`
	ValueSHA256     string   `avro:"value_sha256"`
}

// Header is a Kafka record header.
type Header struct {
	Key   string `avro:"key"`
	Value []byte `avro:"value"`
}

// Schema implements [Event].
func (*Page) Schema() *Schema { return pageSchema() }

// Schema implements [Event].
func (*Snippet) Schema() *Schema { return snippetSchema() }

// Schema implements [Event].
func (*PageResult) Schema() *Schema { return pageResultSchema() }

// Schema implements [Event].
func (*DeadLetter) Schema() *Schema { return deadLetterSchema() }

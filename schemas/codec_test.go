package schemas_test

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"regstream/internal/testkit/fixture"
	"regstream/schemas"
)

// full has an event of each type with every field set.
func full() []schemas.Event {
	metadata := schemas.Metadata{
		Version: "v2", Title: "Notice <1> “é”", Publisher: "MAV", Jurisdiction: "XV", Language: "en",
		URL:           "https://example.org/n?a&b",
		PublishedAt:   time.Date(2026, 3, 1, 9, 30, 0, 123456000, time.UTC),
		EffectiveFrom: time.Date(1969, 7, 1, 0, 0, 0, 0, time.UTC),
		LegalStatus:   "final", Attributes: map[string]string{"series": "N"},
	}
	page := schemas.Page{
		DocumentID: "notice", PageNumber: 2, Text: "𝟙 must\x00pay", Metadata: metadata, PageCount: 9,
		PublicationID: "p1",
		ObservedAt:    time.Date(2026, 3, 2, 0, 0, 0, 0, time.UTC), TextSource: "ocr", Withdrawn: true, Replace: true,
		Width: 595.3, Height: 841.9,
		Reader: "pdf/2", SourceSHA256: "ab",
		Blocks: []schemas.Block{{
			Start: 0, End: 10, BBox: []float64{1, 2.5, 3, 4}, Anchor: "a1", Tag: "li", Style: "norm", Font: "Arial",
			FontSize: 9.5, Bold: true, Italic: true,
			Lines: []schemas.Line{{Start: 0, End: 6, BBox: []float64{1, 2.5, 3, 3}}},
			Cell:  &schemas.Cell{Table: 1, Row: 2, Column: 3, RowSpan: 4, ColumnSpan: 5, Header: true},
			Note:  schemas.NoteEditorial, Extent: "E+W", Quoted: true, Number: "𝟙", Depth: 2,
			FootnoteMarks: []schemas.FootnoteMark{{Start: 6, End: 6, Label: "12"}},
		}},
	}
	span := schemas.Span{Start: 2, End: 6}
	finding := schemas.Finding{
		ID: "id", Start: 2, End: 10, Confidence: 0.9, Kind: "obligation", Label: "aml-cdd-timing", Theme: "aml",
		Topic:    "cdd",
		Subtopic: "timing", LabelConfidence: 0.5, KindConfidence: 0.75, Continued: true, Continues: true,
		Boxes: [][]float64{{1, 2.5, 3, 4}},
		Annotations: schemas.Annotations{
			Sentences: []schemas.Span{span},
			Actor:     &schemas.Actor{Span: span, Text: "firm", Type: "firm", Covers: []string{"banks"}},
			Amounts:   []schemas.Amount{{Span: span, Text: "2.5%", Value: 2.5, Unit: "%"}},
			References: []schemas.Reference{{
				Span: span, Text: "point (a)", Type: "unit", Unit: "point", Targets: []string{"(a)"},
				Within: "article 4", Instrument: "GDPR", Identifier: "32016R0679",
			}},
			TimeLimits: []schemas.TimeLimit{{Span: span, Text: "daily", Duration: "P1D", Date: "2027-01-17",
				BusinessDays: true, Recurring: true,
				Relation: "every", Trigger: &schemas.Trigger{Span: span, Text: "sale"}, DayOfYear: "--03-31"}},
		},
	}
	provision := &schemas.Provision{
		DocumentID:      "notice",
		ID:              "p",
		Revision:        2,
		Position:        1,
		Citation:        "6.2",
		Term:            "firm",
		CitationCertain: true,
		SectionPath:     []string{"6 Pay"},
		Text:            "must pay",
		SourceURL:       "u#page=2",
		Parts:           []schemas.Part{{PageNumber: 2, Span: span, Boxes: finding.Boxes}},
		Confidence:      0.9,
		Kind:            "obligation",
		Label:           "a-b-c",
		Theme:           "a",
		Topic:           "b",
		Subtopic:        "c",
		LabelConfidence: 0.5,
		KindConfidence:  0.75,
		Sentences:       finding.Sentences,
		References: []schemas.Link{
			{Reference: finding.References[0], ProvisionIDs: []string{"q"}, Citations: []string{"4(a)"}},
		},
		Actor:      finding.Actor,
		TimeLimits: finding.TimeLimits,
		Model:      "m@1",
		Metadata:   metadata,
		Amounts:    finding.Amounts,
		Amends: []schemas.Amendment{{
			Part:       "the heading",
			Instrument: "GDPR", Identifier: "32016R0679", Targets: []string{"Article 4"}, Action: "replace", Text: "new",
		}},
	}
	return []schemas.Event{
		&page,
		&schemas.Snippet{DocumentID: "notice", PageNumber: 2, Finding: finding, Text: "must\x00pay", Model: "m@1",
			Metadata: metadata},
		&schemas.PageResult{
			Page: page, SourcePartition: new(0), SourceOffset: new(int64(1) << 40), SourceTime: page.ObservedAt,
			Snippets: []schemas.Finding{finding},
			Roles:    []schemas.Role{{Start: 0, End: 1, Role: "heading"}}, Model: "m@1",
			Headings: []schemas.Heading{{Span: span, Type: "title", Depth: 1, Number: "1", Title: "Scope"}},
		},
		&schemas.DeadLetter{
			Reason: "undecodable", Message: "why", DocumentID: "notice", PageNumber: 2, SourceTopic: "t",
			SourcePartition: 1, SourceOffset: 3,
			Key: []byte("k"), Value: []byte{0xff, 0}, Headers: []schemas.Header{{Key: "h", Value: []byte{1}}},
			Truncated: true, ValueBytes: 5, ValueSHA256: "ab",
		},
		provision,
		&schemas.Change{
			DocumentID: "notice", ID: "c", Revision: 2, Type: "amended", Reason: "withdrawn", ProvisionID: "p",
			Before: provision, After: provision,
			Diff: []schemas.Edit{{Op: "insert", Text: "not "}}, ReaderChanged: true,
			Role: "row", FirstVersion: true, DetectedAt: page.ObservedAt, Metadata: metadata,
		},
		&schemas.Clause{
			DocumentID: "notice", ID: "c", ParentID: "b", Revision: 2, Position: 3, Role: "row", Number: "1.",
			Citation:        "6.2(1)",
			CitationCertain: true, Text: "1. USD", Parts: provision.Parts, Cells: []string{"1.", "USD"},
			Columns: []string{"No", "Currency"}, ProvisionID: "p",
		},
		&schemas.Document{
			DocumentID: "notice", Revision: 2, State: "incomplete", PublicationID: "p1", ObservedAt: page.ObservedAt,
			AssembledAt: page.ObservedAt, PageCount: 9, MissingPages: []int{3},
			Clauses:    9,
			Provisions: 5, Changes: 10, Added: 1, Amended: 2, Renumbered: 3, Removed: 4, TraceID: "ab", Model: "m@1",
			Metadata:    metadata,
			Identifiers: []string{"32016R0679"}, Aliases: []string{"GDPR"},
			Commencement: &schemas.Commencement{Date: "2027-01-17", ProvisionID: "p"},
			Held:         &schemas.Held{Version: "v3", PublicationID: "p2", Reason: "older", Message: "why"},
		},
	}
}

func encode(t *testing.T, event schemas.Event) []byte {
	t.Helper()
	data, err := schemas.Encoder{}.Encode(event)
	fixture.Must(t, err)
	return data
}

func wantFault(t *testing.T, err error, reason, message string) {
	t.Helper()
	fault, ok := errors.AsType[*schemas.RecordError](err)
	if !ok || fault.Reason != reason || !strings.Contains(fault.Message, message) {
		t.Errorf("got %#v, want %s: %s", err, reason, message)
	}
}

func TestEventsSurviveBothFramingsAndJSON(t *testing.T) {
	for _, event := range append(full(), &schemas.Page{DocumentID: "bare", PageNumber: 1}) {
		confluent, err := schemas.Encoder{RegistryIDs: map[*schemas.Schema]int{event.Schema(): 258}}.Encode(event)
		fixture.Must(t, err)
		if !strings.HasPrefix(string(confluent), "\x00\x00\x00\x01\x02") {
			t.Errorf("Confluent's frame is % x", confluent[:5])
		}
		text, err := json.Marshal(event)
		fixture.Must(t, err)
		decoder := schemas.Decoder{
			Lookup: func(context.Context, schemas.Ref) (string, error) { return event.Schema().Text(), nil },
		}
		for _, data := range [][]byte{encode(t, event), confluent, text, append([]byte("\ufeff\n"), text...)} {
			got := reflect.New(reflect.TypeOf(event).Elem()).Interface().(schemas.Event)
			fixture.Must(t, decoder.DecodeInto(t.Context(), data, got))
			if !reflect.DeepEqual(got, event) {
				t.Errorf("got %+v, want %+v", got, event)
			}
		}
	}
}

func TestJSONHasEveryFieldWithNoWrappers(t *testing.T) {
	got, err := json.Marshal(schemas.Page{DocumentID: "d", PageNumber: 1, Metadata: schemas.Metadata{
		Title: "T", PublishedAt: time.Date(2026, 3, 1, 10, 0, 0, 0, time.FixedZone("", 3600)),
	}})
	fixture.Must(t, err)
	want := `{"document_id":"d","page_number":1,"text":"","version":null,"title":"T","publisher":null,` +
		`"jurisdiction":null,"language":null,"url":null,"published_at":"2026-03-01T09:00:00Z",` +
		`"effective_from":null,"legal_status":"unknown","attributes":{},` +
		`"page_count":null,"publication_id":null,"observed_at":null,"text_source":"native",` +
		`"width":null,"height":null,"withdrawn":false,` +
		`"replace":false,"reader":null,"source_sha256":null,"blocks":[]}`
	if string(got) != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestABadPageIsNamedByItsFieldAndCause(t *testing.T) {
	valid := string(encode(t, full()[0]))
	const start = `{"document_id":"d","page_number":1,"text":"abc"`
	for _, c := range []struct{ data, reason, message string }{
		{"", "undecodable", "(0 bytes) is not a JSON object"},
		{"\xc3\x01abc", "undecodable", "is not a JSON object"},
		{start, "undecodable", "ends too soon"},
		{start + `,}`, "undecodable", "bad JSON at byte 49"},
		{start + `}{}`, "undecodable", "more follows"},
		{start + ",\"title\":\"\xe9\"}", "undecodable", "not valid UTF-8 at byte 57"},
		{valid[:len(valid)-3], "undecodable", "damaged Avro"},
		{valid + "x", "undecodable", "1 bytes are left over"},
		{"\xc3\x01whatever", "unknown_schema", "fingerprint 7768617465766572"},
		{strings.Replace(valid, "must", "mu\xfft", 1), "invalid_page", "text is not valid UTF-8 at byte 7"},
		{string(encode(t, full()[1])), "invalid_page", "is a regstream.Snippet, not a regstream.Page"},
		{`{"document_id":"d","page_number":1}`, "invalid_page", "text is missing"},
		{`{"document_id":"d","page_number":1,"text":null}`, "invalid_page", "text is missing"},
		{`{"document_id":" ","page_number":1,"text":""}`, "invalid_page", "document_id is empty"},
		{`{"document_id":"d","page_number":0,"text":""}`, "invalid_page", "pages count from 1"},
		{`{"document_id":"d","page_number":1.5,"text":""}`, "invalid_page", "page_number must be a whole number"},
		{`{"document_id":"d","page_number":4294967297,"text":""}`, "invalid_page",
			"page_number must be a whole number"},
		{`{"document_id":"d","page_number":"1","text":""}`, "invalid_page",
			"page_number must be a number, not a string"},
		{start + `,"legal_status":"draft"}`, "invalid_page",
			`legal_status must be one of unknown, proposed, final, not "draft"`},
		{start + `,"published_at":"01/02/2026"}`, "invalid_page", "published_at must be an RFC 3339 time"},
		{start + `,"width":1e999}`, "invalid_page", "width must be a finite number"},
		{start + `,"attributes":{"n":1}}`, "invalid_page", `attributes["n"] must be a string`},
		{start + `,"blocks":[{"start":0,"end":1},{"start":1}]}`, "invalid_page", "blocks[1].end is missing"},
		{start + `,"blocks":[{"start":0,"end":4}]}`, "invalid_page", "the text has 3 code points"},
		{start + `,"blocks":[{"start":0,"end":1,"cell":{"table":1,"row":0,"column":1}}]}`,
			"invalid_page", "blocks[0].cell must have a table, row and column from 1"},
		{start + `,"blocks":[{"start":0,"end":1,"footnote_marks":[{"start":2,"end":2,"label":"1"}]}]}`,
			"invalid_page", "blocks[0].footnote_marks[0] must lie within its block's span"},
		{`{"document_id":"d","page_number":1,"text":"` + strings.Repeat("é", 128<<10) + `a"}`, "page_too_large",
			"text is 257 KiB, over the 256 KiB limit"},
	} {
		var page schemas.Page
		err := new(schemas.Decoder).DecodeInto(t.Context(), []byte(c.data), &page)
		if err == nil {
			err = page.Validate(256 << 10)
		}
		wantFault(t, err, c.reason, c.message)
	}
}

func TestFiveBytesCannotClaimABillionItems(t *testing.T) {
	data := encode(t, &schemas.Page{DocumentID: "d", PageNumber: 1})
	data = append(data[:len(data)-1], 0x80, 0xa8, 0xd6, 0xb9, 0x07) // in place of the empty blocks
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err := new(schemas.Decoder).Decode(t.Context(), data)
	runtime.ReadMemStats(&after)
	wantFault(t, err, "undecodable", "1000000000")
	if grown := after.TotalAlloc - before.TotalAlloc; grown > 16<<20 {
		t.Errorf("allocated %d bytes", grown)
	}
}

func TestDamagedBytesGiveAFaultOrAPageThatCanBeWritten(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	text, err := json.Marshal(full()[0])
	fixture.Must(t, err)
	samples := [][]byte{encode(t, full()[0]), text}
	for i := range 5000 {
		data := slices.Clone(samples[i%2])
		for range 1 + rng.IntN(3) {
			data[rng.IntN(len(data))] = byte(rng.Uint32())
		}
		var page schemas.Page
		if err := new(schemas.Decoder).DecodeInto(t.Context(), data, &page); err != nil {
			if _, ok := errors.AsType[*schemas.RecordError](err); !ok {
				t.Fatalf("%q gave %v", data, err)
			}
			continue
		}
		again, err := new(schemas.Decoder).Decode(t.Context(), encode(t, &page))
		if _, jsonErr := json.Marshal(page); err != nil || jsonErr != nil || !reflect.DeepEqual(again, &page) {
			t.Fatalf("%q does not survive: %v, %v", data, err, jsonErr)
		}
	}
}

func TestTheDigestIgnoresStampsAndDefaultsOnly(t *testing.T) {
	digest := func(change func(*schemas.Page)) [32]byte {
		page := &schemas.Page{DocumentID: "d", PageNumber: 1, Text: "t"}
		change(page)
		sum, err := page.Digest()
		fixture.Must(t, err)
		return sum
	}
	plain := digest(func(*schemas.Page) {})
	if plain != sha256.Sum256([]byte(`{"document_id":"d","page_number":1,"text":"t"}`)) {
		t.Error("the digest changed, and with it every snippet's id")
	}
	if plain != digest(func(p *schemas.Page) {
		p.PublicationID = "p"
		p.ObservedAt = time.Now()
		p.LegalStatus = "unknown"
		p.Attributes = map[string]string{}
	}) {
		t.Error("stamps or defaults changed the digest")
	}
	if plain == digest(func(p *schemas.Page) { p.Title = "corrected" }) {
		t.Error("a correction kept the digest")
	}
}

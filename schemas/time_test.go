package schemas_test

import (
	"context"
	"encoding/binary"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"regstream/internal/testkit/fixture"
	"regstream/schemas"
)

func instant(t *testing.T, text string) time.Time {
	t.Helper()
	parsed, err := time.Parse(time.RFC3339, text)
	fixture.Must(t, err)
	return parsed.UTC()
}

// underOurFingerprint decodes a page whose times have these numbers, as a copy of page.avsc with any unit writes it.
func underOurFingerprint(t *testing.T, published, effective int64) (schemas.Page, error) {
	t.Helper()
	data := encode(t, &schemas.Page{DocumentID: "d", PageNumber: 1, Metadata: schemas.Metadata{
		PublishedAt: time.UnixMicro(published), EffectiveFrom: time.UnixMicro(effective),
	}})
	var page schemas.Page
	err := new(schemas.Decoder).DecodeInto(t.Context(), data, &page)
	return page, err
}

func TestMillisecondsUnderOurFingerprintAreRefusedWithTheCause(t *testing.T) {
	for _, text := range []string{
		"2026-03-01T00:00:00Z", "2026-03-01T09:30:15.123Z", "2026-03-01T00:00:00+08:00", "2024-10-29T00:00:00Z",
		"1970-06-01T00:00:00Z", "1890-07-02T00:00:00Z", "9999-12-31T00:00:00Z", "1297-10-12T00:00:00Z",
		"2024-10-04T00:00:00Z", // which reads as midnight on 21 January 1970
	} {
		meant := instant(t, text)
		cause := fmt.Sprintf("looks like %s written in milliseconds", meant.Format(time.DateOnly))
		page, err := underOurFingerprint(t, meant.UnixMilli(), 0)
		wantFault(t, err, "invalid_page", cause)
		if page.DocumentID != "d" {
			t.Errorf("%s: the refused page has the id %q, want d for its dead letter", text, page.DocumentID)
		}
		_, err = underOurFingerprint(t, 0, meant.UnixMilli())
		wantFault(t, err, "invalid_page", "effective_from is 19")
	}
}

func TestNoDateInMillisecondsPasses(t *testing.T) {
	for day := instant(t, "2026-01-01T00:00:00Z"); day.Year() == 2026; day = day.AddDate(0, 0, 1) {
		if page, err := underOurFingerprint(t, day.UnixMilli(), 0); err == nil {
			t.Errorf("%s in milliseconds was read as %s, want it refused", day, page.PublishedAt)
		}
	}
}

func TestRealOldDatesPass(t *testing.T) {
	for _, text := range []string{
		"1970-01-01T00:00:00Z", "1969-12-31T23:59:59Z", "1969-09-01T00:00:00Z", "1970-04-01T00:00:00+07:30",
		"1970-10-26T11:07:13Z", "1890-07-02T00:00:00Z", "1297-10-12T00:00:00Z", "9999-12-31T00:00:00Z",
	} {
		want := instant(t, text)
		page, err := underOurFingerprint(t, want.UnixMicro(), want.UnixMicro())
		if err != nil || !page.PublishedAt.Equal(want) || !page.EffectiveFrom.Equal(want) {
			t.Errorf("%s was read as %s and %s, with the error %v", text, page.PublishedAt, page.EffectiveFrom, err)
		}
	}
}

func TestNanosecondsUnderOurFingerprintAreRead(t *testing.T) {
	// The second alone could be microseconds, of the year 6970.
	published := instant(t, "2026-03-01T09:30:15.123456Z")
	effective := instant(t, "1975-01-01T00:00:00Z")
	page, err := underOurFingerprint(t, published.UnixNano(), effective.UnixNano())
	if err != nil || !page.PublishedAt.Equal(published) || !page.EffectiveFrom.Equal(effective) {
		t.Errorf("got %s, %s and %v, want %s and %s", page.PublishedAt, page.EffectiveFrom, err, published, effective)
	}
}

func TestAStoredResultWithAMisreadDateStillOpens(t *testing.T) {
	stored := &schemas.PageResult{Page: schemas.Page{DocumentID: "d", PageNumber: 1}}
	stored.PublishedAt = instant(t, "1970-01-21T12:18:43.2Z")
	stored.Jurisdiction = "SG\r\n"
	var got schemas.PageResult
	fixture.Must(t, new(schemas.Decoder).DecodeInto(t.Context(), encode(t, stored), &got))
	fixture.Must(t, got.Validate(100))
	if !reflect.DeepEqual(&got, stored) {
		t.Errorf("got %+v, want %+v", got, stored)
	}
}

// withField decodes a page of a publisher's own schema, which has one more field than it must, with these bytes.
func withField(t *testing.T, field string, value []byte) (schemas.Page, error) {
	t.Helper()
	text := `{"type":"record","name":"Page","fields":[{"name":"document_id","type":"string"},
		{"name":"page_number","type":"int"},{"name":"text","type":"string"},` + field + `]}`
	decoder := schemas.Decoder{Lookup: func(context.Context, schemas.Ref) (string, error) { return text, nil }}
	var page schemas.Page
	err := decoder.DecodeInto(t.Context(), slices.Concat([]byte("\x00\x00\x00\x00\x01\x02d\x02\x02t"), value), &page)
	return page, err
}

// long is Avro's encoding of an int or a long, which is Go's varint.
func long(number int64) []byte { return binary.AppendVarint(nil, number) }

func TestATimeIsReadInTheUnitThatItsSchemaNames(t *testing.T) {
	want := instant(t, "2026-03-01T00:00:00Z")
	for avroType, count := range map[string]int64{
		`"long"`: want.UnixMicro(),
		`{"type":"long","logicalType":"unheard-of"}`:             want.UnixMicro(),
		`{"type":"long","logicalType":"timestamp-millis"}`:       want.UnixMilli(),
		`{"type":"long","logicalType":"timestamp-micros"}`:       want.UnixMicro(),
		`{"type":"long","logicalType":"timestamp-nanos"}`:        want.UnixNano(),
		`{"type":"long","logicalType":"local-timestamp-millis"}`: want.UnixMilli(),
		`{"type":"long","logicalType":"local-timestamp-micros"}`: want.UnixMicro(),
		`{"type":"long","logicalType":"local-timestamp-nanos"}`:  want.UnixNano(),
		`{"type":"int","logicalType":"date"}`:                    want.Unix() / 86400,
	} {
		for avroType, value := range map[string][]byte{
			avroType:                    long(count),
			`["null",` + avroType + `]`: append(long(1), long(count)...),
		} {
			page, err := withField(t, `{"name":"published_at","type":`+avroType+`}`, value)
			if err != nil || !page.PublishedAt.Equal(want) {
				t.Errorf("%s was read as %s, with the error %v; want %s", avroType, page.PublishedAt, err, want)
			}
		}
	}
	_, err := withField(t, `{"name":"published_at","type":"long"}`, long(want.UnixMilli()))
	wantFault(t, err, "invalid_page", "written in milliseconds")
}

func TestAnyValidDefaultIsAccepted(t *testing.T) {
	const micros = `{"type":"long","logicalType":"timestamp-micros"}`
	for _, field := range []string{
		`"type":` + micros + `,"default":0`,
		`"type":[` + micros + `,"null"],"default":0`,
		`"type":{"type":"int","logicalType":"date"},"default":0`,
		`"type":{"type":"bytes","logicalType":"decimal","precision":4,"scale":2},"default":"\u0000"`,
		`"type":["null","string"],"default":"none"`,
		`"type":{"type":"record","name":"R","fields":[{"name":"a","type":["string","null"]}]},"default":{"a":"b"}`,
	} {
		value := long(0) // zero, an empty string or null
		if strings.Contains(field, `"null"]`) {
			value = long(1) // null, as the second branch
		}
		page, err := withField(t, `{"name":"own",`+field+`}`, value)
		if err != nil || page.Text != "t" {
			t.Errorf("a page with a field of %s has the text %q and the error %v", field, page.Text, err)
		}
	}
}

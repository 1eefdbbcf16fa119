package schemas_test

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/hamba/avro/v2"

	"regstream/internal/testkit/fixture"
	"regstream/schemas"
)

// parse uses another Avro library, as a second opinion on fingerprints and compatibility.
func parse(t *testing.T, text string) avro.Schema {
	t.Helper()
	schema, err := avro.ParseWithCache(text, "", &avro.SchemaCache{})
	fixture.Must(t, err)
	return schema
}

func fingerprint(t *testing.T, text string) schemas.Fingerprint {
	t.Helper()
	sum, err := parse(t, text).FingerprintUsing(avro.CRC64AvroLE)
	fixture.Must(t, err)
	return schemas.Fingerprint(sum)
}

func history(t *testing.T) map[string]string {
	t.Helper()
	texts := map[string]string{}
	paths, err := filepath.Glob("history/*.avsc")
	fixture.Must(t, err)
	for _, path := range paths {
		texts[strings.TrimSuffix(filepath.Base(path), ".avsc")] = string(fixture.Read(t, path))
	}
	return texts
}

func TestEverySchemaIsFullyCompatibleWithAllItsEarlierVersions(t *testing.T) {
	for _, event := range full() {
		current := parse(t, event.Schema().Text())
		recorded := false
		for version, text := range history(t) {
			earlier := parse(t, text)
			if earlier.(*avro.RecordSchema).FullName() != event.Schema().Name() {
				continue
			}
			recorded = recorded || earlier.String() == current.String()
			rules := avro.NewSchemaCompatibility()
			if err := errors.Join(rules.Compatible(current, earlier), rules.Compatible(earlier, current)); err != nil {
				t.Errorf("%s against %s: %v", event.Schema().Name(), version, err)
			}
		}
		if !recorded && *record {
			addToHistory(t, event)
		} else if !recorded {
			t.Errorf("%s has changed: add it to schemas/history with `go test ./schemas -record`",
				event.Schema().Name())
		}
	}
}

var record = flag.Bool("record", false, "add each changed schema to the history, with a golden event")

func addToHistory(t *testing.T, event schemas.Event) {
	t.Helper()
	name := strings.ToLower(regexp.MustCompile(`\B[A-Z]`).ReplaceAllString(reflect.TypeOf(event).Elem().Name(), "_$0"))
	earlier, err := filepath.Glob("history/" + name + ".*")
	fixture.Must(t, err)
	version := fmt.Sprintf("%s.%d", name, len(earlier)+1)
	text, err := json.Marshal(event)
	golden := fixture.Path("testdata", "golden", "events", version)
	fixture.Must(t, errors.Join(err,
		os.WriteFile("history/"+version+".avsc", []byte(event.Schema().Text()), 0o644),
		os.WriteFile(golden+".bin", encode(t, event), 0o644), os.WriteFile(golden+".json", append(text, '\n'), 0o644)))
}

// Java users generate classes from each file in turn, so a type in a later file replaces its namesake.
func TestATypeIsTheSameInEveryFileThatDefinesIt(t *testing.T) {
	definitions := map[string]string{}
	var check func(event string, schema avro.Schema)
	check = func(event string, schema avro.Schema) {
		if named, ok := schema.(avro.NamedSchema); ok {
			first, seen := definitions[named.FullName()]
			if seen && first != named.String() {
				t.Errorf("%s defines %s as\n%s\nand another file as\n%s", event, named.FullName(), named, first)
			}
			definitions[named.FullName()] = named.String()
		}
		switch s := schema.(type) {
		case *avro.RecordSchema:
			for _, f := range s.Fields() {
				check(event, f.Type())
			}
		case *avro.ArraySchema:
			check(event, s.Items())
		case *avro.UnionSchema:
			for _, branch := range s.Types() {
				check(event, branch)
			}
		}
	}
	for _, event := range full() {
		check(event.Schema().Name(), parse(t, event.Schema().Text()))
	}
}

func TestEveryFieldIsDocumentedAndCanGrow(t *testing.T) {
	var check func(path string, schema avro.Schema)
	check = func(path string, schema avro.Schema) {
		switch s := schema.(type) {
		case *avro.RecordSchema:
			for _, f := range s.Fields() {
				if f.Doc() == "" || (f.Type().Type() == avro.Union && !f.HasDefault()) {
					t.Errorf("%s.%s lacks a doc or a default", path, f.Name())
				}
				check(path+"."+f.Name(), f.Type())
			}
		case *avro.ArraySchema:
			check(path, s.Items())
		case *avro.EnumSchema:
			if !s.HasDefault() {
				t.Errorf("%s has no default symbol", path)
			}
		}
	}
	for _, event := range full() {
		check(event.Schema().Name(), parse(t, event.Schema().Text()))
	}
}

func TestGoldenEventsStayDecodableWithNoLookup(t *testing.T) {
	for version := range history(t) {
		var decoder schemas.Decoder
		path := fixture.Path("testdata", "golden", "events", version)
		event, err := decoder.Decode(t.Context(), fixture.Read(t, path+".bin"))
		fixture.Must(t, err)
		want := reflect.New(reflect.TypeOf(event).Elem()).Interface()
		fixture.Must(t, json.Unmarshal(fixture.Read(t, path+".json"), want))
		if !reflect.DeepEqual(event, want) {
			t.Errorf("%s: got %+v, want %+v", version, event, want)
		}
	}
}

func TestPagesFromOlderAndNewerSchemasAreResolved(t *testing.T) {
	const required = `{"name":"text","type":"string"},{"name":"page_number","type":"long"},` +
		`{"name":"document_id","type":"string"}`
	for name, c := range map[string]struct {
		fields string
		values map[string]any
		want   schemas.Metadata
	}{
		"older": {"", map[string]any{}, schemas.Metadata{}},
		"newer": {
			`,{"name":"seal","type":{"type":"fixed","name":"other.Seal","size":2}},{"name":"copy","type":"other.Seal"},
			{"name":"legal_status","type":{"type":"enum","name":"LegalStatus","symbols":["final","repealed"]}},
			{"name":"title","type":["string","null"]},
			{"name":"published_at","type":{"type":"long","logicalType":"timestamp-millis"}}`,
			map[string]any{"seal": [2]byte{}, "copy": [2]byte{}, "legal_status": "repealed", "title": "T",
				"published_at": time.Unix(9, 0)},
			schemas.Metadata{Title: "T", PublishedAt: time.Unix(9, 0).UTC()},
		},
	} {
		text := `{"type":"record","name":"Page","namespace":"publisher","fields":[` + required + c.fields + `]}`
		c.values["text"] = "t"
		c.values["page_number"] = int64(3)
		c.values["document_id"] = "d"
		body, err := avro.Marshal(parse(t, text), c.values)
		fixture.Must(t, err)
		// That library keeps logical types in its canonical form, which the specification strips.
		sum := fingerprint(t, strings.ReplaceAll(text, `{"type":"long","logicalType":"timestamp-millis"}`, `"long"`))

		lookups := 0
		decoder := schemas.Decoder{
			Lookup: func(context.Context, schemas.Ref) (string, error) { lookups++; return text, nil },
		}
		for range 2 {
			var got schemas.Page
			fixture.Must(t, decoder.DecodeInto(t.Context(), append(append([]byte{0xc3, 1}, sum[:]...), body...), &got))
			want := schemas.Page{DocumentID: "d", PageNumber: 3, Text: "t", Metadata: c.want}
			if !reflect.DeepEqual(got, want) || lookups != 1 {
				t.Errorf("%s: got %+v after %d lookups", name, got, lookups)
			}
		}
	}
}

func TestOnlyADefiniteAnswerBlamesTheRecord(t *testing.T) {
	decode := func(text string, err error) error {
		decoder := schemas.Decoder{Lookup: func(context.Context, schemas.Ref) (string, error) { return text, err }}
		return decoder.DecodeInto(t.Context(), []byte{0, 0, 0, 0, 7, 0}, new(schemas.Page))
	}
	wantFault(t, decode("", schemas.ErrUnknownSchema), "unknown_schema", "schema id 7")
	wantFault(t, decode(`{"type":"record","name":"R","fields":[{"name":"r","type":["null","R"]}]}`, nil),
		"unknown_schema", "contains itself")
	wantFault(t, decode(`"int"`, nil), "invalid_page", "the record must be an object")
	down := errors.New("down")
	err := decode("", down)
	if _, blamed := errors.AsType[*schemas.RecordError](err); blamed || !errors.Is(err, down) {
		t.Errorf("an outage gave %#v", err)
	}
}

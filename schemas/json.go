package schemas

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"reflect"
	"time"
	"unicode/utf8"
)

// MarshalJSON gives every field under its Avro name, with null where it is absent.
func (p Page) MarshalJSON() ([]byte, error) { return marshal(&p, false) }

// MarshalJSON gives every field under its Avro name, with null where it is absent.
func (s Snippet) MarshalJSON() ([]byte, error) { return marshal(&s, false) }

// MarshalJSON gives every field under its Avro name, with null where it is absent.
func (r PageResult) MarshalJSON() ([]byte, error) { return marshal(&r, false) }

// MarshalJSON gives every field under its Avro name, with null where it is absent, and bytes in base64.
func (d DeadLetter) MarshalJSON() ([]byte, error) { return marshal(&d, false) }

// UnmarshalJSON ignores unknown fields, and returns a *[RecordError] for a missing or wrong one.
func (p *Page) UnmarshalJSON(data []byte) error { return unmarshal(data, p) }

// UnmarshalJSON ignores unknown fields, and returns a *[RecordError] for a missing or wrong one.
func (s *Snippet) UnmarshalJSON(data []byte) error { return unmarshal(data, s) }

// UnmarshalJSON ignores unknown fields, and returns a *[RecordError] for a missing or wrong one.
func (r *PageResult) UnmarshalJSON(data []byte) error { return unmarshal(data, r) }

// UnmarshalJSON ignores unknown fields, and returns a *[RecordError] for a missing or wrong one.
func (d *DeadLetter) UnmarshalJSON(data []byte) error { return unmarshal(data, d) }

// MarshalJSON gives every field under its Avro name, with null where it is absent.
func (p Provision) MarshalJSON() ([]byte, error) { return marshal(&p, false) }

// UnmarshalJSON ignores unknown fields, and returns a *[RecordError] for a missing or wrong one.
func (p *Provision) UnmarshalJSON(data []byte) error { return unmarshal(data, p) }

// MarshalJSON gives every field under its Avro name, with null where it is absent.
func (c Change) MarshalJSON() ([]byte, error) { return marshal(&c, false) }

// UnmarshalJSON ignores unknown fields, and returns a *[RecordError] for a missing or wrong one.
func (c *Change) UnmarshalJSON(data []byte) error { return unmarshal(data, c) }

// MarshalJSON gives every field under its Avro name, with null where it is absent.
func (d Document) MarshalJSON() ([]byte, error) { return marshal(&d, false) }

// UnmarshalJSON ignores unknown fields, and returns a *[RecordError] for a missing or wrong one.
func (d *Document) UnmarshalJSON(data []byte) error { return unmarshal(data, d) }

func unmarshal(data []byte, into Event) error {
	// encoding/json would put U+FFFD in place of bad bytes, and the text would no longer be what was published.
	if !utf8.Valid(data) {
		return recordErrorf(ReasonUndecodable, "the JSON is not valid UTF-8 at byte %d", invalidAt(string(data)))
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	var value any
	if err := decoder.Decode(&value); err != nil {
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			return recordErrorf(ReasonUndecodable, "bad JSON at byte %d: %v", syntax.Offset, err)
		}
		return recordErrorf(ReasonUndecodable, "the JSON ends too soon")
	}
	end := decoder.InputOffset()
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return recordErrorf(ReasonUndecodable, "more follows the JSON value that ends at byte %d", end)
	}
	return store(value, into)
}

// store replaces an event with a plain value.
func store(value any, into Event) error {
	target := reflect.ValueOf(into).Elem()
	target.SetZero()
	if err := into.Schema().root.assign(value, target); err != nil {
		return &RecordError{ReasonInvalidPage, err.Error()}
	}
	return nil
}

// marshal writes an event as JSON. The sparse form leaves out fields that are at their default.
func marshal(event Event, sparse bool) ([]byte, error) {
	w := &jsonWriter{sparse: sparse}
	w.leaves = json.NewEncoder(&w.out)
	w.leaves.SetEscapeHTML(false)
	w.value(event.Schema().root, reflect.ValueOf(event).Elem())
	return w.out.Bytes(), w.err
}

type jsonWriter struct {
	out    bytes.Buffer
	leaves *json.Encoder
	sparse bool
	err    error
}

func (w *jsonWriter) value(s *shape, v reflect.Value) {
	switch {
	case s.kind == "union" && isNull(v):
		w.out.WriteString("null")
	case s.kind == "union":
		w.value(s.present(), reflect.Indirect(v))
	case s.kind == "record":
		w.record(s, v)
	case s.kind == "array":
		w.out.WriteByte('[')
		for i := range v.Len() {
			w.separate(i > 0)
			w.value(s.item, v.Index(i))
		}
		w.out.WriteByte(']')
	case s.kind == "map" && v.IsNil():
		w.out.WriteString("{}")
	case s.kind == "bytes" && v.IsNil():
		w.out.WriteString(`""`)
	case s.kind == "enum":
		w.leaf(cmp.Or(v.String(), s.fallback))
	case s.logical != "":
		w.leaf(as[time.Time](v.Interface()).UTC().Truncate(time.Microsecond))
	default:
		w.leaf(v.Interface())
	}
}

func (w *jsonWriter) record(s *shape, v reflect.Value) {
	w.out.WriteByte('{')
	start := w.out.Len()
	for _, f := range s.fields {
		value := v.FieldByIndex(f.index)
		if w.sparse && f.optional && f.shape.isDefault(value) {
			continue
		}
		w.separate(w.out.Len() > start)
		w.out.WriteString(`"` + f.name + `":`)
		w.value(f.shape, value)
	}
	w.out.WriteByte('}')
}

func (s *shape) isDefault(v reflect.Value) bool {
	switch s.kind {
	case "array", "map":
		return v.Len() == 0
	case "enum":
		return v.IsZero() || v.String() == s.fallback
	}
	return isNull(v)
}

func (w *jsonWriter) separate(needed bool) {
	if needed {
		w.out.WriteByte(',')
	}
}

func (w *jsonWriter) leaf(value any) {
	if err := w.leaves.Encode(value); err != nil {
		w.err = err
		return
	}
	w.out.Truncate(w.out.Len() - 1) // the encoder's newline
}

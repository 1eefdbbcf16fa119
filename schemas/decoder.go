package schemas

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"sync"
)

// Ref is how a record names the schema that it was written with.
type Ref struct {
	Confluent   bool        // whether the schema is in a registry, under RegistryID or GUID
	RegistryID  int         // in Confluent's framing
	GUID        string      // in place of RegistryID, as 8-4-4-4-12 hexadecimal digits. See [Framed]
	Fingerprint Fingerprint // in single-object framing
}

func (r Ref) String() string {
	if r.GUID != "" {
		return "schema GUID " + r.GUID
	}
	if r.Confluent {
		return fmt.Sprintf("schema id %d", r.RegistryID)
	}
	return "schema fingerprint " + r.Fingerprint.String()
}

// Lookup fetches the text of a writer's schema, from a registry or the schemas topic. If there is no such schema,
// its error wraps [ErrUnknownSchema].
type Lookup func(context.Context, Ref) (string, error)

// ErrUnknownSchema is a [Lookup]'s definite answer that a schema does not exist.
var ErrUnknownSchema = errors.New("unknown schema")

// Decoder reads events in either framing, or as JSON, and resolves older and newer schemas to this release's types.
// The zero Decoder knows the schemas of this release and of every earlier one, in single-object framing. It is safe for
// concurrent use.
type Decoder struct {
	// Lookup, if not nil, finds other schemas, such as a later release's. Those that it finds are cached.
	Lookup Lookup

	cache sync.Map // Ref to *Schema
}

// Decode reads framed Avro as the event that its schema names. A fault in data is a *[RecordError].
func (d *Decoder) Decode(ctx context.Context, data []byte) (Event, error) {
	writer, value, err := d.read(ctx, data)
	if err != nil {
		return nil, err
	}
	own := ownSchema(writer.Name())
	if own == nil {
		return nil, recordErrorf(ReasonUnknownSchema, "%s is not an event that this release knows", writer.Name())
	}
	event := as[Event](reflect.New(own.goType).Interface())
	return event, storeAvro(value, event)
}

// DecodeInto reads framed Avro or a JSON object into event. The writer's record may have a name of its own, but not
// that of another of our events. A fault in data is a *[RecordError], and the fields that could be read are still set.
func (d *Decoder) DecodeInto(ctx context.Context, data []byte, event Event) error {
	if text := bytes.TrimPrefix(data, []byte("\ufeff")); bytes.HasPrefix(bytes.TrimSpace(text), []byte("{")) {
		return unmarshal(text, event)
	}
	writer, value, err := d.read(ctx, data)
	if err != nil {
		return err
	}
	if own := ownSchema(writer.Name()); own != nil && own != event.Schema() {
		return recordErrorf(ReasonInvalidPage, "the record is a %s, not a %s", writer.Name(), event.Schema().Name())
	}
	return storeAvro(value, event)
}

// storeAvro replaces an event with a plain value from Avro. Only a page's time units are in doubt: we write the other
// events ourselves, and those that are already stored must stay readable.
func storeAvro(value any, into Event) error {
	var unitErr error
	if into.Schema() == pageSchema() {
		unitErr = settleTimeUnits(as[map[string]any](value))
	}
	if err := store(value, into); err != nil {
		return err
	}
	return unitErr
}

// Prefetch looks up the writer's schema of data, if it names one that is not cached. After it has succeeded, decoding
// data waits on nothing.
func (d *Decoder) Prefetch(ctx context.Context, data []byte) (err error) {
	if ref, _, unframed := unframe(data); unframed == nil {
		_, err = d.writer(ctx, ref)
	}
	return err
}

func ownSchema(name string) *Schema {
	if i := slices.IndexFunc(ownSchemas(), func(s *Schema) bool { return s.Name() == name }); i >= 0 {
		return ownSchemas()[i]
	}
	return nil
}

func (d *Decoder) read(ctx context.Context, data []byte) (*Schema, any, error) {
	ref, body, err := unframe(data)
	if err != nil {
		return nil, nil, err
	}
	writer, err := d.writer(ctx, ref)
	if err != nil {
		return nil, nil, err
	}
	native, rest, err := writer.codec().NativeFromBinary(body)
	if err != nil {
		return nil, nil, recordErrorf(ReasonUndecodable, "damaged Avro under %s: %.300v", ref, err)
	}
	if len(rest) > 0 {
		return nil, nil, recordErrorf(ReasonUndecodable, "%d bytes are left over after the Avro record under %s",
			len(rest), ref)
	}
	return writer, writer.root.plain(native), nil
}

func unframe(data []byte) (ref Ref, body []byte, err error) {
	if rest, ok := bytes.CutPrefix(data, []byte(singleObjectMarker)); ok && len(rest) >= len(ref.Fingerprint) {
		return Ref{Fingerprint: Fingerprint(rest)}, rest[len(ref.Fingerprint):], nil
	}
	if rest, ok := bytes.CutPrefix(data, []byte(confluentMarker)); ok && len(rest) >= 4 {
		return Ref{Confluent: true, RegistryID: int(binary.BigEndian.Uint32(rest))}, rest[4:], nil
	}
	if rest, ok := bytes.CutPrefix(data, []byte(guidMarker)); ok && len(rest) >= guidBytes {
		return Ref{Confluent: true, GUID: formatGUID(rest[:guidBytes])}, rest[guidBytes:], nil
	}
	return ref, nil, recordErrorf(ReasonUndecodable,
		"the value (%d bytes) is not a JSON object, single-object Avro or Confluent-framed Avro", len(data))
}

func (d *Decoder) writer(ctx context.Context, ref Ref) (*Schema, error) {
	if !ref.Confluent {
		if known := builtIn(ref.Fingerprint); known != nil {
			return known, nil
		}
	}
	if cached, ok := d.cache.Load(ref); ok {
		return as[*Schema](cached), nil
	}
	if d.Lookup == nil {
		return nil, recordErrorf(ReasonUnknownSchema, "%s is not of this release or an earlier one", ref)
	}
	text, err := d.Lookup(ctx, ref)
	if errors.Is(err, ErrUnknownSchema) {
		return nil, recordErrorf(ReasonUnknownSchema, "%s: %v", ref, err)
	} else if err != nil {
		return nil, fmt.Errorf("look up %s: %w", ref, err)
	}
	schema, err := parseSchema(text)
	if err != nil {
		return nil, recordErrorf(ReasonUnknownSchema, "%s is not usable Avro: %.300v", ref, err)
	}
	if !ref.Confluent && schema.fingerprint != ref.Fingerprint {
		return nil, recordErrorf(ReasonUnknownSchema, "%s: the schema stored under it has the fingerprint %s",
			ref, schema.fingerprint)
	}
	d.cache.Store(ref, schema)
	return schema, nil
}

package schemas

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
)

// HeaderSchemaID is the Kafka header in which Confluent's newer clients may name a value's schema. The value is then
// the bare Avro body.
const HeaderSchemaID = "__value_schema_id"

const guidBytes = 16

// Framed gives a record's value as a [Decoder] takes it. If a header names the schema, that goes before the value. Any
// other value is returned as it is.
func Framed(value []byte, headers []Header) []byte {
	for _, header := range slices.Backward(headers) {
		if header.Key != HeaderSchemaID {
			continue
		}
		ref, rest, err := unframe(header.Value)
		namesSchema := err == nil && ref.Confluent && len(rest) == 0
		if !namesSchema || value == nil || isWhole(value, header.Value) {
			return value
		}
		return slices.Concat(header.Value, value)
	}
	return value
}

// isWhole reports whether a value needs no header. A program that rewrites records may have copied that from its input.
func isWhole(value, frame []byte) bool {
	isFramed := bytes.HasPrefix(value, frame) || bytes.HasPrefix(value, []byte(singleObjectMarker))
	text := bytes.TrimSpace(bytes.TrimPrefix(value, []byte("\ufeff")))
	return isFramed || (bytes.HasPrefix(text, []byte("{")) && json.Valid(text))
}

func formatGUID(b []byte) string {
	return fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:])
}

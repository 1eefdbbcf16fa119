package schemas

import (
	"encoding/binary"
	"fmt"
	"reflect"
	"slices"
)

const (
	singleObjectMarker = "\xc3\x01" // then the schema's fingerprint
	confluentMarker    = "\x00"     // then the schema's id, in four bytes, big-endian
	guidMarker         = "\x01"     // then the schema's GUID, which Confluent's clients put in a header
)

// Encoder writes events as framed Avro. The zero Encoder uses single-object framing.
type Encoder struct {
	// RegistryIDs, if not nil, selects Confluent's framing, and holds the id of each schema to be written.
	RegistryIDs map[*Schema]int
}

// Encode returns the value of an event's Kafka record.
func (e Encoder) Encode(event Event) ([]byte, error) {
	schema := event.Schema()
	frame := slices.Concat([]byte(singleObjectMarker), schema.fingerprint[:])
	if e.RegistryIDs != nil {
		id, ok := e.RegistryIDs[schema]
		if !ok {
			return nil, fmt.Errorf("encode %s: its schema has no registry id", schema.Name())
		}
		frame = binary.BigEndian.AppendUint32([]byte(confluentMarker), uint32(id))
	}
	data, err := schema.codec().BinaryFromNative(frame, schema.root.native(reflect.ValueOf(event).Elem()))
	if err != nil {
		return nil, fmt.Errorf("encode %s: %w", schema.Name(), err)
	}
	return data, nil
}

package producer

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"regstream/schemas"
)

// DeadLetter makes the message for a letter that holds a whole record, and adds the value's size and hash. If that
// would be over limit, it keeps a prefix of the value, and leaves out a key and headers that would crowd that out.
// The other fields are returned whatever the limit.
func DeadLetter(
	encoder schemas.Encoder, topic string, letter schemas.DeadLetter, headers []schemas.Header, limit int,
) (Message, error) {
	sum := sha256.Sum256(letter.Value)
	letter.ValueBytes = int64(len(letter.Value))
	letter.ValueSHA256 = hex.EncodeToString(sum[:])
	// Avro strings must be UTF-8, and these come from a record that is known to be bad.
	letter.Message = readable(letter.Message)
	letter.DocumentID = readable(letter.DocumentID)
	letter.Headers = slices.Clone(letter.Headers)
	for i := range letter.Headers {
		letter.Headers[i].Key = strings.ToValidUTF8(letter.Headers[i].Key, "\ufffd")
	}
	reason := schemas.Header{Key: "reason", Value: []byte(letter.Reason)}
	m := Message{Topic: topic, Key: []byte(letter.DocumentID), Headers: append(slices.Clip(headers), reason)}
	for {
		var err error
		m.Value, err = encoder.Encode(&letter)
		if err != nil || m.Size() <= limit {
			return m, err
		}
		excess := m.Size() - limit
		hasKeyOrHeaders := letter.Key != nil || letter.Headers != nil
		switch {
		case hasKeyOrHeaders && len(letter.Value)-excess < limit/2:
			letter.Key = nil
			letter.Headers = nil
		case excess < len(letter.Value):
			letter.Value = letter.Value[:len(letter.Value)-excess]
		case len(letter.Value) > 0:
			letter.Value = nil
		default:
			return m, nil
		}
		letter.Truncated = true
	}
}

func readable(text string) string {
	return strings.ToValidUTF8(text[:min(len(text), 1024)], "\ufffd")
}

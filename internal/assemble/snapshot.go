package assemble

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"regstream/internal/document"
	"regstream/producer"
	"regstream/schemas"
)

// snapshot is all that the next revision needs of a document. It is stored as gzipped JSON, in pieces.
type snapshot struct {
	Document schemas.Document      `json:"document"`
	Version  *document.Version     `json:"version"`
	Pages    []*schemas.PageResult `json:"pages"` // for a correction or a late page to join
}

func (s snapshot) encode() ([]byte, error) {
	var data bytes.Buffer
	zipped, _ := gzip.NewWriterLevel(&data, gzip.BestSpeed) // the level is valid
	if err := errors.Join(json.NewEncoder(zipped).Encode(s), zipped.Close()); err != nil {
		return nil, err
	}
	return data.Bytes(), nil
}

func decodeSnapshot(data []byte) (s *snapshot, err error) {
	zipped, err := gzip.NewReader(bytes.NewReader(data))
	if err == nil {
		err = json.NewDecoder(zipped).Decode(&s)
	}
	return s, err
}

// pieces gives the records of a snapshot, and their stamps.
func (s *store) pieces(id string, whole snapshot) (messages []producer.Message, stamps []stamp, err error) {
	data, err := whole.encode()
	for piece := range slices.Chunk(data, min(256<<10, int(s.config.MaxMessageBytes)/2)) {
		stamps = append(stamps, s.stamp())
		messages = append(messages, s.message(address{kindText, stamps[len(stamps)-1], id}, piece))
	}
	return messages, stamps, err
}

// load gives a document's snapshot, or nil if it has none.
func (s *store) load(ctx context.Context, id string) (*snapshot, error) {
	d := s.documents[id]
	var offsets []int64
	for _, wanted := range d.head().Text {
		i := slices.IndexFunc(d.texts, func(e entry[struct{}]) bool { return e.stamp == wanted })
		if i < 0 {
			return nil, fmt.Errorf("%s has lost a part of %.200s: it must be compacted, and never deleted by time or size", s.config.Topics.State, id)
		}
		offsets = append(offsets, d.texts[i].offset)
	}
	values, err := s.read(ctx, offsets)
	if err != nil || offsets == nil {
		return nil, err
	}
	whole, err := decodeSnapshot(slices.Concat(values...))
	if err != nil {
		return nil, fmt.Errorf("%s: the text of %.200s: %w", s.config.Topics.State, id, err)
	}
	return whole, nil
}

package assemble

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"regstream/internal/document"
	"regstream/internal/document/version"
	"regstream/producer"
	"regstream/schemas"
)

// snapshot is all that the next revision needs of a document. It is stored as gzipped JSON, in pieces.
type snapshot struct {
	Document schemas.Document      `json:"document"`
	Version  *document.Version     `json:"version"`
	Pages    []*schemas.PageResult `json:"pages"` // for a correction or a late page to join
	// Held is the pages of a version that is held, for the rest of them to join.
	Held []*schemas.PageResult `json:"held,omitempty"`
	// Earlier names the last versions that were replaced or overtaken, so that a late page of one is known for that.
	Earlier []string `json:"earlier,omitempty"`
}

const mostEarlier = 100

// earlierWith gives Earlier with one more version.
func (s snapshot) earlierWith(v version.Identity) []string {
	if v.Name == "" || v.Unnamed() || slices.Contains(s.Earlier, v.Name) {
		return s.Earlier
	}
	names := append(slices.Clone(s.Earlier), v.Name)
	return names[max(len(names)-mostEarlier, 0):]
}

func (s snapshot) encode() ([]byte, error) {
	var data bytes.Buffer
	zipped, _ := gzip.NewWriterLevel(&data, gzip.BestSpeed) // the level is valid
	if err := json.NewEncoder(zipped).Encode(s); err != nil {
		return nil, err
	}
	err := zipped.Close()
	return data.Bytes(), err
}

func decodeSnapshot(data []byte) (*snapshot, error) {
	zipped, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	s := new(snapshot)
	return s, json.NewDecoder(zipped).Decode(s)
}

// snapshotMessages cuts a snapshot into records, and gives their ids.
func (s *store) snapshotMessages(documentID string, whole snapshot) ([]producer.Message, []recordID, error) {
	data, err := whole.encode()
	if err != nil {
		return nil, nil, err
	}
	var messages []producer.Message
	var ids []recordID
	pieceBytes := min(256<<10, int(s.config.MaxMessageBytes)/2)
	for piece := range slices.Chunk(data, pieceBytes) {
		key := s.newKey(kindSnapshot, documentID)
		messages = append(messages, s.message(key, piece))
		ids = append(ids, key.id)
	}
	return messages, ids, nil
}

// loadSnapshot gives a document's snapshot, which is of revision 0 if it has none.
func (s *store) loadSnapshot(ctx context.Context, documentID string) (*snapshot, error) {
	topic := s.config.Topics.State
	d := s.documents[documentID]
	wanted := d.current().Snapshot
	if len(wanted) == 0 {
		return &snapshot{Document: schemas.Document{DocumentID: documentID}, Version: new(document.Version)}, nil
	}
	pieces := d.snapshotPieces.findAll(wanted)
	if len(pieces) < len(wanted) {
		const advice = "it must be compacted, and never deleted by time or size"
		return nil, fmt.Errorf("%s has lost a part of %.200s: %s", topic, documentID, advice)
	}
	values, err := s.read(ctx, offsetsOf(pieces))
	if err != nil {
		return nil, err
	}
	whole, err := decodeSnapshot(slices.Concat(values...))
	if err != nil {
		return nil, fmt.Errorf("%s: the text of %.200s: %w", topic, documentID, err)
	}
	return whole, nil
}

package labelled

import (
	"encoding/json"
	"errors"
	"maps"
)

// Mark is a region or a role that has its text, its offsets or both.
type Mark struct {
	Start     *int   `json:"start,omitempty"`
	End       *int   `json:"end,omitempty"`
	Text      string `json:"text"`
	Kind      string `json:"kind,omitempty"`
	Label     string `json:"label,omitempty"`
	Role      string `json:"role,omitempty"`
	Continued bool   `json:"continued,omitempty"`
	Continues bool   `json:"continues,omitempty"`

	others map[string]json.RawMessage // the user's own fields
}

type plainMark Mark

// UnmarshalJSON keeps the fields that it doesn't know.
func (m *Mark) UnmarshalJSON(data []byte) error {
	if err := json.Unmarshal(data, (*plainMark)(m)); err != nil {
		return err
	}
	return json.Unmarshal(data, &m.others)
}

// MarshalJSON writes them out again.
func (m Mark) MarshalJSON() ([]byte, error) {
	data, err := json.Marshal(plainMark(m))
	if err != nil {
		return nil, err
	}
	fields := maps.Clone(m.others)
	if err := json.Unmarshal(data, &fields); err != nil {
		return nil, err
	}
	return json.Marshal(fields)
}

// Record is a page whose marks have yet to be placed.
type Record struct {
	Key
	Text           *string
	Regions, Roles []Mark
	Fields         map[string]any // all that it came with, to be passed on
}

// ParseRecord reads a line for align.
func ParseRecord(line []byte) (Record, error) {
	r, err := ParseFields(line)
	switch {
	case err != nil:
		return r, err
	case r.DocumentID == "" || r.PageNumber < 1:
		return r, errors.New("a page needs document_id and page_number")
	case r.Regions == nil:
		return r, errors.New("regions is missing; each needs its text")
	}
	return r, nil
}

// ParseFields reads as much of a record as an object has.
func ParseFields(object []byte) (Record, error) {
	var known struct {
		DocumentID               string `json:"document_id"`
		PageNumber               int    `json:"page_number"`
		Text                     *string
		Regions, Roles, Unplaced []Mark
	}
	var fields map[string]json.RawMessage
	err := Unmarshal(object, &known)
	if err == nil {
		err = Unmarshal(object, &fields)
	}
	r := Record{
		Key:     Key{known.DocumentID, known.PageNumber},
		Text:    known.Text,
		Regions: append(known.Regions, known.Unplaced...),
		Roles:   known.Roles,
		Fields:  map[string]any{},
	}
	for name, value := range fields {
		r.Fields[name] = value
	}
	return r, err
}

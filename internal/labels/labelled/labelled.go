// Package labelled reads pages with their regions, which is what eval scores against, align writes and training learns
// from.
package labelled

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"regstream/schemas"
)

// Region is a labelled provision, or a snippet. Offsets count code points.
type Region struct {
	Start     int    `json:"start"`
	End       int    `json:"end"`
	Kind      string `json:"kind,omitempty"`
	Label     string `json:"label,omitempty"`
	Continued bool   `json:"continued"`
	Continues bool   `json:"continues"`
}

// Page is a line of a labelled file.
type Page struct {
	*schemas.Page
	Theme, Split string
	Regions      []Region
	Roles        []schemas.Role // nil if they were not labelled
	Unplaced     int            // regions that align could not place
}

// Key names a page.
type Key struct {
	DocumentID string
	PageNumber int
}

// KeyOf names a page.
func KeyOf(page *schemas.Page) Key { return Key{page.DocumentID, page.PageNumber} }

func (k Key) String() string { return fmt.Sprintf("%s page %d", k.DocumentID, k.PageNumber) }

// Parse reads a line, and checks that its regions lie in its text.
func Parse(line []byte) (Page, error) {
	page := Page{Page: new(schemas.Page)}
	if err := page.UnmarshalJSON(line); err != nil {
		return page, err
	}
	var labels struct {
		Theme, Split string
		Regions      []Region
		Roles        []schemas.Role
		Unplaced     []any
	}
	if err := Unmarshal(line, &labels); err != nil {
		return page, err
	}
	if labels.Regions == nil {
		return page, errors.New("regions is missing; a page with none has an empty list")
	}
	page.Theme = labels.Theme
	page.Split = labels.Split
	page.Regions = labels.Regions
	page.Roles = labels.Roles
	page.Unplaced = len(labels.Unplaced)
	return page, page.checkSpans()
}

func (p Page) checkSpans() error {
	const outside = "%s[%d] spans %d to %d, but the text has %d code points"
	length := utf8.RuneCountInString(p.Text)
	for i, r := range p.Roles {
		if r.Start < 0 || r.Start > r.End || r.End > length {
			return fmt.Errorf(outside, "roles", i, r.Start, r.End, length)
		}
	}
	for i, r := range p.Regions {
		if r.Start == 0 && r.End == 0 {
			return fmt.Errorf("regions[%d] has no start and end: `regstream align` finds them from its text", i)
		}
		if r.Start < 0 || r.Start >= r.End || r.End > length {
			return fmt.Errorf(outside, "regions", i, r.Start, r.End, length)
		}
	}
	return nil
}

// Unmarshal is json.Unmarshal, with errors in the file's terms and not Go's.
func Unmarshal(data []byte, value any) error {
	err := json.Unmarshal(data, value)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%s can't be a JSON %s", cmp.Or(strings.ToLower(wrong.Field), "the record"), wrong.Value)
	}
	if err != nil {
		return fmt.Errorf("bad JSON: %w", err)
	}
	return nil
}

package schemas

import (
	"cmp"
	"reflect"
	"time"

	"github.com/linkedin/goavro/v2"
)

// native turns a Go value into what goavro encodes.
func (s *shape) native(v reflect.Value) any {
	switch s.kind {
	case "union":
		if isNull(v) {
			return nil
		}
		return goavro.Union(s.present().branchName(), s.present().native(reflect.Indirect(v)))
	case "record":
		record := make(map[string]any, len(s.fields))
		for _, f := range s.fields {
			record[f.name] = f.shape.native(v.FieldByIndex(f.index))
		}
		return record
	case "array":
		items := make([]any, v.Len())
		for i := range items {
			items[i] = s.item.native(v.Index(i))
		}
		return items
	case "map":
		entries := make(map[string]any, v.Len())
		for key, value := range v.Seq2() {
			entries[key.String()] = s.item.native(value)
		}
		return entries
	case "enum":
		return cmp.Or(v.String(), s.fallback)
	}
	if s.logical != "" {
		return as[time.Time](v.Interface()).UnixMicro()
	}
	return v.Interface()
}

func isNull(v reflect.Value) bool {
	if v.Kind() == reflect.Struct {
		if t, ok := reflect.TypeAssert[time.Time](v); ok {
			return t.IsZero()
		}
	}
	return v.IsZero()
}

// symbol is an enum's value from Avro. Unlike a string from JSON, one that we don't know is no mistake: it is from a
// newer schema.
type symbol string

// plain strips the union wrappers from what goavro decoded under this shape, in place.
func (s *shape) plain(native any) any {
	switch s.kind {
	case "union":
		for name, value := range as[map[string]any](native) {
			for _, branch := range s.branches {
				if branch.branchName() == name {
					return branch.plain(value)
				}
			}
		}
	case "record":
		record := as[map[string]any](native)
		for _, f := range s.fields {
			record[f.name] = f.shape.plain(record[f.name])
		}
	case "array":
		items := as[[]any](native)
		for i, item := range items {
			items[i] = s.item.plain(item)
		}
	case "map":
		entries := as[map[string]any](native)
		for key, value := range entries {
			entries[key] = s.item.plain(value)
		}
	case "enum":
		return symbol(as[string](native))
	case "int", "long":
		return s.plainNumber(native)
	}
	return native
}

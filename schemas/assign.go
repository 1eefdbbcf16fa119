package schemas

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"
)

// fieldError is a wrong value, with the path to it.
type fieldError struct{ path, problem string }

func (e *fieldError) Error() string {
	return cmp.Or(strings.TrimPrefix(e.path, "."), "the record") + " " + e.problem
}

func (e *fieldError) under(step string) *fieldError {
	e.path = step + e.path
	return e
}

func mismatch(value any, want string) *fieldError {
	var got string
	switch value.(type) {
	case nil:
		got = "null"
	case string, symbol:
		got = "a string"
	case []byte:
		got = "bytes"
	case bool:
		got = "a boolean"
	case []any:
		got = "an array"
	case map[string]any:
		got = "an object"
	default:
		got = fmt.Sprintf("%.40s", fmt.Sprint(value))
	}
	return &fieldError{problem: fmt.Sprintf("must be %s, not %s", want, got)}
}

// assign stores a plain value, from JSON or from Avro under any writer's schema, in a zero Go value of this shape.
// This is our schema resolution: fields match by name, unknown ones are ignored, and absent ones take their default.
// It sets every field that it can, so that an error can be reported with the page that it is about.
func (s *shape) assign(value any, to reflect.Value) *fieldError {
	switch s.kind {
	case "union":
		if value == nil {
			return nil
		}
		if to.Kind() == reflect.Pointer {
			to.Set(reflect.New(to.Type().Elem()))
		}
		return s.present().assign(value, reflect.Indirect(to))
	case "record":
		return s.assignRecord(value, to)
	case "array":
		return s.assignArray(value, to)
	case "map":
		return s.assignMap(value, to)
	}
	scalar, err := s.scalar(value)
	if err == nil {
		to.Set(reflect.ValueOf(scalar).Convert(to.Type()))
	}
	return err
}

func (s *shape) assignRecord(value any, to reflect.Value) (first *fieldError) {
	record, ok := value.(map[string]any)
	if !ok {
		return mismatch(value, "an object")
	}
	for _, f := range s.fields {
		var err *fieldError
		if value := record[f.name]; value != nil {
			err = f.shape.assign(value, to.FieldByIndex(f.index))
		} else if !f.optional {
			err = &fieldError{problem: "is missing"}
		}
		if err != nil && first == nil {
			first = err.under("." + f.name)
		}
	}
	return first
}

func (s *shape) assignArray(value any, to reflect.Value) *fieldError {
	items, ok := value.([]any)
	if !ok {
		return mismatch(value, "an array")
	}
	if len(items) > maxItems {
		return &fieldError{problem: fmt.Sprintf("has %d items, over the limit of %d", len(items), maxItems)}
	}
	to.Grow(len(items))
	to.SetLen(len(items))
	for i, item := range items {
		if err := s.item.assign(item, to.Index(i)); err != nil {
			return err.under(fmt.Sprintf("[%d]", i))
		}
	}
	return nil
}

func (s *shape) assignMap(value any, to reflect.Value) *fieldError {
	entries, ok := value.(map[string]any)
	if !ok {
		return mismatch(value, "an object")
	}
	if len(entries) > maxItems {
		return &fieldError{problem: fmt.Sprintf("has %d entries, over the limit of %d", len(entries), maxItems)}
	}
	if len(entries) > 0 {
		to.Set(reflect.MakeMapWithSize(to.Type(), len(entries)))
	}
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		if !utf8.ValidString(key) {
			return &fieldError{problem: "has a key that is not valid UTF-8"}
		}
		item := reflect.New(to.Type().Elem()).Elem()
		if err := s.item.assign(entries[key], item); err != nil {
			return err.under(fmt.Sprintf("[%.40q]", key))
		}
		to.SetMapIndex(reflect.ValueOf(key), item)
	}
	return nil
}

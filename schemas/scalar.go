package schemas

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"
)

// scalar reads a plain value as this shape's type, with the promotions that Avro allows and JSON needs.
func (s *shape) scalar(value any) (any, *fieldError) {
	switch {
	case s.logical != "":
		return toTime(value)
	case s.kind == "enum":
		return s.toSymbol(value)
	case s.kind == "string":
		return toString(value)
	case s.kind == "bytes":
		return toBytes(value)
	case s.kind == "boolean":
		if _, ok := value.(bool); !ok {
			return nil, mismatch(value, "true or false")
		}
		return value, nil
	}
	return s.toNumber(value)
}

func toString(value any) (string, *fieldError) {
	var text string
	switch value := value.(type) {
	case string:
		text = value
	case symbol:
		text = string(value)
	case []byte:
		text = string(value)
	default:
		return "", mismatch(value, "a string")
	}
	if !utf8.ValidString(text) {
		return "", &fieldError{problem: fmt.Sprintf("is not valid UTF-8 at byte %d", invalidAt(text))}
	}
	return text, nil
}

func invalidAt(text string) int {
	for i, r := range text {
		if r == utf8.RuneError && !strings.HasPrefix(text[i:], "\ufffd") {
			return i
		}
	}
	return -1
}

func toBytes(value any) ([]byte, *fieldError) {
	if text, ok := value.(string); ok {
		if data, err := base64.StdEncoding.DecodeString(text); err == nil {
			return data, nil
		}
	}
	if data, ok := value.([]byte); ok {
		return data, nil
	}
	return nil, mismatch(value, "bytes, in base64")
}

func (s *shape) toSymbol(value any) (string, *fieldError) {
	text, err := toString(value)
	if err != nil {
		return "", err
	}
	_, fromAvro := value.(symbol)
	switch lower := strings.ToLower(text); {
	case lower != s.fallback && slices.Contains(s.symbols, lower):
		return lower, nil
	case lower == s.fallback || lower == "" || fromAvro:
		return "", nil
	}
	return "", &fieldError{problem: fmt.Sprintf("must be one of %s, not %.40q", strings.Join(s.symbols, ", "), text)}
}

func (s *shape) toNumber(value any) (any, *fieldError) {
	var number float64
	switch n := value.(type) {
	case json.Number:
		if whole, err := n.Int64(); err == nil && s.kind == "long" {
			return whole, nil
		}
		number, _ = n.Float64() // out of range gives an infinity, which is refused below
	case int64:
		if s.kind == "long" {
			return n, nil
		}
		number = float64(n)
	case int32, float32, float64:
		number = reflect.ValueOf(n).Convert(reflect.TypeFor[float64]()).Float()
	default:
		return nil, mismatch(value, "a number")
	}
	switch {
	case math.IsNaN(number) || math.IsInf(number, 0):
		return nil, mismatch(value, "a finite number")
	case s.kind != "double" && (number != math.Trunc(number) || math.Abs(number) > math.MaxInt32):
		return nil, mismatch(value, "a whole number of 32 bits")
	}
	return number, nil
}

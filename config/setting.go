package config

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
)

const variablePrefix = "REGSTREAM_"

// Setting is one field of a [Config], by the names that users know it by.
type Setting struct {
	Key     string   // as in the YAML file, with dots between the levels
	Help    string   // one line
	Choices []string // the allowed values, if there is a fixed set
	field   reflect.Value
}

// Settings lists the fields of c in order. Setting one changes c.
func (c *Config) Settings() []Setting {
	return settingsOf(reflect.ValueOf(c).Elem(), "")
}

func settingsOf(section reflect.Value, prefix string) []Setting {
	var settings []Setting
	for field, value := range section.Fields() {
		key := prefix + field.Tag.Get("key")
		if value.Kind() == reflect.Struct {
			settings = append(settings, settingsOf(value, key+".")...)
			continue
		}
		choices := strings.Fields(field.Tag.Get("oneof"))
		settings = append(settings, Setting{Key: key, Help: help[key], Choices: choices, field: value})
	}
	return settings
}

// Variable is the name of the setting's environment variable.
func (s Setting) Variable() string {
	return variablePrefix + strings.ToUpper(strings.ReplaceAll(s.Key, ".", "_"))
}

// Flag is the name of the setting's flag, or "" for a secret.
func (s Setting) Flag() string {
	if s.Type() == "secret" {
		return ""
	}
	return toDashes.Replace(s.Key)
}

var toDashes = strings.NewReplacer(".", "-", "_", "-")

// Type is list, duration, size, secret, string, int, float64 or bool.
func (s Setting) Type() string {
	switch s.field.Interface().(type) {
	case []string:
		return "list"
	case time.Duration:
		return "duration"
	case Bytes:
		return "size"
	case Secret:
		return "secret"
	}
	return s.field.Kind().String()
}

// String gives the value in a form that [Setting.Set] reads, except that it hides a secret.
func (s Setting) String() string {
	if list, ok := s.field.Interface().([]string); ok {
		return strings.Join(list, ",")
	}
	return fmt.Sprint(s.field.Interface())
}

// Set parses text into the field.
func (s Setting) Set(text string) error {
	if s.Type() != "secret" {
		text = strings.TrimSpace(text)
	}
	value, err := s.parse(text)
	if err != nil {
		return err
	}
	s.field.Set(reflect.ValueOf(value).Convert(s.field.Type()))
	return nil
}

func (s Setting) parse(text string) (any, error) {
	switch s.Type() {
	case "list":
		items := strings.Fields(strings.ReplaceAll(text, ",", " "))
		return append([]string(nil), items...), nil // nil if empty, as by default
	case "size":
		return parseBytes(text)
	case "duration":
		if d, err := time.ParseDuration(strings.ReplaceAll(text, " ", "")); err == nil {
			return d, nil
		}
		return nil, fmt.Errorf("%q is not a duration with a unit, such as 30s or 5ms", text)
	case "int":
		if n, err := strconv.ParseInt(text, 10, 32); err == nil {
			return n, nil
		}
		return nil, fmt.Errorf("%q is not a whole number", text)
	case "float64":
		if n, err := strconv.ParseFloat(text, 64); err == nil {
			return n, nil
		}
		return nil, fmt.Errorf("%q is not a number such as 0.5", text)
	case "bool":
		switch strings.ToLower(text) {
		case "true", "yes", "on", "1":
			return true, nil
		case "false", "no", "off", "0":
			return false, nil
		}
		return nil, fmt.Errorf("%q is not true or false", text)
	}
	if len(s.Choices) > 0 {
		return strings.ToLower(text), s.allows(strings.ToLower(text))
	}
	return text, nil
}

func (s Setting) allows(value string) error {
	if len(s.Choices) > 0 && !slices.Contains(s.Choices, value) {
		return fmt.Errorf("%q is not one of %s", value, strings.Join(s.Choices, ", "))
	}
	return nil
}

package schemas

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// shape is the structure of an Avro type, which goavro parses but does not expose. It is what lets us resolve a
// writer's schema against ours, and move values between Avro, JSON and Go without code for each field.
type shape struct {
	kind     string // a primitive's name, or record, enum, fixed, array, map or union
	name     string // the full name of a record, enum or fixed
	logical  string
	fields   []field
	symbols  []string
	fallback string // an enum's default symbol
	size     int
	item     *shape // of an array or a map
	branches []*shape
	open     bool // still being parsed
}

type field struct {
	name     string
	shape    *shape
	optional bool  // it has a default, which in our schemas is always the Go zero value
	index    []int // where it is in the Go struct
}

var primitives = []string{"null", "boolean", "int", "long", "float", "double", "bytes", "string"}

// shapeParser reads a schema that goavro has accepted.
type shapeParser struct{ named map[string]*shape }

func (p *shapeParser) parse(tree any, namespace string) (*shape, error) {
	switch tree := tree.(type) {
	case string:
		return p.reference(tree, namespace)
	case []any:
		union := &shape{kind: "union"}
		for _, branch := range tree {
			s, err := p.parse(branch, namespace)
			if err != nil {
				return nil, err
			}
			union.branches = append(union.branches, s)
		}
		return union, nil
	case map[string]any:
		return p.object(tree, namespace)
	}
	return nil, fmt.Errorf("%v is not a type", tree)
}

func (p *shapeParser) reference(name, namespace string) (*shape, error) {
	if slices.Contains(primitives, name) {
		return &shape{kind: name}, nil
	}
	for _, full := range []string{fullName(name, namespace), name} {
		if s := p.named[full]; s != nil && s.open {
			// goavro would follow such data as deep as it goes, and a stack overflow can't be recovered from.
			return nil, fmt.Errorf("type %s contains itself, which is not supported", name)
		} else if s != nil {
			return s, nil
		}
	}
	return nil, fmt.Errorf("unknown type %s", name)
}

func (p *shapeParser) object(tree map[string]any, namespace string) (_ *shape, err error) {
	s := &shape{kind: as[string](tree["type"]), logical: as[string](tree["logicalType"])}
	switch s.kind {
	case "array":
		s.item, err = p.parse(tree["items"], namespace)
		return s, err
	case "map":
		s.item, err = p.parse(tree["values"], namespace)
		return s, err
	case "record", "enum", "fixed":
		return s, p.define(s, tree, namespace)
	}
	if slices.Contains(primitives, s.kind) {
		return s, nil
	}
	return p.parse(tree["type"], namespace)
}

func (p *shapeParser) define(s *shape, tree map[string]any, namespace string) error {
	if own, ok := tree["namespace"].(string); ok {
		namespace = own
	}
	s.name = fullName(as[string](tree["name"]), namespace)
	namespace = s.name[:max(strings.LastIndex(s.name, "."), 0)]
	s.size = int(as[float64](tree["size"]))
	s.fallback = as[string](tree["default"])
	for _, symbol := range as[[]any](tree["symbols"]) {
		s.symbols = append(s.symbols, as[string](symbol))
	}
	p.named[s.name] = s
	s.open = true
	for _, entry := range as[[]any](tree["fields"]) {
		entry := as[map[string]any](entry)
		inner, err := p.parse(entry["type"], namespace)
		if err != nil {
			return err
		}
		_, optional := entry["default"]
		s.fields = append(s.fields, field{name: as[string](entry["name"]), shape: inner, optional: optional})
	}
	s.open = false
	return nil
}

// as gives v as a T, or the zero T if it is something else.
func as[T any](v any) T {
	t, _ := v.(T)
	return t
}

func fullName(name, namespace string) string {
	if namespace == "" || strings.Contains(name, ".") {
		return name
	}
	return namespace + "." + name
}

// canonical gives the specification's parsing canonical form.
func (s *shape) canonical(seen map[*shape]bool) string {
	if seen[s] {
		return `"` + s.name + `"`
	}
	seen[s] = s.name != ""
	var parts []string
	switch s.kind {
	case "union":
		for _, branch := range s.branches {
			parts = append(parts, branch.canonical(seen))
		}
		return "[" + strings.Join(parts, ",") + "]"
	case "record":
		for _, f := range s.fields {
			parts = append(parts, fmt.Sprintf(`{"name":"%s","type":%s}`, f.name, f.shape.canonical(seen)))
		}
		return fmt.Sprintf(`{"name":"%s","type":"record","fields":[%s]}`, s.name, strings.Join(parts, ","))
	case "enum":
		return fmt.Sprintf(`{"name":"%s","type":"enum","symbols":["%s"]}`, s.name, strings.Join(s.symbols, `","`))
	case "fixed":
		return fmt.Sprintf(`{"name":"%s","type":"fixed","size":%d}`, s.name, s.size)
	case "array":
		return `{"type":"array","items":` + s.item.canonical(seen) + "}"
	case "map":
		return `{"type":"map","values":` + s.item.canonical(seen) + "}"
	}
	return `"` + s.kind + `"`
}

// branchName is what goavro calls this type inside a union.
func (s *shape) branchName() string {
	return cmp.Or(s.name, s.kind)
}

// present is the branch of one of our unions that is not null. All of them are ["null", T].
func (s *shape) present() *shape { return s.branches[1] }

// bind finds each record field in the Go type, and checks that neither side has one that the other lacks.
func (s *shape) bind(t reflect.Type) error {
	switch s.kind {
	case "union":
		if t.Kind() == reflect.Pointer {
			t = t.Elem()
		}
		return s.present().bind(t)
	case "array", "map":
		return s.item.bind(t.Elem())
	case "record":
		byName := map[string]reflect.StructField{}
		for _, f := range reflect.VisibleFields(t) {
			if !f.Anonymous {
				byName[f.Tag.Get("avro")] = f
			}
		}
		if len(byName) != len(s.fields) {
			return fmt.Errorf("%s has %d fields, and %s has %d", s.name, len(s.fields), t, len(byName))
		}
		for i, f := range s.fields {
			match, ok := byName[f.name]
			if !ok {
				return fmt.Errorf("%s lacks the field %s", t, f.name)
			}
			s.fields[i].index = match.Index
			if err := f.shape.bind(match.Type); err != nil {
				return err
			}
		}
	}
	return nil
}

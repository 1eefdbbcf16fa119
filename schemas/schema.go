package schemas

import (
	_ "embed"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"reflect"
	"sync"

	"github.com/linkedin/goavro/v2"
)

var (
	//go:embed page.avsc
	pageText string
	//go:embed snippet.avsc
	snippetText string
	//go:embed page_result.avsc
	pageResultText string
	//go:embed dead_letter.avsc
	deadLetterText string
	//go:embed provision.avsc
	provisionText string
	//go:embed change.avsc
	changeText string
	//go:embed document.avsc
	documentText string
	//go:embed clause.avsc
	clauseText string

	pageSchema       = lazily[Page](pageText)
	snippetSchema    = lazily[Snippet](snippetText)
	pageResultSchema = lazily[PageResult](pageResultText)
	deadLetterSchema = lazily[DeadLetter](deadLetterText)
	provisionSchema  = lazily[Provision](provisionText)
	changeSchema     = lazily[Change](changeText)
	documentSchema   = lazily[Document](documentText)
	clauseSchema     = lazily[Clause](clauseText)
)

func ownSchemas() []*Schema {
	return []*Schema{
		pageSchema(), snippetSchema(), pageResultSchema(), deadLetterSchema(), provisionSchema(), changeSchema(),
		documentSchema(), clauseSchema(),
	}
}

// maxItems is the most that an array or a map may hold.
const maxItems = 1 << 17

func init() {
	// goavro allocates what an array or a map claims to hold before it reads any of it.
	goavro.MaxBlockCount = min(goavro.MaxBlockCount, maxItems)
	goavro.MaxBlockSize = min(goavro.MaxBlockSize, 1<<26)
}

// Schema is a parsed Avro schema.
type Schema struct {
	text        string
	root        *shape
	codec       func() *goavro.Codec
	fingerprint Fingerprint
	goType      reflect.Type // nil unless the schema is one of ours
}

// Name is the record's full name, such as regstream.Page.
func (s *Schema) Name() string { return s.root.name }

// Text is the schema as its .avsc file has it.
func (s *Schema) Text() string { return s.text }

// Fingerprint is the CRC-64-AVRO of the schema's parsing canonical form.
func (s *Schema) Fingerprint() Fingerprint { return s.fingerprint }

// Fingerprint identifies a schema in single-object framing. Its bytes are in the order that they have there.
type Fingerprint [8]byte

// String gives the bytes in hexadecimal, which is the schema's key in the schemas topic.
func (f Fingerprint) String() string { return hex.EncodeToString(f[:]) }

func parseSchema(text string) (*Schema, error) {
	codec, err := newCodec(text)
	if err != nil {
		return nil, err
	}
	return parseShape(text, func() *goavro.Codec { return codec })
}

// parseShape takes a schema that goavro accepts.
func parseShape(text string, codec func() *goavro.Codec) (*Schema, error) {
	var tree any
	if err := json.Unmarshal([]byte(text), &tree); err != nil {
		return nil, err
	}
	root, err := (&shapeParser{named: map[string]*shape{}}).parse(tree, "")
	if err != nil {
		return nil, err
	}
	schema := &Schema{text: text, root: root, codec: codec}
	// goavro's own canonical form departs from the specification for logical types, and so does its fingerprint.
	binary.LittleEndian.PutUint64(schema.fingerprint[:], crc64Avro(root.canonical(map[*shape]bool{})))
	return schema, nil
}

// newCodec gives goavro a schema without its defaults and logical types. Neither changes the bytes, [shape] deals with
// both, and goavro refuses some that are valid, such as a timestamp with a default.
func newCodec(text string) (*goavro.Codec, error) {
	var tree any
	if err := json.Unmarshal([]byte(text), &tree); err != nil {
		return nil, err
	}
	deleteKeys(tree, "default", "logicalType")
	bare, err := json.Marshal(tree)
	if err != nil {
		return nil, err
	}
	return goavro.NewCodec(string(bare))
}

// deleteKeys removes keys from every object in a JSON value.
func deleteKeys(tree any, keys ...string) {
	switch tree := tree.(type) {
	case []any:
		for _, item := range tree {
			deleteKeys(item, keys...)
		}
	case map[string]any:
		for _, key := range keys {
			delete(tree, key)
		}
		for _, value := range tree {
			deleteKeys(value, keys...)
		}
	}
}

func crc64Avro(text string) uint64 {
	const empty = 0xc15d213aa4d7a795
	sum := uint64(empty)
	for i := range len(text) {
		sum ^= uint64(text[i])
		for range 8 {
			sum = sum>>1 ^ empty&-(sum&1)
		}
	}
	return sum
}

// lazily gives a function that calls [mustBind] once. Parsing every schema would slow each command's start.
func lazily[T any](text string) func() *Schema {
	return sync.OnceValue(func() *Schema { return mustBind[T](text) })
}

// mustBind parses an embedded schema and ties it to its Go type. It panics if the two have drifted apart.
func mustBind[T any](text string) *Schema {
	// The codec is made when first needed, since that is slow, and a command uses few of them.
	schema, err := parseShape(text, sync.OnceValue(func() *goavro.Codec {
		codec, err := newCodec(text)
		if err != nil {
			panic(fmt.Sprintf("schemas: %s: %v", reflect.TypeFor[T](), err))
		}
		return codec
	}))
	if err == nil {
		schema.goType = reflect.TypeFor[T]()
		err = schema.root.bind(schema.goType)
	}
	if err != nil {
		panic(fmt.Sprintf("schemas: %s: %v", reflect.TypeFor[T](), err))
	}
	return schema
}

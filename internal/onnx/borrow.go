package onnx

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"

	"regstream/models"
)

// A bundle may leave out what the embedded region model has too: its tokenizer, and its table of words. The manifest's
// checksums show that they are the right ones.

// borrowing is a bundle's files, with that tokenizer if it has none.
type borrowing struct{ own fs.FS }

func (b borrowing) Open(name string) (fs.File, error) {
	file, err := b.own.Open(name)
	if name == TokenizerFile && errors.Is(err, fs.ErrNotExist) {
		return models.Regions().Open(name)
	}
	return file, err
}

// The numbers of ONNX's ModelProto.graph, GraphProto.initializer and TensorProto.name.
const (
	graphField       = 7
	initializerField = 5
	nameField        = 8
)

// withWords adds the table to a graph. Protocol Buffers merges a message that is appended to another.
func withWords(graph []byte, checksum string) ([]byte, error) {
	lender, err := models.ReadFile(models.Regions(), "model.onnx")
	if err != nil {
		return nil, err
	}
	for _, tensor := range fieldsOf(fieldsOf(lender, graphField)[0], initializerField) {
		if string(fieldsOf(tensor, nameField)[0]) != "words" {
			continue
		}
		if sum := sha256.Sum256(tensor); hex.EncodeToString(sum[:]) == checksum {
			return slices.Concat(graph, asField(graphField, asField(initializerField, tensor))), nil
		}
	}
	return nil, errors.New("it borrows a table of words that this release does not have")
}

// fieldsOf gives the values of a field of bytes in a sound message.
func fieldsOf(message []byte, field protowire.Number) (values [][]byte) {
	for len(message) > 0 {
		number, _, length := protowire.ConsumeField(message)
		if number == field {
			value, _ := protowire.ConsumeBytes(message[protowire.SizeTag(number):])
			values = append(values, value)
		}
		message = message[length:]
	}
	return values
}

func asField(field protowire.Number, value []byte) []byte {
	return protowire.AppendBytes(protowire.AppendTag(nil, field, protowire.BytesType), value)
}

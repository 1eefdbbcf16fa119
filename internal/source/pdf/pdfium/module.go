package pdfium

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"reflect"
	"strings"
	"unicode/utf16"

	gopdfium "github.com/klippa-app/go-pdfium"
)

// handle is a pointer in PDFium's memory, or any other argument.
type handle = uint64

// The sizes of the buffers for PDFium's answers, and for a string that is passed to it.
const outBytes, inBytes = 2048, 64

type function interface {
	CallWithStack(ctx context.Context, stack []uint64) error
}

type memory interface {
	Read(offset, count uint32) ([]byte, bool)
}

// module calls PDFium's C functions directly. go-pdfium's wrappers give a new reference each time that they meet an
// object, so they can't tell which object drew a character, and they keep every reference until the document closes.
//
// After a call has failed, err is set and all calls give 0.
type module struct {
	exports    reflect.Value
	memory     memory
	functions  map[string]function
	stack      [10]uint64
	in, out    handle
	outView    []byte // stays valid, since mappedMemory never moves
	err        error
	characters []Character // room for those of one page

	getUnicode, getBox, getObject function // those that are called for each character
}

// newModule needs reflection only because the type of go-pdfium's exported field is internal.
func newModule(instance gopdfium.Pdfium) *module {
	wasm := reflect.ValueOf(instance.GetImplementation()).Elem().FieldByName("Module")
	m := &module{
		exports:   wasm.MethodByName("ExportedFunction"),
		memory:    wasm.MethodByName("Memory").Call(nil)[0].Interface().(memory),
		functions: map[string]function{},
	}
	m.in = m.call("malloc", inBytes)
	m.out = m.call("malloc", outBytes)
	m.outView = m.bytes(m.out, outBytes)
	m.getUnicode = m.function("FPDFText_GetUnicode")
	m.getBox = m.function("FPDFText_GetLooseCharBox")
	m.getObject = m.function("FPDFText_GetTextObject")
	return m
}

// function gives nil, and sets err, if PDFium has none of that name.
func (m *module) function(name string) function {
	f, known := m.functions[name]
	if known {
		return f
	}
	f, known = m.exports.Call([]reflect.Value{reflect.ValueOf(name)})[0].Interface().(function)
	if !known {
		m.err = fmt.Errorf("no function %s", name)
		return nil
	}
	m.functions[name] = f
	return f
}

func (m *module) call(name string, arguments ...handle) handle {
	return m.invoke(m.function(name), arguments...)
}

func (m *module) invoke(f function, arguments ...handle) handle {
	if m.err != nil {
		return 0
	}
	copy(m.stack[:], arguments)
	if err := f.CallWithStack(context.Background(), m.stack[:]); err != nil {
		cause, _, _ := strings.Cut(err.Error(), "\n")
		m.err = errors.New(cause)
		return 0
	}
	return m.stack[0] & math.MaxUint32
}

// count calls a function that gives an int.
func (m *module) count(name string, arguments ...handle) int {
	return int(int32(m.call(name, arguments...)))
}

// succeeds calls a function that gives a boolean.
func (m *module) succeeds(name string, arguments ...handle) bool {
	return m.call(name, arguments...) != 0
}

// double calls a function that gives a double.
func (m *module) double(name string, arguments ...handle) float64 {
	m.call(name, arguments...)
	return math.Float64frombits(m.stack[0])
}

// bytes is a view of PDFium's memory.
func (m *module) bytes(at handle, count int) []byte {
	view, ok := m.memory.Read(uint32(at), uint32(count))
	if !ok {
		m.err = errors.New("an address outside its memory")
		return make([]byte, count)
	}
	return view
}

// cString passes a short string, until the next one.
func (m *module) cString(text string) handle {
	copy(m.bytes(m.in, inBytes), text+"\x00")
	return m.in
}

// The rest read what a call has written at out.

func (m *module) uint(index int) uint32 { return binary.LittleEndian.Uint32(m.outView[4*index:]) }

func (m *module) float(index int) float64 { return float64(math.Float32frombits(m.uint(index))) }

func (m *module) doubleAt(index int) float64 {
	return math.Float64frombits(binary.LittleEndian.Uint64(m.outView[8*index:]))
}

// utf8 takes the size that PDFium gave. A string that is too long for the buffer was not written, and is empty.
func (m *module) utf8(size int) string {
	if size <= 0 || size > outBytes {
		return ""
	}
	return string(bytes.TrimRight(m.outView[:size], "\x00"))
}

func (m *module) utf16(size int) string {
	if size > outBytes {
		return ""
	}
	var units []uint16
	for at := 0; at+2 < size; at += 2 {
		units = append(units, binary.LittleEndian.Uint16(m.outView[at:]))
	}
	return string(utf16.Decode(units))
}

// Package models embeds the default bundles. Each one's model card is the README.md in its folder.
package models

import (
	"embed"
	"io/fs"
	"unsafe"
)

//go:embed regions/*.onnx regions/*.json regions/*.bin spans/*.onnx spans/*.json headings/*.onnx headings/*.json
//go:embed risks/*.onnx risks/*.json risks/*.txt
var files embed.FS

// The linker stores these once, with the same files above.
var (
	//go:embed regions/model.onnx
	regionsGraph string
	//go:embed regions/words.bin
	regionsWords string
)

type regions struct{ fs.FS }

// ReadFile is [fs.ReadFile], but spares the largest embedded files a copy. So its result must not be written to.
func ReadFile(bundle fs.FS, name string) ([]byte, error) {
	large := map[string]string{"model.onnx": regionsGraph, "words.bin": regionsWords}[name]
	if _, ok := bundle.(regions); ok && large != "" {
		return unsafe.Slice(unsafe.StringData(large), len(large)), nil
	}
	return fs.ReadFile(bundle, name)
}

// Regions returns the bundle that finds and labels regions.
func Regions() fs.FS { return regions{folder("regions")} }

// Spans returns the bundle that finds sentences and references.
func Spans() fs.FS { return folder("spans") }

// Headings returns the bundle that finds headings.
func Headings() fs.FS { return folder("headings") }

// Risks returns the bundle that maps a statement to risks.
func Risks() fs.FS { return folder("risks") }

func folder(name string) fs.FS {
	bundle, _ := fs.Sub(files, name) // fails only for a malformed name
	return bundle
}

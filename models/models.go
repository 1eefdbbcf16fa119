// Package models embeds the default bundles. Each one's model card is the README.md in its folder.
package models

import (
	"embed"
	"io/fs"
)

//go:embed regions/*.onnx regions/*.json regions/*.bin spans/*.onnx spans/*.json headings/*.onnx headings/*.json
//go:embed risks/*.onnx risks/*.json risks/*.txt
var files embed.FS

// Regions returns the bundle that finds and labels regions.
func Regions() fs.FS { return folder("regions") }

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

// Package models embeds the default bundles. Each one's model card is the README.md in its folder.
package models

import (
	"embed"
	"io/fs"
)

//go:embed regions/*.onnx regions/*.json regions/*.bin
var files embed.FS

// Regions returns the bundle that finds and labels regions.
func Regions() fs.FS {
	bundle, _ := fs.Sub(files, "regions") // fails only for a malformed name
	return bundle
}

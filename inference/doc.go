// Package inference runs a token model on ONNX Runtime.
//
// [Open] loads a bundle, or a Hugging Face export, as a [Model]. [Model.Tokenize] turns a text into a [Page] of
// overlapping windows. A [Batcher] groups the windows of many pages, [Model.Run] computes a batch, and once all of a
// page's windows have run, [Page.Heads] gives each token's probabilities.
//
// A Model also holds the smaller models that the settings call for, which only the pipeline uses.
//
// On a CPU a window's result never depends on the batch that it ran in.
package inference

// `make` links libtokenizers.a into .build/lib. Outside this checkout, add its folder to CGO_LDFLAGS.

// #cgo LDFLAGS: -L${SRCDIR}/../.build/lib
import "C"

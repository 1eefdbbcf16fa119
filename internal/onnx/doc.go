// Package onnx is what every model needs to run: ONNX Runtime, the tokenizer, and bundles.
//
// [Load] loads the runtime once. [OpenBundle] reads a model's folder, which then gives a [Tokenizer] and a [Session].
// What a model's outputs mean is left to the package that uses it.
package onnx

// `make` links libtokenizers.a into .build/lib. Outside this checkout, add its folder to CGO_LDFLAGS.

// #cgo LDFLAGS: -L${SRCDIR}/../../.build/lib
import "C"

// Package demo holds the sample regulation that the README, `regstream demo` and the tests use.
package demo

import _ "embed"

// Sample is a short, fictional regulation of two pages.
//
//go:embed fictional-notice.txt
var Sample string

// Amended is its second version.
//
//go:embed fictional-notice-amended.txt
var Amended string

// SampleID is its document id.
const SampleID = "fictional-notice"

package plain

import "regexp"

const (
	// An escaped tilde, or three or more, which fence code or draw a rule.
	literalTildes = `\\~|~{3,}`
	// It may run over a line's end, but not over a blank line or a page's end.
	struckText = `~~[^\s~](?:(?:[^~\n\f]|~[^~\n\f]|\n[^\n\r\f~])*?[^\s~])?~~`
)

var literalOrStruck = regexp.MustCompile(`(` + literalTildes + `)|` + struckText)

// WithoutStruck leaves out what Markdown strikes through, as in "within ~~30~~ 14 days". The spaces around it stay.
func WithoutStruck(markdown string) string { return literalOrStruck.ReplaceAllString(markdown, "$1") }

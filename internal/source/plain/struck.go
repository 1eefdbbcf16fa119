package plain

import "regexp"

var (
	// It may run over a line's end, but not over a blank line or a page's end.
	struckText = regexp.MustCompile(`~~[^\s~](?:(?:[^~\n\f]|~[^~\n\f]|\n[^\n\r\f~])*?[^\s~])?~~`)
	// An escaped tilde, or three or more, which fence code or draw a rule.
	literalTildes = regexp.MustCompile(`\\~|~{3,}`)
	struckOrNot   = regexp.MustCompile(literalTildes.String() + `|` + struckText.String())
)

// WithoutStruck leaves out what Markdown strikes through, as in "within ~~30~~ 14 days". The spaces around it stay.
func WithoutStruck(markdown string) string {
	return struckOrNot.ReplaceAllStringFunc(markdown, func(found string) string {
		if struckText.MatchString(found) {
			return ""
		}
		return found
	})
}

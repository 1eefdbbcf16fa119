package schemas_test

import (
	"testing"

	"regstream/schemas"
)

func TestATextHeaderHasNoControlCharacters(t *testing.T) {
	for text, want := range map[string]string{
		"Côte d'Ivoire":             "Côte d'Ivoire",
		"SG\r\nX-Role: admin":       "SG X-Role: admin",
		"\x00a\tb\x7fc\u0085d\x1b":  "a b c d",
		"a\u2028b\u2029c":           "a b c",
		"\r\n":                      "",
		"not UTF-8: \x85, or a NEL": "not UTF-8: \ufffd, or a NEL",
	} {
		if got := schemas.TextHeader("k", text); got.Key != "k" || string(got.Value) != want {
			t.Errorf("TextHeader(k, %q) = %s: %q, want %q", text, got.Key, got.Value, want)
		}
	}
}

package symbol_test

import (
	"testing"

	"regstream/internal/source/symbol"
)

func TestAFontIsKnownByItsNameInAPDFToo(t *testing.T) {
	const text = "\uf0b3\uf052"
	for font, want := range map[string]string{
		"Symbol": "≥Ρ", "SymbolMT": "≥Ρ", "Symbol,Bold": "≥Ρ", "Wingdings2": "\uf0b3☑", "Wingdings 2": "\uf0b3☑",
		"SegoeUISymbol": text, "Symbola": text,
	} {
		if got := symbol.DecodePrivate(text, font); got != want {
			t.Errorf("DecodePrivate in %s gave %q, want %q", font, got, want)
		}
	}
}

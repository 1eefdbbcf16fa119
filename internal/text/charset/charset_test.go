package charset_test

import (
	"bytes"
	"errors"
	"strings"
	"testing"

	"regstream/internal/text/charset"
)

var longASCII = strings.Repeat("A firm must keep records. ", 4000)

func TestOrdinaryFilesAreDecoded(t *testing.T) {
	for _, c := range []struct{ name, data, declared, want, warning string }{
		{"UTF-8 that shows late", longASCII + "§ 5", "", longASCII + "§ 5", ""},
		{"UTF-8 with a mark", "\ufeff§ 5", "", "§ 5", ""},
		{"UTF-8 with an old declaration", "§ 5", "iso-8859-1", "§ 5", ""},
		{"UTF-16LE", "\xff\xfe\xa7\x005\x00", "", "§5", ""},
		{"UTF-16BE, whatever is declared", "\xfe\xff\x00\xa7\x005", "utf-8", "§5", ""},
		{"Windows-1252", "\x93caf\xe9\x94", "", "“café”", "read as Windows-1252"},
		{"Windows-1252 in the last byte", "caf\xe9", "", "café", "read as Windows-1252"},
		{"Windows-1252 that shows late", longASCII + "\x805", "", longASCII + "€5", "read as Windows-1252"},
		{"a declared charset", "\xb3\xf3d\xbc", "ISO-8859-2", "łódź", ""},
		{"Windows-1252 that is declared as UTF-8", "caf\xe9", "utf-8", "café", "read as Windows-1252"},
		{"a stray byte in declared UTF-8", "5\n\xe9 §§", "utf-8", "5\n\ufffd §§", "a bad byte on line 2"},
	} {
		got, warning, err := charset.Decode([]byte(c.data), c.declared)
		if err != nil || got != c.want {
			t.Errorf("%s: Decode gave %.40q and %v, want %.40q", c.name, got, err, c.want)
		}
		if !strings.Contains(warning, c.warning) || (warning == "") != (c.warning == "") {
			t.Errorf("%s: Decode warned %q, want %q", c.name, warning, c.warning)
		}
	}
}

func TestAmbiguousFilesAreRefusedWithTheirCause(t *testing.T) {
	for _, c := range []struct{ data, declared, want string }{
		{"§§ 5\ncaf\xe9 noir", "", "is UTF-8 with a bad byte on line 2"},
		{longASCII + "\n§§ 5\ncaf\xe9 noir", "", "is UTF-8 with a bad byte on line 3"},
		{"caf\xe9", "klingon", `is in the charset "klingon", which is unknown`},
	} {
		_, _, err := charset.Decode([]byte(c.data), c.declared)
		if err == nil || err.Error() != c.want {
			t.Errorf("Decode(%.40q, %q) gave %v, want %s", c.data, c.declared, err, c.want)
		}
	}
}

func TestATextThatWouldTripleIsRefused(t *testing.T) {
	euros := bytes.Repeat([]byte{0x80}, 27<<20)
	if _, _, err := charset.Decode(euros, ""); !errors.Is(err, charset.ErrTooLarge) {
		t.Errorf("Decode gave %v, want ErrTooLarge", err)
	}
}

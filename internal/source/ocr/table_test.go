package ocr

import (
	"strings"
	"testing"

	"regstream/internal/source/layout"
)

func FuzzTable(f *testing.F) {
	f.Add("level\tpage_num\n" +
		"4\t1\t1\t1\t1\t0\t9\t9\t90\t12\t-1\t\n" +
		"5\t1\t1\t1\t1\t1\t9\t9\t30\t12\t96\tmust\n" +
		"5\t1\t1\t1\t1\t2\t45\t11\t30\t9\t91\tpay.\r\n")
	f.Fuzz(func(t *testing.T, table string) {
		words := parse(table, 0.24)
		text, _ := layout.Arrange(layout.Page{Width: 595, Height: 842, Words: words}, new(layout.Carry))
		if len(strings.Fields(text)) != len(words) {
			t.Errorf("%d words came out as %q", len(words), text)
		}
	})
}

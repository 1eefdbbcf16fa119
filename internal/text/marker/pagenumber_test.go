package marker

import "testing"

func TestOnlySomeFormsOfAPageNumberArePlain(t *testing.T) {
	for line, want := range map[string]PageNumber{
		"Page 4 of 9":   {Number: "4", Plain: true, OfTotal: true},
		"— iv —":        {Number: "iv", Plain: true},
		"4/9":           {Number: "4", OfTotal: true},
		"A-3":           {Number: "A-3"},
		"(4)":           {Number: "4"},
		"p. 73":         {Number: "73"},
		"2016/1011":     {Number: "2016"},
		"4 The records": {},
	} {
		if got, ok := ReadPageNumber(line); got != want || ok != (want.Number != "") {
			t.Errorf("ReadPageNumber(%q) = %+v, %t, want %+v", line, got, ok, want)
		}
	}
}

package marker_test

import (
	"cmp"
	"testing"

	"regstream/internal/text/marker"
)

func TestLeadHasEveryMarkOfALineButNoFigureOfItsWords(t *testing.T) {
	for lead, words := range map[string]string{
		"":              "A bank must pay.",
		"9 (1) (a) ":    "A bank must pay.",
		"Article 4 1. ": "A bank must pay.",
		"(2) ":          "Article 5 applies.",
		"7. (1) ":       "30 days are allowed.",
	} {
		if got := marker.Lead(lead + words); got != len(lead) {
			t.Errorf("Lead(%q) = %d, want %d", lead+words, got, len(lead))
		}
	}
}

func TestCutGivesTheMarkThatOpensALine(t *testing.T) {
	for _, c := range []struct{ line, mark, cited, rest string }{
		{"(iia) the payer", "(iia)", "iia", "the payer"},
		{"(2.1) A bank", "(2.1)", "2.1", "A bank"},
		{"14.(1) Where", "14.", "14", "(1) Where"},
		{"45-ZA. Nominees", "45-ZA.", "45-ZA", "Nominees"},
		{"12 bis. Le registre", "12 bis.", "12 bis", "Le registre"},
		{"2-3-1 Access", "2-3-1", "2-3-1", "Access"},
		{"S 10.42 A bank", "S 10.42", "10.42", "A bank"},
		{"SYSC 7.1.8 G (1) A firm", "SYSC 7.1.8 G", "7.1.8", "(1) A firm"},
		{"• fees", "•", "", "fees"},
		{"SEC. 313. SHELL BANKS.", "SEC. 313.", "Section 313", "SHELL BANKS."},
		{"§ 165.T11-157 Zone", "§ 165.T11-157", "§ 165.T11-157", "Zone"},
		{"REGULATION – 9", "REGULATION – 9", "Regulation 9", ""},
		{"THE FOURTH SCHEDULE", "THE FOURTH SCHEDULE", "Fourth Schedule", ""},
		{"Załącznik nr 2", "Załącznik nr 2", "Załącznik 2", ""},
		{"Schedule of fees", "", "", "Schedule of fees"},
		{"Part Implementation", "", "", "Part Implementation"},
		{"IVV. Teil", "", "", "IVV. Teil"},
		{"e.g. a bank", "", "", "e.g. a bank"},
		{"10,000 dollars", "", "", "10,000 dollars"},
	} {
		mark, rest, _ := marker.Cut(c.line)
		if cited := cmp.Or(mark.Cited, mark.Name); mark.Text != c.mark || cited != c.cited || rest != c.rest {
			t.Errorf("Cut(%q) = %q cited as %q, then %q; want %q, %q, %q",
				c.line, mark.Text, cited, rest, c.mark, c.cited, c.rest)
		}
	}
}

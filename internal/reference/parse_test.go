package reference

import (
	"strings"
	"testing"

	"regstream/schemas"
)

// marked reads a text whose units are in [] and whose acts are in {}.
func marked(text string) (plain []rune, found []schemas.Reference) {
	for _, r := range text {
		switch r {
		case '[', '{':
			found = append(found, schemas.Reference{Span: schemas.Span{Start: len(plain)}, Type: map[rune]string{'[': Unit, '{': Act}[r]})
		case ']', '}':
			found[len(found)-1].End = len(plain)
		default:
			plain = append(plain, r)
		}
	}
	return plain, found
}

func TestAReferenceIsParsedIntoItsUnitTargetsAndInstrument(t *testing.T) {
	// The first reference's unit | targets | within | instrument | identifier.
	for text, want := range map[string]string{
		"[Article 13(1)] of {Directive (EU) 2015/849}":                 "article|13(1)||Directive (EU) 2015/849|32015L0849",
		"[Articles 10 to 12 and 18] of {Regulation (EU) No 1093/2010}": "article|10 11 12 18||Regulation (EU) No 1093/2010|32010R1093",
		"[Article 4], [point (18)], of {Directive 95/46/EC}":           "article|4||Directive 95/46/EC|31995L0046",
		"[point (a)] of [Article 2(1)] of the {GDPR}":                  "point|(a)|article 2(1)|GDPR|32016R0679",
		"[paragraph 2] and [Article 5] of the {GDPR}":                  "paragraph|2|||",
		"[paragraph 3] of this Article":                                "paragraph|3|||",
		"[paragraphs 4(1)(a)(i) and (b), (2) or 5]":                    "paragraph|4(1)(a)(i) 4(1)(b) 4(2) 5|||",
		"[sub-\nsections (h) to (j)] of the Act":                       "subsection|(h) (i) (j)||the Act|",
		"[points (iii) to (v)]":                                        "point|(iii) (iv) (v)|||",
		"[Chapters II–IV]":                                             "chapter|II III IV|||",
		"[paras 6.2-6.4]":                                              "paragraph|6.2 6.3 6.4|||",
		"[sections 5 to 9A]":                                           "section|5 to 9A|||",
		"[sections 1 to 900]":                                          "section|1 to 900|||",
		"[s.348] {FSMA}":                                               "section|348||FSMA|",
		"[Annex A]":                                                    "annex|A|||",
		"[SYSC 4.1.1 R]":                                               "|4.1.1||SYSC|",
		"[SYSC 7.1.2 R to SYSC 7.1.4 R]":                               "|7.1.2 7.1.3 7.1.4||SYSC|",
		"[Article 10] to [Article 14] of the {GDPR}":                   "article|10||GDPR|32016R0679",
		"[section 5-10]":                                               "section|5-10|||",
		"Subject to [Article 12], {Directive No 2009/65/EC} applies":   "article|12|||",
		"{Directive No 2009/65/EC}":                                    "|||Directive No 2009/65/EC|32009L0065",
		"the UK {GDPR}":                                                "|||GDPR|",
		"[17 CFR § 240.10b-5]":                                         "section|240.10b-5||17 CFR|17 CFR 240.10b-5",
		"[12 C.F.R. part 1005]":                                        "part|1005||12 CFR|12 CFR part 1005",
		"[50 U.S.C. 1701]":                                             "section|1701||50 U.S.C.|50 U.S.C. 1701",
		"[section 5318(g)] of [title 31], {United States Code}":        "section|5318(g)||31 U.S.C.|31 U.S.C. 5318(g)",
		"{Regulation (EU) 2016/2020}":                                  "|||Regulation (EU) 2016/2020|32016R2020",
		"{Regulation (EC) No 2006/2004}":                               "|||Regulation (EC) No 2006/2004|32004R2006",
		"{Regulation (EU) 2016/67917}":                                 "|||Regulation (EU) 2016/67917|",
		"{Regulation 12/2020}":                                         "|||Regulation 12/2020|",
	} {
		r := Parse(marked(text))[0]
		if got := strings.Join([]string{r.Unit, strings.Join(r.Targets, " "), r.Within, r.Instrument, r.Identifier}, "|"); got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func TestALaterReferenceTakesWhatAnEarlierOneSaid(t *testing.T) {
	found := Parse(marked("{Regulations (EU) No 1093/2010} and {(EU) No 1094/2010}, and [Article 4], [point (b)], of that Regulation"))
	if last := found[3]; last.Identifier != "32010R1094" || last.Within != "article 4" {
		t.Errorf("got %+v", last)
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"Articles 1 to (a) and", "§", "(", "12 CFR", "Part ( ) to ( )", "s. 1-", "to 5"} {
		f.Add(seed, " of the ", "Directive 0/0/EU")
	}
	f.Fuzz(func(t *testing.T, unit, between, act string) {
		plain := strings.NewReplacer("[", "", "]", "", "{", "", "}", "").Replace
		text, found := marked("[" + plain(unit) + "]" + plain(between) + "{" + plain(act) + "}[" + plain(unit) + "]")
		for _, r := range Parse(text, mend(text, found)) {
			if r.Start >= r.End || r.End > len(text) || (r.Type == Unit && len(r.Targets) == 0) {
				t.Errorf("got %+v", r)
			}
		}
	})
}

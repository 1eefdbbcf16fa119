package reference

import (
	"math/rand/v2"
	"strings"
	"testing"

	"regstream/schemas"
)

// marked reads a text whose units are in [] and whose acts are in {}.
func marked(text string) (plain []rune, found []schemas.Reference) {
	for _, r := range text {
		switch r {
		case '[', '{':
			kind := map[rune]string{'[': Unit, '{': Act}[r]
			found = append(found, schemas.Reference{Span: schemas.Span{Start: len(plain)}, Type: kind})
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
	for _, c := range [][2]string{
		{"[Article 13(1)] of {Directive (EU) 2015/849}", "article|13(1)||Directive (EU) 2015/849|32015L0849"},
		{
			"[Articles 10 to 12 and 18] of {Regulation (EU) No 1093/2010}",
			"article|10 11 12 18||Regulation (EU) No 1093/2010|32010R1093",
		},
		{"[Article 4], [point (18)], of {Directive 95/46/EC}", "article|4||Directive 95/46/EC|31995L0046"},
		{"[point (a)] of [Article 2(1)] of the {GDPR}", "point|(a)|article 2(1)|GDPR|32016R0679"},
		{"[paragraph 2] and [Article 5] of the {GDPR}", "paragraph|2|||"},
		{"[paragraph 3] of this Article", "paragraph|3|||"},
		{"[paragraphs 4(1)(a)(i) and (b), (2) or 5]", "paragraph|4(1)(a)(i) 4(1)(b) 4(2) 5|||"},
		{"[sub-\nsections (h) to (j)] of the Act", "subsection|(h) (i) (j)||the Act|"},
		{"[points (iii) to (v)]", "point|(iii) (iv) (v)|||"},
		{"[Chapters II–IV]", "chapter|II III IV|||"},
		{"[paras 6.2-6.4]", "paragraph|6.2 6.3 6.4|||"},
		{"[sections 5 to 9A]", "section|5 to 9A|||"},
		{"[sections 1 to 900]", "section|1 to 900|||"},
		{"[s.348] {FSMA}", "section|348||FSMA|"},
		{"[section eighty-four B]", "section|84B|||"},
		{"[Annex A]", "annex|A|||"},
		{"[SYSC 4.1.1 R]", "|4.1.1||SYSC|"},
		{"[SYSC 7.1.2 R to SYSC 7.1.4 R]", "|7.1.2 7.1.3 7.1.4||SYSC|"},
		{"[Article 10] to [Article 14] of the {GDPR}", "article|10||GDPR|32016R0679"},
		{"[section 5-10]", "section|5-10|||"},
		{"Subject to [Article 12], {Directive No 2009/65/EC} applies", "article|12|||"},
		{"{Directive No 2009/65/EC}", "|||Directive No 2009/65/EC|32009L0065"},
		{"the UK {GDPR}", "|||GDPR|"},
		{"[17 CFR § 240.10b-5]", "section|240.10b-5||17 CFR|17 CFR 240.10b-5"},
		{"[12 C.F.R. part 1005]", "part|1005||12 CFR|12 CFR part 1005"},
		{"[50 U.S.C. 1701]", "section|1701||50 U.S.C.|50 U.S.C. 1701"},
		{"[section 5318(g)] of [title 31], {United States Code}", "section|5318(g)||31 U.S.C.|31 U.S.C. 5318(g)"},
		{"{Regulation (EU) 2016/2020}", "|||Regulation (EU) 2016/2020|32016R2020"},
		{"{Regulation (EC) No 2006/2004}", "|||Regulation (EC) No 2006/2004|32004R2006"},
		{"{Regulation (EU) 2016/67917}", "|||Regulation (EU) 2016/67917|"},
		{"{Regulation 12/2020}", "|||Regulation 12/2020|"},
		{"[GEN Rule 5.3.24]", "rule|5.3.24||GEN|"},
		{"[Fifth Schedule] to the {Bank Act}", "schedule|5||Bank Act|"},
		{"[point (a)] of the [first subparagraph] of [Article 2]", "point|(a)|article 2||"},
		{"[second subparagraph] of [Article 2(1)]", "subparagraph|second|article 2(1)||"},
		{"[46 U.S.C. App. § 1705]", "section|1705||46 U.S.C. App.|46 U.S.C. App. 1705"},
		{"[44 U. S. C. 3501 note]", "section|3501 note||44 U.S.C.|44 U.S.C. 3501 note"},
		{"[section 4] of the principal Act", "section|4||the principal Act|"},
	} {
		r := Parse(marked(c[0]))[0]
		got := strings.Join([]string{r.Unit, strings.Join(r.Targets, " "), r.Within, r.Instrument, r.Identifier}, "|")
		if got != c[1] {
			t.Errorf("Parse(%q) = %s, want %s", c[0], got, c[1])
		}
	}
}

func TestRulesMendWhatTheTaggerGave(t *testing.T) {
	for _, c := range [][2]string{
		{
			"See the {VFA} Guidelines on Ferry Safety and Manning for details.",
			"VFA Guidelines on Ferry Safety and Manning",
		},
		{"Act in line with the {Ferry Safety} Guideline, as amended.", "Ferry Safety Guideline"},
		{"See VFA Circular Letter No. 04 of 2031 and Notice 63.", "VFA Circular Letter No. 04 of 2031|Notice 63"},
		{"It is in the Ships, Ports and Ferries Act 2031.", "Ships, Ports and Ferries Act 2031"},
		{"Follow the {Ferry Recommendations41} and the {Ferry Act (FYA)}.", "Ferry Recommendations|Ferry Act|FYA"},
		{"It is an offence under the FYA. The FYA applies.", "FYA|FYA"},
		{"Use the Night Deposit Facility ({NDF}) and a {ZIP Code}.", ""},
		{"Ask the {Ministry of Law} about {Data Localisation} now.", ""},
		{"See the FYA 2031 and the case at AIR 2031 SC 14.", "FYA 2031"},
		{"See [Principle 3.]1 and [Tables A4.1], A4.2 and A4.3.", "Principle 3.1|Tables A4.1, A4.2 and A4.3"},
		{"See [sections 4 and 5] and 30 days of grace.", "sections 4 and 5"},
		{"Hold [Tier 1] capital of {EUR 2000} under this [chapter. (2)] It applies.", ""},
		{"Act in line with the Ferry Safety policy document.", "Ferry Safety policy document"},
		{"See [Rule 3] ({Ferry Safety}).", "Rule 3"},
		{"It has the meaning given in the FYA, IFYA or DFYA.", "FYA|IFYA|DFYA"},
		{"Report under [section 14] of the AMLA.", "section 14|AMLA"},
		{
			"Follow the policy document on Ferry Safety, and the guidelines on fares.",
			"policy document on Ferry Safety",
		},
		{"See the Framework for Manning by Ferry Operators.", "Framework for Manning by Ferry Operators"},
		{"A firm referred to in (4) must tick box 2b.", "(4)|box 2b"},
		{"Tell the firm’s {FSO} of any sale in the {VFC}, or to the {DNFBP}.", ""},
		{"Keep sales under the {FTR} threshold, and keep the instructions ({IFU}).", ""},
		{"Obey the Ferry Services Act (FSA), and ask the FCA.", "Ferry Services Act|FSA"},
		{"Obey the Guidelines for Ferry Operators (FOs).", "Guidelines for Ferry Operators"},
		{"See [section 9], {FYC} and [section 5] of the {Fy.P.C}.", "section 9|FYC|section 5|Fy.P.C"},
		{"Under [section 9], {VFC} must reply.", "section 9"},
		{"[Section 9] of the FYA makes it an offence.", "Section 9|FYA"},
		{"Give the Crew Roll Directory (CRD) number.", ""},
		{
			"Comply with Federal {Ferry Safety Legislation} and the {Coastal Ferry} Crew Rules.",
			"Federal Ferry Safety Legislation|Coastal Ferry Crew Rules",
		},
		{"If an event in the {Ferry Rules happens}, stop.", "Ferry Rules"},
		{"See the Vale Port ({Night Sailing) Order 2031}.", "Vale Port (Night Sailing) Order 2031"},
		{
			"See the VFA Guidelines on manning of night ferries, which apply.",
			"VFA Guidelines on manning of night ferries",
		},
		{
			"See the {Vale Convention against Piracy and the Harbour Code}.",
			"Vale Convention against Piracy|Harbour Code",
		},
		{"{Free Harbour}: a port with no dues.", ""},
		{"Keep a log (see [paragraph 5.1), (b)] sign it, and pay the [standard 9]% rate.", "paragraph 5.1"},
		{"See [box 2a] or 2b, and [paragraph 4(a)] or (c).", "box 2a or 2b|paragraph 4(a) or (c)"},
		{"It is in [paragraph 4(a)], or (c) it is void.", "paragraph 4(a)"},
		{"Under Art. 12 and sub-rule (2), check the matters in (i); see 4.1.3.", "Art. 12|sub-rule (2)|(i)|4.1.3"},
	} {
		tagged, want := c[0], c[1]
		text, found := marked(tagged)
		var got []string
		for _, ref := range Parse(text, mend(text, found)) {
			got = append(got, ref.Text)
		}
		if strings.Join(got, "|") != want {
			t.Errorf("mend(%q) = %q, want %q", tagged, got, want)
		}
	}
}

func TestALaterReferenceTakesWhatAnEarlierOneSaid(t *testing.T) {
	found := Parse(marked("{Regulations (EU) No 1093/2010} and {(EU) No 1094/2010}, " +
		"and [Article 4], [point (b)], of that Regulation"))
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

func TestFixedFormsLieInAnyTextAndDoNotOverlap(t *testing.T) {
	words := strings.Fields(`the Bank Act Law of and ( ) (a) , . 2009 No 5 Fifth Schedule first paragraph GEN Rule title
		United States Code U.S.C. § note ‘ ’ Guidelines GDPR ISO under par İ - on Circular Notice FYA box1 /`)
	rng := rand.New(rand.NewPCG(21, 0))
	for range 3000 {
		text := ""
		for range rng.IntN(14) {
			word := words[rng.IntN(len(words))]
			text += []string{word, word, word, "[" + word + "]", "{" + word + " " + word + "}"}[rng.IntN(5)] + " "
		}
		plain, tagged := marked(text)
		end := 0
		for _, r := range Parse(plain, mend(plain, tagged)) {
			if r.Start < end || r.Start >= r.End || r.End > len(plain) {
				t.Fatalf("mend(%q) gave %+v after offset %d", text, r, end)
			}
			end = r.End
		}
	}
}

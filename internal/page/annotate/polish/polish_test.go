package polish

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestReferencesHaveTheirUnitTargetsAndAct(t *testing.T) {
	// Each reference's text | unit | targets | within | instrument | identifier.
	for text, want := range map[string][]string{
		"Art. 7. Przepisy art. 5 ust. 2–4 i 6 oraz ust. 8 pkt 1 lit. a i b stosuje się.": {
			"art. 5|article|5|||",
			"ust. 2–4 i 6|paragraph|2 3 4 6|article 5||",
			"ust. 8|paragraph|8|article 5||",
			"pkt 1|point|1|article 5 paragraph 8||",
			"lit. a i b|letter|a b|article 5 paragraph 8 point 1||",
		},
		"w art. 241{11} § 6 Kodeksu pracy zachowują moc": {
			"art. 241{11}|article|241{11}||Kodeksu pracy|",
			"§ 6|paragraph|6|article 241{11}|Kodeksu pracy|",
			"Kodeksu pracy||||Kodeksu pracy|",
		},
		"W ustawie z dnia 5 lipca 2001 r. o cenach (Dz.U. Nr 97) skreśla się zdanie drugie.": {
			"ustawie z dnia 5 lipca 2001 r. o cenach||||ustawie z dnia 5 lipca 2001 r. o cenach|",
			"zdanie drugie|sentence|2||ustawie z dnia 5 lipca 2001 r. o cenach|",
		},
		"zgodnie z rozporządzeniem nr 1223/2009": {
			"rozporządzeniem nr 1223/2009||||rozporządzeniem nr 1223/2009|32009R1223",
		},
		"o których mowa w ust. 1, 2) umowy o pracę w rozumieniu ustawy": {"ust. 1|paragraph|1|||"},
	} {
		var got []string
		for _, r := range References([]rune(text)) {
			fields := []string{r.Text, r.Unit, strings.Join(r.Targets, " "), r.Within, r.Instrument, r.Identifier}
			got = append(got, strings.Join(fields, "|"))
		}
		if !slices.Equal(got, want) {
			t.Errorf("References(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestTheTagDecidesAndOtherwiseTheText(t *testing.T) {
	for _, c := range []struct {
		text, tag string
		want      bool
	}{
		{"art. 5", "pl-PL", true},
		{"Przepis art. 5 ust. 2 stosuje się odpowiednio.", "en", false},
		{"Przepis art. 5 ust. 2 stosuje się odpowiednio.", "", true},
		{"The branch in Łódź and Wrocław must comply with Article 5 of the regulation.", "", false},
	} {
		if got := Is([]rune(c.text), c.tag); got != c.want {
			t.Errorf("Is(%q, %q) = %t, want %t", c.text, c.tag, got, c.want)
		}
	}
}

func TestReferencesLieInAnyTextAndDoNotOverlap(t *testing.T) {
	words := strings.Fields(`art. Art. ust. § lit. a i oraz 5 2a – , ) . ustawy o z dnia 1 maja 2001 r. Kodeksu karnego
		Prawo (Dz.U. rozporządzenia nr 12/2009 załącznik İ 𝟙 "`)
	rng := rand.New(rand.NewPCG(21, 0))
	for range 2000 {
		var text []rune
		for range rng.IntN(12) {
			text = append(text, []rune(words[rng.IntN(len(words))]+" ")...)
		}
		end := 0
		for _, r := range References(text) {
			if r.Start < end || r.Start >= r.End || r.End > len(text) {
				t.Fatalf("References(%q) gave %+v after offset %d", string(text), r, end)
			}
			end = r.End
		}
	}
}

func TestTheUnitsOfAnAmendmentAreInTheAmendedAct(t *testing.T) {
	const act = "ustawie z dnia 5 maja 2031 r. o promach"
	for text, want := range map[string]string{
		"Art. 9. W " + act + " (Dz.U. poz. 7) w art. 2 skreśla się ust. 3.":           act,
		"Art. 9. W " + act + " (Dz.U. poz. 7) mowa o promach, a w ust. 3 o łodziach.": "",
	} {
		found := References([]rune(text))
		if got := found[len(found)-1].Instrument; got != want {
			t.Errorf("References(%q) puts the last unit in %q, want %q", text, got, want)
		}
	}
}

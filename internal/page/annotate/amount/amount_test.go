package amount

import (
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
)

func TestAnAmountHasItsValueAndUnit(t *testing.T) {
	for _, c := range []struct{ text, jurisdiction, want string }{
		{"over Rs. 5 crore", "IN", "Rs. 5 crore=50000000 INR"},
		{"over Rs.1,00,000", "PK", "Rs.1,00,000=100000 PKR"},
		{"one lakh twenty-five thousand rupees", "IN", "one lakh twenty-five thousand rupees=125000 INR"},
		{"EUR 10 000 or more", "", "EUR 10 000=10000 EUR"},
		{"1.000.000 euros", "", "1.000.000 euros=1000000 EUR"},
		{"in 2020 USD500", "", "USD500=500 USD"},
		{"£2.5m", "", "£2.5m=2500000 GBP"},
		{"a $5 fee", "CA", "$5=5 CAD"},
		{"a $5 fee", "US-CA", "$5=5 USD"},
		{"a $5 fee", "", "$5=5 "},
		{"S$20,000 or US$ 3 million", "SG", "S$20,000=20000 SGD; US$ 3 million=3000000 USD"},
		{"one hundred dollars ($100)", "US", "one hundred dollars ($100)=100 USD"},
		{"ﬁve million shillings", "KE", "ﬁve million shillings=5000000 KES"},
		{"two hundred and ten thousand penalty units", "", "two hundred and ten thousand penalty units=210000 units"},
		{"2,5 % or ten per centum", "", "2,5 %=2.5 %; ten per centum=10 %"},
		{"one-half of one percent", "", "one-half of one percent=0.5 %"},
		{"twenty (20) per cent", "", "twenty (20) per cent=20 %"},
		{"between 5 and 10 per cent", "", "5=5 %; 10 per cent=10 %"},
		{"$5 " + strings.Repeat("billion ", 40), "US", "$5 billion billion=5000000000000000000 USD"},
		{"a load of 500 pounds", "US", ""},
		{"ALL 5 units in Article 5", "", ""},
	} {
		var got []string
		for _, a := range Find([]rune(c.text), c.jurisdiction) {
			got = append(got, a.Text+"="+strconv.FormatFloat(a.Value, 'f', -1, 64)+" "+a.Unit)
		}
		if strings.Join(got, "; ") != c.want {
			t.Errorf("Find(%q, %q) = %q, want %q", c.text, c.jurisdiction, got, c.want)
		}
	}
}

func TestAmountsLieInAnyTextAndDoNotOverlap(t *testing.T) {
	words := strings.Fields("$ US EUR Rs . % 5 000 1,5 ½ one half a and of hundred million ( ) per cent between to only İ")
	rng := rand.New(rand.NewPCG(21, 0))
	for range 5000 {
		var text []rune
		for range rng.IntN(12) {
			text = append(text, []rune(words[rng.IntN(len(words))]+" ")...)
		}
		end := 0
		for _, a := range Find(text, "US") {
			if a.Start < end || a.Start >= a.End || a.End > len(text) {
				t.Fatalf("Find(%q) gave %+v after offset %d", string(text), a, end)
			}
			end = a.End
		}
	}
}

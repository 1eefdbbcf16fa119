package amount

import (
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/currency"
	"golang.org/x/text/language"

	"regstream/internal/page/annotate/prose"
)

var (
	dollars   = strings.Fields("USD CAD AUD NZD SGD HKD TWD BBD BMD BSD BZD BND FJD GYD JMD KYD LRD NAD TTD XCD")
	pesos     = strings.Fields("MXN PHP ARS CLP COP DOP UYU")
	rupees    = strings.Fields("INR PKR LKR NPR MUR SCR")
	shillings = strings.Fields("KES TZS UGX SOS")
	pounds    = strings.Fields("GBP EGP GIP LBP SDG SSP")
	dirhams   = strings.Fields("AED MAD")
	riyals    = strings.Fields("SAR QAR OMR YER IRR")
	dinars    = strings.Fields("BHD KWD JOD IQD DZD TND LYD RSD")
	francs    = strings.Fields("CHF XOF XAF RWF BIF CDF")
	crowns    = strings.Fields("SEK NOK DKK ISK CZK")
	kwachas   = strings.Fields("ZMW MWK")
)

// names gives the currencies that a word or a sign can mean, in the singular.
var names = map[string][]string{
	"$": slices.Concat(dollars, pesos), "dollar": dollars, "peso": pesos, "rupee": rupees, "₨": rupees,
	"shilling": shillings, "£": pounds, "pound": pounds, "dirham": dirhams, "riyal": riyals, "rial": riyals,
	"dinar": dinars, "franc": francs, "kronor": crowns, "kroner": crowns, "kwacha": kwachas, "¥": {"JPY", "CNY"},
	"€": {"EUR"}, "euro": {"EUR"}, "₹": {"INR"}, "₦": {"NGN"}, "naira": {"NGN"}, "₱": {"PHP"}, "₩": {"KRW"},
	"yen": {"JPY"}, "yuan": {"CNY"}, "renminbi": {"CNY"}, "ringgit": {"MYR"}, "rand": {"ZAR"}, "baht": {"THB"},
	"taka": {"BDT"}, "cedi": {"GHS"}, "pula": {"BWP"}, "rupiah": {"IDR"}, "zloty": {"PLN"}, "zł": {"PLN"},
}

// abbreviations stand before a number, and are written just so.
var abbreviations = map[string][]string{
	"Rs": rupees, "Re": rupees, "Sh": shillings, "Shs": shillings, "KSh": {"KES"}, "Ksh": {"KES"}, "Kshs": {"KES"},
	"KShs": {"KES"}, "Dh": dirhams, "Dhs": dirhams, "RM": {"MYR"}, "RMB": {"CNY"}, "Tk": {"BDT"}, "Rp": {"IDR"},
}

// localLetters mean a currency only in its own country, and only when they are joined to the number.
var localLetters = map[string][]string{"K": kwachas, "R": {"ZAR"}, "N": {"NGN"}, "P": {"PHP", "BWP"}}

// countries gives the currency of the country that stands before a sign or a name: "S$", "Canadian dollars".
var countries = map[string]string{
	"us": "USD", "u . s .": "USD", "united states": "USD", "american": "USD", "c": "CAD", "ca": "CAD", "can": "CAD",
	"cdn": "CAD", "canadian": "CAD", "a": "AUD", "au": "AUD", "australian": "AUD", "nz": "NZD", "new zealand": "NZD",
	"s": "SGD", "sg": "SGD", "singapore": "SGD", "hk": "HKD", "hong kong": "HKD", "nt": "TWD", "r": "BRL", "ec": "XCD",
	"indian": "INR", "pakistani": "PKR", "sri lankan": "LKR", "kenya": "KES", "kenyan": "KES", "uganda": "UGX",
	"tanzanian": "TZS", "swiss": "CHF", "uae": "AED", "saudi": "SAR", "qatari": "QAR", "bahraini": "BHD",
	"kuwaiti": "KWD", "egyptian": "EGP", "british": "GBP", "japanese": "JPY", "philippine": "PHP", "mexican": "MXN",
	"zambian": "ZMW", "swedish": "SEK", "danish": "DKK", "norwegian": "NOK",
}

var (
	countryNames = prose.PhrasesOf(strings.Join(slices.Collect(maps.Keys(countries)), ","))
	// ISO 4217 has these, but in English text they are words, or the initials of something else.
	notCodes = prose.SetOf("all top cup try gel pen mad sos bob mop bam cop amd xxx ats csd sit mtl arm cve bel iep")
)

// homeCurrency takes a country's ISO 3166 code, alone or as in US-CA.
func homeCurrency(jurisdiction string) string {
	country, _, _ := strings.Cut(strings.ToUpper(jurisdiction), "-")
	switch country {
	case "EU":
		return "EUR"
	case "UK":
		return "GBP"
	}
	region, err := language.ParseRegion(country)
	if err != nil {
		return ""
	}
	unit, ok := currency.FromRegion(region)
	if !ok {
		return ""
	}
	return unit.String()
}

// settle chooses among the currencies that a sign or a name can mean, and gives "" if it can't.
func (r reader) settle(candidates []string) string {
	switch {
	case slices.Contains(candidates, r.home):
		return r.home
	case len(candidates) == 1, candidates[0] == "GBP":
		return candidates[0]
	case candidates[0] == "USD" && r.home != "":
		return "USD" // in a country that has no dollar of its own
	}
	return ""
}

func (r reader) isCode(i int) bool {
	word := r.Text(i)
	if len(word) != 3 || word != strings.ToUpper(word) || (notCodes[r.At(i)] && word != r.home) {
		return false
	}
	_, err := currency.ParseISO(word)
	return err == nil
}

// currencyBefore reads a currency that may stand before a number, and gives the word after it.
func (r reader) currencyBefore(i int) (unit string, end int, ok bool) {
	if candidates := abbreviations[r.Text(i)]; candidates != nil {
		if r.At(i+1) == "." {
			return r.settle(candidates), i + 2, true
		}
		return r.settle(candidates), i + 1, true
	}
	if slices.Contains(localLetters[r.Text(i)], r.home) && r.Touches(i+1) && len(r.At(i+1)) > 2 {
		return r.home, i + 1, true
	}
	unit, end, ok = r.currencyAfter(i)
	if ok && r.isCode(i) && r.At(end) == "$" {
		end++
	}
	isName := r.IsWord(end-1) && !r.isCode(end-1)
	return unit, end, ok && (!isName || r.HasCapital(end-1) || r.At(end-1) == "rupees")
}

// currencyAfter reads a currency's code, sign or name, with its country if it has one, and gives the word after it.
func (r reader) currencyAfter(i int) (unit string, end int, ok bool) {
	if r.isCode(i) {
		return r.Text(i), i + 1, true
	}
	length := r.Starting(countryNames, i)
	name := i + length
	candidates := names[strings.TrimSuffix(r.At(name), "s")]
	if candidates == nil {
		return "", i, false
	}
	if length > 0 {
		// "A$5" is Australian, and "a $5 fee" is not.
		isLetter := length == 1 && len(r.At(i)) == 1 || r.At(i) == "can"
		return r.country(i, name), name + 1, r.HasCapital(i) && (!isLetter || r.Touches(name))
	}
	if !strings.HasPrefix(r.At(i), "pound") {
		return r.settle(candidates), i + 1, true
	}
	if r.At(i+1) == "sterling" {
		return "GBP", i + 2, true
	}
	return r.home, i + 1, slices.Contains(pounds, r.home) // elsewhere it is a weight
}

func (r reader) country(start, end int) string {
	var words []string
	for i := start; i < end; i++ {
		words = append(words, r.At(i))
	}
	return countries[strings.Join(words, " ")]
}

package reference

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"regstream/schemas"
)

// shortNames are those that mean one act wherever they are used. CRR, for one, is also India's cash reserve ratio.
var shortNames = map[string]string{
	"GDPR": "32016R0679", "General Data Protection Regulation": "32016R0679", "DORA": "32022R2554", "MiCA": "32023R1114", "MiCAR": "32023R1114",
	"PSD2": "32015L2366", "MiFID II": "32014L0065", "MiFIR": "32014R0600", "EMIR": "32012R0648", "AIFMD": "32011L0061", "SFDR": "32019R2088",
}

var celexTypes = map[string]string{"directive": "L", "regulation": "R", "decision": "D", "framework decision": "F", "recommendation": "H"}

// celex gives an EU act's number in EUR-Lex, or "". One in a list, such as "(EU) No 1094/2010", has the type of the
// act before it.
func celex(name string, before *schemas.Reference) string {
	m := euAct.FindStringSubmatch(name)
	if m == nil {
		return shortNames[name]
	}
	kind, year, number := celexTypes[strings.ToLower(m[1])], m[4], m[5]
	if kind == "" && before != nil && before.Identifier != "" && strings.HasPrefix(name, m[0]) {
		kind = before.Identifier[5:6]
	}
	// Until 2015, a regulation's year came last, and its number had a "No".
	first, _ := fullYear(year)
	if _, ok := fullYear(number); ok && ((m[3] != "" && kind != "L") || first == 0 || (kind == "R" && first < 2015)) {
		year, number = number, year
	}
	// With no sign of the EU, only a number as high as the EU's will do.
	if full, ok := fullYear(year); ok && kind != "" && (cmp.Or(m[2], m[6]) != "" || len(number) >= 3) {
		return fmt.Sprintf("3%d%s%04s", full, kind, number)
	}
	return ""
}

func fullYear(text string) (year int, ok bool) {
	if year, _ = strconv.Atoi(text); len(text) == 2 {
		year += 1900
	}
	if year < 1952 || year >= 2100 {
		return 0, false
	}
	return year, true
}

func codeTitle(title string, statutes bool) string {
	if statutes {
		return title + " U.S.C."
	}
	return title + " CFR"
}

// codeIdentifier cites a unit of the CFR or the US Code.
func codeIdentifier(r *schemas.Reference) string {
	if r.Unit != "section" {
		return strings.Join(strings.Fields(r.Instrument+" "+r.Unit+" "+strings.Join(r.Targets, ", ")), " ")
	}
	return strings.TrimSpace(r.Instrument + " " + strings.Join(r.Targets, ", "))
}

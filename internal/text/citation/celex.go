// Package citation reads the numbers that laws are cited by: an EU act's, and a list or a range of units.
package citation

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// shortNames are those that mean one act wherever they are used. CRR, for one, is also India's cash reserve ratio.
var shortNames = map[string]string{
	"GDPR": "32016R0679", "General Data Protection Regulation": "32016R0679", "DORA": "32022R2554",
	"MiCA": "32023R1114", "MiCAR": "32023R1114", "PSD2": "32015L2366", "MiFID II": "32014L0065",
	"MiFIR": "32014R0600", "EMIR": "32012R0648", "AIFMD": "32011L0061", "SFDR": "32019R2088",
	"AMLD4": "32015L0849", "4AMLD": "32015L0849", "Fourth Money Laundering Directive": "32015L0849",
	"Fourth Anti-Money Laundering Directive": "32015L0849", "AMLD5": "32018L0843", "5AMLD": "32018L0843",
	"Fifth Money Laundering Directive": "32018L0843", "Fifth Anti-Money Laundering Directive": "32018L0843",
	"AMLR": "32024R1624", "NIS2": "32022L2555", "NIS 2 Directive": "32022L2555", "NIS2 Directive": "32022L2555",
	"Solvency II Directive": "32009L0138", "CRD IV": "32013L0036", "Capital Requirements Regulation": "32013R0575",
	"BRRD": "32014L0059", "eIDAS Regulation": "32014R0910", "UCITS Directive": "32009L0065",
	"Digital Operational Resilience Act": "32022R2554",
}

var celexTypes = map[string]string{
	"directive": "L", "regulation": "R", "decision": "D", "framework decision": "F", "recommendation": "H",
}

var euAct = regexp.MustCompile(`(?i)(?:\b(directive|regulation|framework decision|decision|recommendation)s? )?` +
	`(?:\((EU|EC|EEC|Euratom|CFSP)(?:, ?\w+)?\) ?)?(No\.? ?)?\b([0-9]{1,4})/ ?([0-9]{1,4})\b` +
	`(/ ?(?:EU|EC|EEC|JHA|CFSP|Euratom))?`)

// IsShortName reports whether a name, such as GDPR, stands for an EU act.
func IsShortName(name string) bool { return shortNames[name] != "" }

// CELEX gives an EU act's number in EUR-Lex, or "". An act in a list, such as "(EU) No 1094/2010", has the type of
// the one before it. previous is that one's CELEX number, or "".
func CELEX(name, previous string) string {
	found := euAct.FindStringSubmatch(name)
	if found == nil {
		return shortNames[strings.TrimPrefix(name, "EU ")]
	}
	kind := celexTypes[strings.ToLower(found[1])]
	if kind == "" && previous != "" && strings.HasPrefix(name, found[0]) {
		kind = previous[5:6]
	}
	year, number := fullYear(found[4]), found[5]
	// Until 2015, a regulation's year came last, and its number had a "No".
	yearIsLast := (found[3] != "" && kind != "L") || year == 0 || (kind == "R" && year < 2015)
	if yearIsLast && fullYear(number) != 0 {
		year, number = fullYear(number), found[4]
	}
	// With no sign of the EU, only a number as high as the EU's will do.
	isEU := found[2] != "" || found[6] != "" || len(number) >= 3
	if year == 0 || kind == "" || !isEU {
		return ""
	}
	return fmt.Sprintf("3%d%s%04s", year, kind, number)
}

// fullYear gives 0 for a number that is no year of an EU act.
func fullYear(digits string) int {
	year, _ := strconv.Atoi(digits)
	if len(digits) == 2 {
		year += 1900
	}
	if year < 1952 || year >= 2100 {
		return 0
	}
	return year
}

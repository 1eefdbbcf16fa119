package duty

import (
	"strings"
	"unicode"
)

// A party is known by the last word of its name, in the singular.
var (
	firms = setOf(`firm bank institution entity company undertaking provider issuer insurer reinsurer licensee dealer broker broker-dealer intermediary
		lender creditor servicer association corporation business organisation organization operator participant counterparty offeror distributor
		manufacturer controller processor custodian depositary depository exchange fund trust union society house venue platform casino applicant
		registrant agent branch subsidiary parent group moneylender pawnbroker acquirer merchant originator sponsor arranger administrator repository
		member vendor supplier contractor adviser advisor advisors collector facility partnership enterprise employer underwriter transmitter remitter
		ccp csd aifm ucits psp aspsp pisp aisp casp vasp dnfbp fi nbfc adi frfi`)
	authorities = setOf(`authority state country jurisdiction commission commissioner minister ministry secretary superintendent supervisor regulator court judge
		justice tribunal council parliament government agency bureau centre center registrar governor treasury department overseer ombudsman inspector
		police constable president congress comptroller examiner prosecutor general college magistrate forum legislature assessor office
		eba esma eiopa esa ecb esrb amla enisa fiu fatf fca pra hmrc ofsi sec cftc finra fincen ofac occ fdic cfpb ncua osfi fintrac apra asic austrac
		mas hkma sfc sebi rbi irdai bnm sbp sama cbuae dfsa fsra cssf bafin finma nca csirt edpb ceiops cesr cma fsa`)
	individuals = setOf(`individual officer director employee manager management staff personnel auditor actuary executive chair chairperson chairman
		consumer representative shareholder accountant lawyer notary practitioner mlro ciso ceo cco cro head signatory liquidator trustee`)
	anyParty = setOf(`person you party client customer user payer payee holder owner borrower investor recipient sender beneficiary committee board body
		whoever anyone everyone one applicant defendant subject`)
	things       = setOf("str sar ctr cdd edd ecdd sdd kyc aml ict it bcp sla mou")
	centralBanks = setOf("canada england japan korea israel thailand italy spain mauritius ghana")
	publicWords  = setOf(`central reserve supervisory regulatory competent public enforcement police customs national federal european joint intelligence governing peace authorized authorised`)
)

// sortOf says whether a name is a party's, and of what type. before is the word in front of the name.
func sortOf(name []word, before string) (kind string, isParty bool) {
	last := name[len(name)-1]
	head, previous := singular(last.lower), ""
	if len(name) > 1 {
		previous = name[len(name)-2].lower
	}
	plural := strings.HasSuffix(last.text, "s")
	switch {
	case head == "bank" && (previous == "central" || previous == "reserve" || (previous == "state" && last.text == "Bank")),
		(head == "officer" || head == "body" || head == "unit" || head == "committee") && publicWords[previous],
		len(name) == 1 && before == "the" && (last.text == "Board" || last.text == "Director" || last.text == "Corporation"):
		return "authority", true
	case head == "board" && (previous == "executive" || previous == "general"), individuals[head] && authorities[previous] && previous != "general":
		return "authority", true
	case last.lower == "funds" && previous != "mutual" && previous != "investment" && previous != "pension", head == "office" && last.text != "Office", things[last.lower] || things[head]:
		return "", false
	case head == "general" && previous == "", head == "management" && previous != "" && previous != "senior" && previous != "executive", head == "subject" && previous != "data", head == "one" && before != "no":
		return "", false
	case head == "body" && previous == "management", head == "board", head == "person" && previous == "natural", head == "subject":
		return "individual", true
	case head == "person" && (previous == "legal" || previous == "relevant" || previous == "regulated"), head == "committee", head == "agency" && previous == "rating", head == "party" && previous == "third":
		return "firm", true
	case firms[head] || firms[last.lower]:
		return "firm", true
	case authorities[head] || authorities[last.lower]:
		return "authority", true
	case individuals[head]:
		return "individual", true
	case anyParty[head]:
		return "", true
	case isInitials(strings.TrimSuffix(last.text, "s")):
		// There is one of a regulator, and many of what it regulates.
		if plural || determiners[before] {
			return "firm", true
		}
		return "", len(name) == 1
	}
	return "", false
}

func singular(noun string) string {
	switch {
	case strings.HasSuffix(noun, "ies"):
		return noun[:len(noun)-3] + "y"
	case strings.HasSuffix(noun, "sses"), strings.HasSuffix(noun, "ches"):
		return noun[:len(noun)-2]
	case strings.HasSuffix(noun, "ss"):
		return noun
	}
	return strings.TrimSuffix(noun, "s")
}

func isInitials(text string) bool {
	return len(text) >= 2 && len(text) <= 6 && !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsUpper(r) })
}

package duty

import (
	"strings"
	"unicode"

	"regstream/internal/page/annotate/prose"
	"regstream/internal/text/marker"
	"regstream/schemas"
)

// A party is known by the last word of its name, in the singular.
var (
	firms = prose.SetOf(`firm bank institution entity company undertaking provider issuer insurer reinsurer licensee
		dealer broker broker-dealer intermediary lender creditor servicer association corporation business organisation
		organization operator participant counterparty offeror distributor manufacturer controller processor custodian
		depositary depository exchange fund trust union society house venue platform casino applicant registrant agent
		branch subsidiary parent group moneylender pawnbroker acquirer merchant originator sponsor arranger administrator
		repository member vendor supplier contractor adviser advisor collector partnership enterprise employer
		underwriter transmitter remitter fiduciary clearinghouse correspondent importer exporter carrier producer trader
		retailer wholesaler seller deployer developer establishment laboratory utility hospital landlord promoter assessor
		filer analyst agency warrantor ccp csd aifm ucits psp aspsp pisp aisp casp vasp dnfbp fi nbfc adi frfi
		associate designer investigator consultant tester professional expert adjuster surveyor refiner
		cooperative co-operative charity dealership franchisee subcontractor sub-contractor sub-processor shipper airline
		pharmacy clinic school university banker financier lessor mortgagee builder installer repairer exhibitor
		affiliate changer stockbroker brokerage marketplace workshop factory packer outlet syndicate
		coverholder concessionaire proprietor permittee headquarters sacco dfi mfi mfb nbfi emi pso msb mto tpp amc fmi
		npo ngo`)
	// Those who run a firm or act for it.
	officers = prose.SetOf(`officer director manager management staff personnel auditor actuary executive partner
		accountant lawyer notary counsel practitioner board mlro ciso ceo cco cro cfo coo cio cto dpo bod
		liquidator trustee receiver engineer doctor pharmacist physician instructor`)
	authorities = prose.SetOf(`authority state country jurisdiction commission commissioner minister
		ministry secretary superintendent supervisor regulator court judge justice tribunal council parliament
		government bureau centre center registrar governor treasury department division overseer ombudsman inspector
		inspectorate police constable president congress comptroller examiner prosecutor general college magistrate
		forum legislature office directorate administration municipality county sheriff official prosecution cabinet
		senate assembly we chairperson governor-general ruler majesty crown premier mayor arbitrator adjudicator
		panel coroner`)
	regulators = prose.SetOf(`eba esma eiopa esa ecb esrb amla enisa fiu fatf fca pra hmrc ofsi sec
		cftc finra fincen ofac occ fdic cfpb ncua osfi fintrac apra asic austrac mas hkma sfc sebi rbi irdai bnm sbp
		sama cbuae dfsa fsra cssf bafin finma nca csirt edpb ceiops cesr cma fsa ifsca olaf echa uidai eppo ftc irs
		hhs fda epa osha ico cra frb imf iosco bcbs fsb un eu eea
		cbn cbk cbb cbsl cbe qcb bsp ojk bot nrb rbnz sarb fsca fic amlc secp pfrda fma afm dnb amf acpr consob cnmv knf
		mfsa cysec cima bma jfsc gfsc fsc pboc csrc jfsa fcc ferc faa ofcom ofgem accc oaic pdpc cnil
		bundesbank riksbank sentral`)
	individuals = prose.SetOf(`individual employee worker consumer you shareholder representative
		signatory driver pedestrian passenger patient tenant resident citizen minor child spouse victim survivor
		guardian student voter principal beneficiary subject chair chairman head elector candidate pilot trainee apprentice
		visitor heir witness policyholder cardholder depositor complainant claimant nominee testator customer client borrower
		holder`)
	anyParty = prose.SetOf(`person party user payer payee owner investor recipient sender committee body whoever
		whosoever anyone everyone defendant taxpayer occupier purchaser buyer insider stakeholder delegate debtor
		guarantor appellant plaintiff requester requestor offender lessee transferor transferee assignee`)
	// These look like a party's initials or like a doer, and are neither.
	things = prose.SetOf(`str sar ctr cdd edd ecdd sdd kyc aml ict it bcp sla mou api order paper transfer number letter
		register matter chapter factor error sector indicator summary guarantee warrant grant list fee waiver offer
		answer other water power computer server meter filter buffer parameter identifier trigger cover charter ledger
		container trailer layer reminder disclaimer header folder tender quarter manner border floor door behavior
		sensor monitor motor plant variant covenant degree decree checklist glossary salary library boundary former latter
		prior later thereafter together refer enter pursuant sewer closer faq sow pep pan
		ubo tm rba sop vpn otp pin atm gmp crr lcr kpi kri rto rpo`)
	// The countries whose central bank is the "Bank of" that country.
	centralBanks = prose.SetOf(`albania algeria botswana canada england estonia finland france ghana greece guyana
		indonesia israel italy jamaica japan korea latvia lithuania malaysia mauritius mexico mongolia mozambique namibia
		papua portugal russia sierra slovenia spain tanzania thailand uganda zambia`)
	// These make an officer, a board or a body a public one.
	publicWords = prose.SetOf(`central reserve supervisory regulatory competent public enforcement police customs
		national federal european joint intelligence peace labour labor revenue tax immigration health traffic nodal
		adjudicating investigating government governmental state monetary electoral returning review assessing
		judicial parliamentary standing`)
	// These make a person or a holder a firm.
	firmWords = prose.SetOf(`legal relevant regulated authorised authorized licensed registered obliged reporting
		accountable taxable zone permit licence license authorisation approval certificate`)
	controls        = prose.SetOf("compliance audit risk quality control security it technology operations")
	ownedByFirms    = prose.SetOf("model system process risk data asset business application information product")
	ofManagement    = prose.SetOf("senior executive top bank branch line middle")
	naturalWords    = prose.SetOf("natural young underage")
	stateBanks      = prose.SetOf("state national people's people’s bangladesh rastra")
	privateAgencies = prose.SetOf("rating employment reporting collection reference travel estate recruitment clearing")
	// What only a party does. They show that a name which no list has is a party's.
	acts = prose.SetOf(`ensure notify inform submit keep maintain establish take assess report consider conduct review
		adopt implement comply pay file publish obtain retain record verify monitor develop prepare appoint send give
		make disclose request demand decide determine approve refuse revoke suspend impose issue investigate
		perform carry undertake exercise furnish deliver provide document evaluate identify put seek manage test use
		designate register sell engage enter appeal recover terminate charge collect cooperate consult communicate
		check understand satisfy demonstrate act inspect respond endeavour proceed display accept refrain avoid adhere
		observe follow formulate devise disburse lend grant freeze block screen reconcile
		calculate classify disseminate advise explain acknowledge refund reimburse settle train assign oversee supervise
		enforce cease confirm certify declare sign examine analyse analyze update`)
	onlyPartiesDo = prose.SetOf(`notify inform submit pay file appoint send publish investigate furnish consult
		cooperate endeavour lodge`)
	// A name with capitals is a party's if it does one of these, unless it is a text's or a system's.
	namedPartiesDo = prose.SetOf(`adopt maintain retain keep verify report review conduct obtain agree decide approve
		prepare develop implement monitor assess test inspect ascertain exercise undertake issue`)
	texts = prose.SetOf(`act law code regulation rule policy plan framework agreement report system application app
		software solution programme program procedure process standard guideline circular notice scheme`)
	// Things do these more often than parties.
	thingsDo     = prose.SetOf("include cover apply address specify state describe reflect remain exceed set vary")
	onlyThingsDo = prose.SetOf("contain consist expire come comprise result")
	// In a text that has one of these, "the Board" is a firm's.
	governance = prose.SetOf(`should management directors appetite strategy strategies oversight oversee policy policies
		framework shareholders culture`)
	// In a text that has one of these, and none of those, it is one that a statute sets up.
	statutory = prose.SetOf(`act section subsection sub-section article chapter title regulations rule order orders
		penalty penalties inquiry hearing appeal proceeding proceedings prescribe prescribed government minister council
		commission gazette notification person licence license directions powers opinion`)
	// A bank that has one of these is no central bank.
	ofCommercialBank = prose.PhrasesOf(`its customer, its customers, its client, its clients, its branches, its board,
		its staff, its employees, its subsidiaries, its capital, its internal, its risk`)
	legislature = prose.SetOf("parliament house senate congress legislature")
)

// IsParty reports whether some initials, in lower case, are those of a well-known public body, sort of firm or officer.
func IsParty(initials string) bool {
	one := singular(initials)
	return regulators[initials] || regulators[one] || firms[one] || officers[one]
}

// kindOf gives the type of a name, if the lists know it for a party's.
func (r reader) kindOf(start, end int) (kind string, known bool) {
	last := end - 1
	head, previous := r.head(end), ""
	if last > start {
		previous = r.At(last - 1)
	}
	switch {
	case r.isNoParty(last, head, previous):
		return "", false
	case r.isPublic(start, last, head, previous):
		return schemas.ActorAuthority, true
	case head == "person" && naturalWords[previous], head == "parent" && r.At(end+1) == "guardian":
		return schemas.ActorIndividual, true
	case head == "person" && previous == "legal" && r.At(last-3) == "natural":
		return "", true
	case firms[head], firms[r.At(last)], officers[head], r.isPrivate(last, head, previous), r.pairsAFirm(last):
		return schemas.ActorFirm, true
	case authorities[head], regulators[head], regulators[r.At(last)]:
		return schemas.ActorAuthority, true
	case individuals[head]:
		return schemas.ActorIndividual, true
	}
	return "", anyParty[head] || (head == "one" && r.At(start-1) == "no")
}

// pairsAFirm is true of "bank/DFI" and "investigator/institution".
func (r reader) pairsAFirm(i int) bool {
	first, second, isPair := strings.Cut(r.At(i), "/")
	return isPair && (firms[singular(first)] || firms[singular(second)])
}

// isNoParty is true of a party's word in another sense: "funds", "risk management".
func (r reader) isNoParty(last int, head, previous string) bool {
	switch head {
	case "fund":
		return r.At(last) == "funds" && previous != "mutual" && previous != "investment" && previous != "pension"
	case "office", "administration":
		return !r.HasCapital(last) && previous != "head"
	case "general":
		return previous == ""
	case "management":
		return previous != "" && !ofManagement[previous] && !prose.IsPossessive(previous)
	case "subject", "principal":
		return previous != "data"
	case "undertaking":
		return previous == "voluntary" || previous == "written"
	case "panel":
		return previous == "control" || previous == "solar" || previous == "display"
	}
	return false
}

// isPrivate is true of a name that is a firm's, though its last word alone would not be.
func (r reader) isPrivate(last int, head, previous string) bool {
	switch head {
	case "person", "holder":
		// An "authorised person" is as often an inspector, unless it is a defined term.
		isLicensed := firmWords[previous] && (previous != "authorised" || r.HasCapital(last))
		return isLicensed || (r.At(last+1) == "in" && r.At(last+2) == "charge")
	case "body":
		return previous != ""
	case "function", "team", "unit", "department", "division":
		return r.Has(controls, last-2, last)
	case "audit":
		return previous == "internal"
	case "office":
		return previous == "head"
	case "owner":
		return ownedByFirms[previous]
	case "party":
		return previous == "counter" || previous == "responsible"
	case "public":
		return previous == "notary"
	}
	return head == "committee"
}

// isPublic is true of a name that is an authority's, though its last word alone would not be.
func (r reader) isPublic(start, last int, head, previous string) bool {
	isTitle := last == start && r.At(start-1) == "the" && r.HasCapital(last) && r.At(last) == head
	hasPublicWord := r.Has(publicWords, start, last) || regulators[previous] ||
		(authorities[previous] && previous != "general")
	switch head {
	case "bank":
		isNamed := stateBanks[previous] && r.Text(last) == "Bank"
		return previous == "central" || previous == "reserve" || isNamed || (isTitle && r.isCentralBank(last))
	case "agency":
		return !privateAgencies[previous]
	case "officer":
		return hasPublicWord || previous == "authorised" || previous == "authorized" || previous == ""
	case "board":
		isAgencyBoard := previous == "executive" || previous == "general" || previous == "agency"
		return (isTitle && r.isStatutoryBoard(last)) || hasPublicWord || isAgencyBoard
	case "director", "corporation", "committee", "chair", "administrator", "union":
		isAgencyHead := r.At(start-1) == "the" && r.HasCapital(last) && (previous == "executive" || previous == "regional")
		isOfLegislature := head == "committee" && r.Has(legislature, 0, len(r.Words))
		isOfFirm := head == "committee" && r.isOnGovernance()
		return (isTitle && !isOfFirm) || (hasPublicWord && previous != "credit") || isAgencyHead || isOfLegislature
	case "entity", "institution":
		return previous == "public" || previous == "government" || previous == "governmental"
	case "body", "unit", "employee", "ceo", "staff", "service":
		return hasPublicWord
	case "party":
		return r.HasCapital(last) && (previous == "contracting" || previous == "state" || r.At(start-1) == "each")
	}
	return centralBanks[head] && r.Text(start) == "Bank" // "Bank Indonesia"
}

// isCentralBank is for "the Bank". Statutes give that powers and it speaks for itself, but a rulebook tells a bank what
// it must do.
func (r reader) isCentralBank(i int) bool {
	isBound := r.At(i+1) == "must" || r.At(i+1) == "should" || r.At(i+1) == "of"
	return !isBound && !r.HasPhrase(ofCommercialBank, 0, len(r.Words))
}

// isStatutoryBoard is for "the Board".
func (r reader) isStatutoryBoard(i int) bool {
	return !r.isOnGovernance() && (r.At(i+1) == "may" || r.Has(statutory, 0, len(r.Words)))
}

func (r reader) isOnGovernance() bool { return r.Has(governance, 0, len(r.Words)) }

var doerEndings = []string{"er", "or", "ee", "ant", "ist", "ian"}

// guessKind gives the type of a name that no list has, if it has the form of a party's: initials, or a doer's ending.
func (r reader) guessKind(start, end int) (kind string, ok bool) {
	last := end - 1
	head := r.head(end)
	if things[head] || things[r.At(last)] || marker.Value(r.Text(last), "I") > 0 {
		return "", false
	}
	if r.endsInInitials(end) {
		// There is one of a regulator, and many of what it regulates.
		isOne := last == start && len(r.At(last)) > 2 && isInitials(r.Text(last))
		// It is an authority, an agency or a commission, or else it has powers and not duties.
		isPublic := strings.HasSuffix(head, "a") || strings.HasSuffix(head, "c") || r.At(end) == "will" ||
			(r.At(end) == "may" && !strings.ContainsAny(head[len(head)-1:], "ipedh"))
		if isOne && isPublic && !r.isOneOfMany(r.Text(last)) && (r.At(start-1) == "the" || !determiners[r.At(start-1)]) {
			return schemas.ActorAuthority, true
		}
		return schemas.ActorFirm, true
	}
	for _, ending := range doerEndings {
		if strings.HasSuffix(head, ending) && len(head) > len(ending)+2 {
			return schemas.ActorFirm, true
		}
	}
	return "", false
}

// isOneOfMany reports whether the text also has some initials in the plural, or after "a" or "each".
func (r reader) isOneOfMany(initials string) bool {
	for i, word := range r.Words {
		stem, isPlural := strings.CutSuffix(word.Text, "s")
		if stem == initials && (isPlural || oneOfMany[r.At(i-1)]) {
			return true
		}
	}
	return false
}

var oneOfMany = prose.SetOf("a an each every any")

// endsInInitials is true of "Qualified REs", "IRB/IEC" and "Sub-KUA". end is the word after the name.
func (r reader) endsInInitials(end int) bool {
	word := strings.TrimSuffix(strings.Trim(r.Text(end-1), "0123456789"), "s")
	return isInitials(word[strings.LastIndexAny(word, "/-")+1:])
}

func singular(noun string) string {
	switch {
	case strings.HasSuffix(noun, "ies"):
		return strings.TrimSuffix(noun, "ies") + "y"
	case strings.HasSuffix(noun, "sses"), strings.HasSuffix(noun, "ches"):
		return strings.TrimSuffix(noun, "es")
	case strings.HasSuffix(noun, "ss"):
		return noun
	}
	return strings.TrimSuffix(noun, "s")
}

func isInitials(text string) bool {
	isLower := func(r rune) bool { return !unicode.IsUpper(r) }
	return len(text) >= 2 && len(text) <= 6 && !strings.ContainsFunc(text, isLower)
}

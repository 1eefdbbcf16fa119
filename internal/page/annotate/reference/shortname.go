package reference

import (
	"regexp"
	"slices"
	"strings"

	"regstream/internal/page/annotate/duty"
	"regstream/internal/page/annotate/prose"
	"regstream/internal/text/citation"
	"regstream/internal/text/marker"
	"regstream/schemas"
)

var (
	initials = regexp.MustCompile(`^[A-Z][A-Za-z]{0,6}[A-Z]s?$`)
	// These stand for an act wherever they are, unless the text spells them out as something else.
	wellKnown = prose.SetOf(`bsa hipaa fatca fcra respa tila ferpa coppa glba erisa ieepa fcpa ccpa pipeda fsma poca
		pmla uapa tfeu teu crd ivdr mifid uncac`)
	// These are a subject's, and no instrument's.
	subjects = prose.SetOf("kyc aml cft cdd edd ict it gmp sop mou lcr nsfr pep str sar api rba rto rpo")
)

// withoutBareInitials takes out the acts that are one word with no number, which the tagger can't tell from a body's
// or a thing's initials. It gives the words that they were.
func (r reader) withoutBareInitials(found []schemas.Reference) (rest []schemas.Reference, suggested map[string]bool) {
	suggested = map[string]bool{}
	for _, ref := range found {
		word := string(r.text[ref.Start:ref.End])
		i := r.wordAt(ref.Start)
		isDotted := strings.Contains(word, ".") && r.ownsUnit(i, found, false) // "section 5 Fy.A"
		if ref.Type == Act && bareWord.MatchString(word) && word != "Constitution" && !isDotted {
			suggested[word] = true
		} else {
			rest = append(rest, ref)
		}
	}
	return rest, suggested
}

// bareWord may end in a footnote's mark.
var bareWord = regexp.MustCompile(`^[^\s0-9]*(?:[1-9][0-9]?)?$`)

// sign is what one use of some initials says of them. The greatest in a text decides for all their uses.
type sign int

const (
	noSign sign = iota
	likelyAct
	notAct
	surelyAct
)

// shortNames finds the initials that stand for an act. suggested are those that the tagger took for one.
func (r reader) shortNames(found []schemas.Reference, suggested map[string]bool) []schemas.Reference {
	signs := map[string]sign{}
	isAct := func(i int) bool { return signs[r.Text(i)] == likelyAct || signs[r.Text(i)] == surelyAct }
	var candidates []int
	for i := range r.Words {
		if !r.isInitials(i) {
			continue
		}
		candidates = append(candidates, i)
		name := r.Text(i)
		signs[name] = max(signs[name], r.signOf(i, found, suggested[name]))
		before := r.previousInList(i)
		followsAct := isAct(before) || (suggested[name] && r.endsReference(before+1, found, Act))
		if followsAct && endsAsAct(name) && !r.opensPhrase(i) {
			signs[name] = max(signs[name], likelyAct) // "the FYA, IFYA or DFYA"
		}
	}
	var names []schemas.Reference
	for _, i := range candidates {
		end := r.afterYear(i + 1)
		goesOn := end == i+1 && (r.startsWithCapital(end) || prose.StartsWithDigit(r.At(end)))
		standsAlone := !goesOn || r.startsReference(end, found, Unit) ||
			(isKind(r.At(end)) && r.startsReference(end, found, Act)) // "GDPR Regulation (EU) 2016/679"
		if isAct(i) && standsAlone && r.At(i+2) != "means" {
			names = append(names, schemas.Reference{Span: r.Span(i, end), Type: Act})
		}
	}
	return names
}

func (r reader) isInitials(i int) bool {
	if len(r.At(i)) < 2 || !r.HasCapital(i) {
		return false
	}
	word := r.Text(i)
	if citation.IsShortName(word) {
		return true
	}
	return initials.MatchString(word) && marker.Value(word, "I") == 0 && !r.isSum(i)
}

var inList = prose.SetOf(", and or and/or the")

// previousInList gives the member of a list before word i, or -1.
func (r reader) previousInList(i int) int {
	before := i - 1
	for inList[r.At(before)] {
		before--
	}
	if before == i-1 {
		return -1
	}
	return before
}

func (r reader) signOf(i int, found []schemas.Reference, isSuggested bool) sign {
	if citation.IsShortName(r.Text(i)) {
		return surelyAct
	}
	if subjects[r.At(i)] {
		return notAct
	}
	if bracket, ok := r.bracketAround(i); ok {
		return r.signOfAbbreviation(i, bracket, found)
	}
	lead := r.leadOf(i)
	preposition := r.At(lead - 1)
	// In a law report's "AIR 1967 SC 1480", the court follows the year.
	end := r.afterYear(i + 1)
	isDated := end > i+1 && !r.startsWithCapital(end)
	hasUnits := r.ownsUnit(i, found, isSuggested)
	hasEnding := endsAsAct(r.Text(i))
	switch {
	case wellKnown[r.At(i)]:
		return likelyAct
	case r.isOneOfMany(i), duty.IsParty(r.At(i)) && (!hasUnits || !hasEnding):
		return notAct
	case hasEnding && isDated:
		return likelyAct
	case !isSuggested && (len(r.At(i)) == 2 || strings.HasSuffix(r.Text(i), "s")):
		return noSign
	case hasUnits && !isKind(r.At(i+1)) && r.At(i+1) != "return", isSuggested && r.startsReference(i+1, found, Unit):
		return likelyAct
	case r.opensPhrase(i):
		return noSign
	case r.isCited(i, found), hasEnding && preposition == "under":
		return likelyAct
	case isSuggested && beforeName[preposition] && (hasEnding || strings.HasSuffix(r.Text(i), "F")):
		return likelyAct // F is for Framework
	}
	return noSign
}

// ownsUnit is true of the initials in "section 5 FYA" and "section 5 of the FYA". If the tagger took them for an act's,
// "Schedule 2 to the FYA" will do too, and so will a number that it did not take for a unit's.
func (r reader) ownsUnit(i int, found []schemas.Reference, isSuggested bool) bool {
	link := r.leadOf(i) - 1
	followsUnit := r.endsReference(link, found, Unit)
	switch {
	case r.endsReference(i, found, Unit):
		return true
	case isSuggested && r.At(i-1) == ",":
		return followsUnit && !modals[r.At(i+1)]
	case isSuggested && (r.At(link) == "of" || r.At(link) == "to"):
		return followsUnit || (r.At(link) == "of" && (prose.StartsWithDigit(r.At(link-1)) || r.At(link-1) == ")"))
	}
	return followsUnit && r.At(link) == "of"
}

// endsAsAct is true of initials whose last letter is that of Act, Ordinance, Regulations or Directive.
func endsAsAct(initials string) bool {
	singular := strings.TrimSuffix(initials, "s")
	return len(singular) > 2 && strings.ContainsAny(singular[len(singular)-1:], "AORD")
}

var (
	modals     = prose.SetOf("shall must may should will can")
	beforeName = prose.SetOf("in with per of")
	articles   = prose.SetOf("a an each every any")
	// These can follow a whole name. Any other word is one that the name describes.
	afterName = prose.SetOf(`and or and/or nor but of in on to for with by as at from under before after during within
		than that which where when if unless is are was were has have shall must may should will can do does apply
		applies require requires provide provides the a an also not above below regarding concerning relating
		including`)
)

// isOneOfMany is true of the initials in "an LFI" and "the firm’s MLRO", but not in "a TILA claim".
func (r reader) isOneOfMany(i int) bool {
	isOwned := prose.IsPossessive(r.At(i-1)) || r.At(i-1) == "your"
	return (articles[r.At(i-1)] || isOwned) && !r.opensPhrase(i)
}

// opensPhrase is true of the initials in "the CTR threshold" and "the DBOD circular", which only describe.
func (r reader) opensPhrase(i int) bool {
	next := r.At(i + 1)
	return r.IsWord(i+1) && !afterName[next] && !prose.IsParticiple(next) && !prose.StartsWithDigit(next)
}

var (
	opensName  = prose.SetOf("( “ \" ‘ the our hereafter hereinafter")
	closesName = prose.SetOf("” \" ’")
)

// leadOf goes back from a name over its article, its quotation mark and its bracket.
func (r reader) leadOf(i int) int {
	for opensName[r.At(i-1)] {
		i--
	}
	return i
}

// bracketAround gives the bracket that opens "(the “FYA”)", where word i is all that it holds.
func (r reader) bracketAround(i int) (bracket int, ok bool) {
	bracket = r.leadOf(i)
	return bracket, r.At(bracket) == "(" && r.At(r.Skip(closesName, i+1)) == ")"
}

// signOfAbbreviation tells "Ferry Act (FYA)" from "Deposit Facility (SDF)" and "Rules for Ferry Operators (FOs)".
func (r reader) signOfAbbreviation(i, bracket int, found []schemas.Reference) sign {
	last := r.At(bracket - 1)
	if !r.IsWord(bracket - 1) {
		return noSign
	}
	if (instruments[last] || closers[last]) && r.HasCapital(bracket-1) {
		return surelyAct
	}
	title, ok := r.referenceBefore(bracket, found)
	if !ok || title.Type != Act {
		return notAct
	}
	if isKind(last) || prose.StartsWithDigit(last) || r.text[title.Start] == r.text[r.Words[i].Start] {
		return surelyAct
	}
	return notAct
}

// What is cited after these is an instrument.
var citing = prose.PhrasesOf(`pursuant to, in accordance with, according to, as per, defined in, set out in,
	provided in, specified in, provisions of, mentioned in, prescribed in, contravention of, breach of, violation of,
	offence under, requirements of, obligations under, required under, meaning of, registered under, licensed under,
	issued under, defined under, specified under, prescribed under, made under, required by, read with,
	read together with, in conjunction with, stipulated in, stipulated under, outlined in, laid down in, contained in,
	in terms of, comply with, compliance with, in line with, consistent with, refer, refer to, given in, assigned in,
	assigned to it in, assigned to them in, given to it in, given to them in, stated in, provided under,
	approved under, authorised under, established under, designated under, notified under, empowered under,
	conferred by, conferred under`)

// isCited reports whether the words before word i introduce an instrument.
func (r reader) isCited(i int, found []schemas.Reference) bool {
	lead := r.leadOf(i)
	if r.At(lead) == "(" {
		return r.endsReference(lead, found, Act)
	}
	return r.Ending(citing, lead) > 0 || (r.At(lead-1) == "of" && r.endsReference(lead-1, found, Unit))
}

// referenceBefore gives the reference that ends just before word i.
func (r reader) referenceBefore(i int, found []schemas.Reference) (schemas.Reference, bool) {
	if i < 1 {
		return schemas.Reference{}, false
	}
	at, ok := slices.BinarySearchFunc(found, r.Words[i-1].End, func(ref schemas.Reference, end int) int {
		return ref.End - end
	})
	if !ok {
		return schemas.Reference{}, false
	}
	return found[at], true
}

// endsReference reports whether a reference of a type ends just before word i.
func (r reader) endsReference(i int, found []schemas.Reference, kind string) bool {
	ref, ok := r.referenceBefore(i, found)
	return ok && ref.Type == kind
}

// startsReference reports whether a reference of a type starts at word i.
func (r reader) startsReference(i int, found []schemas.Reference, kind string) bool {
	if i >= len(r.Words) {
		return false
	}
	at, ok := slices.BinarySearchFunc(found, r.Words[i].Start, func(ref schemas.Reference, start int) int {
		return ref.Start - start
	})
	return ok && found[at].Type == kind
}

package reference

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"regstream/internal/page/annotate/prose"
	"regstream/internal/text/citation"
	"regstream/internal/text/marker"
	"regstream/internal/text/tagging"
	"regstream/schemas"
)

var (
	// What is cited after these is an instrument.
	citing = prose.PhrasesOf(`pursuant to, in accordance with, as per, defined in, set out in, provided in, specified in,
		provisions of, mentioned in, prescribed in, contravention of, breach of, violation of, offence under,
		requirements of, obligations under, required under, meaning of, registered under, licensed under, issued under,
		defined under, specified under, prescribed under, made under, required by, read with, read together with,
		in conjunction with, stipulated in, stipulated under, outlined in, laid down in, contained in, in terms of,
		comply with, compliance with, in line with, consistent with, refer, given in, assigned in, assigned to it in,
		assigned to them in, given to it in, given to them in, stated in, provided under, approved under, authorised under,
		established under, designated under, notified under, empowered under, conferred by, conferred under`)
	opensName = prose.SetOf("( “ \" ‘ the our hereafter hereinafter")
	initials  = regexp.MustCompile(`^[A-Z][a-z]?[A-Z][A-Za-z]{1,5}$`)
)

// shortNames finds the initials that stand for an act: after its title, after one of its units, before a year, where
// the text cites them, and wherever else it has them then.
func (r reader) shortNames(found []schemas.Reference) []schemas.Reference {
	known := map[string]bool{}
	for _, ref := range found {
		// The tagger's mistakes are mostly a centre or a council.
		if name := tagging.Words(r.text, ref.Span); ref.Type == Act && !strings.HasSuffix(name, "C") {
			known[name] = true
		}
	}
	var candidates []int
	for i := range r.Words {
		if !r.HasCapital(i) || len(r.At(i)) < 3 || !r.isInitials(i) || r.isSum(i) {
			continue
		}
		candidates = append(candidates, i)
		if citation.IsShortName(r.Text(i)) || (!r.isParty(i) && !subjects[r.At(i)] && r.isCitedByInitials(i, found)) {
			known[r.Text(i)] = true
		}
		if r.continuesList(i, known) {
			known[r.Text(i)] = true
		}
	}
	var names []schemas.Reference
	for _, i := range candidates {
		if known[r.Text(i)] && r.At(i+2) != "means" {
			names = append(names, schemas.Reference{Span: r.Span(i, r.afterYear(i+1)), Type: Act})
		}
	}
	return names
}

var inList = prose.SetOf(", and or and/or the")

// continuesList is true of the last initials in "the FYA, IFYA or DFYA", if those before them are an act's and end in
// the same letter.
func (r reader) continuesList(i int, acts map[string]bool) bool {
	before := i - 1
	for inList[r.At(before)] {
		before--
	}
	last := r.Text(i)[len(r.Text(i))-1:]
	return before < i-1 && acts[r.Text(before)] && strings.HasSuffix(r.Text(before), last) &&
		!r.isParty(i) && !subjects[r.At(i)]
}

func (r reader) isInitials(i int) bool {
	word := r.Text(i)
	last, _ := utf8.DecodeLastRuneInString(word)
	hasForm := unicode.IsUpper(last) && marker.Value(word, "I") == 0 && initials.MatchString(word)
	return (hasForm || citation.IsShortName(word)) && !r.HasCapital(i+1)
}

func (r reader) isCitedByInitials(i int, found []schemas.Reference) bool {
	// An act's initials end in A, an ordinance's in O, and those of rules in R.
	endsAsAct := strings.ContainsAny(r.Text(i)[len(r.Text(i))-1:], "AOR")
	isUnder := r.At(i-1) == "under" || (r.At(i-1) == "the" && r.At(i-2) == "under")
	// In a law report's "AIR 1967 SC 1480", the court follows the year.
	end := r.afterYear(i + 1)
	isDated := end > i+1 && !r.startsWithCapital(end)
	if endsAsAct && (isDated || isUnder && !r.qualifiesNoun(i)) {
		return true
	}
	return r.endsReference(i, found, Unit) || (r.isCited(i, found) && !r.qualifiesNoun(i))
}

// isCited reports whether the words before word i introduce an instrument.
func (r reader) isCited(i int, found []schemas.Reference) bool {
	lead := i
	for opensName[r.At(lead-1)] {
		lead--
	}
	if r.At(lead) == "(" {
		return r.endsReference(lead, found, Act)
	}
	return r.Ending(citing, lead) > 0 || (r.At(lead-1) == "of" && r.endsReference(lead-1, found, Unit))
}

// endsReference reports whether a reference of a type ends just before word i.
func (r reader) endsReference(i int, found []schemas.Reference, kind string) bool {
	if i < 1 {
		return false
	}
	at, ok := slices.BinarySearchFunc(found, r.Words[i-1].End, func(ref schemas.Reference, end int) int {
		return ref.End - end
	})
	return ok && found[at].Type == kind
}

var describedByInitials = prose.SetOf(`return returns definition circular circulars guidelines guidance instructions
	requirements standards policy policies procedures measures framework approach rule directions`)

// qualifiesNoun is true of the initials in "the DBOD circular" and "the RBA framework".
func (r reader) qualifiesNoun(i int) bool { return describedByInitials[r.At(i+1)] }

// withoutOtherAbbreviations leaves out initials in brackets that shorten no act's title: "Deposit Facility (SDF)".
func (r reader) withoutOtherAbbreviations(found []schemas.Reference) []schemas.Reference {
	var kept []schemas.Reference
	for _, ref := range found {
		i := r.wordAt(ref.Start)
		isBracketed := r.At(i-1) == "(" && r.At(i+1) == ")" && r.startsWithCapital(i-2) && r.isInitials(i) &&
			!citation.IsShortName(r.Text(i))
		followsTitle := r.endsReference(i-1, kept, Act) || openers[r.At(i-2)] || instruments[r.At(i-2)]
		if ref.Type == Unit || !isBracketed || followsTitle {
			kept = append(kept, ref)
		}
	}
	return kept
}

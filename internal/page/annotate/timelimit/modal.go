package timelimit

import "regstream/internal/page/annotate/prose"

var (
	// These open a clause that describes something, and orders nothing.
	describing = prose.SetOf("that which who whose where if when")
	// A denial doesn't reach into an exception either.
	endsDenial = prose.SetOf("that which who whose where if when unless")
	inNoCase   = prose.PhrasesOf("in no case, in no event, under no circumstances")
)

// modalBefore finds the nearest modal verb within so many words before word i. It looks no further than one of stops.
func (r reader) modalBefore(i, reach int, stops prose.Set) (at int, ok bool) {
	start := r.SentenceStart(i, reach)
	for at := i - 1; at >= start && !stops[r.At(at)]; at-- {
		if modals[r.At(at)] {
			return at, true
		}
	}
	return 0, false
}

// isDuty reports whether the verb that governs word i is ordered, as by "shall".
func (r reader) isDuty(i int) bool {
	const reach = 20
	at, ok := r.modalBefore(i, reach, describing)
	return ok && r.At(i-1) != "as" && r.At(at) != "will" && r.At(at) != "may"
}

// isDenied reports whether the clause of word i forbids what it says, as in "shall not be delayed more than".
func (r reader) isDenied(i int) bool {
	const reach = 16
	at, ok := r.modalBefore(i, reach, endsDenial)
	return ok && (r.At(at+1) == "not" || r.Ending(inNoCase, at) > 0)
}

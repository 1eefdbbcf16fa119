package duty

import (
	"strings"

	"regstream/internal/page/annotate/prose"
	"regstream/schemas"
)

var (
	determiners = prose.SetOf(`a an the each every any all no such that those these this its their both either other
		another some most many neither`)
	partOfGroup = prose.PhrasesOf("each of, all of, any of, none of, either of, neither of, both of, one of")
	// These end the name of a party.
	nameEnds = prose.SetOf(`of in on at to for from with by under within without that which who whom whose where when if
		as other than such is are has have referred mentioned described specified established subject acting providing
		offering using operating seeking applying intending carrying engaged involved covered having after before upon
		through not there it they be will would could among between behind including desirous guilty responsible unlike
		pursuant during against into about over was were present inferior able unable`)
	// These also open one: "covered entity".
	nameOpeners = prose.SetOf(`covered specified operating established responsible acting offering applying involved
		present`)
	joiners  = prose.SetOf("and or and/or / nor &")
	vehicles = prose.SetOf("vehicle vehicles car bicycle motorcycle")
	licences = prose.SetOf("licence license permit approval authorisation authorization registration certificate")
	// One of each makes a longer name: "bank holding company", "consumer reporting agency".
	linesOfBusiness = prose.SetOf("holding reporting rating lending issuing servicing clearing processing broking")
	sortsOfFirm     = prose.SetOf("company agency institution entity firm house")
	quotes          = prose.SetOf("‘ “")
	// A name that ends in one of these may be a public body's as well as a firm's.
	ofEitherSide = prose.SetOf("board committee member body holder")
	leaders      = prose.SetOf("head chair chairman chairperson president")
	// These belong to a body, and are of its type: "members of the board".
	belonging = prose.SetOf(`member officer staff employee head director chairperson chair chairman administrator agent
		representative president`)
)

const longestName = 24 // in words, of a list of names

// party is a party's name, from word start up to word end.
type party struct {
	start, end int
	kind       string
	guessed    bool // no list of parties has it
}

// Party gives the party whose name opens a phrase, or nil. Its type is "" unless its own words settle it.
func Party(phrase string) *schemas.Actor {
	text := []rune(phrase)
	r := reader{prose.Split(text)}
	found := r.oneParty(0, len(r.Words))
	if found == nil {
		return nil
	}
	isOpen := ofEitherSide[r.head(found.end)] && found.kind != schemas.ActorAuthority
	if found.guessed || isOpen || r.At(found.start) == "officer" {
		found.kind = ""
	}
	return r.actor(text, found)
}

// partyAt reads the name, or the list of names, that starts at a word, and gives it if it is a party's.
func (r reader) partyAt(start, limit int) *party {
	found := r.oneParty(start, limit)
	if found == nil {
		return nil
	}
	// A comma continues the list only if "and" or "or" closes it.
	for end := found.end; end < min(found.start+longestName, limit); {
		next := end
		if r.At(next) == "," {
			next++
		}
		joined := joiners[r.At(next)]
		if joined {
			next++
		}
		member := r.oneName(next, limit)
		if next == end || member == nil {
			break
		}
		end = member.end
		if joined {
			found.end = end
			found.kind = r.kindOfList(found, member)
		}
	}
	return found
}

// kindOfList gives the type of its first member. "An owner or operator" is a firm, but "a person or entity" is anyone.
func (r reader) kindOfList(list, member *party) string {
	if list.kind == "" && member.kind == schemas.ActorFirm && singular(r.At(list.start)) != "person" {
		return member.kind
	}
	return list.kind
}

// oneParty also reads "money or value transfer provider", where the words before "or" name no party.
func (r reader) oneParty(start, limit int) *party {
	if found := r.oneName(start, limit); found != nil {
		return found
	}
	start = r.nameStart(start, limit)
	end := r.nameEnd(start, limit)
	if end == start || end > start+2 || !joiners[r.At(end)] || determiners[r.At(end+1)] {
		return nil
	}
	found := r.oneName(end+1, limit)
	if found == nil || found.guessed {
		return nil
	}
	found.start = start
	return found
}

func (r reader) oneName(start, limit int) *party {
	start = r.nameStart(start, limit)
	end := r.nameEnd(start, limit)
	if end == start {
		return nil
	}
	found := &party{start: start, end: end}
	var known bool
	found.kind, known = r.kindOf(start, end)
	if !known {
		found.kind, found.guessed = r.guessKind(start, end)
	}
	if !known && !found.guessed {
		return nil
	}
	if r.At(end) == "of" && end+1 < limit {
		r.addOf(found, limit)
	}
	return found
}

// head gives the last word of the name that ends before a word, in the singular and without a footnote's mark.
func (r reader) head(end int) string {
	return singular(strings.Trim(r.At(end-1), "0123456789"))
}

func (r reader) nameStart(i, limit int) int {
	i = min(i+r.Starting(partOfGroup, i), max(i, limit))
	for i < limit && (determiners[r.At(i)] || quotes[r.At(i)] || r.isLineNumber(i)) {
		i++
	}
	return i
}

// isLineNumber is true of the number in "The 333 lender", which has come in from the margin.
func (r reader) isLineNumber(i int) bool {
	return determiners[r.At(i-1)] && r.At(i) != "" && strings.Trim(r.At(i), "0123456789") == ""
}

func (r reader) nameEnd(start, limit int) int {
	const longest = 8
	end := start
	for end < min(start+longest, limit) && r.continuesName(start, end) {
		end++
	}
	return end
}

func (r reader) continuesName(start, i int) bool {
	word := r.At(i)
	switch {
	case !r.IsWord(i), modals[word], adverbs[word], joiners[word], subordinators[word]:
		return false
	case word == "subject":
		return r.At(i-1) == "data"
	case r.Text(i) == "IT":
		return true
	case i == start:
		return !nameEnds[word] || nameOpeners[word]
	case prose.StartsWithDigit(word):
		return false
	}
	return !nameEnds[word] && !determiners[word] && !r.describes(start, i)
}

// describes is true of a participle after a party's name, unless it is in a longer name: "bank holding company".
func (r reader) describes(start, i int) bool {
	word := r.At(i)
	if !prose.IsParticiple(word) && !strings.HasSuffix(word, "ing") && !isAdverb(word) {
		return false
	}
	if (linesOfBusiness[word] && sortsOfFirm[singular(r.At(i+1))]) || r.HasCapital(i) {
		return false
	}
	_, known := r.kindOf(start, i)
	isSort := r.endsInInitials(i) && strings.HasSuffix(r.Text(i-1), "s") // "REs opting to"
	return isSort || (known && !isInitials(r.Text(i-1)))
}

// afterLast gives the word after the last one before end that is in a set. There must be one.
func (r reader) afterLast(set prose.Set, end int) int {
	for !set[r.At(end-1)] {
		end--
	}
	return end
}

// addOf reads the rest of "board of directors", "Bank of Canada" or "an officer of the Authority".
func (r reader) addOf(p *party, limit int) {
	head, of := r.head(p.end), p.end
	owner := r.nameStart(of+1, limit)
	ownerEnd := r.nameEnd(owner, limit)
	switch {
	case ownerEnd == owner:
	case r.At(owner) == "directors":
		p.end = owner + 1
		p.kind = schemas.ActorFirm
	case (head == "operator" || head == "owner") && r.Has(vehicles, owner, ownerEnd):
		p.end = r.afterLast(vehicles, ownerEnd)
		p.kind = schemas.ActorIndividual
	case head == "holder" && r.Has(licences, owner, ownerEnd):
		p.end = r.afterLast(licences, ownerEnd)
		p.kind = schemas.ActorFirm
	case head == "head" && r.Has(controls, owner, ownerEnd):
		p.end = ownerEnd
		p.kind = schemas.ActorFirm
	case belonging[head]:
		kind, _ := r.kindOf(owner, ownerEnd)
		if kind == schemas.ActorAuthority {
			p.end = max(ownerEnd, r.endOfTitle(owner, limit))
		}
		if kind == schemas.ActorAuthority || (kind == schemas.ActorFirm && (officers[head] || leaders[head])) {
			p.kind = kind
		}
	case r.HasCapital(of-1) && r.HasCapital(owner) && r.At(of+1) != "a":
		if head == "bank" && centralBanks[r.At(owner)] {
			p.kind = schemas.ActorAuthority
		}
		if p.kind == schemas.ActorAuthority || head == "bank" {
			p.end = r.endOfTitle(owner, limit)
		}
	}
}

// endOfTitle gives the word after the capitalised words that start at word i, as in "Trade and Industry". They stop
// before another party.
func (r reader) endOfTitle(i, limit int) int {
	for i < limit && r.HasCapital(i) && !modals[r.At(i)] {
		i++
		if i+1 >= limit || !r.HasCapital(i+1) {
			continue
		}
		if r.At(i) == "of" || (r.At(i) == "and" && r.oneName(i+1, r.nameEnd(i+1, limit)) == nil) {
			i++
		}
	}
	return i
}

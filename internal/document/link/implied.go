package link

import (
	"regexp"
	"strings"
)

// A statute's bare "section 5" is its own. A circular or a guideline often leaves it to the reader to see that it is
// the law's. Such a document gives itself away by bare references to units that it doesn't have.

// saysWhere is what follows a reference that is not bare.
var saysWhere = regexp.MustCompile(`^,? ?(?:(?:of|to|in) (?:this|these)|above|below|here(?:of|to|in))\b`)

// markBare finds the links that don't say which instrument they are in, and those of them that have another's beside
// them.
func (r *resolver) markBare() {
	const reach = 16 // code points
	namesOther := map[int]bool{}
	for _, link := range r.links {
		if link.Type == unitReference && link.Instrument != "" {
			namesOther[r.clauseAt(link.Start)] = true
		}
	}
	for i := range r.links {
		link := &r.links[i]
		if link.Type != unitReference || link.Instrument != "" || len(link.Targets) == 0 || r.scopes[i] != (scope{}) {
			continue
		}
		r.from = r.clauseAt(link.Start)
		after := string(r.text[link.End:min(link.End+reach, len(r.text))])
		link.isBare = !strings.HasPrefix(link.Targets[0], "(") && !saysWhere.MatchString(after) && !r.isOfAmended(link)
		link.besideOther = namesOther[r.from]
	}
}

// DropImplied takes the links of all of a document's texts, and removes the targets of those whose instrument may be
// implied. These are the bare ones beside a reference to another instrument, if many bare references to their kind of
// unit are not to this document.
func DropImplied(texts [][]Link) {
	const shareNotOurs = 6 // one in so many
	bare, notOurs := map[string]int{}, map[string]int{}
	for _, links := range texts {
		for _, link := range links {
			if link.isBare {
				bare[link.Unit]++
			}
			if link.isBare && len(link.Clauses) == 0 {
				notOurs[link.Unit]++
			}
		}
	}
	for _, links := range texts {
		for i, link := range links {
			if link.isBare && link.besideOther && shareNotOurs*notOurs[link.Unit] >= bare[link.Unit] {
				links[i].Clauses = nil
			}
		}
	}
}

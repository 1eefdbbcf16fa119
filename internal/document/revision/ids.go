package revision

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"

	"regstream/internal/document"
	"regstream/internal/document/compare"
	"regstream/internal/document/provision"
	"regstream/schemas"
)

// ids makes new ids. One depends only on the text as it first came, so a replay gives the same.
type ids struct {
	documentID string
	used       map[string]bool
	latest     map[string]string // the last id that was made in the place of one that is used
}

func newIDs(documentID string, old *document.Version) *ids {
	all := &ids{documentID: documentID, used: map[string]bool{}, latest: map[string]string{}}
	for _, p := range old.Provisions {
		all.used[p.ID] = true
	}
	for i := range old.Clauses {
		all.used[old.Clauses[i].ID] = true
	}
	return all
}

func (all *ids) forProvision(p *schemas.Provision) string {
	return all.unused(hash(all.documentID, p.Citation, p.Text))
}

// withoutHyphens keeps a clause's id the same with any dictionary, or none.
var withoutHyphens = strings.NewReplacer("- ", "", "-", "")

func (all *ids) forClause(c *document.Clause) string {
	return all.unused(hash(all.documentID, c.Role, c.Citation, withoutHyphens.Replace(c.Text)))
}

func (all *ids) unused(wanted string) string {
	id := cmp.Or(all.latest[wanted], wanted)
	for all.used[id] {
		id = hash(id)
		all.latest[wanted] = id
	}
	all.used[id] = true
	return id
}

func hash(parts ...any) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", parts))
	return hex.EncodeToString(sum[:16])
}

// handDown gives each clause the id of its ancestor, or a new one.
func (all *ids) handDown(old, now *document.Version, alignment *compare.Alignment) {
	for i := range now.Clauses {
		c := &now.Clauses[i]
		if ancestor := alignment.Ancestor(i); ancestor != compare.None {
			c.ID = old.Clauses[ancestor].ID
		} else {
			c.ID = all.forClause(c)
		}
	}
}

// pastOf says which provision each new clause was in, and which clause hands down each provision's id.
func pastOf(old, now *document.Version, alignment *compare.Alignment) []provision.Past {
	provisions := provisionsByID(old)
	past := make([]provision.Past, len(now.Clauses))
	for clause := range past {
		if ancestor := alignment.Ancestor(clause); ancestor != compare.None {
			past[clause].Provision = provisions[old.Clauses[ancestor].ProvisionID]
		}
	}
	members := map[string][]int{}
	for i := range old.Clauses {
		if c := &old.Clauses[i]; c.ProvisionID != "" && c.Words() != "" {
			members[c.ProvisionID] = append(members[c.ProvisionID], i)
		}
	}
	for _, p := range old.Provisions {
		for _, heir := range heirsOf(old, members[p.ID], alignment) {
			if !past[heir].HasID && !now.Clauses[heir].IsAside() {
				past[heir] = provision.Past{Provision: p, HasID: true}
				break
			}
		}
	}
	return past
}

// heirsOf gives what has become of a provision's clauses. It gives none if its first is gone, and most of its text.
func heirsOf(old *document.Version, clauses []int, alignment *compare.Alignment) (heirs []int) {
	var kept, lost int
	for _, clause := range clauses {
		heir, size := alignment.Heir(clause), len(old.Clauses[clause].Text)
		if heir == compare.None {
			lost += size
			continue
		}
		kept += size
		heirs = append(heirs, heir)
	}
	if kept < lost && alignment.Heir(clauses[0]) == compare.None {
		return nil
	}
	return heirs
}

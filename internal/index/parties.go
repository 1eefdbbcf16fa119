package index

import (
	"context"
	"database/sql"
	"regexp"
	"slices"
	"strings"

	"regstream/internal/index/duties"
	"regstream/internal/index/terms"
	"regstream/internal/page/annotate/duty"
	"regstream/schemas"
)

// Party is one that a provision binds or empowers beside its actor. Its fields mean what an actor's do.
type Party struct {
	Text   string   `json:"text"`
	Type   string   `json:"type"`
	Covers []string `json:"covers"`
}

const mostParties = 50 // of a provision

var betweenParties = regexp.MustCompile(`,? (?:and|or) |, `)

// otherParties gives those that a provision binds beside its actor. In a list such as "Member States and obliged
// entities", each member that the document defines is a party too.
func (o *outline) otherParties(p *schemas.Provision) []Party {
	var others []Party
	seen := map[string]bool{}
	add := func(party Party) {
		if !seen[partyKey(party.Text)] && len(others) < mostParties {
			others = append(others, party)
		}
		seen[partyKey(party.Text)] = true
	}
	for _, found := range duties.Parties(p) {
		party := Party{Text: found.Text, Type: found.Type}
		if found == p.Actor {
			seen[partyKey(party.Text)] = true
		} else {
			party = o.define(found)
			add(party)
		}
		for _, member := range o.membersOf(party) {
			if len(member.Covers) > 0 {
				add(member)
			}
		}
	}
	return others
}

// membersOf gives those of a list of parties, each with its own type and definition. A lone party stays as it is.
func (o *outline) membersOf(list Party) []Party {
	names := betweenParties.Split(list.Text, -1)
	if len(names) == 1 {
		return []Party{list}
	}
	members := make([]Party, len(names))
	for i, name := range names {
		members[i] = Party{Text: name, Type: list.Type}
		if member := duty.Party(name); member != nil {
			members[i] = o.define(member)
		}
	}
	return members
}

// partyKey is the same for "Firms" and "firm", and for "REs" and "RE".
func partyKey(name string) string {
	return strings.TrimSuffix(strings.Join(terms.Stems(name), " "), "s")
}

// define gives a party what the document's definition of it covers.
func (o *outline) define(actor *schemas.Actor) Party {
	name := [2]string{actor.Text, actor.Type}
	party, isKnown := o.defined[name]
	if !isKnown {
		holder := &schemas.Provision{Actor: actor}
		o.glossary().Resolve([]*schemas.Provision{holder}, duty.Party)
		party = Party{Text: actor.Text, Type: holder.Actor.Type, Covers: holder.Actor.Covers}
		o.defined[name] = party
	}
	return party
}

// partiesAt gives the other parties of some provisions, by seq.
func (s session) partiesAt(ctx context.Context, seqs []int64) (map[int64][]Party, error) {
	all := map[int64][]Party{}
	for chunk := range slices.Chunk(seqs, valuesAtOnce) {
		query := `select provision_seq, party, party_type, covers from provision_parties
			where provision_seq in ` + placeholders(len(chunk)) + ` order by provision_seq, position`
		err := s.each(ctx, query, asValues(chunk), func(rows *sql.Rows) error {
			var seq int64
			var party Party
			var covers string
			err := rows.Scan(&seq, &party.Text, &party.Type, &covers)
			party.Covers = splitList(covers)
			all[seq] = append(all[seq], party)
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return all, nil
}

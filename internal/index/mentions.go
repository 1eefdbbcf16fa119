package index

import (
	"cmp"
	"context"
	"database/sql"
	"slices"
	"time"

	"regstream/internal/index/terms"
	"regstream/schemas"
)

// Amendment is an instruction in one document that changes another.
type Amendment struct {
	Action  string   `json:"action"`
	Targets []string `json:"targets"` // citations in the amended document
	Part    string   `json:"part"`    // what goes, if that is less than the whole of each target
	Text    string   `json:"text"`    // the new words

	// Where the instruction is.
	DocumentID  string `json:"document_id"`
	Title       string `json:"title"`
	ProvisionID string `json:"provision_id"`
	Citation    string `json:"citation"` // of its clause, or else of its provision
	SourceURL   string `json:"source_url"`
	// Date is that document's effective_from, or else its commencement, or else its published_at, if it has any.
	Date time.Time `json:"date,omitzero"`
}

// touches reports whether the amendment changes a provision of the document that it amends.
func (a Amendment) touches(p *schemas.Provision, numbering terms.Numbering) bool {
	if a.Action == schemas.ActionRepeal && len(a.Targets) == 0 {
		return true
	}
	return slices.ContainsFunc(a.Targets, func(target string) bool { return numbering.Overlap(target, p.Citation) })
}

// AmendedBy gives the instructions in the current revisions of other documents that change a document, by date. Those
// of another country are left out: they change its own act of that name, or its own copy of the law.
func (x *Index) AmendedBy(ctx context.Context, id string) ([]Amendment, error) {
	const query = `select p.seq, a.position, own.jurisdiction, r.seq, r.jurisdiction,
			a.action, a.targets, a.part, a.text, r.document_id, r.title, p.id, a.citation, p.source_url
		from document_names n
		cross join amendments a cross join provision_history p cross join revisions r
		cross join documents d cross join revisions own
		where n.document_id = ? and a.name = n.name and p.seq = a.provision_seq and r.seq = p.revision_seq
			and r.replaced_by is null and r.document_id <> n.document_id
			and d.id = n.document_id and own.seq = d.revision_seq
		order by p.seq, a.position`
	var all []Amendment
	var revisions []int64
	seen := map[[2]int64]bool{}
	err := x.each(ctx, query, []any{id}, func(rows *sql.Rows) error {
		var a Amendment
		var key [2]int64
		var revision int64
		var home, usedIn, targets string
		err := rows.Scan(&key[0], &key[1], &home, &revision, &usedIn,
			&a.Action, &targets, &a.Part, &a.Text, &a.DocumentID, &a.Title, &a.ProvisionID, &a.Citation, &a.SourceURL)
		if err != nil || seen[key] || !mayMean(country(home), country(usedIn)) {
			return err
		}
		seen[key] = true
		a.Targets = splitList(targets)
		all = append(all, a)
		revisions = append(revisions, revision)
		return nil
	})
	if err != nil {
		return nil, err
	}
	sources, err := eventsAt[*schemas.Document](ctx, x.session, "revisions", revisions)
	for i, d := range sources {
		all[i].Date = dateOf(d)
	}
	slices.SortStableFunc(all, func(a, b Amendment) int { return a.Date.Compare(b.Date) })
	return all, err
}

func dateOf(d *schemas.Document) time.Time {
	var commencement time.Time
	if d.Commencement != nil {
		commencement, _ = time.Parse(time.DateOnly, d.Commencement.Date) // it stays zero if it is no date
	}
	return cmp.Or(d.EffectiveFrom, commencement, d.PublishedAt)
}

// Mention is a provision that cites another document.
type Mention struct {
	Provision *schemas.Provision `json:"provision"`
	// Targets are the citations that it points at there. There are none if it only names the document.
	Targets []string `json:"targets"`
}

// CitedBy gives the current provisions of other documents that cite a document, up to a limit.
func (x *Index) CitedBy(ctx context.Context, id string, limit int) ([]Mention, error) {
	names, _, err := x.namesOf(ctx, id)
	if err != nil {
		return nil, err
	}
	isOurs := func(name string) bool {
		return slices.ContainsFunc(names, func(own terms.Name) bool { return own.Text == name })
	}
	s, err := x.newSearch(ctx, Query{Cites: id})
	if err != nil {
		return nil, err
	}
	found, err := s.seqs(ctx, match{}, 0, limit)
	if err != nil {
		return nil, err
	}
	provisions, err := x.provisionsAt(ctx, found)
	var mentions []Mention
	for _, p := range provisions {
		if p.DocumentID == id {
			continue
		}
		m := Mention{Provision: p, Targets: []string{}}
		for _, link := range p.References {
			if called, targets := pointsAt(p, link); slices.ContainsFunc(called, isOurs) {
				m.Targets = append(m.Targets, targets...)
			}
		}
		for _, a := range p.Amends {
			if slices.ContainsFunc(terms.NamesOfInstrument(a.Instrument, a.Identifier, a.Targets), isOurs) {
				m.Targets = append(m.Targets, a.Targets...)
			}
		}
		mentions = append(mentions, m)
	}
	return mentions, err
}

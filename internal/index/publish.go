package index

import (
	"cmp"
	"context"
	"database/sql"
	"slices"
	"strings"
	"time"

	"regstream/internal/index/duties"
	"regstream/internal/index/terms"
	"regstream/schemas"
)

// listSeparator stands between the items of a column that has several.
const listSeparator = " | "

// splitList reads such a column. The list is never nil.
func splitList(column string) []string {
	if column == "" {
		return []string{}
	}
	return strings.Split(column, listSeparator)
}

// revisionRows is a revision that is ready to be written.
type revisionRows struct {
	document   stored[*schemas.Document]
	provisions []stored[*schemas.Provision]
	clauses    []stored[*schemas.Clause]
	restored   bool
}

// publish makes a revision the current one.
func (w *documentWriter) publish(ctx context.Context, r revisionRows) error {
	seq, err := w.nextSeq(ctx, "revisions")
	if err != nil {
		return err
	}
	d := r.document.event
	from, err := w.validFrom(ctx, d)
	if err != nil {
		return err
	}
	if err := w.retire(ctx, seq, from); err != nil {
		return err
	}
	err = w.exec(ctx, `insert into revisions values `+placeholders(24),
		seq, w.id, w.generation, d.Revision, nil, from, nil, r.restored, d.State, d.Version, d.Title, d.Publisher,
		d.Jurisdiction, d.Language, d.URL, d.LegalStatus, d.PublishedAt, d.EffectiveFrom, d.AssembledAt, d.PageCount,
		d.Clauses, d.Provisions, d.Changes, r.document.bytes)
	if err != nil {
		return err
	}
	w.seq = seq
	w.revision = d.Revision
	w.assembledAt = d.AssembledAt
	w.clauses = d.Clauses

	// A name stays when a later revision lacks it, since others have cited the document by it.
	names := &batch{into: "document_names", onConflict: "on conflict do nothing"}
	for _, name := range terms.NamesOfDocument(d) {
		names.add(clip(name.Text), w.id, name.IsLocal)
	}
	if err := w.insert(ctx, names); err != nil {
		return err
	}
	if err := w.addClauses(ctx, r.clauses); err != nil {
		return err
	}
	return w.addProvisions(ctx, r)
}

func (w *documentWriter) addClauses(ctx context.Context, clauses []stored[*schemas.Clause]) error {
	rows := &batch{into: "clause_history"}
	for _, row := range clauses {
		c := row.event
		rows.add(w.seq, c.ID, c.ParentID, c.Position, c.Role, c.Citation, c.ProvisionID, c.Text, row.bytes)
	}
	return w.insert(ctx, rows)
}

func (s session) nextSeq(ctx context.Context, table string) (seq int64, err error) {
	err = s.row(ctx, `select coalesce(max(seq), 0) + 1 from `+table).Scan(&seq)
	return seq, err
}

// retire ends the current revision, and any earlier one that would be valid after a time.
func (w *documentWriter) retire(ctx context.Context, successor int64, from time.Time) error {
	if w.seq == 0 {
		return nil
	}
	const dates = `update revisions set valid_to = ? where document_id = ? and (valid_to is null or valid_to > ?)`
	if err := w.exec(ctx, dates, from, w.id, from); err != nil {
		return err
	}
	if err := w.exec(ctx, `update revisions set replaced_by = ? where seq = ?`, successor, w.seq); err != nil {
		return err
	}
	var first, last sql.NullInt64
	err := w.row(ctx, `select min(seq), max(seq) from provision_terms where revision_seq = ?`, w.seq).Scan(&first, &last)
	if err != nil || !first.Valid {
		return err
	}
	if err := w.dialect.removeTerms(ctx, w.session, provisionTerms, first.Int64, last.Int64); err != nil {
		return err
	}
	const facets = `update provision_terms set facets = replace(facets, ?, '') where revision_seq = ?`
	if err := w.exec(ctx, facets, facet(facetCurrent), w.seq); err != nil {
		return err
	}
	return w.dialect.addTerms(ctx, w.session, provisionTerms, first.Int64, last.Int64)
}

// The tables of terms.
const (
	provisionTerms = "provision_terms"
	changeTerms    = "change_terms"
)

// provisionRows are the rows that provisions have in each table.
type provisionRows struct {
	history, terms, limits, parties, risks, references, amendments batch
}

func (w *documentWriter) addProvisions(ctx context.Context, r revisionRows) error {
	if err := w.loadOutline(ctx); err != nil {
		return err
	}
	first, err := w.nextSeq(ctx, "provision_history")
	if err != nil {
		return err
	}
	clauses := map[string][]*schemas.Clause{}
	for _, c := range eventsOf(r.clauses) {
		clauses[c.ProvisionID] = append(clauses[c.ProvisionID], c)
	}
	citeLinkedProvisions(eventsOf(r.provisions))
	var common facets
	common.add(facetCurrent)
	common.addDocument(r.document.event.DocumentID, &r.document.event.Metadata)
	rows := provisionRows{
		history:    batch{into: "provision_history"},
		terms:      batch{into: "provision_terms (seq, revision_seq, deadline_hours, words, facets)"},
		limits:     batch{into: "time_limits"},
		parties:    batch{into: "provision_parties"},
		risks:      batch{into: "provision_risks"},
		references: batch{into: "provision_references"},
		amendments: batch{into: "amendments"},
	}
	for i, row := range r.provisions {
		seq, p := first+int64(i), row.event
		own := slices.Clone(common)
		others := w.outline.otherParties(p)
		own.addOwnPlace(p, clauses[p.ID], w.outline.numbering)
		own.addProvision(p)
		own.addParties(p, others, w.outline)
		rows.terms.add(seq, w.seq, deadlineColumn(p), wordsOf(p), own.String())
		rows.add(seq, w.seq, row, others)
		rows.addAmendments(seq, p, clauses[p.ID])
	}
	err = w.insert(ctx,
		&rows.history, &rows.terms, &rows.limits, &rows.parties, &rows.risks, &rows.references, &rows.amendments,
		labelRows(eventsOf(r.provisions)))
	if err != nil {
		return err
	}
	return w.dialect.addTerms(ctx, w.session, provisionTerms, first, first+int64(len(r.provisions))-1)
}

// citeLinkedProvisions gives citations to the references of the first release, which stored only the provisions' ids.
func citeLinkedProvisions(provisions []*schemas.Provision) {
	citations := map[string]string{}
	for _, p := range provisions {
		citations[p.ID] = p.Citation
	}
	for _, p := range provisions {
		for i, link := range p.References {
			if len(link.Citations) > 0 {
				continue
			}
			for _, id := range link.ProvisionIDs {
				if citations[id] != "" {
					p.References[i].Citations = append(p.References[i].Citations, citations[id])
				}
			}
		}
	}
}

func (rows *provisionRows) add(seq, revisionSeq int64, row stored[*schemas.Provision], others []Party) {
	p := row.event
	actor := cmp.Or(p.Actor, new(schemas.Actor))
	rows.history.add(seq, revisionSeq, p.ID, p.Position, p.Citation, p.Kind, p.Theme, p.Topic, p.Subtopic, p.Label,
		p.Confidence, actor.Text, actor.Type, strings.Join(actor.Covers, listSeparator), p.Term,
		strings.Join(p.SectionPath, " > "), p.SourceURL, p.Text, row.bytes)
	for _, limit := range p.TimeLimits {
		var hours sql.NullFloat64
		hours.Float64, hours.Valid = hoursOfLimit(limit)
		rows.limits.add(seq, limit.Text, limit.Relation, limit.Duration, hours, limit.BusinessDays,
			cmp.Or(limit.Date, limit.DayOfYear), cmp.Or(limit.Trigger, new(schemas.Trigger)).Text, duties.IsDeadline(p, limit))
	}
	for i, party := range others {
		rows.parties.add(seq, i, party.Text, party.Type, strings.Join(party.Covers, listSeparator))
	}
	for _, risk := range p.Risks {
		rows.risks.add(seq, risk.ID, risk.Score)
	}
	for _, link := range p.References {
		_, targets := pointsAt(p, link)
		rows.references.add(seq, link.Text, link.Instrument, link.Identifier, strings.Join(targets, listSeparator))
	}
}

func (rows *provisionRows) addAmendments(seq int64, p *schemas.Provision, clauses []*schemas.Clause) {
	for i, a := range p.Amends {
		citation := cmp.Or(citationOfWords(a.Text, clauses), p.Citation)
		for _, name := range terms.NamesOfInstrument(a.Instrument, a.Identifier, a.Targets) {
			rows.amendments.add(seq, i, clip(name), a.Instrument, a.Identifier, strings.Join(a.Targets, listSeparator),
				a.Action, a.Part, a.Text, citation)
		}
	}
}

// citationOfWords gives the citation of the clause in which an amendment's new words start, since one provision may
// have many instructions. It is "" unless just one citation fits.
func citationOfWords(words string, clauses []*schemas.Clause) (citation string) {
	if words == "" {
		return ""
	}
	const openingBytes = 80
	opening := words[:min(len(words), openingBytes)]
	for _, c := range clauses {
		// The new words may start with a short clause of their own, such as a heading.
		quoted := strings.TrimLeft(c.Text, `‘“"'`)
		isFirst := quoted != c.Text && strings.HasPrefix(words, quoted+" ")
		if !isFirst && !strings.Contains(c.Text, opening) {
			continue
		}
		if citation != "" && citation != c.Citation {
			return ""
		}
		citation = c.Citation
	}
	return citation
}

package index

import (
	"cmp"
	"context"
	"database/sql"
	"slices"
	"strings"
	"time"

	"regstream/internal/index/terms"
	"regstream/schemas"
)

// listSeparator stands between the items of a column that has several.
const listSeparator = " | "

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
	history, terms, limits, risks, references, amendments batch
}

func (w *documentWriter) addProvisions(ctx context.Context, r revisionRows) error {
	first, err := w.nextSeq(ctx, "provision_history")
	if err != nil {
		return err
	}
	citations := map[string][]string{}
	for _, c := range eventsOf(r.clauses) {
		citations[c.ProvisionID] = append(citations[c.ProvisionID], c.Citation)
	}
	citeLinkedProvisions(eventsOf(r.provisions))
	var common facets
	common.add(facetCurrent)
	common.addDocument(r.document.event.DocumentID, &r.document.event.Metadata)
	rows := provisionRows{
		history:    batch{into: "provision_history"},
		terms:      batch{into: "provision_terms (seq, revision_seq, deadline_hours, heading, words, facets)"},
		limits:     batch{into: "time_limits"},
		risks:      batch{into: "provision_risks"},
		references: batch{into: "provision_references"},
		amendments: batch{into: "amendments"},
	}
	for i, row := range r.provisions {
		seq, p := first+int64(i), row.event
		own := slices.Clone(common)
		own.addProvision(p, citations[p.ID])
		rows.terms.add(seq, w.seq, deadlineColumn(p), wordsOf(headingOf(p)), wordsOf(p.Text), own.String())
		rows.add(seq, w.seq, row)
	}
	err = w.insert(ctx, &rows.history, &rows.terms, &rows.limits, &rows.risks, &rows.references, &rows.amendments)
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

// wordsOf gives the stems of as much of a text as is searched. PostgreSQL indexes up to 1 MB of a row, and a change has
// two texts and its facets.
func wordsOf(text string) string {
	const mostBytes = 300_000
	line := terms.Line(terms.Stems(text))
	return line[:strings.LastIndexByte(line[:min(len(line), mostBytes)], ' ')+1]
}

// headingOf gives the words that say what a provision is about: its nearest heading, and the term that it defines.
func headingOf(p *schemas.Provision) string {
	if len(p.SectionPath) == 0 {
		return p.Term
	}
	return strings.TrimSpace(p.SectionPath[len(p.SectionPath)-1] + " " + p.Term)
}

func (rows *provisionRows) add(seq, revisionSeq int64, row stored[*schemas.Provision]) {
	p := row.event
	actor := cmp.Or(p.Actor, new(schemas.Actor))
	rows.history.add(seq, revisionSeq, p.ID, p.Position, p.Citation, p.Kind, p.Theme, p.Topic, p.Subtopic, p.Label,
		p.Confidence, actor.Text, actor.Type, strings.Join(actor.Covers, listSeparator), p.Term,
		strings.Join(p.SectionPath, " > "), p.SourceURL, p.Text, row.bytes)
	for _, limit := range p.TimeLimits {
		var hours sql.NullFloat64
		hours.Float64, hours.Valid = hoursOfLimit(limit)
		rows.limits.add(seq, limit.Text, limit.Relation, limit.Duration, hours, limit.BusinessDays,
			cmp.Or(limit.Date, limit.DayOfYear), cmp.Or(limit.Trigger, new(schemas.Trigger)).Text)
	}
	for _, risk := range p.Risks {
		rows.risks.add(seq, risk.ID, risk.Score)
	}
	for _, link := range p.References {
		_, targets := pointsAt(p, link)
		rows.references.add(seq, link.Text, link.Instrument, link.Identifier, strings.Join(targets, listSeparator))
	}
	for i, a := range p.Amends {
		for _, name := range terms.NamesOfInstrument(a.Instrument, a.Identifier, a.Targets) {
			rows.amendments.add(seq, i, clip(name), a.Instrument, a.Identifier, strings.Join(a.Targets, listSeparator),
				a.Action, a.Text)
		}
	}
}

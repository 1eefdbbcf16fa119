package console

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"regstream/internal/index"
	"regstream/internal/page/risk"
	"regstream/schemas"
)

// view is a revision of a document as the page shows it.
type view struct {
	ID         string               `json:"id"`
	About      about                `json:"about"`
	Document   *schemas.Document    `json:"document"` // nil before the first revision
	Provisions []*schemas.Provision `json:"provisions,omitempty"`
	Clauses    []*schemas.Clause    `json:"clauses,omitempty"`
	Risks      map[string]risk.Risk `json:"risks,omitempty"` // those that it has and the console's register knows
	Warnings   []string             `json:"warnings,omitempty"`

	// Of a published document.
	Status    row            `json:"status,omitzero"`
	Revisions []revisionName `json:"revisions,omitempty"`
	links

	// Of a file that is being tried.
	Trial    string                `json:"trial,omitempty"`
	Pages    []*schemas.PageResult `json:"pages,omitempty"`
	Pictures bool                  `json:"pictures,omitempty"`
}

type about struct {
	Title        string    `json:"title"`
	Publisher    string    `json:"publisher"`
	Jurisdiction string    `json:"jurisdiction"`
	URL          string    `json:"url"`
	PublishedAt  time.Time `json:"published_at,omitzero"`
}

func aboutOf(m schemas.Metadata) about {
	return about{m.Title, m.Publisher, m.Jurisdiction, m.URL, m.PublishedAt}
}

type revisionName struct {
	Revision    int64     `json:"revision"`
	State       string    `json:"state"`
	Version     string    `json:"version"`
	PublishedAt time.Time `json:"published_at,omitzero"`
}

// describedRisks looks up the risks that some provisions have.
func describedRisks(register []risk.Risk, provisions []*schemas.Provision) map[string]risk.Risk {
	used := map[string]bool{}
	for _, p := range provisions {
		for _, r := range p.Risks {
			used[r.ID] = true
		}
	}
	described := map[string]risk.Risk{}
	for _, r := range register {
		if used[r.ID] {
			described[r.ID] = r
		}
	}
	return described
}

// document answers with the revision that is asked for, or else with the latest.
func (s *server) document(r *http.Request) (any, error) {
	ctx, id := r.Context(), r.FormValue("id")
	wanted, err := wholeNumber(r, "revision", 0)
	if err != nil {
		return nil, err
	}
	status, err := s.rowOf(ctx, id)
	if caveat := s.caveat(); errors.Is(err, index.ErrNotFound) && caveat != "" {
		return nil, fmt.Errorf("%.200q is not in the index yet. %s", id, caveat)
	}
	if err != nil {
		return nil, err
	}
	if status.Revision == 0 {
		return &view{ID: id, About: about{Title: status.Title, Publisher: status.Publisher}, Status: status}, nil
	}
	h, err := s.historyOf(ctx, id)
	if err != nil {
		return nil, err
	}
	shown, isKept := h.find(wanted)
	v, err := s.read(ctx, shown)
	if err != nil {
		return nil, err
	}
	if !isKept {
		v.Warnings = append(v.Warnings, fmt.Sprintf("The index has no revision %d, so this is the latest.", wanted))
	}
	v.Status = status
	v.Status.Revision = h.latest().Document.Revision
	v.Revisions = h.names()
	v.links, err = s.linksOf(ctx, v, r.FormValue("cite"))
	return v, err
}

// exactRevision gives the revision that is asked for and no other, or the latest if none is.
func (s *server) exactRevision(r *http.Request) (*view, error) {
	wanted, err := wholeNumber(r, "revision", 0)
	if err != nil {
		return nil, err
	}
	h, err := s.historyOf(r.Context(), r.URL.Query().Get("id"))
	if err != nil {
		return nil, err
	}
	return s.readNumber(r.Context(), h, wanted)
}

func (s *server) readNumber(ctx context.Context, h history, number int64) (*view, error) {
	kept, isKept := h.find(number)
	if !isKept {
		return nil, fmt.Errorf("revision %d is %w", number, index.ErrNotFound)
	}
	return s.read(ctx, kept)
}

func (s *server) read(ctx context.Context, kept index.Revision) (v *view, err error) {
	d := kept.Document
	v = &view{ID: d.DocumentID, About: aboutOf(d.Metadata), Document: d}
	if v.Provisions, err = s.index.Provisions(ctx, v.ID, d.Revision); err != nil {
		return nil, err
	}
	if v.Clauses, err = s.index.Clauses(ctx, v.ID, d.Revision); err != nil {
		return nil, err
	}
	if kept.Restored {
		v.Warnings = []string{"This revision was worked out from later changes, so it has only its provisions."}
	}
	v.Risks = describedRisks(s.risks, v.Provisions)
	return v, nil
}

// history is the revisions of a document that the index has, from the oldest. It has one at least.
type history []index.Revision

func (s *server) historyOf(ctx context.Context, id string) (history, error) {
	revisions, err := s.index.Revisions(ctx, id)
	if err == nil && len(revisions) == 0 {
		err = fmt.Errorf("a revision of %.200q is %w", id, index.ErrNotFound)
	}
	return revisions, err
}

func (h history) latest() index.Revision { return h[len(h)-1] }

// find takes 0 for the latest, and gives that too in place of one that is not kept.
func (h history) find(number int64) (_ index.Revision, isKept bool) {
	for _, kept := range h {
		if kept.Document.Revision == number {
			return kept, true
		}
	}
	return h.latest(), number == 0
}

func (h history) names() (names []revisionName) {
	for _, kept := range h {
		d := kept.Document
		names = append(names, revisionName{d.Revision, d.State, clip(d.Version), d.PublishedAt})
	}
	return names
}

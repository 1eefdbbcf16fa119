package console

import (
	"context"
	"fmt"
	"slices"
	"time"

	"regstream/internal/index"
	"regstream/internal/index/terms"
	"regstream/schemas"
)

const mostMentions = 500

// links tie a revision to other documents.
type links struct {
	CitedBy     []mention `json:"cited_by,omitempty"`
	AmendedBy   []mention `json:"amended_by,omitempty"`
	MentionsCut bool      `json:"mentions_cut,omitempty"`
	// Outward has where its references to other documents lead, by "PROVISION_ID/START".
	Outward map[string]target `json:"outward,omitempty"`
	// Cited is the id of the clause whose citation was asked for.
	Cited string `json:"cited,omitempty"`
}

type target struct {
	ID   string `json:"id"`
	Cite string `json:"cite,omitempty"`
}

// mention is a provision of another document that cites or amends this one. Of an amendment, Text is the new words.
type mention struct {
	DocumentID  string    `json:"document_id"`
	Title       string    `json:"title"`
	ProvisionID string    `json:"provision_id"`
	Citation    string    `json:"citation"`
	Text        string    `json:"text"`
	Action      string    `json:"action,omitempty"`
	Part        string    `json:"part,omitempty"`
	Date        time.Time `json:"date,omitzero"`
	Targets     []string  `json:"targets"`
	At          []string  `json:"at"` // the ids of the clauses that those are, or are in
}

func (s *server) linksOf(ctx context.Context, v *view, cite string) (l links, err error) {
	numbering, err := s.index.Numbering(ctx, v.ID)
	if err != nil {
		return l, err
	}
	places := placesOf(v, numbering)
	if at := places.find([]string{cite}); len(at) > 0 {
		l.Cited = at[0]
	}
	amendments, err := s.index.AmendedBy(ctx, v.ID)
	if err != nil {
		return l, err
	}
	for _, a := range amendments {
		l.AmendedBy = append(l.AmendedBy, mention{
			DocumentID: a.DocumentID, Title: a.Title, ProvisionID: a.ProvisionID, Citation: a.Citation, Text: a.Text,
			Action: a.Action, Part: a.Part, Date: a.Date, Targets: a.Targets, At: places.find(a.Targets),
		})
	}
	citing, err := s.index.CitedBy(ctx, v.ID, mostMentions)
	if err != nil {
		return l, err
	}
	l.MentionsCut = len(citing) >= mostMentions
	for _, m := range citing {
		p := m.Provision
		isThis := func(a index.Amendment) bool { return a.DocumentID == p.DocumentID && a.ProvisionID == p.ID }
		if slices.ContainsFunc(amendments, isThis) {
			continue
		}
		l.CitedBy = append(l.CitedBy, mention{
			DocumentID: p.DocumentID, Title: p.Title, ProvisionID: p.ID, Citation: p.Citation, Text: p.Text,
			Targets: m.Targets, At: places.find(m.Targets),
		})
	}
	l.Outward, err = s.outward(ctx, v)
	return l, err
}

func (s *server) outward(ctx context.Context, v *view) (map[string]target, error) {
	targets := map[string]target{}
	ids := map[[2]string]string{}
	for _, p := range v.Provisions {
		for _, link := range p.References {
			name := [2]string{link.Instrument, link.Identifier}
			if _, isAsked := ids[name]; !isAsked {
				id, err := s.index.Resolve(ctx, link.Instrument, link.Identifier, v.About.Jurisdiction)
				if err != nil {
					return nil, err
				}
				ids[name] = id
			}
			own := target{ID: ids[name]}
			if citations := terms.Targets(link.Reference); len(citations) > 0 {
				own.Cite = citations[0]
			}
			if own.ID != "" && own != (target{ID: v.ID}) {
				targets[fmt.Sprintf("%s/%d", p.ID, link.Start)] = own
			}
		}
	}
	return targets, nil
}

// places finds citations in a revision.
type places struct {
	numbering terms.Numbering
	// ids has the id of the first clause at each citation's path, or of the provision in a revision with no clauses.
	ids map[string]string
}

func placesOf(v *view, numbering terms.Numbering) places {
	all := places{numbering: numbering, ids: map[string]string{}}
	add := func(citation, id string) {
		if path := terms.PathOf(citation).String(); all.ids[path] == "" {
			all.ids[path] = id
		}
	}
	for _, c := range v.Clauses {
		if c.Role != schemas.RoleContents && c.Number != "" {
			add(c.Citation, c.ID)
		}
	}
	for _, p := range v.Provisions {
		add(p.Citation, p.ID)
	}
	return all
}

// find gives what is at each citation or, if the revision has no such unit, the nearest one around it.
func (all places) find(citations []string) []string {
	ids := []string{}
	for _, citation := range citations {
		for _, path := range slices.Backward(all.numbering.Units(terms.PathOf(citation))) {
			id := all.ids[path.String()]
			if id == "" {
				continue
			}
			if !slices.Contains(ids, id) {
				ids = append(ids, id)
			}
			break
		}
	}
	return ids
}

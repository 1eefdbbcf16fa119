package index

import (
	"context"
	"encoding/json"
	"fmt"

	"regstream/schemas"
)

// Hit is a provision that a search found.
type Hit struct {
	*schemas.Provision
	Findings
}

// Findings are what the index adds to a provision.
type Findings struct {
	// Score orders the results of a search for words or for similar provisions. It is 0 in any other.
	Score float64 `json:"score"`
	// AlsoBinds has the parties that it binds beside its actor.
	AlsoBinds []Party `json:"also_binds"`
	// Deadlines has the times within which something is to be done. In a search by deadline, it has those that fit.
	Deadlines []Deadline `json:"deadlines"`
	// AmendedBy has the instructions in other documents that change it.
	AmendedBy []Amendment `json:"amended_by"`
}

// MarshalJSON gives the provision's fields, and then the findings. No list is null.
func (h Hit) MarshalJSON() ([]byte, error) {
	provision, err := h.Provision.MarshalJSON()
	if err != nil {
		return nil, err
	}
	findings, err := json.Marshal(Findings{
		Score:     roundScore(h.Score),
		AlsoBinds: append([]Party{}, h.AlsoBinds...),
		Deadlines: append([]Deadline{}, h.Deadlines...),
		AmendedBy: append([]Amendment{}, h.AmendedBy...),
	})
	if err != nil {
		return nil, err
	}
	return fmt.Appendf(provision[:len(provision)-1], ",%s", findings[1:]), nil
}

// UnmarshalJSON reads what MarshalJSON gives.
func (h *Hit) UnmarshalJSON(data []byte) error {
	*h = Hit{Provision: new(schemas.Provision)}
	if err := json.Unmarshal(data, &h.Findings); err != nil {
		return err
	}
	return h.Provision.UnmarshalJSON(data)
}

func (s *search) hits(ctx context.Context, found []candidate) ([]Hit, error) {
	provisions, err := s.provisionsAt(ctx, found)
	if err != nil {
		return nil, err
	}
	parties, err := s.partiesAt(ctx, seqsOf(found))
	if err != nil {
		return nil, err
	}
	hits := make([]Hit, len(found))
	for i, p := range provisions {
		hits[i].Provision = p
		hits[i].Score = found[i].score
		hits[i].AlsoBinds = parties[found[i].seq]
		hits[i].Deadlines = deadlinesOf(p, s.filter.deadline)
	}
	return hits, s.addAmendments(ctx, hits)
}

func (s *search) addAmendments(ctx context.Context, hits []Hit) error {
	byDocument := map[string][]*Hit{}
	for i, h := range hits {
		byDocument[h.DocumentID] = append(byDocument[h.DocumentID], &hits[i])
	}
	for id, own := range byDocument {
		amendments, err := s.AmendedBy(ctx, id)
		if err != nil {
			return err
		}
		if amendments == nil {
			continue
		}
		numbering, err := s.Numbering(ctx, id)
		if err != nil {
			return err
		}
		for _, h := range own {
			for _, a := range amendments {
				if a.touches(h.Provision, numbering) && (s.query.AsOf.IsZero() || !a.Date.After(s.query.AsOf)) {
					h.AmendedBy = append(h.AmendedBy, a)
				}
			}
		}
	}
	return nil
}

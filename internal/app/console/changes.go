package console

import (
	"context"
	"net/http"

	"regstream/schemas"
)

// comparison is the answer to GET /api/changes: what differs between two revisions. Revision 0 has nothing.
type comparison struct {
	From    int64             `json:"from"`
	To      int64             `json:"to"`
	Changes []*schemas.Change `json:"changes"`
	Warning string            `json:"warning"` // why the list may be short
}

func (s *server) changes(r *http.Request) (any, error) {
	to, err := wholeNumber(r, "to", 0)
	if err != nil {
		return nil, err
	}
	h, err := s.historyOf(r.Context(), r.FormValue("id"))
	if err != nil {
		return nil, err
	}
	if latest := h.latest().Document.Revision; to == 0 || to > latest {
		to = latest
	}
	from, err := wholeNumber(r, "from", to-1)
	if err != nil {
		return nil, err
	}
	c := &comparison{From: min(from, to-1), To: to}
	err = s.compare(r.Context(), h, c)
	c.Changes = append([]*schemas.Change{}, c.Changes...)
	return c, err
}

func (s *server) compare(ctx context.Context, h history, c *comparison) error {
	now, err := s.readNumber(ctx, h, c.To)
	if err != nil {
		return err
	}
	if c.From == 0 {
		c.Changes = allAdded(now)
		return nil
	}
	if c.From == c.To-1 { // then the changes are those that subscribers were sent
		c.Changes, err = s.index.ChangesOf(ctx, now.ID, c.To)
		if err != nil || len(c.Changes) >= now.Document.Changes {
			return err
		}
		if _, isKept := h.find(c.From); !isKept {
			c.Warning = "Some of this revision's changes had expired before the index could read them, so the list is short."
			return nil
		}
	}
	old, err := s.readNumber(ctx, h, c.From)
	if err != nil {
		return err
	}
	byClauses := len(old.Clauses) > 0 && len(now.Clauses) > 0
	hasText := old.Document.State != schemas.StateWithdrawn && now.Document.State != schemas.StateWithdrawn
	if hasText && !byClauses {
		c.Warning = "The index has only the provisions of one of these revisions, so other text is not compared."
	}
	c.Changes = differences(old, now, byClauses)
	return nil
}

func allAdded(v *view) (changes []*schemas.Change) {
	for _, p := range v.Provisions {
		changes = append(changes, &schemas.Change{
			DocumentID: v.ID, Revision: v.Document.Revision, Type: schemas.ChangeAdded, Role: schemas.RoleProvision,
			ProvisionID: p.ID, After: p,
		})
	}
	return changes
}

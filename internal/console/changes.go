package console

import (
	"cmp"
	"context"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"time"

	"regstream/internal/compare"
	"regstream/schemas"
)

// history is the answer to GET /api/changes: what differs between two revisions. Revision 0 has nothing.
type history struct {
	From      int64             `json:"from"`
	To        int64             `json:"to"`
	Revisions []revisionName    `json:"revisions"` // the latest, and those whose changes the topic still has
	Changes   []*schemas.Change `json:"changes"`
	// Expired is set if retention has removed changes that may be between the two.
	Expired bool `json:"expired"`
}

type revisionName struct {
	Revision    int64     `json:"revision"`
	Version     string    `json:"version"`
	PublishedAt time.Time `json:"published_at,omitzero"`
}

func (t *topics) changes(r *http.Request) (any, error) {
	from, fromErr := strconv.ParseInt(cmp.Or(r.FormValue("from"), "-1"), 10, 64)
	to, toErr := strconv.ParseInt(cmp.Or(r.FormValue("to"), "-1"), 10, 64)
	if fromErr != nil || toErr != nil {
		return nil, refuse(http.StatusBadRequest, "from and to are the numbers of revisions")
	}
	var h history
	err := t.load(r.Context(), r.FormValue("id"), func(ctx context.Context, l *load) (bool, error) {
		h = history{From: from, To: to, Revisions: []revisionName{}, Changes: []*schemas.Change{}}
		err := h.read(ctx, l)
		return len(h.Revisions) > 0 && !h.Expired, err
	})
	return h, err
}

func (h *history) read(ctx context.Context, l *load) error {
	latest, err := l.revision(ctx)
	if err != nil || latest == nil {
		return err
	}
	if h.To < 1 || h.To > latest.Revision {
		h.To = latest.Revision
	}
	if h.From < 0 || h.From >= h.To {
		h.From = h.To - 1
	}
	names := map[int64]revisionName{latest.Revision: {latest.Revision, clip(latest.Version), latest.PublishedAt}}
	var between []*schemas.Change
	seen, oldest := map[string]bool{}, latest.Revision+1
	err = each(ctx, l, l.config.Topics.Changes, func(c *schemas.Change) bool {
		if c.Revision <= latest.Revision {
			names[c.Revision], oldest = revisionName{c.Revision, clip(c.Version), c.PublishedAt}, min(oldest, c.Revision)
		}
		if c.Revision <= h.From || c.Revision > h.To || seen[c.ID] {
			return false
		}
		seen[c.ID], between = true, append(between, c)
		return true
	})
	for _, number := range slices.Sorted(maps.Keys(names)) {
		h.Revisions = append(h.Revisions, names[number])
	}
	h.Changes = append(h.Changes, combined(between)...)
	if h.From == latest.Revision-1 {
		h.Expired = len(between) < latest.Changes
	} else {
		h.Expired = oldest > h.From+1 && l.trimmed
	}
	return err
}

// combined makes one change of those that several revisions made to a provision, and none if they undo each other.
func combined(changes []*schemas.Change) []*schemas.Change {
	slices.SortStableFunc(changes, func(a, b *schemas.Change) int { return cmp.Compare(a.Revision, b.Revision) })
	if len(changes) == 0 || changes[0].Revision == changes[len(changes)-1].Revision {
		return changes
	}
	var all []*schemas.Change
	byID := map[string]*schemas.Change{}
	for _, c := range changes {
		if first := byID[c.ProvisionID]; first == nil {
			byID[c.ProvisionID], all = c, append(all, c)
		} else {
			first.After, first.Revision, first.Reason, first.Diff = c.After, c.Revision, c.Reason, nil
			first.Type = typeOf(first)
		}
	}
	all = slices.DeleteFunc(all, func(c *schemas.Change) bool { return c.Type == "" })
	slices.SortStableFunc(all, func(a, b *schemas.Change) int {
		return cmp.Or(a.After, a.Before).Position - cmp.Or(b.After, b.Before).Position
	})
	return all
}

// typeOf also sets the diff. It is "" for no change.
func typeOf(c *schemas.Change) string {
	switch {
	case c.Before == nil && c.After == nil:
		return ""
	case c.Before == nil:
		return schemas.ChangeAdded
	case c.After == nil:
		return schemas.ChangeRemoved
	}
	if c.Diff = compare.Edits(c.Before, c.After); c.Diff != nil {
		return schemas.ChangeAmended
	} else if c.Before.Citation != c.After.Citation {
		return schemas.ChangeRenumbered
	}
	return ""
}

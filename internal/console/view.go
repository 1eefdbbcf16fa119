package console

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"mime"
	"net/http"
	"path"
	"slices"
	"strconv"
	"strings"

	"regstream/internal/register"
	"regstream/internal/risk"
	"regstream/schemas"
)

// view is a document as the page shows it.
type view struct {
	ID         string                `json:"id"`
	Document   *schemas.Document     `json:"document"` // nil before the first revision
	Pages      []*schemas.PageResult `json:"pages"`    // as far as retention has left them
	Provisions []*schemas.Provision  `json:"provisions"`

	Risks map[string]risk.Risk `json:"risks"` // those that it has and the console's register knows

	Trial    string   `json:"trial,omitempty"` // the id of a file that is being tried
	Pictures bool     `json:"pictures,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
}

func newView(id string, document *schemas.Document) *view {
	return &view{ID: id, Document: document, Pages: []*schemas.PageResult{}, Provisions: []*schemas.Provision{}, Risks: map[string]risk.Risk{}}
}

func (v *view) name(register []risk.Risk) {
	used := map[string]bool{}
	note := func(risks []schemas.Risk) {
		for _, r := range risks {
			used[r.ID] = true
		}
	}
	for _, p := range v.Provisions {
		note(p.Risks)
	}
	for _, page := range v.Pages {
		for _, s := range page.Snippets {
			note(s.Risks)
		}
	}
	for _, r := range register {
		if used[r.ID] {
			v.Risks[r.ID] = r
		}
	}
}

// view reads the latest revision, or with none the version that is arriving.
func (t *topics) view(ctx context.Context, id string, withPages bool) (v *view, err error) {
	err = t.load(ctx, id, func(ctx context.Context, l *load) (bool, error) {
		d, err := l.revision(ctx)
		if v = newView(id, d); err == nil && d != nil {
			err = v.readProvisions(ctx, l)
		}
		if err == nil && withPages {
			err = v.readPages(ctx, l)
		}
		if d == nil {
			return len(v.Pages) > 0, err
		}
		return len(v.Provisions) >= d.Provisions && (!withPages || d.State == schemas.StateWithdrawn || len(v.Pages) >= d.PageCount-len(d.MissingPages) || l.trimmed), err
	})
	if err == nil && v.Document == nil && len(v.Pages) == 0 {
		err = refuse(http.StatusNotFound, "the topics have no document with the id %.200q", id)
	} else if err == nil && v.Document != nil && len(v.Provisions) < v.Document.Provisions {
		v.Warnings = []string{fmt.Sprintf("The topic has only %d of this revision's %d provisions. A newer one may be on its way, or see the dead letters.", len(v.Provisions), v.Document.Provisions)}
	}
	if err == nil {
		v.name(t.risks)
	}
	return v, err
}

func (v *view) readProvisions(ctx context.Context, l *load) error {
	byID := map[string]*schemas.Provision{}
	err := each(ctx, l, l.config.Topics.Provisions, func(p *schemas.Provision) bool {
		if p.Revision != v.Document.Revision || byID[p.ID] != nil {
			return false
		}
		byID[p.ID], v.Provisions = p, append(v.Provisions, p)
		return true
	})
	slices.SortFunc(v.Provisions, func(a, b *schemas.Provision) int { return a.Position - b.Position })
	return err
}

func (v *view) readPages(ctx context.Context, l *load) error {
	byNumber, version := map[int]*schemas.PageResult{}, ""
	if v.Document != nil {
		version = versionOf(v.Document.PublicationID, v.Document.Metadata)
	}
	err := each(ctx, l, l.config.Topics.PageResults, func(p *schemas.PageResult) bool {
		if own := versionOf(p.PublicationID, p.Metadata); p.Withdrawn || (v.Document != nil && (own != version || p.PageNumber > cmp.Or(v.Document.PageCount, p.PageNumber))) {
			return false
		} else if own != version {
			version, byNumber, l.bytes = own, map[int]*schemas.PageResult{}, 0
		}
		old := byNumber[p.PageNumber]
		if old == nil || *cmp.Or(p.SourceOffset, new(int64)) >= *cmp.Or(old.SourceOffset, new(int64)) {
			p.Blocks, byNumber[p.PageNumber] = nil, p
		}
		return old == nil
	})
	for _, number := range slices.Sorted(maps.Keys(byNumber)) {
		v.Pages = append(v.Pages, byNumber[number])
	}
	return err
}

// download answers with the provisions that pass the page's filters, as CSV. web/assets/filters.js filters alike.
func download(get func(*http.Request) (*view, error)) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		least, err := strconv.ParseFloat(cmp.Or(r.FormValue("confidence"), "0"), 64)
		if err != nil {
			return refuse(http.StatusBadRequest, "confidence is not a number")
		}
		v, err := get(r)
		if err != nil {
			return err
		} else if v.Warnings != nil {
			return refuse(http.StatusConflict, "%s", v.Warnings[0])
		}
		w.Header().Set("Content-Type", "text/csv; charset=utf-8")
		w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": path.Base(clip(v.ID)) + ".csv"}))
		plain := func(text string) string { return strings.Join(strings.Fields(strings.ToLower(text)), " ") }
		rows, err := register.New(w)
		for _, p := range v.Provisions {
			hasRisk := r.FormValue("risk") == "" || slices.ContainsFunc(p.Risks, func(own schemas.Risk) bool { return own.ID == r.FormValue("risk") })
			if err == nil && hasRisk && cmp.Or(r.FormValue("kind"), p.Kind) == p.Kind && cmp.Or(r.FormValue("topic"), p.Topic) == p.Topic &&
				p.Confidence >= least && strings.Contains(plain(p.Text), plain(r.FormValue("q"))) {
				err = rows.Add(p)
			}
		}
		return err
	}
}

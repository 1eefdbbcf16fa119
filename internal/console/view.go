package console

import (
	"cmp"
	"context"
	"maps"
	"mime"
	"net/http"
	"path"
	"slices"
	"strconv"
	"strings"

	"regstream/internal/register"
	"regstream/schemas"
)

// view is a document as the page shows it.
type view struct {
	ID         string                `json:"id"`
	Document   *schemas.Document     `json:"document"` // nil before the first revision
	Pages      []*schemas.PageResult `json:"pages"`    // as far as retention has left them
	Provisions []*schemas.Provision  `json:"provisions"`

	Trial    string   `json:"trial,omitempty"` // the id of a file that is being tried
	Pictures bool     `json:"pictures,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
}

func newView(id string, document *schemas.Document) *view {
	return &view{ID: id, Document: document, Pages: []*schemas.PageResult{}, Provisions: []*schemas.Provision{}}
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
		return len(v.Provisions) >= d.Provisions && (!withPages || len(v.Pages) >= d.PageCount-len(d.MissingPages)), err
	})
	if err == nil && v.Document == nil && len(v.Pages) == 0 {
		err = refuse(http.StatusNotFound, "the topics have no document with the id %.200q", id)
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
		if own := versionOf(p.PublicationID, p.Metadata); p.Withdrawn || (own != version && v.Document != nil) {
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
		}
		w.Header().Set("Content-Type", "text/csv; charset=utf-8")
		w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": path.Base(clip(v.ID)) + ".csv"}))
		plain := func(text string) string { return strings.Join(strings.Fields(strings.ToLower(text)), " ") }
		rows, err := register.New(w)
		for _, p := range v.Provisions {
			if err == nil && cmp.Or(r.FormValue("kind"), p.Kind) == p.Kind && cmp.Or(r.FormValue("topic"), p.Topic) == p.Topic &&
				p.Confidence >= least && strings.Contains(plain(p.Text), plain(r.FormValue("q"))) {
				err = rows.Add(p)
			}
		}
		return err
	}
}

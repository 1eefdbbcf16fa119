package feed

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"net/http"
	"net/url"
	"path"
	"strings"
	"time"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/trace"

	"regstream/internal/app/publish"
	"regstream/internal/document/version"
	"regstream/internal/source"
	"regstream/internal/source/fetch"
	"regstream/internal/source/pdf"
	"regstream/internal/telemetry/tracing"
	"regstream/schemas"
)

// visit downloads a resource, publishes it if it is new, and notes in r what it found. The changes to the state are
// to be stored even if there is an error.
func (p *poller) visit(ctx context.Context, key string, r *resource) (changes []change, err error) {
	ctx, span := otel.Tracer("regstream/feed").Start(ctx, "fetch",
		trace.WithNewRoot(), trace.WithAttributes(attribute.String("regstream.feed", p.Name)))
	defer func() { tracing.End(span, err) }()
	if p.needsConfirming(r) {
		r.Validators = fetch.Validators{}
	}
	got, err := p.client.Get(ctx, r.URL, r.Validators)
	if err == nil && got.Unchanged && p.sheets.Changed(ctx, r.Sheets) { // the same bytes may show another text
		got, err = p.client.Get(ctx, r.URL, fetch.Validators{})
	}
	if err != nil {
		return nil, err
	}
	if got.Unchanged {
		if r.ID != "" {
			p.count(unchanged)
		}
		return nil, nil
	}
	file, sheets := p.sheets.File(ctx, got)
	format, _ := file.Format() // Parse says what is wrong with it
	if err := p.errorPage(key, r, got, format); err != nil {
		return nil, err
	}
	r.Validators = got.Validators
	r.Format = format
	r.Sheets = source.SheetSet{}

	isFeed := format == source.Feed && key == rootKey
	listsLinks := format == source.HTML && p.Links != nil && !strings.HasPrefix(key, "link:")
	if isFeed || listsLinks {
		listed, err := p.list(ctx, file, got, key, r)
		if err != nil {
			return nil, err
		}
		changes = p.relist(key, listed)
		// Where the rule gives a page and its PDF one id, the PDF is the document.
		_, replaced := listed["link:"+r.Name]
		if isFeed || p.LinksOnly || replaced {
			return changes, nil
		}
	}
	more, err := p.publish(ctx, file, sheets, r)
	r.Sheets = sheets.Set()
	return append(changes, more...), err
}

func (p *poller) list(
	ctx context.Context, file source.File, got *fetch.Response, key string, r *resource,
) (listing, error) {
	if r.Format == source.Feed {
		return p.listFeed(ctx, got, r)
	}
	text, _, err := file.Text(r.Format)
	switch {
	case err != nil:
		return nil, err
	case key == rootKey:
		return p.lister().links(text, got.URL, r.entry, math.MaxInt)
	}
	return p.lister().links(text, got.URL, r.entry, mostLinks)
}

var formatByExtension = map[string]source.Format{
	".pdf": source.PDF, ".docx": source.DOCX, ".rss": source.Feed, ".atom": source.Feed,
}

// errorPage reports a success that is none.
func (p *poller) errorPage(key string, r *resource, got *fetch.Response, format source.Format) error {
	asked, _ := fetch.ParseURL(r.URL)
	isHome := func(u *url.URL) bool { return strings.Trim(u.Path, "/")+u.RawQuery == "" }
	if format == source.HTML && isHome(got.URL) && !isHome(asked) {
		notFound := fetch.StatusError{Code: http.StatusNotFound}
		return fmt.Errorf("redirects to the home page, which is taken as if %w", notFound)
	}
	want := cmp.Or(r.Format, formatByExtension[strings.ToLower(path.Ext(got.URL.Path))])
	if key == rootKey && p.IDRule == "guid" {
		want = source.Feed
	}
	isNoFeed := want == source.Feed && format != source.Feed
	isPageForFile := format == source.HTML && (want == source.PDF || want == source.DOCX)
	if isNoFeed || isPageForFile {
		found := cmp.Or(format, "something else")
		return fmt.Errorf("should be %s but is %s, which is taken for an error page", want, found)
	}
	return nil
}

func (p *poller) publish(
	ctx context.Context, file source.File, sheets *source.SheetUse, r *resource,
) ([]change, error) {
	document, err := source.Parse(ctx, file, p.Config)
	switch {
	case errors.Is(err, pdf.ErrNoWorker):
		return nil, localError{err}
	case err != nil:
		return nil, err
	case document.Blank:
		return nil, errors.New("has no text")
	case document.Digest == r.Digest && !p.needsConfirming(r):
		p.count(unchanged)
		return nil, nil
	case sheets.NewFailure != nil && r.Failures == 0: // once, since the text might change and then change back
		return nil, sheets.NewFailure
	}
	owners := "owners:" + p.Metadata.Publisher
	owner := p.State.get(owners, document.Digest)
	if document.Digest != r.Digest {
		changes, isCopy := p.identify(r, owner)
		r.Digest = document.Digest
		isPublished := p.State.get("latest", r.ID) == r.Digest && !p.needsConfirming(r)
		if isCopy || isPublished {
			p.count(unchanged)
			return changes, nil
		}
	}
	metadata := p.metadata(r)
	pages, err := document.Pages(r.ID, metadata)
	if err != nil {
		return nil, err
	}
	for _, page := range pages {
		page.Replace = p.Replace
	}
	publish.NewStamp().Apply(pages...)
	err = p.Publisher.Pages(ctx, pages)
	if errors.Is(err, publish.ErrTooLarge) {
		return nil, err
	}
	if err != nil {
		return nil, localError{err}
	}
	p.count(published)
	for _, warning := range document.Warnings {
		p.Log.WarnContext(ctx, warning, "url", metadata.URL)
	}
	p.Log.InfoContext(ctx, "published", "document_id", r.ID, "pages", len(pages), "url", metadata.URL)
	confirmed := ""
	if p.Replace {
		confirmed = r.Digest
	}
	return []change{
		{owners, r.Digest, cmp.Or(owner, r.ID)},
		{"latest", r.ID, r.Digest},
		{"confirmed", r.ID, confirmed},
	}, nil
}

// needsConfirming reports whether the feed has replace, and a resource's text is its document's latest and was
// published without it. That text may be held, so it is published once more.
func (p *poller) needsConfirming(r *resource) bool {
	if !p.Replace || r.ID == "" || r.Copy {
		return false
	}
	return p.State.get("latest", r.ID) == r.Digest && p.State.get("confirmed", r.ID) != r.Digest
}

// identify sets the id of a resource that has a text which is new to it. owner is the id that this text has been
// published under, if any. A resource that first appears with such a text is a copy, and takes that id.
func (p *poller) identify(r *resource, owner string) (changes []change, isCopy bool) {
	own := source.ID(p.Metadata.Publisher, r.Name)
	for _, other := range p.resources {
		if r.announcesAgain(other) {
			r.ID = other.ID
			return nil, false
		}
	}
	if r.ID == own || owner == own || (r.ID == "" && owner == "") {
		r.takeID(own)
		return nil, false
	}
	isCopy = owner != "" && owner != r.ID
	r.ID = cmp.Or(owner, r.ID)
	held := false // the original is still listed
	for key, other := range p.resources {
		if other.ID != r.ID || other.URL == r.URL || other.Moved {
			continue
		}
		if p.left(other).IsZero() {
			held = held || !other.Copy
		} else if isCopy { // what the old URL shows from now on is no version of the document
			other.Moved = true
			changes = append(changes, saving(p.Name, key, other))
		}
	}
	if isCopy {
		r.Copy = held
	} else if r.Copy && held && owner == "" { // two documents began alike, as with "coming soon", and now differ
		r.takeID(own)
	}
	return changes, isCopy
}

// announcesAgain reports whether r is another entry for the URL of a document that has an id.
func (r *resource) announcesAgain(other *resource) bool {
	if other.URL != r.URL || other.ID == "" {
		return false
	}
	return r.ID == "" || (r.ID == other.ID && other.Name != r.Name)
}

// takeID makes r a document of its own.
func (r *resource) takeID(id string) {
	r.ID = id
	r.Copy = false
}

func (p *poller) metadata(r *resource) schemas.Metadata {
	m := p.Metadata
	address, _ := fetch.ParseURL(r.URL)
	m.URL = fetch.Public(address)
	m.Title = cmp.Or(r.Title, m.Title)
	m.Language = cmp.Or(m.Language, r.Language)
	m.PublishedAt = r.Published
	if r.Published.Sub(p.Now()) > version.MostAhead { // an earlier release stored such dates
		p.Log.Warn("a document has no published_at", "url", m.URL, "date", r.Published, "reason", errAhead)
		m.PublishedAt = time.Time{}
	}
	m.Attributes = map[string]string{"feed": p.Name, "guid": r.GUID, "categories": r.Categories}
	maps.DeleteFunc(m.Attributes, func(_, value string) bool { return value == "" })
	maps.Copy(m.Attributes, p.Metadata.Attributes)
	return m
}

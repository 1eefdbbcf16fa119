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

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/trace"

	"regstream/internal/fetch"
	"regstream/internal/publish"
	"regstream/internal/source"
	"regstream/internal/source/pdf"
	"regstream/internal/tracing"
	"regstream/schemas"
)

// visit downloads a resource, publishes it if it is new, and notes in r what it found. The changes to the state are
// to be stored even if there is an error.
func (p *poller) visit(ctx context.Context, key string, r *resource) (changes []change, err error) {
	ctx, span := otel.Tracer("regstream/feed").Start(ctx, "fetch", trace.WithNewRoot(), trace.WithAttributes(attribute.String("regstream.feed", p.Name)))
	defer func() { tracing.End(span, err) }()
	got, err := p.client.Get(ctx, r.URL, r.Validators)
	if err != nil {
		return nil, err
	} else if got.Unchanged {
		if r.ID != "" {
			p.count(unchanged)
		}
		return nil, nil
	}
	file := source.File{Data: got.Body, Name: got.URL.Path, ContentType: got.ContentType}
	format, _ := file.Format() // Parse says what is wrong with it
	if err := p.errorPage(key, r, got, format); err != nil {
		return nil, err
	}
	r.Validators, r.Format = got.Validators, format

	isFeed := format == source.Feed && key == rootKey
	if isFeed || (format == source.HTML && p.Links != nil && !strings.HasPrefix(key, "link:")) {
		listed, err := p.list(file, got, key, r)
		if err != nil {
			return nil, err
		}
		changes = p.relist(key, listed)
		// Where the rule gives a page and its PDF one id, the PDF is the document.
		if _, replaced := listed["link:"+r.Name]; isFeed || p.LinksOnly || replaced {
			return changes, nil
		}
	}
	more, err := p.publish(ctx, file, r)
	return append(changes, more...), err
}

func (p *poller) list(file source.File, got *fetch.Response, key string, r *resource) (listing, error) {
	text, _, err := file.Text(r.Format)
	l := lister{&p.Feed, p.resources, p.Log}
	switch {
	case err != nil:
		return nil, err
	case r.Format == source.HTML && key == rootKey:
		return l.links(text, got.URL, r.entry, math.MaxInt)
	case r.Format == source.HTML:
		return l.links(text, got.URL, r.entry, mostLinks)
	}
	return l.items(text, got.URL)
}

// errorPage reports a success that is none.
func (p *poller) errorPage(key string, r *resource, got *fetch.Response, format source.Format) error {
	asked, _ := fetch.ParseURL(r.URL)
	isHome := func(u *url.URL) bool { return strings.Trim(u.Path, "/")+u.RawQuery == "" }
	want := cmp.Or(r.Format, map[string]source.Format{".pdf": source.PDF, ".docx": source.DOCX, ".rss": source.Feed, ".atom": source.Feed}[strings.ToLower(path.Ext(got.URL.Path))])
	if key == rootKey && p.IDRule == "guid" {
		want = source.Feed
	}
	switch {
	case format == source.HTML && isHome(got.URL) && !isHome(asked):
		return fmt.Errorf("redirects to the home page, which is taken as if %w", fetch.StatusError{Code: http.StatusNotFound})
	case (want == source.Feed && format != want) || (format == source.HTML && (want == source.PDF || want == source.DOCX)):
		return fmt.Errorf("should be %s but is %s, which is taken for an error page", want, cmp.Or(format, "something else"))
	}
	return nil
}

func (p *poller) publish(ctx context.Context, file source.File, r *resource) ([]change, error) {
	document, err := source.Parse(ctx, file, p.Config)
	switch {
	case errors.Is(err, pdf.ErrNoWorker):
		return nil, ourFault{err}
	case err != nil:
		return nil, err
	case document.Blank:
		return nil, errors.New("has no text")
	case document.Digest == r.Digest:
		p.count(unchanged)
		return nil, nil
	}
	owners := "owners:" + p.Metadata.Publisher
	owner := p.State.get(owners, document.Digest)
	changes, isCopy := p.identify(r, owner)
	if r.Digest = document.Digest; isCopy || p.State.get("latest", r.ID) == r.Digest {
		p.count(unchanged)
		return changes, nil
	}
	metadata := p.metadata(r)
	pages, err := document.Pages(r.ID, metadata)
	if err != nil {
		return nil, err
	}
	publish.NewStamp().Apply(pages...)
	if err := p.Publisher.Pages(ctx, pages); errors.Is(err, publish.ErrTooLarge) {
		return nil, err
	} else if err != nil {
		return nil, ourFault{err}
	}
	p.count(published)
	for _, warning := range document.Warnings {
		p.Log.WarnContext(ctx, warning, "url", metadata.URL)
	}
	p.Log.InfoContext(ctx, "published", "document_id", r.ID, "pages", len(pages), "url", metadata.URL)
	return []change{{owners, r.Digest, cmp.Or(owner, r.ID)}, {"latest", r.ID, r.Digest}}, nil
}

// identify sets the id of a resource that has a text which is new to it. owner is the id that this text has been
// published under, if any. A resource that first appears with such a text is a copy, and takes that id.
func (p *poller) identify(r *resource, owner string) (changes []change, isCopy bool) {
	own := source.ID(p.Metadata.Publisher, r.Name)
	for _, other := range p.resources {
		if other.URL == r.URL && other.ID != "" && (r.ID == "" || (r.ID == other.ID && other.Name != r.Name)) { // it has been announced again
			r.ID = other.ID
			return nil, false
		}
	}
	if r.ID == own || owner == own || (r.ID == "" && owner == "") {
		r.ID, r.Copy = own, false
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
		r.ID, r.Copy = own, false
	}
	return changes, isCopy
}

func (p *poller) metadata(r *resource) schemas.Metadata {
	m := p.Metadata
	address, _ := fetch.ParseURL(r.URL)
	m.URL, m.Title, m.Language, m.PublishedAt = fetch.Public(address), cmp.Or(r.Title, m.Title), cmp.Or(m.Language, r.Language), r.Published
	m.Attributes = map[string]string{"feed": p.Name, "guid": r.GUID, "categories": r.Categories}
	maps.DeleteFunc(m.Attributes, func(_, value string) bool { return value == "" })
	maps.Copy(m.Attributes, p.Metadata.Attributes)
	return m
}

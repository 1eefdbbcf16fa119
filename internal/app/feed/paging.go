package feed

import (
	"cmp"
	"context"
	"net/url"

	"github.com/mmcdole/gofeed"
	"github.com/mmcdole/gofeed/atom"

	"regstream/internal/source"
	"regstream/internal/source/fetch"
)

// listFeed reads a feed's first page, and those after it until one has nothing new or MaxPages are read.
// If a later page fails, it gives what it has, and notes in root that the next poll must read on past what is known.
func (p *poller) listFeed(ctx context.Context, first *fetch.Response, root *resource) (listing, error) {
	found := listing{}
	next, err := p.listPage(first, found)
	if err != nil {
		return nil, err
	}
	mustReadAll := root.Unfinished
	root.Unfinished = false
	read := map[string]bool{first.URL.String(): true}
	news := 0
	for next != nil && !read[next.String()] {
		newsBefore := news
		news = p.countNews(found)
		if news == newsBefore && !mustReadAll {
			break
		}
		if len(read) >= p.MaxPages {
			p.Log.Warn("the feed has more pages than max_pages, and the rest are not read", "max_pages", p.MaxPages)
			break
		}
		page := next
		read[page.String()] = true
		next, err = p.fetchPage(ctx, page, found)
		switch {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case fetch.IsMissing(err): // some feeds link to a page past their last
		case err != nil:
			root.Unfinished = true
			root.Validators = fetch.Validators{}
			p.troubled = true
			p.count(outcomeOf(err))
			p.Log.Error("a later page of the feed failed, and will be tried again",
				"url", fetch.Public(page), "error", err)
		}
	}
	return found, nil
}

// countNews counts the entries that are unknown or have changed.
func (p *poller) countNews(found listing) (news int) {
	for key, e := range found {
		if known := p.resources[key]; known == nil || (known.Parent == rootKey && known.entry != e) {
			news++
		}
	}
	return news
}

func (p *poller) fetchPage(ctx context.Context, page *url.URL, found listing) (next *url.URL, err error) {
	got, err := p.client.Get(ctx, page.String(), fetch.Validators{})
	if err != nil {
		return nil, err
	}
	return p.listPage(got, found)
}

// listPage adds the items of one page to found.
func (p *poller) listPage(got *fetch.Response, found listing) (next *url.URL, err error) {
	text, _, err := source.File{Data: got.Body, ContentType: got.ContentType}.Text(source.Feed)
	if err != nil {
		return nil, err
	}
	parsed, err := parseFeed(text)
	if err != nil {
		return nil, err
	}
	p.lister().addItems(found, parsed, got.URL)
	return resolve(got.URL, nextLink(parsed)), nil
}

// nextLink is the link to older items of RFC 5005, which RSS borrows from Atom, or "".
func nextLink(parsed *gofeed.Feed) string {
	links := map[string]string{}
	if original, ok := parsed.OriginalFeed().(*atom.Feed); ok {
		for _, link := range original.Links {
			links[link.Rel] = link.Href
		}
	}
	for _, elements := range parsed.Extensions {
		for _, link := range elements["link"] {
			links[link.Attrs["rel"]] = link.Attrs["href"]
		}
	}
	return cmp.Or(links["next"], links["prev-archive"])
}

package feed

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"log/slog"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/mmcdole/gofeed"

	xhtml "golang.org/x/net/html"

	"regstream/internal/source"
	"regstream/internal/source/fetch"
	"regstream/internal/source/flow"
	"regstream/internal/source/html"
)

// mostLinks bounds what a loose pattern can fetch from one item's page.
const mostLinks = 200

// entry is what a feed or a page says of a document.
type entry struct {
	Name       string    `json:"name,omitempty"` // its id, without the publisher
	URL        string    `json:"url,omitempty"`
	Title      string    `json:"title,omitempty"`
	Language   string    `json:"language,omitempty"`
	Categories string    `json:"categories,omitempty"`
	GUID       string    `json:"guid,omitempty"`
	Published  time.Time `json:"published,omitzero"`
	Updated    time.Time `json:"updated,omitzero"` // only to notice a change, and never published
}

// listing is entries by their keys.
type listing map[string]entry

// lister makes a feed's listings.
type lister struct {
	*Feed
	known map[string]*resource
	log   *slog.Logger
	now   time.Time
}

func (p *poller) lister() lister { return lister{&p.Feed, p.resources, p.Log, p.Now()} }

// addItems adds one page of a feed to what its earlier pages gave.
func (f lister) addItems(found listing, parsed *gofeed.Feed, base *url.URL) {
	unlinked := 0
	undated := map[string][]string{} // dates by why they aren't certain
	for _, item := range parsed.Items {
		e := entry{
			Title:      tidy(plain(item.Title)),
			Language:   tidy(parsed.Language),
			Categories: tidy(strings.Join(item.Categories, ", ")),
			GUID:       tidy(item.GUID),
		}
		if date, err := e.readDates(item, f.now); err != nil {
			undated[err.Error()] = append(undated[err.Error()], date)
		}
		links := itemLinks(item, parsed.FeedType, base)
		if len(links) == 0 {
			unlinked++
			continue
		}
		e.URL = links[0].String()
		e.Name = f.name(links[0], e)
		f.addItem(found, e, links[1:])
	}
	if unlinked > 0 {
		f.log.Warn("some items link to no web address, and are left out", "items", unlinked)
	}
	for reason, dates := range undated {
		f.log.Warn("some items' dates are not certain, so they have no published_at",
			"items", len(dates), "example", dates[0], "reason", reason)
	}
}

// addItem keeps the newest of the items that a rule gives one name, since they are versions of one document. Where
// dates don't tell, that is the first in the feed.
func (f lister) addItem(found listing, e entry, enclosures []*url.URL) {
	other, taken := found["item:"+e.Name]
	if taken && other.URL != e.URL && f.IDPattern == nil {
		f.log.Warn("two items have one guid, so only the newer is read; `id: url` would read both", "guid", e.GUID)
	}
	isNewer := !other.Published.IsZero() && e.Published.After(other.Published)
	if !taken || isNewer {
		found["item:"+e.Name] = e
		f.addLinks(found, e, enclosures)
	}
}

// readDates gives the item's date as it is written, and an error if that is not certain.
func (e *entry) readDates(item *gofeed.Item, now time.Time) (date string, err error) {
	e.Updated = inRange(item.UpdatedParsed)
	date = tidy(cmp.Or(item.Published, item.Updated))
	if date == "" {
		return "", nil
	}
	e.Published, err = certainDate(date, now)
	// A guess is good enough to notice that the item has changed.
	guess := inRange(item.PublishedParsed)
	if e.Updated.IsZero() && !guess.Equal(e.Published) {
		e.Updated = guess
	}
	return date, err
}

// itemLinks lists an item's web addresses: its own, its enclosures, and Atom's other renditions. The first is the
// document.
func itemLinks(item *gofeed.Item, feedType string, base *url.URL) []*url.URL {
	var links []*url.URL
	add := func(address string) {
		if link := resolve(base, address); link != nil {
			links = append(links, link)
		}
	}
	add(item.Link)
	for _, enclosure := range item.Enclosures {
		add(enclosure.URL)
	}
	for _, other := range item.Links {
		if other != item.Link {
			add(other)
		}
	}
	guid := tidy(item.GUID)
	if len(links) == 0 && feedType == "rss" && strings.HasPrefix(guid, "http") {
		add(guid)
	}
	return links
}

var markup = regexp.MustCompile(`</?(?i:a|b|br|div|em|i|p|span|strong|sub|sup)\b[^<>]*>`)

// plain takes out the HTML that many feeds put in a title.
func plain(title string) string { return xhtml.UnescapeString(markup.ReplaceAllString(title, "")) }

func tidy(text string) string {
	return fmt.Sprintf("%.2000s", flow.Collapse(strings.ToValidUTF8(text, "\ufffd")))
}

func inRange(t *time.Time) time.Time {
	if t == nil || t.UTC().Year() < 1000 || t.UTC().Year() > 9999 {
		return time.Time{}
	}
	return t.UTC()
}

func resolve(base *url.URL, link string) *url.URL {
	target, err := base.Parse(strings.TrimSpace(link))
	if err != nil || strings.TrimSpace(link) == "" {
		return nil
	}
	target.Fragment = ""
	target, _ = fetch.ParseURL(target.String())
	return target
}

// name applies the feed's rule. Where the rule gives nothing, the URL does.
func (f *Feed) name(link *url.URL, e entry) string {
	name := f.byPattern(link.String(), e.Title, e.GUID)
	if f.IDPattern == nil && f.IDRule != "url" {
		name = e.GUID
	}
	return shorten(cmp.Or(name, source.URLName(link)))
}

// byPattern gives the groups of the first match, or all of it if the pattern has none.
func (f *Feed) byPattern(texts ...string) string {
	if f.IDPattern == nil {
		return ""
	}
	for _, text := range texts {
		if match := f.IDPattern.FindStringSubmatch(text); match != nil {
			return strings.Trim(strings.Join(match[min(1, len(match)-1):], "-"), "-")
		}
	}
	return ""
}

// shorten keeps a name within what an id may be.
func shorten(name string) string {
	name = strings.ToValidUTF8(name, "\ufffd")
	if len(name) > 800 {
		return fmt.Sprintf("%.150s-%.8x", name, sha256.Sum256([]byte(name)))
	}
	return name
}

// links lists the documents that a page links to by the feed's pattern.
func (f lister) links(text string, base *url.URL, page entry, most int) (listing, error) {
	all, err := html.Links(text, base)
	if err != nil {
		return nil, err
	}
	found := listing{}
	f.addLinks(found, page, all)
	if len(found) > most {
		return nil, fmt.Errorf("has %d links that match, over the limit of %d: make the pattern narrower",
			len(found), most)
	}
	return found, nil
}

// addLinks gives each matching link its page's metadata.
func (f lister) addLinks(found listing, page entry, links []*url.URL) {
	for _, link := range links {
		if f.Links == nil || !f.Links.MatchString(link.String()) || link.String() == page.URL {
			continue
		}
		e := page
		e.URL = link.String()
		e.Name = f.byPattern(e.URL)
		if e.Name == "" && f.IDRule != "url" && page.GUID != "" {
			e.Name = page.Name + "/" + source.Stem(path.Base(source.URLName(link)))
		}
		taken := f.isNameTaken(e, found, links)
		if taken {
			f.log.Warn("two links on a page get one name, so the second is named by its URL",
				"name", e.Name, "url", fetch.Public(link))
		}
		if e.Name == "" || taken {
			e.Name = source.URLName(link)
		}
		e.Name = shorten(e.Name)
		found["link:"+e.Name] = e
	}
}

// isNameTaken reports whether another of a page's links has e's name. A name stays with the link that has it, wherever
// on the page another one turns up.
func (f lister) isNameTaken(e entry, found listing, links []*url.URL) bool {
	if other, ok := found["link:"+e.Name]; ok {
		return other.URL != e.URL
	}
	holder := f.known["link:"+e.Name]
	if holder == nil || holder.URL == e.URL {
		return false
	}
	return slices.ContainsFunc(links, func(link *url.URL) bool { return link.String() == holder.URL })
}

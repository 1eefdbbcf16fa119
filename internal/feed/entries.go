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

	"regstream/internal/fetch"
	"regstream/internal/source"
	"regstream/internal/source/html"
	"regstream/internal/source/limit"
	"regstream/internal/source/xmltree"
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
	Updated    time.Time `json:"updated,omitzero"`
}

// listing is entries by their keys.
type listing map[string]entry

// lister makes a feed's listings.
type lister struct {
	*Feed
	known map[string]*resource
	log   *slog.Logger
}

var encodingName = regexp.MustCompile(`^(\s*<\?xml[^>]*?)\sencoding\s*=\s*["'][^"']*["']`)

// items reads RSS or Atom, in UTF-8.
func (f lister) items(text string, base *url.URL) (listing, error) {
	// gofeed forgives stray ampersands, as it must, but sets no limits.
	if _, err := xmltree.Parse(text); limit.Exceeded(err) {
		return nil, err
	}
	parsed, err := gofeed.NewParser().ParseString(encodingName.ReplaceAllString(text, "$1"))
	if err != nil {
		return nil, fmt.Errorf("is not a valid feed: %w", err)
	}
	found, unlinked, undated := listing{}, 0, 0
	for _, item := range parsed.Items {
		e := entry{
			Title: tidy(plain(item.Title)), Language: tidy(parsed.Language), Categories: tidy(strings.Join(item.Categories, ", ")), GUID: tidy(item.GUID),
			Published: inRange(cmp.Or(item.PublishedParsed, item.UpdatedParsed)), Updated: inRange(item.UpdatedParsed),
		}
		if e.Published.IsZero() && item.Published+item.Updated != "" {
			undated++
		}
		var enclosures []*url.URL
		for _, enclosure := range item.Enclosures {
			if link := resolve(base, enclosure.URL); link != nil {
				enclosures = append(enclosures, link)
			}
		}
		for _, other := range item.Links { // Atom's other renditions
			if link := resolve(base, other); link != nil && other != item.Link {
				enclosures = append(enclosures, link)
			}
		}
		link := resolve(base, item.Link)
		if link == nil && len(enclosures) > 0 {
			link, enclosures = enclosures[0], enclosures[1:]
		} else if link == nil && parsed.FeedType == "rss" && strings.HasPrefix(e.GUID, "http") {
			link = resolve(base, e.GUID)
		}
		if link == nil {
			unlinked++
			continue
		}
		e.URL, e.Name = link.String(), f.name(link, e)
		// Items that a rule gives one name are versions of one document, and a feed lists its newest first.
		other, ok := found["item:"+e.Name]
		if ok && other.URL != e.URL && f.IDPattern == nil {
			f.log.Warn("two items have one guid, so only the newer is read; `id: url` would read both", "guid", e.GUID)
		}
		if !ok || e.Published.After(other.Published) {
			found["item:"+e.Name] = e
			f.addLinks(found, e, enclosures)
		}
	}
	if unlinked > 0 {
		f.log.Warn("some items link to no web address, and are left out", "items", unlinked)
	}
	if undated > 0 {
		f.log.Warn("some items' dates can't be read, so they have no published_at", "items", undated)
	}
	return found, nil
}

var markup = regexp.MustCompile(`</?(?i:a|b|br|div|em|i|p|span|strong|sub|sup)\b[^<>]*>`)

// plain takes out the HTML that many feeds put in a title.
func plain(title string) string { return xhtml.UnescapeString(markup.ReplaceAllString(title, "")) }

func tidy(text string) string {
	return fmt.Sprintf("%.2000s", strings.Join(strings.Fields(strings.ToValidUTF8(text, "\ufffd")), " "))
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
	for _, text := range texts {
		if f.IDPattern == nil {
			break
		} else if match := f.IDPattern.FindStringSubmatch(text); match != nil {
			return strings.Trim(strings.Join(match[min(1, len(match)-1):], "-"), "-")
		}
	}
	return ""
}

// shorten keeps a name within what an id may be.
func shorten(name string) string {
	if name = strings.ToValidUTF8(name, "\ufffd"); len(name) > 800 {
		return fmt.Sprintf("%.150s-%.8x", name, sha256.Sum256([]byte(name)))
	}
	return name
}

// links lists the documents that a page links to by the feed's pattern.
func (f lister) links(text string, base *url.URL, page entry, most int) (listing, error) {
	all, err := html.Links(text, base)
	found := listing{}
	if f.addLinks(found, page, all); len(found) > most {
		return nil, fmt.Errorf("has %d links that match, over the limit of %d: make the pattern narrower", len(found), most)
	}
	return found, err
}

// addLinks gives each matching link its page's metadata.
func (f lister) addLinks(found listing, page entry, links []*url.URL) {
	for _, link := range links {
		if f.Links == nil || !f.Links.MatchString(link.String()) || link.String() == page.URL {
			continue
		}
		e, file := page, source.Stem(path.Base(source.URLName(link)))
		e.URL, e.Name = link.String(), f.byPattern(link.String())
		if e.Name == "" && f.IDRule != "url" && page.GUID != "" {
			e.Name = page.Name + "/" + file
		}
		// A name stays with the link that has it, wherever on the page another one turns up.
		other, taken := found["link:"+e.Name]
		if holder := f.known["link:"+e.Name]; !taken && holder != nil {
			other, taken = holder.entry, slices.ContainsFunc(links, func(l *url.URL) bool { return l.String() == holder.URL })
		}
		if taken = taken && other.URL != e.URL; taken {
			f.log.Warn("two links on a page get one name, so the second is named by its URL", "name", e.Name, "url", fetch.Public(link))
		}
		if e.Name == "" || taken {
			e.Name = source.URLName(link)
		}
		e.Name = shorten(e.Name)
		found["link:"+e.Name] = e
	}
}

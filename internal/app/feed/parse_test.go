package feed

import (
	"log/slog"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"regstream/internal/source"
	"regstream/internal/source/fetch"
	"regstream/internal/testkit/fixture"
	"regstream/schemas"
)

const oneFeed = "feeds:\n  - name: n\n    url: https://regulator.test/rss\n    publisher: MAV\n"

func TestMistakesInTheFeedsFileAreNamedWithTheirLine(t *testing.T) {
	for text, want := range map[string]string{
		"":                                        "lists no feeds",
		"brokers: a\n" + oneFeed:                  ":1: field brokers not found: the file is `feeds:`",
		"feeds:\n- a":                             ":2: cannot unmarshal !!str `a`: the file is `feeds:`",
		oneFeed + "    evry: 5m":                  ":5: field evry not found: the file is `feeds:`",
		oneFeed + "    name: m":                   `:5: mapping key "name" already defined at line 2`,
		oneFeed + "    links_only: true":          ":2: links_only needs links",
		oneFeed + "    every: 5":                  `:5: every: "5" is not a time`,
		oneFeed + "    max_pages: 0":              `:5: max_pages: "0" is not a number`,
		oneFeed + "    replace: often":            ":5: cannot unmarshal !!str `often` into bool",
		oneFeed + "    links: '('":                ":5: links: error parsing regexp",
		oneFeed + "    id: pattern":               ":2: id_pattern goes with",
		oneFeed + "    legal_status: draft":       `:5: legal_status: "draft" is not`,
		oneFeed + "  - url: ftp://regulator.test": ":5: url: is not an http",
		oneFeed + "  - name: m":                   ":5: a feed needs name, url and publisher",
		oneFeed + oneFeed[len("feeds:\n"):]:       ":5: another feed is named n",
		oneFeed + "---\n" + oneFeed:               "a second YAML document",
		strings.ReplaceAll(oneFeed, "    ", "\t"): "spaces, not tabs",
	} {
		_, err := Load(fixture.Write(t, "feeds.yaml", text))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Load(%q) gave %v, want %s", text, err, want)
		}
	}
}

func TestTheManualsExampleLoads(t *testing.T) {
	manual := fixture.Read(t, fixture.Path("docs", "publishing.md"))
	example := regexp.MustCompile("(?s)```yaml\n(.*?)```").FindSubmatch(manual)
	feeds, err := Load(fixture.Write(t, "feeds.yaml", "\ufeff"+strings.ReplaceAll(string(example[1]), "\n", "\r\n")))
	fixture.Must(t, err)
	if len(feeds) != 2 || feeds[0].Links == nil {
		t.Errorf("Load gave %+v, want two feeds, the first with links", feeds)
	}
}

func FuzzSettings(f *testing.F) {
	f.Add("feeds:\n-\n- ~\n")
	f.Add(oneFeed + "    every: 2d\n    attributes: &a {k: v}\n    links: x\n    links_only: yes\n  - <<: *a\n")
	f.Fuzz(func(t *testing.T, text string) {
		feeds, _ := Load(fixture.Write(t, "feeds.yaml", text))
		for _, feed := range feeds {
			if _, err := fetch.ParseURL(feed.URL); err != nil || feed.Every <= 0 {
				t.Errorf("accepted %+v", feed)
			}
		}
	})
}

func FuzzListings(f *testing.F) {
	f.Add(rss("1 /notice-1", "2 http://other.test/a b?c=d e#f"))
	f.Add(`<feed xmlns="http://www.w3.org/2005/Atom"><entry><id>a</id>` +
		`<link rel="enclosure" href="a.pdf"/><link rel="enclosure" href="b.pdf"/></entry></feed>`)
	f.Add(`<base href="/x/"><a href="notice-2.pdf">a</a><iframe src="//other.test/b.pdf"></iframe>`)
	feed := lister{
		Feed: &Feed{Links: regexp.MustCompile(`\.pdf`), IDPattern: regexp.MustCompile(`notice-(\d*)`)},
		log:  slog.New(slog.DiscardHandler),
	}
	base := &url.URL{Scheme: "https", Host: "regulator.test"}
	f.Fuzz(func(t *testing.T, text string) {
		items := listing{}
		if parsed, err := parseFeed(text); err == nil {
			feed.addItems(items, parsed, base)
		}
		links, _ := feed.links(text, base, entry{}, mostLinks)
		for _, found := range []listing{items, links} {
			for _, e := range found {
				_, err := fetch.ParseURL(e.URL)
				fixture.Must(t, err)
				fixture.Must(t, (&schemas.Page{DocumentID: source.ID("MAV", e.Name), PageNumber: 1}).Validate(1))
			}
		}
	})
}

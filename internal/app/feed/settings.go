package feed

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"regstream/config"
	"regstream/internal/source"
	"regstream/internal/source/fetch"
	"regstream/internal/text/charset"
	"regstream/schemas"
)

// Feed is an entry of the feeds file.
type Feed struct {
	Name     string
	URL      string
	Metadata schemas.Metadata

	Every        time.Duration
	RecheckEvery time.Duration
	RecheckFor   time.Duration

	IDRule    string // "guid", "url", "pattern", or "" for a guid where there is one
	IDPattern *regexp.Regexp
	Links     *regexp.Regexp
	LinksOnly bool

	MaxPages int  // of the feed, in one poll
	Replace  bool // confirms each version, however little of the last it keeps
}

// rules changes when a feed has to be read afresh.
func (f *Feed) rules() string { return fmt.Sprint(f.URL, f.IDRule, f.IDPattern, f.Links, f.LinksOnly) }

// Load reads a feeds file.
func Load(path string) ([]Feed, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	text, _, err := charset.Decode(data, "")
	if err != nil {
		return nil, fmt.Errorf("%s %w", path, err)
	}
	var file struct{ Feeds []feedEntry }
	decoder := yaml.NewDecoder(strings.NewReader(text))
	decoder.KnownFields(true)
	if err := decoder.Decode(&file); err != nil && !errors.Is(err, io.EOF) {
		return nil, explainYAML(path, text, err)
	}
	if len(file.Feeds) == 0 {
		return nil, fmt.Errorf("%s lists no feeds", path)
	}
	var more any
	if decoder.Decode(&more) == nil && more != nil {
		return nil, fmt.Errorf("%s has a second YAML document: put all the feeds in one list", path)
	}

	var feeds []Feed
	for _, written := range file.Feeds {
		feed, line, err := written.feed()
		if err == nil && slices.ContainsFunc(feeds, func(f Feed) bool { return f.Name == feed.Name }) {
			err = fmt.Errorf("another feed is named %s", feed.Name)
		}
		if err != nil {
			return nil, fmt.Errorf("%s:%d: %w", path, line, err)
		}
		feeds = append(feeds, feed)
	}
	return feeds, nil
}

const fileShape = "the file is `feeds:` and a list under it, and other settings go in --config; a feed has " +
	"name, url, publisher, title, jurisdiction, language, legal_status, attributes, every, recheck_every, " +
	"recheck_for, id, id_pattern, links, links_only, max_pages and replace"

// ourTypeName matches the end of a message of package yaml that names a type of ours, which tells a user nothing.
var ourTypeName = regexp.MustCompile(` (?:in type|into) (?:\[\])?(?:feed\.|struct ).*`)

// explainYAML adds the file's name, and a hint, to the decoder's error.
func explainYAML(path, text string, err error) error {
	if mismatch, ok := errors.AsType[*yaml.TypeError](err); ok {
		first := strings.TrimPrefix(mismatch.Errors[0], "line ")
		return fmt.Errorf("%s:%s", path, ourTypeName.ReplaceAllLiteralString(first, ": "+fileShape))
	}
	return fmt.Errorf("%s: %w", path, config.ExplainYAML(text, err))
}

// feedKeys is a feed as it is written. An empty value stands for the default.
type feedKeys struct {
	Name         string            `yaml:"name"`
	URL          string            `yaml:"url"`
	Publisher    string            `yaml:"publisher"`
	Title        string            `yaml:"title"`
	Jurisdiction string            `yaml:"jurisdiction"`
	Language     string            `yaml:"language"`
	LegalStatus  string            `yaml:"legal_status"`
	Attributes   map[string]string `yaml:"attributes"`
	Every        string            `yaml:"every"`
	RecheckEvery string            `yaml:"recheck_every"`
	RecheckFor   string            `yaml:"recheck_for"`
	ID           string            `yaml:"id"`
	IDPattern    string            `yaml:"id_pattern"`
	Links        string            `yaml:"links"`
	LinksOnly    bool              `yaml:"links_only"`
	MaxPages     int               `yaml:"max_pages"`
	Replace      bool              `yaml:"replace"`
}

// feedEntry is a feed's keys with their place in the file.
type feedEntry struct {
	keys  feedKeys
	place place
}

// UnmarshalYAML has this older form because the one that takes a Node loses the decoder's KnownFields.
func (e *feedEntry) UnmarshalYAML(decode func(any) error) error {
	e.keys.MaxPages = 10
	if err := decode(&e.keys); err != nil {
		return err
	}
	return decode(&e.place)
}

// place knows the lines of a feed's keys.
type place struct{ mapping *yaml.Node }

func (p *place) UnmarshalYAML(node *yaml.Node) error {
	p.mapping = node
	return nil
}

// lineOf gives the feed's first line for a key that isn't there.
func (p place) lineOf(key string) int {
	for pair := range slices.Chunk(p.mapping.Content, 2) {
		if pair[0].Value == key {
			return pair[0].Line
		}
	}
	return p.mapping.Line
}

// feed checks the values. line is that of the mistake, or else the feed's first.
func (e feedEntry) feed() (f Feed, line int, err error) {
	keys := e.keys
	f = Feed{
		Name:      strings.TrimSpace(keys.Name),
		URL:       strings.TrimSpace(keys.URL),
		Metadata:  schemas.Metadata{Attributes: keys.Attributes},
		IDRule:    strings.ToLower(strings.TrimSpace(keys.ID)),
		LinksOnly: keys.LinksOnly,
		MaxPages:  keys.MaxPages,
		Replace:   keys.Replace,
	}
	for _, check := range []struct {
		key string
		err error
	}{
		{"url", checkURL(f.URL)},
		{"publisher", source.SetField(&f.Metadata, "publisher", keys.Publisher)},
		{"title", source.SetField(&f.Metadata, "title", keys.Title)},
		{"jurisdiction", source.SetField(&f.Metadata, "jurisdiction", keys.Jurisdiction)},
		{"language", source.SetField(&f.Metadata, "language", keys.Language)},
		{"legal_status", source.SetField(&f.Metadata, "legal_status", keys.LegalStatus)},
		{"every", setDuration(&f.Every, cmp.Or(keys.Every, "15m"), time.Second)},
		{"recheck_every", setDuration(&f.RecheckEvery, cmp.Or(keys.RecheckEvery, "6h"), time.Second)},
		{"recheck_for", setDuration(&f.RecheckFor, cmp.Or(keys.RecheckFor, "30d"), 0)},
		{"id", checkIDRule(f.IDRule)},
		{"id_pattern", setPattern(&f.IDPattern, keys.IDPattern)},
		{"links", setPattern(&f.Links, keys.Links)},
		{"max_pages", checkMaxPages(f.MaxPages)},
	} {
		if check.err != nil {
			return f, e.place.lineOf(check.key), fmt.Errorf("%s: %w", check.key, check.err)
		}
	}
	return f, e.place.mapping.Line, f.checkTogether()
}

// checkTogether finds keys that are missing, or that contradict each other.
func (f *Feed) checkTogether() error {
	hasPattern := f.IDPattern != nil
	switch {
	case f.Name == "" || f.URL == "" || f.Metadata.Publisher == "":
		return errors.New("a feed needs name, url and publisher")
	case f.IDRule != "" && hasPattern != (f.IDRule == "pattern"):
		return errors.New("id_pattern goes with `id: pattern`, and with no other rule")
	case f.LinksOnly && f.Links == nil:
		return errors.New("links_only needs links")
	}
	return nil
}

func checkURL(address string) error {
	if address == "" {
		return nil // checkTogether names all that a feed needs
	}
	_, err := fetch.ParseURL(address)
	return err
}

func checkIDRule(rule string) error {
	if !slices.Contains([]string{"", "guid", "url", "pattern"}, rule) {
		return fmt.Errorf("%q is not one of guid, url, pattern", rule)
	}
	return nil
}

func checkMaxPages(pages int) error {
	if pages < 1 {
		return fmt.Errorf(`"%d" is not a number of at least 1`, pages)
	}
	return nil
}

func setPattern(pattern **regexp.Regexp, text string) (err error) {
	text = strings.TrimSpace(text)
	if text != "" {
		*pattern, err = regexp.Compile(text)
	}
	return err
}

// setDuration also takes whole days, which package time doesn't.
func setDuration(duration *time.Duration, text string, least time.Duration) error {
	compact := strings.Join(strings.Fields(text), "")
	parsed, err := time.ParseDuration(compact)
	if number, ok := strings.CutSuffix(compact, "d"); ok {
		var days uint64
		days, err = strconv.ParseUint(number, 10, 16)
		parsed = time.Duration(days) * 24 * time.Hour
	}
	if err != nil || parsed < least {
		return fmt.Errorf("%q is not a time of at least %s, such as 15m, 6h or 30d", text, least)
	}
	*duration = parsed
	return nil
}

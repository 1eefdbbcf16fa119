package feed

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"regstream/internal/fetch"
	"regstream/internal/source"
	"regstream/internal/source/charset"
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
}

// rules changes when a feed has to be read afresh.
func (f *Feed) rules() string { return fmt.Sprint(f.URL, f.IDRule, f.IDPattern, f.Links, f.LinksOnly) }

const keys = "name, url, publisher, title, jurisdiction, language, legal_status, attributes, every, recheck_every, recheck_for, id, id_pattern, links and links_only"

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
	var file struct{ Feeds []yaml.Node }
	decoder := yaml.NewDecoder(strings.NewReader(text))
	decoder.KnownFields(true)
	err = decoder.Decode(&file)
	if wrong, ok := errors.AsType[*yaml.TypeError](err); ok {
		line, _, _ := strings.Cut(strings.TrimPrefix(wrong.Errors[0], "line "), ":")
		return nil, fmt.Errorf("%s:%s: expected only `feeds:` and a list under it; other settings go in --config", path, line)
	} else if err != nil && strings.Contains(text, "\n\t") {
		return nil, fmt.Errorf("%s: %w (YAML is indented with spaces, not tabs)", path, err)
	} else if err != nil && strings.TrimSpace(text) != "" {
		return nil, fmt.Errorf("%s: %w", path, err)
	} else if len(file.Feeds) == 0 {
		return nil, fmt.Errorf("%s lists no feeds", path)
	} else if more := new(any); decoder.Decode(more) == nil && *more != nil {
		return nil, fmt.Errorf("%s has a second YAML document: put all the feeds in one list", path)
	}
	var feeds []Feed
	for _, node := range file.Feeds {
		feed, line, err := readFeed(node)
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

func readFeed(node yaml.Node) (f Feed, line int, err error) {
	f = Feed{Every: 15 * time.Minute, RecheckEvery: 6 * time.Hour, RecheckFor: 30 * 24 * time.Hour}
	var values map[string]yaml.Node
	if err := node.Decode(&values); err != nil && node.Kind == yaml.MappingNode {
		return f, node.Line, err
	} else if err != nil {
		return f, node.Line, errors.New("a feed is lines of `key: value`, with name, url and publisher")
	}
	for _, key := range slices.Sorted(maps.Keys(values)) {
		value := values[key]
		if err := f.set(key, &value); err != nil {
			return f, value.Line, fmt.Errorf("%s: %w", key, err)
		}
	}
	switch {
	case f.Name == "" || f.URL == "" || f.Metadata.Publisher == "":
		err = errors.New("a feed needs name, url and publisher")
	case f.IDPattern != nil && cmp.Or(f.IDRule, "pattern") != "pattern", f.IDPattern == nil && f.IDRule == "pattern":
		err = errors.New("id_pattern goes with `id: pattern`, and with no other rule")
	case f.LinksOnly && f.Links == nil:
		err = errors.New("links_only needs links")
	}
	return f, node.Line, err
}

func (f *Feed) set(key string, node *yaml.Node) (err error) {
	if key == "attributes" {
		if node.Decode(&f.Metadata.Attributes) != nil {
			return errors.New("expected lines of `key: value`")
		}
		return nil
	}
	var text string
	if node.Decode(&text) != nil {
		return errors.New("expected a plain value; quote it if it has brackets")
	} else if text = strings.TrimSpace(text); text == "" {
		return nil
	}
	switch key {
	case "name":
		f.Name = text
	case "url":
		f.URL = text
		_, err = fetch.ParseURL(text)
	case "publisher", "title", "jurisdiction", "language", "legal_status":
		err = source.SetField(&f.Metadata, key, text)
	case "every":
		f.Every, err = duration(text, time.Second)
	case "recheck_every":
		f.RecheckEvery, err = duration(text, time.Second)
	case "recheck_for":
		f.RecheckFor, err = duration(text, 0)
	case "id":
		if f.IDRule = strings.ToLower(text); !slices.Contains([]string{"guid", "url", "pattern"}, f.IDRule) {
			err = fmt.Errorf("%q is not one of guid, url, pattern", text)
		}
	case "id_pattern":
		f.IDPattern, err = regexp.Compile(text)
	case "links":
		f.Links, err = regexp.Compile(text)
	case "links_only":
		if yaml.Unmarshal([]byte(text), &f.LinksOnly) != nil {
			err = fmt.Errorf("%q is not true or false", text)
		}
	default:
		err = errors.New("unknown key; a feed has " + keys)
	}
	return err
}

func duration(text string, least time.Duration) (time.Duration, error) {
	compact := strings.ReplaceAll(text, " ", "")
	d, err := time.ParseDuration(compact)
	if number, ok := strings.CutSuffix(compact, "d"); ok {
		var days uint64
		days, err = strconv.ParseUint(number, 10, 16)
		d = time.Duration(days) * 24 * time.Hour
	}
	if err != nil || d < least {
		return 0, fmt.Errorf("%q is not a time of at least %s, such as 15m, 6h or 30d", text, least)
	}
	return d, nil
}

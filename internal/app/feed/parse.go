package feed

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/mmcdole/gofeed"

	"regstream/config"
	"regstream/internal/source/limit"
)

// gofeed forgives stray ampersands, as it must, but sets no limits. These are for one page of a feed.
const (
	mostFeedBytes = 32 * config.MiB
	mostFeedNodes = 300_000
	// It copies the namespaces for each open element.
	mostFeedDepth  = 256
	mostNamespaces = 1000
)

var (
	encodingName = regexp.MustCompile(`^(\s*<\?xml[^>]*?)\sencoding\s*=\s*["'][^"']*["']`)
	namespace    = regexp.MustCompile(`xmlns:[^\s=]+`)
)

// parseFeed reads RSS or Atom, in UTF-8.
func parseFeed(text string) (*gofeed.Feed, error) {
	elements := strings.Count(text, "<") - strings.Count(text, "</")
	attributes := strings.Count(text, "=")
	switch {
	case len(text) > int(mostFeedBytes):
		return nil, limit.Errorf("is a feed of more than the limit of %s", mostFeedBytes)
	case elements+attributes > mostFeedNodes:
		return nil, limit.Errorf("is a feed with more than the limit of %d elements and attributes", mostFeedNodes)
	case nestsTooDeeply(text):
		return nil, limit.Errorf("is a feed that nests its elements deeper than the limit of %d", mostFeedDepth)
	case countNamespaces(text) > mostNamespaces:
		return nil, limit.Errorf("is a feed with more than the limit of %d namespaces", mostNamespaces)
	}
	parser := gofeed.NewParser()
	parser.KeepOriginalFeed = true // for Atom's links
	parsed, err := parser.ParseString(encodingName.ReplaceAllString(text, "$1"))
	if err != nil {
		return nil, fmt.Errorf("is not a valid feed: %w", err)
	}
	return parsed, nil
}

// nestsTooDeeply takes an end tag to close all that was left open inside its element, as gofeed does.
func nestsTooDeeply(text string) bool {
	var open []string
	for len(open) <= mostFeedDepth {
		_, rest, found := strings.Cut(text, "<")
		if !found {
			return false
		}
		end := ">"
		if strings.HasPrefix(rest, "![CDATA[") {
			end = "]]>"
		} else if strings.HasPrefix(rest, "!--") {
			end = "-->"
		}
		var tag string
		tag, text, _ = strings.Cut(rest, end)
		name := tag[:strings.IndexAny(tag+" ", " \t\r\n")]
		switch {
		case name == "" || name[0] == '!' || name[0] == '?' || strings.HasSuffix(tag, "/"):
		case name[0] == '/':
			open = closeElement(open, name[1:])
		default:
			open = append(open, name)
		}
	}
	return true
}

func closeElement(open []string, name string) []string {
	for i, other := range slices.Backward(open) {
		if other == name {
			return open[:i]
		}
	}
	return open
}

func countNamespaces(text string) int {
	prefixes := namespace.FindAllString(text, mostFeedNodes)
	slices.Sort(prefixes)
	return len(slices.Compact(prefixes))
}

package html

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"regstream/config"
)

// Site is where a page came from, and gives the style sheets that it links to.
type Site struct {
	Address *url.URL // the page's own
	Open    func(address *url.URL) (Sheet, error)
}

// Sheet is a linked style sheet.
type Sheet struct {
	Text    string
	Address *url.URL // after redirects
}

// ErrElsewhere is what [Site.Open] gives for a sheet that is not to be looked for. Any other error gives a warning.
var ErrElsewhere = errors.New("is not with the page")

// Linked says what became of the sheets that a page links to.
type Linked struct {
	Read     int
	Warnings []string // one for each that failed
}

// The limits on all the sheets that one page links to.
const (
	SheetBytes = 8 * config.MiB
	mostSheets = 64
)

var errSheets = fmt.Errorf("the page links to more than the limit of %d sheets or %s", mostSheets, SheetBytes)

// linker reads the sheets of one page.
type linker struct {
	*stylesheet
	site          *Site // may be nil
	sheets, bytes int
}

// readStylesheet gathers a page's rules, in their order.
func readStylesheet(root *html.Node, site *Site) (*stylesheet, error) {
	l := &linker{stylesheet: newStylesheet(), site: site}
	base := &url.URL{}
	if site != nil {
		base = site.Address
	}
	for n := range root.Descendants() {
		if countTokens(attr(n, "style")) > mostTokens || n.Data == "style" && countTokens(textOf(n)) > mostTokens {
			return nil, errTokens
		}
		if n.Type != html.ElementNode || n.Namespace != "" {
			continue
		}
		in, holds := scope{}.under(mediaOf(n))
		switch {
		case !holds:
		case n.Data == "base":
			if stated, err := base.Parse(attr(n, "href")); err == nil {
				base = stated
			}
		case n.Data == "style":
			l.read(textOf(n), in, []*url.URL{base})
		case n.Data == "link" && linksToSheet(n):
			l.load(attr(n, "href"), in, []*url.URL{base})
		}
	}
	if l.count > mostSelectors {
		return l.stylesheet, errSelectors
	}
	return l.stylesheet, nil
}

// loadsLate reports whether a link turns itself on once it has loaded, so as not to hold up the page.
func loadsLate(link *html.Node) bool {
	onLoad := attr(link, "onload")
	return strings.Contains(onLoad, "media") || strings.Contains(onLoad, "stylesheet")
}

func mediaOf(n *html.Node) string {
	if loadsLate(n) {
		return ""
	}
	return attr(n, "media")
}

func linksToSheet(link *html.Node) bool {
	relations := strings.Fields(strings.ToLower(attr(link, "rel")))
	isSheet := slices.Contains(relations, "stylesheet") || loadsLate(link)
	_, isOff := lookUp(link, "disabled")
	return isSheet && !slices.Contains(relations, "alternate") && !isOff
}

// read takes the addresses that led to a sheet, from the page's to its own.
func (l *linker) read(text string, in scope, trail []*url.URL) {
	l.readRules(text, in, func(reference string, in scope) { l.load(reference, in, trail) })
}

func (l *linker) load(reference string, in scope, trail []*url.URL) {
	// A site with sheets of its own has pictures and scripts too, which may put anything behind its text.
	l.knowsGrounds = false
	l.named++
	address, err := trail[len(trail)-1].Parse(strings.ReplaceAll(reference, `\`, "/")) // as a browser does
	if err != nil || l.site == nil {
		return
	}
	address.Fragment = ""
	if slices.ContainsFunc(trail, func(earlier *url.URL) bool { return *earlier == *address }) {
		return
	}
	sheet, err := l.open(address)
	switch {
	case err == nil:
		l.linked.Read++
		in.isSiteWide = true
		l.read(sheet.Text, in, append(slices.Clip(trail), sheet.Address))
	case !errors.Is(err, ErrElsewhere):
		const warning = "the style sheet %s was not read, so text that it hides is kept: %v"
		l.linked.Warnings = append(l.linked.Warnings, fmt.Sprintf(warning, nameOf(address), err))
	}
}

func (l *linker) open(address *url.URL) (Sheet, error) {
	sheet, err := Sheet{}, errSheets
	if l.sheets < mostSheets {
		sheet, err = l.site.Open(address)
	}
	l.sheets++
	l.bytes += len(sheet.Text)
	if l.sheets > mostSheets || l.bytes > int(SheetBytes) {
		l.site = nil
		return Sheet{}, errSheets
	}
	if countTokens(sheet.Text) > mostTokens {
		return Sheet{}, errTokens
	}
	return sheet, err
}

// nameOf leaves out any password and query.
func nameOf(address *url.URL) string { return fmt.Sprintf("%.200q", address.Host+address.Path) }

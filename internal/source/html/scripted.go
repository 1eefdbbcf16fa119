package html

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"regstream/internal/source/flow"
)

// This file guesses what a page's scripts would show. They are not run, and to lose a rule is worse than to keep a
// message that is seldom seen.

var (
	// Frameworks hide an element by such an attribute or class until they have started.
	cloakName = regexp.MustCompile(`(?:^|\s)(?:data-)?(?:x|v|ng)-cloak(?:\s|$)`)
	restName  = regexp.MustCompile(`(?i)\bmore(?:\b|_|text|content)|(?:read|show)_?more|truncat`)
	// This is for classes alone, since an id is often made from a section's title.
	notLaw = regexp.MustCompile(`(?i)repealed|deleted|removed|revoked|superseded|struck|strike|expired|obsolete|` +
		`omitted|former|previous|draft|future|\b(?:old|gone)\b|feedback|alert|error|success|loading|spinner`)
	// Its groups are a selector, an id and a class.
	namedInScript = regexp.MustCompile(`["']([.#][\w-]+)["' ]|ById\(\s*["']([\w-]+)|` +
		`(?:ByClassName|removeClass|toggleClass|classList\.(?:remove|toggle))\(\s*["']([\w-]+)`)
)

// bySite marks, among an element's declarations, that it is a linked sheet which hides it.
const bySite = "by-site"

// scripts is what is known of a page's.
type scripts struct {
	root      *html.Node
	mayUnhide bool            // the page has some, or lacks a sheet
	names     map[string]bool // the keys, as of a selector, that those in the page itself look for
	shown     map[string]bool // the page's pieces of text that are not hidden, once they are needed
}

func findScripts(root *html.Node, sheet *stylesheet) *scripts {
	s := &scripts{root: root, mayUnhide: len(sheet.linked.Warnings) > 0, names: map[string]bool{}}
	for n := range root.Descendants() {
		if n.Type != html.ElementNode || n.Data != "script" || strings.Contains(attr(n, "type"), "json") {
			continue
		}
		s.mayUnhide = true
		const mostNames = 1000
		for _, found := range namedInScript.FindAllStringSubmatch(textOf(n), mostNames) {
			s.names[found[1]] = true
			s.names["#"+found[2]] = true
			s.names["."+found[3]] = true
		}
	}
	delete(s.names, "")
	return s
}

// mayShow takes a hidden element. Words inside a sentence are seldom waiting for a script.
func (s *scripts) mayShow(n *html.Node) bool {
	names := classAndID(n) + " " + attr(n, "role")
	if popupName.MatchString(names) || notLaw.MatchString(attr(n, "class")) {
		return false
	}
	isNamed := slices.ContainsFunc(keysOf(n), func(key string) bool { return s.names[key] })
	isInDoubt := isNamed || s.mayUnhide && styleOf(n, bySite) != ""
	isRest := s.mayUnhide && restName.MatchString(names)
	return (isCloaked(n) || isRest || isInDoubt && isPassage(n)) && !s.isCopy(n)
}

func isCloaked(n *html.Node) bool {
	return cloakName.MatchString(attr(n, "class")) ||
		slices.ContainsFunc(n.Attr, func(a html.Attribute) bool { return cloakName.MatchString(a.Key) })
}

// isPassage reports whether an element is a block or holds one. A site's own elements have a hyphen in their names.
func isPassage(n *html.Node) bool {
	for child := range n.ChildNodes() {
		if child.Type == html.ElementNode && blockTags[child.Data] {
			return true
		}
	}
	return blockTags[n.Data] || strings.Contains(n.Data, "-")
}

// isCopy reports whether the page shows all of an element's text elsewhere, as with a version for phones or for print.
func (s *scripts) isCopy(n *html.Node) bool {
	if s.shown == nil {
		s.shown = map[string]bool{"": true}
		s.noteShown(s.root)
	}
	for d := range n.Descendants() {
		if d.Type == html.TextNode && !s.shown[flow.Collapse(d.Data)] {
			return false
		}
	}
	return true
}

func (s *scripts) noteShown(n *html.Node) {
	for child := range n.ChildNodes() {
		switch {
		case child.Type == html.TextNode:
			s.shown[flow.Collapse(child.Data)] = true
		case child.Data == "html" || child.Data == "body":
			s.noteShown(child)
		case !neverText[child.Data] && !siteTags[child.Data] && !isHidden(child):
			s.noteShown(child)
		}
	}
}

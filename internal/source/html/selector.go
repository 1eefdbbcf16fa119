package html

import (
	"regexp"
	"slices"
	"strings"

	"github.com/andybalholm/cascadia"
	"github.com/tdewolff/parse/v2/css"
	"golang.org/x/net/html"
)

// selector is the parts between a selector's combinators. They are followed here, and not by cascadia, so that the
// steps can be counted: a short selector can take years on a page that nests deeply.
type selector struct {
	parts       []selectorPart
	specificity cascadia.Specificity
	key         string   // an id, a class or a name that the element must have, as "#a", ".b" or "p"; or else ""
	outerKeys   []string // those that the elements around it must have
}

type selectorPart struct {
	cascadia.Sel
	combinator byte // before it
}

// Pseudo-classes that search the page are not followed, nor is a selector that is longer than any site writes.
var searches = regexp.MustCompile(`(?i):(?:has|nth|contains|matches|only|\w+-of-type)|\([^)]*[ >+~]|#=`)

const mostParts, longestPart = 16, 200

// parseSelector gives the key even of a selector that can't be followed.
func parseSelector(tokens []css.Token) (s selector, ok bool) {
	combinator := byte(' ')
	ok = true
	for len(tokens) > 0 {
		end := endOfPart(tokens)
		text := joined(tokens[:end])
		ok = ok && len(s.parts) < mostParts && len(text) <= longestPart && !searches.MatchString(text)
		if ok {
			ok = s.add(text, combinator)
		}
		s.key = keyOf(tokens[:end])
		if end == len(tokens) {
			return s, ok
		}
		combinator = tokens[end].Data[0]
		if ok && s.key != "" && (combinator == ' ' || combinator == '>') {
			s.outerKeys = append(s.outerKeys, s.key)
		}
		tokens = tokens[end+1:]
	}
	return s, false
}

func (s *selector) add(text string, combinator byte) (ok bool) {
	part, err := cascadia.ParseWithPseudoElement(text)
	if err != nil {
		return false
	}
	s.parts = append(s.parts, selectorPart{part, combinator})
	s.specificity = s.specificity.Add(part.Specificity())
	return true
}

func endOfPart(tokens []css.Token) int {
	depth := 0
	for i, token := range tokens {
		depth += nesting(token)
		if depth == 0 && len(token.Data) == 1 && strings.ContainsAny(string(token.Data), " >+~") {
			return i
		}
	}
	return len(tokens)
}

var (
	codePoint = regexp.MustCompile(`\\[\da-fA-F]`)
	unescaped = strings.NewReplacer(`\\`, `\`, `\`, "")
)

func keyOf(part []css.Token) (key string) {
	for i, token := range part {
		name := string(token.Data)
		switch {
		case nesting(token) > 0 || codePoint.MatchString(name):
			return key
		case token.TokenType == css.HashToken:
			return unescaped.Replace(name)
		case token.TokenType == css.IdentToken && i == 0:
			key = strings.ToLower(name)
		case token.TokenType == css.IdentToken && string(part[i-1].Data) == ".":
			return "." + unescaped.Replace(name)
		}
	}
	return key
}

// keysOf lists the keys of the selectors that could match an element.
func keysOf(n *html.Node) []string {
	keys := []string{"", n.Data}
	if id := attr(n, "id"); id != "" {
		keys = append(keys, "#"+id)
	}
	for class := range strings.FieldsSeq(attr(n, "class")) {
		keys = append(keys, "."+class)
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// matcher matches selectors until it has no steps left.
type matcher struct {
	steps int
	outer map[string]int // how many of the elements around this one have each key
}

// selects first rules out most selectors, which name something that the element is not in.
func (m *matcher) selects(s *selector, n *html.Node) bool {
	m.steps--
	isAbsent := func(key string) bool { return m.outer[key] == 0 }
	return !slices.ContainsFunc(s.outerKeys, isAbsent) && m.matches(s.parts, n)
}

func (m *matcher) matches(parts []selectorPart, n *html.Node) bool {
	last, before := parts[len(parts)-1], parts[:len(parts)-1]
	m.steps--
	if m.steps < 0 || n.Type != html.ElementNode || !last.Match(n) || last.PseudoElement() != "" {
		return false
	}
	if len(before) == 0 {
		return true
	}
	next := previousElement
	if last.combinator == ' ' || last.combinator == '>' {
		next = func(n *html.Node) *html.Node { return n.Parent }
	}
	for other := next(n); other != nil && m.steps >= 0; other = next(other) {
		if m.matches(before, other) {
			return true
		}
		if last.combinator == '>' || last.combinator == '+' {
			break
		}
	}
	return false
}

func previousElement(n *html.Node) *html.Node {
	n = n.PrevSibling
	for n != nil && n.Type != html.ElementNode {
		n = n.PrevSibling
	}
	return n
}

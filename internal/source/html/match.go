package html

import (
	"iter"
	"slices"

	"golang.org/x/net/html"
)

// matcher matches selectors until it has no steps left.
type matcher struct {
	steps   int
	outer   map[string]int    // how many of the elements around this one have each key
	answers map[question]bool // to the conditions that search or count
}

type question struct {
	*condition
	*html.Node
}

const mostAnswers = 500_000

// selects first rules out most selectors, which name something that the element is not in.
func (m *matcher) selects(s *selector, n *html.Node) bool {
	m.steps--
	isAbsent := func(key string) bool { return m.outer[key] == 0 }
	return !slices.ContainsFunc(s.outerKeys, isAbsent) && m.matches(s.parts, n)
}

func (m *matcher) matches(parts []selectorPart, n *html.Node) bool {
	last, before := &parts[len(parts)-1], parts[:len(parts)-1]
	if !m.fits(last, n) {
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

func (m *matcher) matchesAny(selectors []*selector, n *html.Node) bool {
	return slices.ContainsFunc(selectors, func(s *selector) bool { return m.matches(s.parts, n) })
}

func (m *matcher) fits(part *selectorPart, n *html.Node) bool {
	m.steps--
	if m.steps < 0 || n.Type != html.ElementNode || !part.Match(n) || part.PseudoElement() != "" {
		return false
	}
	return !slices.ContainsFunc(part.conditions, func(c *condition) bool { return !m.meets(c, n) })
}

func (m *matcher) meets(c *condition, n *html.Node) bool {
	switch c.name {
	case "is":
		return m.matchesAny(c.selectors, n)
	case "not":
		return !m.matchesAny(c.selectors, n)
	}
	if answer, isKnown := m.answers[question{c, n}]; isKnown {
		return answer
	}
	if len(m.answers) > mostAnswers {
		clear(m.answers)
	}
	if c.name == "nth" {
		return m.countSiblings(c, n)
	}
	answer := slices.ContainsFunc(c.selectors, func(s *selector) bool { return m.leadsTo(s.parts, n) })
	m.answers[question{c, n}] = answer
	return answer
}

// countSiblings answers for one element, and keeps the answers for those that it is counted among.
func (m *matcher) countSiblings(c *condition, n *html.Node) (answer bool) {
	var counted []*html.Node
	for sibling := range n.Parent.ChildNodes() {
		m.steps--
		isAlike := sibling.Type == html.ElementNode && (!c.ofType || sibling.Data == n.Data)
		if isAlike && (c.selectors == nil || m.matchesAny(c.selectors, sibling)) {
			counted = append(counted, sibling)
		} else if isAlike {
			m.answers[question{c, sibling}] = false
		}
	}
	if c.fromEnd {
		slices.Reverse(counted)
	}
	for i, sibling := range counted {
		past := i + 1 - c.first
		isNth := past == 0 || c.step != 0 && past%c.step == 0 && past/c.step > 0
		m.answers[question{c, sibling}] = isNth
		answer = answer || isNth && sibling == n
	}
	return answer
}

// leadsTo follows the parts of a selector forwards from an element, as :has does.
func (m *matcher) leadsTo(parts []selectorPart, n *html.Node) bool {
	if len(parts) == 0 {
		return true
	}
	for other := range reachedBy(parts[0].combinator, n) {
		if m.fits(&parts[0], other) && m.leadsTo(parts[1:], other) {
			return true
		}
		if m.steps < 0 {
			break
		}
	}
	return false
}

func reachedBy(combinator byte, n *html.Node) iter.Seq[*html.Node] {
	switch combinator {
	case ' ':
		return n.Descendants()
	case '>':
		return n.ChildNodes()
	}
	return func(yield func(*html.Node) bool) {
		for next := n.NextSibling; next != nil; next = next.NextSibling {
			if !yield(next) || combinator == '+' && next.Type == html.ElementNode {
				return
			}
		}
	}
}

func previousElement(n *html.Node) *html.Node {
	n = n.PrevSibling
	for n != nil && n.Type != html.ElementNode {
		n = n.PrevSibling
	}
	return n
}

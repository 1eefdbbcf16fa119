// Package xmltree parses XML into a tree, within limits. It ignores namespaces, and fetches nothing.
package xmltree

import (
	"strconv"
	"strings"

	"regstream/internal/source/flow"
)

// Node is an element, or with no Name a run of text. A nil Node is an element that isn't there.
type Node struct {
	Name     string
	Text     string
	Children []*Node
	attrs    []attribute
}

type attribute struct{ name, value string }

// Attr is "" for an attribute that is absent.
func (n *Node) Attr(name string) string { return n.AttrOr(name, "") }

// AttrOr gives an attribute, which may be empty, or else the value for one that is absent.
func (n *Node) AttrOr(name, absent string) string {
	if n != nil {
		for _, attr := range n.attrs {
			if attr.name == name {
				return attr.value
			}
		}
	}
	return absent
}

// Int gives an attribute that is a whole number, and 0 for any other.
func (n *Node) Int(name string) int {
	value, err := strconv.ParseInt(strings.TrimSpace(n.Attr(name)), 10, 32)
	if err != nil {
		return 0
	}
	return int(value)
}

// AddAttr gives an element an attribute.
func (n *Node) AddAttr(name, value string) { n.attrs = append(n.attrs, attribute{name, value}) }

// Elements lists the children that are not text.
func (n *Node) Elements() (found []*Node) {
	if n != nil {
		for _, child := range n.Children {
			if child.Name != "" {
				found = append(found, child)
			}
		}
	}
	return found
}

// All lists the children of a name.
func (n *Node) All(name string) (found []*Node) {
	if n != nil {
		for _, child := range n.Children {
			if child.Name == name {
				found = append(found, child)
			}
		}
	}
	return found
}

// At follows a path of names, by the first child of each.
func (n *Node) At(path ...string) *Node {
	if n == nil || len(path) == 0 {
		return n
	}
	for _, child := range n.Children {
		if child.Name == path[0] {
			return child.At(path[1:]...)
		}
	}
	return nil
}

// AllText is the text under a node, with its white space collapsed.
func (n *Node) AllText() string {
	var text strings.Builder
	var add func(*Node)
	add = func(n *Node) {
		text.WriteString(n.Text)
		for _, child := range n.Children {
			add(child)
		}
	}
	if n != nil {
		add(n)
	}
	return flow.Collapse(text.String())
}

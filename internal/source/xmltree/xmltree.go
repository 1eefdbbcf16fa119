// Package xmltree parses XML into a tree, within limits. It ignores namespaces, and fetches nothing.
package xmltree

import (
	"encoding/xml"
	"errors"
	"fmt"
	"html"
	"io"
	"maps"
	"regexp"
	"strings"

	"regstream/internal/source/limit"
)

// The limits keep the stack and the tree small. The largest acts are 20 deep, with some hundred thousand elements.
const (
	MaxDepth = 256
	MaxNodes = 4_000_000
)

// Node is an element, or with no Name a run of text. A nil Node is an element that isn't there.
type Node struct {
	Name     string
	Text     string
	Children []*Node
	attrs    []xml.Attr
}

// Attr is "" for an attribute that is absent.
func (n *Node) Attr(name string) string {
	if n != nil {
		for _, attr := range n.attrs {
			if attr.Name.Local == name {
				return attr.Value
			}
		}
	}
	return ""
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
	return strings.Join(strings.Fields(text.String()), " ")
}

// Only short, plain entities are taken from a document, so none can expand to much.
var entity = regexp.MustCompile(`<!ENTITY\s+([\w.-]+)\s+["']([^"'<%]{0,100})["']`)

// Parse returns the root element. The text is UTF-8, whatever it declares.
func Parse(text string) (*Node, error) {
	decoder := xml.NewDecoder(strings.NewReader(text))
	decoder.CharsetReader = func(_ string, in io.Reader) (io.Reader, error) { return in, nil }
	decoder.Entity = maps.Clone(xml.HTMLEntity) // which most DTDs of legislation include
	open := []*Node{{}}
	for nodes := 0; ; nodes++ {
		token, err := decoder.Token()
		switch syntax, ok := errors.AsType[*xml.SyntaxError](err); {
		case ok && syntax.Msg == "unexpected EOF":
			return nil, fmt.Errorf("is truncated XML: it stops on line %d, inside <%s>", syntax.Line, open[len(open)-1].Name)
		case errors.Is(err, io.EOF) && len(open[0].Children) > 0:
			return open[0].Children[0], nil
		case errors.Is(err, io.EOF):
			return nil, errors.New("is XML with no element")
		case err != nil:
			return nil, fmt.Errorf("is not well-formed: %w", err)
		}
		switch parent := open[len(open)-1]; token := token.(type) {
		case xml.StartElement:
			if len(open) == 1 && len(parent.Children) > 0 {
				line, _ := decoder.InputPos()
				return nil, fmt.Errorf("is not well-formed: a second root element starts on line %d", line)
			}
			node := &Node{Name: token.Name.Local, attrs: token.Attr}
			parent.Children, open = append(parent.Children, node), append(open, node)
		case xml.EndElement:
			open, nodes = open[:len(open)-1], nodes-1
		case xml.CharData:
			if len(open) > 1 {
				parent.Children = append(parent.Children, &Node{Text: string(token)})
			}
		case xml.Directive:
			for _, match := range entity.FindAllStringSubmatch(string(token), 10000) {
				decoder.Entity[match[1]] = html.UnescapeString(match[2])
			}
		}
		if len(open) > MaxDepth+1 {
			return nil, limit.Errorf("nests its elements deeper than the limit of %d", MaxDepth)
		} else if nodes > MaxNodes {
			return nil, limit.Errorf("has more than the limit of %d elements and runs of text", MaxNodes)
		}
	}
}

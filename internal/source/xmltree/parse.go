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

const (
	// maxDepth keeps the stack small. The largest acts are 20 deep.
	maxDepth    = 256
	maxEntities = 10_000
)

// Only short, plain entities are taken from a document, so none can expand to much.
var entity = regexp.MustCompile(`<!ENTITY\s+([\w.-]+)\s+["']([^"'<%]{0,100})["']`)

// Parser holds all that it parses to one set of limits, so use one for the parts of a document.
type Parser struct {
	nodes, bytes int
}

// Parse returns the root element. The text is UTF-8, whatever it declares.
func (p *Parser) Parse(text string) (*Node, error) {
	if err := p.admit(text); err != nil {
		return nil, err
	}
	b := newBuilder(text)
	for {
		token, err := b.decoder.Token()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, b.explain(err)
		}
		if err := b.add(token); err != nil {
			return nil, err
		}
		switch {
		case len(b.open) > maxDepth+1:
			return nil, limit.Errorf("nests its elements deeper than the limit of %d", maxDepth)
		case p.nodes+b.nodes > limit.Nodes:
			return nil, limit.ErrNodes
		case p.bytes+b.mostExpansion() > int(limit.Markup):
			return nil, limit.Errorf("has entities that may expand past the limit of %s of markup", limit.Markup)
		}
	}
	p.nodes += b.nodes
	p.bytes += b.mostExpansion()
	roots := b.open[0].Children
	if len(roots) == 0 {
		return nil, errors.New("is XML with no element")
	}
	return roots[0], nil
}

// builder makes the tree of one text from its tokens.
type builder struct {
	decoder       *xml.Decoder
	open          []*Node // the first has no name, and holds the root
	nodes         int
	references    int // to entities, at most
	longestEntity int
}

func newBuilder(text string) *builder {
	decoder := xml.NewDecoder(strings.NewReader(text))
	decoder.CharsetReader = func(_ string, in io.Reader) (io.Reader, error) { return in, nil }
	decoder.Entity = maps.Clone(xml.HTMLEntity) // which most DTDs of legislation include
	return &builder{decoder: decoder, open: []*Node{{}}, references: strings.Count(text, "&")}
}

// mostExpansion is the most bytes that the document's own entities can add.
func (b *builder) mostExpansion() int { return b.references * b.longestEntity }

func (b *builder) add(token xml.Token) error {
	parent := b.open[len(b.open)-1]
	outsideRoot := len(b.open) == 1
	switch token := token.(type) {
	case xml.StartElement:
		if outsideRoot && len(parent.Children) > 0 {
			line, _ := b.decoder.InputPos()
			return fmt.Errorf("is not well-formed: a second root element starts on line %d", line)
		}
		node := newElement(token)
		parent.Children = append(parent.Children, node)
		b.open = append(b.open, node)
		b.nodes += 1 + len(node.attrs)
	case xml.EndElement:
		b.open = b.open[:len(b.open)-1]
	case xml.CharData:
		if !outsideRoot {
			parent.Children = append(parent.Children, &Node{Text: string(token)})
			b.nodes++
		}
	case xml.Directive:
		b.declareEntities(token)
	}
	return nil
}

func (b *builder) declareEntities(doctype xml.Directive) {
	room := len(xml.HTMLEntity) + maxEntities - len(b.decoder.Entity)
	for _, match := range entity.FindAllSubmatch(doctype, room) {
		name, value := string(match[1]), string(match[2])
		b.decoder.Entity[name] = html.UnescapeString(value)
		b.longestEntity = max(b.longestEntity, len(value))
	}
}

// explain tells a file that is cut short from one that is badly formed.
func (b *builder) explain(err error) error {
	if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok && syntax.Msg == "unexpected EOF" {
		innermost := b.open[len(b.open)-1]
		return fmt.Errorf("is truncated XML: it stops on line %d, inside <%s>", syntax.Line, innermost.Name)
	}
	return fmt.Errorf("is not well-formed: %w", err)
}

// admit refuses what it can without parsing. The decoder gathers all of a tag's attributes before we can count them.
func (p *Parser) admit(text string) error {
	p.bytes += len(text)
	if p.bytes > int(limit.Markup) {
		return limit.ErrMarkup
	}
	elements := strings.Count(text, "<") - strings.Count(text, "</")
	attributes := strings.Count(text, "=")
	if p.nodes+elements+attributes > limit.Nodes {
		return limit.ErrNodes
	}
	return nil
}

func newElement(start xml.StartElement) *Node {
	node := &Node{Name: start.Name.Local, attrs: make([]attribute, len(start.Attr))}
	for i, attr := range start.Attr {
		node.attrs[i] = attribute{attr.Name.Local, attr.Value}
	}
	return node
}

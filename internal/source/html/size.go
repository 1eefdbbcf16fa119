package html

import (
	"errors"
	"io"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"

	"regstream/internal/source/limit"
)

// The parser copies these into each later paragraph for as long as they are left open.
var formattingTags = set("a b big code em font i nobr s small strike strong tt u")

// eachToken calls use until it returns false. Its arguments are valid until it returns.
func eachToken(text string, use func(tokens *html.Tokenizer, kind html.TokenType, raw string) (goOn bool)) error {
	in := &tagReader{rest: text}
	tokens := html.NewTokenizer(in)
	for rest := text; ; {
		in.startToken(rest)
		kind := tokens.Next()
		if kind == html.ErrorToken && !errors.Is(tokens.Err(), io.EOF) {
			return tokens.Err()
		}
		raw := rest[:len(tokens.Raw())]
		rest = rest[len(raw):]
		if kind == html.ErrorToken || !use(tokens, kind, raw) {
			return nil
		}
	}
}

// checkSize refuses a page whose tree would be too large, before any of that is built.
func checkSize(text string) error {
	var open openFormatting
	nodes := 0
	err := eachToken(text, func(tokens *html.Tokenizer, kind html.TokenType, raw string) bool {
		// Whether <title> or <style> holds tags depends on where it stands, so what looks like one is counted.
		tokens.NextIsNotRawText()

		name, hasAttribute := tokens.TagName()
		size := 1
		for ; hasAttribute; size++ {
			_, _, hasAttribute = tokens.TagAttr()
		}
		isFormatting := formattingTags[string(name)]
		switch {
		case kind == html.EndTagToken && isFormatting:
			open.end(string(name))
		case kind == html.EndTagToken:
			nodes += open.size
		case kind == html.SelfClosingTagToken && selfClosed.MatchString(raw):
			nodes += size
		case isFormatting:
			nodes += size
			open.start(formatting{name: string(name), raw: raw, size: size})
		case name != nil:
			nodes += size + open.size
		default:
			nodes++
		}
		return nodes <= limit.Nodes
	})
	if nodes > limit.Nodes {
		return limit.ErrNodes
	}
	return err
}

// formatting is a start tag. Its size counts it and its attributes.
type formatting struct {
	name, raw string
	size      int
}

// openFormatting follows the HTML standard's "list of active formatting elements" closely enough to count its copies.
type openFormatting struct {
	tags []formatting
	size int
}

func (o *openFormatting) start(tag formatting) {
	const mostAlike, deepest = 3, 512
	if tag.name == "a" {
		o.end("a")
	}
	alike := 0
	for _, other := range o.tags {
		if other == tag {
			alike++
		}
	}
	if alike < mostAlike && len(o.tags) < deepest {
		o.tags = append(o.tags, tag)
		o.size += tag.size
	}
}

func (o *openFormatting) end(name string) {
	for i, tag := range slices.Backward(o.tags) {
		if tag.name == name {
			o.tags = slices.Delete(o.tags, i, i+1)
			o.size -= tag.size
			return
		}
	}
}

// tagReader fails inside a tag that may have too many attributes, which the tokenizer would gather before it returned.
type tagReader struct {
	rest  string
	inTag bool
	gaps  int // characters in this token that an attribute could follow
}

func (r *tagReader) startToken(from string) {
	r.inTag = len(from) > 1 && from[0] == '<' && (from[1] == '/' || unicode.IsLetter(rune(from[1])))
	r.gaps = 0
}

func (r *tagReader) Read(p []byte) (int, error) {
	const chunk, mostGaps = 64 << 10, 1_000_000
	if r.rest == "" {
		return 0, io.EOF
	}
	n := copy(p, r.rest[:min(len(r.rest), chunk)])
	if r.inTag {
		for gap := range strings.SplitSeq(" \t\n\f\r/\"'", "") {
			r.gaps += strings.Count(r.rest[:n], gap)
		}
	}
	if r.gaps > mostGaps {
		return 0, limit.Errorf("has a tag with more than the limit of %d spaces, slashes and quotes", mostGaps)
	}
	r.rest = r.rest[n:]
	return n, nil
}

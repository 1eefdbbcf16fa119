package html

import (
	"regexp"
	"strings"

	"golang.org/x/net/html"

	"regstream/internal/source/limit"
)

var (
	// In XHTML these close themselves, but to an HTML parser they would swallow all that follows.
	selfClosed = regexp.MustCompile(
		`(?i)<(script|title|style|textarea|iframe|noscript|select|button|a|b|i|em|strong|span|div)(\s[^<>]*)?/>`)
	// Old sites open these for each paragraph, and never close them.
	leftOpen = set("font b i u em strong small big tt nobr span center div blockquote")
)

func parse(text string) (*html.Node, error) {
	if len(text) > int(limit.Markup) {
		return nil, limit.ErrMarkup
	}
	root, err := parseAsItIs(text)
	if err == nil {
		return root, nil
	}
	closed, changed := closeLeftOpen(text)
	if !changed {
		return nil, err
	}
	return parseAsItIs(closed)
}

func parseAsItIs(text string) (*html.Node, error) {
	if err := checkSize(text); err != nil {
		return nil, err
	}
	if strings.Contains(text, "/>") {
		text = selfClosed.ReplaceAllString(text, "<$1$2></$1>")
	}
	root, err := html.Parse(strings.NewReader(text))
	if err != nil {
		return nil, limit.Errorf("is HTML that nests too deeply: %w", err)
	}
	return root, nil
}

// closeLeftOpen ends an element where the next of its name starts, once many of that name are open.
func closeLeftOpen(text string) (closed string, changed bool) {
	const mostOpen = 24 // of each name, which keeps them all within the parser's 512
	var out strings.Builder
	open := map[string]int{}
	err := eachToken(text, func(tokens *html.Tokenizer, kind html.TokenType, raw string) bool {
		tag, _ := tokens.TagName()
		name := string(tag)
		switch {
		case !leftOpen[name]:
		case kind == html.EndTagToken:
			open[name] = max(open[name]-1, 0)
		case kind == html.SelfClosingTagToken && selfClosed.MatchString(raw):
		case open[name] < mostOpen:
			open[name]++
		default:
			out.WriteString("</" + name + ">")
			changed = true
		}
		out.WriteString(raw)
		return true
	})
	return out.String(), changed && err == nil
}

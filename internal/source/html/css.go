package html

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	cssinput "github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/css"
)

// declaration gives a property a value. Both are in lower case.
type declaration struct {
	property, value string
	important       bool
	isSiteWide      bool // as in a scope
}

// properties are those that bear on a page's text. Two names for one thing are kept under the shorter.
var (
	properties = set(`display visibility opacity color background float position top bottom left clip vertical-align
		text-decoration font font-family font-size font-style font-weight list-style`)
	shorthands = map[string]string{
		"background-color": "background", "background-image": "background",
		"text-decoration-line": "text-decoration", "list-style-type": "list-style",
	}
)

// countTokens comes before parsing a long text, since the parser holds all the tokens of a rule at once.
func countTokens(text string) (tokens int) {
	const short = 10_000 // bytes
	if len(text) < short {
		return 0
	}
	lexer := css.NewLexer(cssinput.NewInputString(text))
	for kind, _ := lexer.Next(); kind != css.ErrorToken; kind, _ = lexer.Next() {
		tokens++
	}
	return tokens
}

// parseStyle reads a style attribute.
func parseStyle(style string) (declarations []declaration) {
	parser := css.NewParser(cssinput.NewInputString(style), true)
	for {
		grammar, _, name := parser.Next()
		if grammar == css.ErrorGrammar && !parser.HasParseError() {
			return declarations
		}
		if grammar == css.DeclarationGrammar {
			declarations = declare(declarations, string(name), parser.Values())
		}
		if grammar == css.CustomPropertyGrammar {
			value := tight(tokensOf(joined(parser.Values())), ",/!")
			declarations = declare(declarations, strings.ToLower(string(name)), value)
		}
	}
}

// declare adds a declaration that matters, in place of any earlier one that it overrides.
func declare(to []declaration, property string, tokens []css.Token) []declaration {
	const longestValue = 80
	value, important := strings.CutSuffix(strings.ToLower(joined(tokens)), "!important")
	if property == "background-image" && value == "none" {
		return to
	}
	if short := shorthands[property]; short != "" {
		property = short
	}
	if !properties[property] && !isVariable(property) {
		return to
	}
	value, _, _ = strings.Cut(value[:min(len(value), longestValue)], ";")
	if !isVariable(property) { // of which a rule may have thousands
		isOverridden := func(d declaration) bool { return d.property == property && (important || !d.important) }
		to = slices.DeleteFunc(to, isOverridden)
	}
	return append(to, declaration{property: property, value: value, important: important})
}

func tokensOf(text string) (tokens []css.Token) {
	lexer := css.NewLexer(cssinput.NewInputString(text))
	for kind, data := lexer.Next(); kind != css.ErrorToken; kind, data = lexer.Next() {
		tokens = append(tokens, css.Token{TokenType: kind, Data: data})
	}
	return tokens
}

func joined(tokens []css.Token) string {
	var text strings.Builder
	for _, token := range tokens {
		text.Write(token.Data)
	}
	return text.String()
}

// nesting is 1 for a token that opens a bracket, and -1 for one that closes it.
func nesting(token css.Token) int {
	switch token.TokenType {
	case css.FunctionToken, css.LeftParenthesisToken, css.LeftBracketToken:
		return 1
	case css.RightParenthesisToken, css.RightBracketToken:
		return -1
	}
	return 0
}

func splitAtCommas(tokens []css.Token) [][]css.Token {
	parts := [][]css.Token{nil}
	depth := 0
	for _, token := range tokens {
		depth += nesting(token)
		if token.TokenType == css.CommaToken && depth == 0 {
			parts = append(parts, nil)
		} else {
			parts[len(parts)-1] = append(parts[len(parts)-1], token)
		}
	}
	return parts
}

// answer is to a question that can't always be decided.
type answer int

const (
	no answer = iota
	perhaps
	yes
)

var (
	conjunction = regexp.MustCompile(`\band\b`)
	widthLimit  = regexp.MustCompile(`^\((min-width|max-width|width ?>|width ?<) ?[:=]? ?([\w.]+)\)$`)
	otherMedium = regexp.MustCompile(`^\w+$|^\((?:prefers|forced|inverted)-|portrait|max-device`)
)

// isForScreen says whether a list of media queries holds on a desktop's screen.
func isForScreen(queries string) answer {
	if queries == "" {
		return yes
	}
	best := no
	for query := range strings.SplitSeq(strings.ToLower(queries), ",") {
		query, isNegated := strings.CutPrefix(strings.TrimSpace(query), "not ")
		all := yes
		for _, condition := range conjunction.Split(query, -1) {
			all = min(all, holdsOnScreen(strings.TrimPrefix(strings.TrimSpace(condition), "only ")))
		}
		if isNegated {
			all = yes - all
		}
		best = max(best, all)
	}
	return best
}

func holdsOnScreen(condition string) answer {
	const width = 1280 // pixels
	limit := widthLimit.FindStringSubmatch(condition)
	switch {
	case condition == "" || condition == "all" || condition == "screen":
		return yes
	case otherMedium.MatchString(condition):
		return no
	case limit == nil:
		return perhaps
	}
	isLeast := limit[1] == "min-width" || strings.HasSuffix(limit[1], ">")
	if isLeast && pixels(limit[2]) > width || !isLeast && pixels(limit[2]) < width {
		return no
	}
	return yes
}

// em is the usual size of text, in pixels.
const em = 16

var units = map[string]float64{
	"px": 1, "pt": 96.0 / 72, "mm": 96 / 25.4, "cm": 96 / 2.54, "in": 96,
	"em": em, "rem": em, "ex": em / 2, "%": em / 100.0,
}

// pixels gives a length, or 0 for any other value. A percentage is of the size of text.
func pixels(length string) float64 {
	number := strings.TrimRight(length, "abcdefghijklmnopqrstuvwxyz%")
	value, _ := strconv.ParseFloat(number, 64)
	return value * units[length[len(number):]]
}

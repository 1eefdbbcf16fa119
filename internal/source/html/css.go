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

// ruleset is a rule as it is written.
type ruleset struct {
	selectors    [][]css.Token
	declarations []declaration
}

// parseCSS gives the rules of a style sheet that hold on a desktop's screen. isWhole is false if others might.
func parseCSS(sheet string, use func(ruleset)) (isWhole bool) {
	isWhole = true
	parser := css.NewParser(cssinput.NewInputString(sheet), false)
	var open ruleset
	var depth, skippedAt int // of blocks. skippedAt is 0 outside any that is passed over
	for {
		grammar, _, name := parser.Next()
		switch grammar {
		case css.ErrorGrammar:
			if !parser.HasParseError() {
				return isWhole
			}
		case css.AtRuleGrammar:
			isWhole = isWhole && string(name) != "@import"
		case css.BeginAtRuleGrammar:
			depth++
			isWhole = isWhole && !undecided[string(name)]
			if skippedAt == 0 && (open.selectors != nil || !holds(string(name), joined(parser.Values()))) {
				skippedAt = depth
			}
		case css.BeginRulesetGrammar:
			depth++
			if skippedAt == 0 && open.selectors != nil { // it is nested in another
				skippedAt, isWhole = depth, false
			} else if skippedAt == 0 {
				open.selectors = splitAtCommas(parser.Values())
			}
		case css.DeclarationGrammar:
			if skippedAt == 0 {
				open.declarations = declare(open.declarations, string(name), parser.Values())
			}
		case css.EndAtRuleGrammar, css.EndRulesetGrammar:
			switch skippedAt {
			case 0:
				use(open)
				open = ruleset{}
			case depth:
				skippedAt = 0
			}
			depth--
		}
	}
}

// The rules in these blocks are not read, though they may hold.
var undecided = set("@container @scope")

// holds reports whether the rules in a block apply, in a browser of today.
func holds(name, condition string) bool {
	switch name {
	case "@media":
		return isForScreen(condition)
	case "@supports":
		return !strings.HasPrefix(strings.TrimSpace(condition), "not")
	}
	return name == "@layer"
}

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
	if !properties[property] {
		return to
	}
	value, _, _ = strings.Cut(value[:min(len(value), longestValue)], ";")
	to = slices.DeleteFunc(to, func(d declaration) bool { return d.property == property && (important || !d.important) })
	return append(to, declaration{property, value, important})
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

var (
	conjunction = regexp.MustCompile(`\band\b`)
	widthLimit  = regexp.MustCompile(`^\((min-width|max-width|width ?>|width ?<) ?[:=]? ?([\w.]+)\)$`)
)

// isForScreen reports whether a list of media queries holds on a desktop's screen.
func isForScreen(queries string) bool {
	const width = 1280 // pixels
	fails := func(condition string) bool {
		condition = strings.TrimPrefix(strings.TrimSpace(condition), "only ")
		limit := widthLimit.FindStringSubmatch(condition)
		switch {
		case limit == nil:
			return !slices.Contains([]string{"", "all", "screen", "not print"}, condition)
		case limit[1] == "min-width" || strings.HasSuffix(limit[1], ">"):
			return pixels(limit[2]) > width
		}
		return pixels(limit[2]) < width
	}
	for query := range strings.SplitSeq(strings.ToLower(queries), ",") {
		if !slices.ContainsFunc(conjunction.Split(query, -1), fails) {
			return true
		}
	}
	return false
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

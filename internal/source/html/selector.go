package html

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/andybalholm/cascadia"
	"github.com/tdewolff/parse/v2/css"
	"golang.org/x/net/html"
)

// selector is the parts between a selector's combinators. Cascadia matches what an element shows by itself. What
// looks at other elements is followed here, since cascadia lacks :is, :where and ":has(> a)", and so that the steps
// can be counted: a short selector can take years on a page that nests deeply.
type selector struct {
	parts       []selectorPart
	specificity cascadia.Specificity
	key         string   // an id, a class or a name that the element must have, as "#a", ".b" or "p"; or else ""
	outerKeys   []string // those that the elements around it must have
}

type selectorPart struct {
	cascadia.Sel
	conditions []*condition
	combinator byte // before it
}

// condition is a pseudo-class that takes selectors or that counts siblings.
type condition struct {
	name        string // "is", "not", "has" or "nth"
	selectors   []*selector
	step, first int  // as in :nth-child(2n+1)
	fromEnd     bool // as in :nth-last-child
	ofType      bool // as in :nth-of-type
}

// selectorList is the selectors before a block. They are parsed only if something in the block matters.
type selectorList struct {
	written [][]css.Token
	outer   *selectorList // of the rule that this one is nested in
	parsed  []*selector   // nil for each that can't be followed
	count   *int          // of all the selectors and conditions that have been parsed for a page
}

// No site writes a longer selector.
const mostParts, longestPart, longestSelector = 16, 200, 1000

func (l *selectorList) selectors() []*selector {
	if l.parsed == nil {
		for _, tokens := range l.written {
			l.parsed = append(l.parsed, l.parse(tokens))
		}
	}
	return l.parsed
}

// parse gives nil for a selector that can't be followed.
func (l *selectorList) parse(tokens []css.Token) *selector {
	if len(tokens) == 0 || len(tokens) > longestSelector {
		return nil
	}
	if l.outer != nil && isCombinator(tokens[0]) {
		tokens = slices.Concat([]css.Token{ampersand}, tokens)
	} else if l.outer != nil && !slices.ContainsFunc(tokens, isAmpersand) {
		tokens = slices.Concat([]css.Token{ampersand, oneSpace}, tokens)
	}
	if isCombinator(tokens[0]) {
		return nil
	}
	return l.parseParts(tokens)
}

// parseParts also takes a selector that starts with a combinator, as in :has.
func (l *selectorList) parseParts(tokens []css.Token) *selector {
	if !l.hasRoom() {
		return nil
	}
	s := &selector{}
	for len(tokens) > 0 {
		combinator := byte(' ')
		if isCombinator(tokens[0]) {
			combinator, tokens = tokens[0].Data[0], tokens[1:]
		}
		if s.key != "" && (combinator == ' ' || combinator == '>') {
			s.outerKeys = append(s.outerKeys, s.key)
		}
		end := endOfPart(tokens)
		if end == 0 || len(s.parts) == mostParts || !l.addPart(s, tokens[:end], combinator) {
			return nil
		}
		s.key = keyOf(tokens[:end])
		tokens = tokens[end:]
	}
	if s.parts == nil {
		return nil
	}
	return s
}

// hasRoom counts one more selector or condition.
func (l *selectorList) hasRoom() bool {
	*l.count++
	return *l.count <= mostSelectors
}

// Cascadia has these, which search the page, and no browser has.
var inventions = regexp.MustCompile(`(?i):(?:haschild|contains|matches)|#=`)

func (l *selectorList) addPart(s *selector, tokens []css.Token, combinator byte) (ok bool) {
	part := selectorPart{combinator: combinator}
	var own []css.Token
	for len(tokens) > 0 {
		name, argument, length := pseudoClassAt(tokens)
		if length == 0 {
			own = appendSimple(own, tokens[0])
			tokens = tokens[1:]
			continue
		}
		conditions := l.parseConditions(name, argument)
		if conditions == nil || !l.hasRoom() {
			return false
		}
		part.conditions = append(part.conditions, conditions...)
		if name != "where" {
			s.specificity = s.specificity.Add(conditions[0].specificity())
		}
		tokens = tokens[length:]
	}
	text := joined(own)
	if text == "" {
		text = "*"
	}
	if len(text) > longestPart || inventions.MatchString(text) {
		return false
	}
	simple, err := cascadia.ParseWithPseudoElement(text)
	if err != nil {
		return false
	}
	part.Sel = simple
	s.parts = append(s.parts, part)
	s.specificity = s.specificity.Add(simple.Specificity())
	return true
}

// appendSimple drops a space, which in a part can only be inside square brackets, unless it is before a flag.
func appendSimple(own []css.Token, token css.Token) []css.Token {
	last := len(own) - 1
	if last >= 0 && own[last].TokenType == css.WhitespaceToken && string(token.Data) != "i" {
		own = own[:last]
	}
	return append(own, token)
}

var ourPseudoClass = regexp.MustCompile(`^(?:is|where|not|has|nth-[\w-]+|only-child|\w+-of-type)$`)

// pseudoClassAt takes "&" for one too. The length, in tokens, is 0 if they start with none that makes a condition.
func pseudoClassAt(tokens []css.Token) (name string, argument []css.Token, length int) {
	if isAmpersand(tokens[0]) {
		return "&", nil, 1
	}
	if tokens[0].TokenType != css.ColonToken || len(tokens) < 2 {
		return "", nil, 0
	}
	name, hasArgument := strings.CutSuffix(strings.ToLower(string(tokens[1].Data)), "(")
	if !ourPseudoClass.MatchString(name) {
		return "", nil, 0
	}
	depth := 0
	for i := 1; hasArgument && i < len(tokens); i++ {
		depth += nesting(tokens[i])
		if depth == 0 {
			return name, tokens[2:i], i + 1
		}
	}
	return name, nil, 2
}

// parseConditions gives nil for a pseudo-class that can't be followed.
func (l *selectorList) parseConditions(name string, argument []css.Token) []*condition {
	c := &condition{name: "nth", first: 1}
	c.fromEnd = strings.Contains(name, "last-")
	c.ofType = strings.HasSuffix(name, "-of-type")
	switch {
	case name == "&" && l.outer != nil && len(l.outer.written) <= longestSelector:
		c = &condition{name: "is", selectors: l.outer.selectors()}
	case name == "is" || name == "where":
		c = &condition{name: "is", selectors: l.parseArguments(argument)}
	case name == "not" || name == "has":
		c = &condition{name: name, selectors: l.parseArguments(argument)}
	case strings.HasPrefix(name, "only-"):
		return []*condition{c, {name: "nth", first: 1, ofType: c.ofType, fromEnd: true}}
	case name == "first-of-type" || name == "last-of-type":
	case strings.HasSuffix(name, "-child") || c.ofType:
		if of := slices.IndexFunc(argument, func(t css.Token) bool { return string(t.Data) == "of" }); of >= 0 {
			c.selectors = l.parseArguments(argument[of+1:])
			argument = argument[:of]
		}
		if !c.readFormula(joined(argument)) {
			return nil
		}
	default:
		return nil
	}
	if slices.Contains(c.selectors, nil) {
		return nil
	}
	return []*condition{c}
}

func (l *selectorList) parseArguments(tokens []css.Token) (selectors []*selector) {
	for _, one := range splitAtCommas(tokens) {
		selectors = append(selectors, l.parseParts(one))
	}
	return selectors
}

var (
	nthFormula   = regexp.MustCompile(`^(?:([+-]?)(\d{0,9})(n))?([+-]?\d{1,9})?$`)
	formulaWords = strings.NewReplacer(" ", "", "odd", "2n+1", "even", "2n")
)

// readFormula takes the likes of "odd", "3" and "-n + 2".
func (c *condition) readFormula(text string) (ok bool) {
	found := nthFormula.FindStringSubmatch(formulaWords.Replace(strings.ToLower(text)))
	if found == nil || found[0] == "" {
		return false
	}
	sign, step, variable, first := found[1], found[2], found[3], found[4]
	if variable != "" && step == "" {
		step = "1"
	}
	c.step, _ = strconv.Atoi(sign + step)
	c.first, _ = strconv.Atoi(first)
	return true
}

func (c *condition) specificity() (most cascadia.Specificity) {
	for _, s := range c.selectors {
		if most.Less(s.specificity) {
			most = s.specificity
		}
	}
	if c.name == "nth" {
		most[1]++
	}
	return most
}

var ampersand = css.Token{TokenType: css.DelimToken, Data: []byte("&")}

func isAmpersand(token css.Token) bool { return string(token.Data) == "&" }

func isCombinator(token css.Token) bool {
	return len(token.Data) == 1 && strings.ContainsAny(string(token.Data), " >+~")
}

func endOfPart(tokens []css.Token) int {
	depth := 0
	for i, token := range tokens {
		depth += nesting(token)
		if depth == 0 && isCombinator(token) {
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
	depth := 0
	for i, token := range part {
		name := string(token.Data)
		depth += nesting(token)
		switch {
		case depth > 0:
		case codePoint.MatchString(name):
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

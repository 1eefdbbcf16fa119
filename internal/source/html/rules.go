package html

import (
	"cmp"
	"strings"

	cssinput "github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/css"
)

// This file splits a style sheet into its rules. The library's own parser loses its place in many nested ones.

// scope is what the blocks around a declaration say of it.
type scope struct {
	list       *selectorList // nil outside any rule
	layer      string        // the outermost
	isUnsure   bool          // it is under a condition that we can't decide
	isSiteWide bool          // it is in a linked sheet, and for screens of any width
	depth      int
}

const deepestBlock = 16

// ruleReader adds the rules of one sheet that hold on a desktop's screen.
type ruleReader struct {
	*stylesheet
	*css.Lexer
	load func(address string, in scope) // reads an imported sheet
}

func (s *stylesheet) readRules(sheet string, in scope, load func(string, scope)) {
	r := ruleReader{s, css.NewLexer(cssinput.NewInputString(sheet)), load}
	for r.block(in) { // a stray bracket ends nothing
	}
}

// block reads to a closing bracket, and is false at the end of the sheet.
func (r ruleReader) block(in scope) (goesOn bool) {
	var declarations []declaration
	for {
		tokens, end := r.statement()
		if end != css.LeftBraceToken && len(tokens) > 1 {
			if tokens[0].TokenType == css.AtKeywordToken {
				r.atStatement(tokens, in)
			} else if value := tight(tokens[1:], ",/:!="); value[0].TokenType == css.ColonToken && in.list != nil {
				declarations = declare(declarations, strings.ToLower(string(tokens[0].Data)), value[1:])
			}
		}
		if end == css.SemicolonToken {
			continue
		}
		r.add(declarations, in)
		declarations = nil
		if end != css.LeftBraceToken {
			return end == css.RightBraceToken
		}
		if inner, holds := r.enter(in, tokens); holds {
			r.block(inner)
		} else {
			r.skipBlock()
		}
	}
}

// statement reads up to a semicolon, a curly bracket or the end, and leaves out comments and outer spaces.
func (r ruleReader) statement() (tokens []css.Token, end css.TokenType) {
	for {
		kind, data := r.Next()
		switch kind {
		case css.ErrorToken, css.SemicolonToken, css.LeftBraceToken, css.RightBraceToken:
			return tight(tokens, ""), kind
		case css.CommentToken, css.CDOToken, css.CDCToken:
		default:
			tokens = append(tokens, css.Token{TokenType: kind, Data: data})
		}
	}
}

func (r ruleReader) skipBlock() {
	for depth := 1; depth > 0; {
		switch kind, _ := r.Next(); kind {
		case css.ErrorToken:
			return
		case css.LeftBraceToken:
			depth++
		case css.RightBraceToken:
			depth--
		}
	}
}

// enter takes what stands before a block. holds is false if the block doesn't apply in a browser of today.
func (r ruleReader) enter(in scope, head []css.Token) (_ scope, holds bool) {
	in.depth++
	if len(head) == 0 || in.depth > deepestBlock {
		return in, false
	}
	if head[0].TokenType != css.AtKeywordToken {
		in.list = &selectorList{written: splitAtCommas(tight(head, ",>+~")), outer: in.list, count: &r.count}
		return in, true
	}
	condition := joined(tight(head[1:], ",:"))
	switch strings.ToLower(string(head[0].Data)) {
	case "@media":
		return in.under(condition)
	case "@supports":
		return in, !strings.HasPrefix(condition, "not")
	case "@layer":
		in.layer = cmp.Or(in.layer, r.nameLayer(condition))
		return in, true
	case "@container", "@scope":
		in.isUnsure = true
		return in, true
	}
	return in, false
}

// under gives the scope under a list of media queries.
func (in scope) under(queries string) (_ scope, holds bool) {
	answer := isForScreen(queries)
	in.isUnsure = in.isUnsure || answer == perhaps
	in.isSiteWide = in.isSiteWide && !strings.Contains(queries, "width")
	return in, answer != no
}

// atStatement follows an at-rule that has no block.
func (r ruleReader) atStatement(tokens []css.Token, in scope) {
	rest := tight(tokens[1:], ",:")
	switch strings.ToLower(string(tokens[0].Data)) {
	case "@layer":
		for name := range strings.SplitSeq(joined(rest), ",") {
			r.nameLayer(name)
		}
	case "@import":
		queries := strings.TrimSpace(joined(rest[1:]))
		if layer, after, _ := strings.Cut(queries, " "); strings.HasPrefix(layer, "layer") {
			in.layer = cmp.Or(in.layer, r.nameLayer(strings.Trim(layer[len("layer"):], "()")))
			queries = after
		}
		if inner, holds := in.under(queries); holds && in.list == nil {
			r.load(addressIn(rest[0]), inner)
		}
	}
}

// addressIn takes a string or a url().
func addressIn(token css.Token) string {
	address := string(token.Data)
	if token.TokenType == css.URLToken {
		_, address, _ = strings.Cut(strings.TrimSuffix(address, ")"), "(")
	}
	return strings.Trim(address, "\"' \t\r\n")
}

var oneSpace = css.Token{TokenType: css.WhitespaceToken, Data: []byte(" ")}

// tight leaves single spaces, and none at the ends, just inside brackets, or beside one of some signs.
// It works in place.
func tight(tokens []css.Token, signs string) []css.Token {
	isSign := func(token css.Token) bool { return len(token.Data) == 1 && strings.Contains(signs, string(token.Data)) }
	kept := tokens[:0]
	spaced := false
	for _, token := range tokens {
		if token.TokenType == css.WhitespaceToken {
			spaced = len(kept) > 0 && !isSign(kept[len(kept)-1]) && nesting(kept[len(kept)-1]) <= 0
			continue
		}
		if spaced && !isSign(token) && nesting(token) >= 0 {
			kept = append(kept, oneSpace)
		}
		kept = append(kept, token)
		spaced = false
	}
	return kept
}

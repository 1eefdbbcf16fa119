// Package glossary reads a document's own definitions: the parties that a term covers, and the instrument that a short
// name stands for.
package glossary

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"regstream/internal/document/tree"
	"regstream/internal/text/citation"
	"regstream/schemas"
)

// Glossary is a document's definitions. Of two for one term, it has the first.
type Glossary struct {
	definitions map[string]definition // by term, as it is written
	folded      map[string]definition // by term in lower case
	instruments map[string]citation.Instrument
}

// definition is what a term means.
type definition struct {
	meanings []string // its own words, and each item of its list
	isWhole  bool     // it says "means", and not "includes"
}

var (
	defines = regexp.MustCompile(`^[0-9\[ ]*(?:(?:[Ff]or|[Ii]n) [^,]{4,60}, )?` +
		`(?:[Tt]he (?:term|expression) |[Aa]n? |[Tt]he )?` +
		`[‘“"']*(\pL[^‘“"”.;:,()]{0,60}?)[’”"']*(?: \([‘“"]?(\pL[^()”’"]{1,30})[’”"]?\)| or [‘“"]([^”’"]{1,60})[’”"])?` +
		`(?:,[^.;:]{1,120},)? (?:shall )?(means?|includes)\b[ ,:—–-]*`)
	// What follows a name and gives it a shorter one: (the “Bank”), or ", in this Act referred to as the principal Act".
	shortens = regexp.MustCompile(`^(?:[^().;]{0,70}?(?:\([^()]{1,40}\)[^().;]{0,20})?[(,] ?` +
		`(?:herein ?after|hereafter|in this \w+|in these \w+),?(?: referred to)?(?: as| called)? ` +
		`|(?: \([^()]*[0-9][^()]*\))? \()(?:the )?[‘“"]?` +
		`((?:the )?(?:principal |[0-9]{4} )?\p{Lu}[\pL0-9 /-]{1,40}?)[’”"]?[),.]`)
	abbreviated = regexp.MustCompile(`((?:\p{Lu}[\pL-]+ (?:of |and )?){1,6})` +
		`\((?:the )?[‘“"]?(\p{Lu}[A-Za-z]{1,10})[’”"]?\)`)
)

// Read takes a document's clauses as tree.Build gave them.
func Read(clauses []*tree.Clause) *Glossary {
	g := &Glossary{map[string]definition{}, map[string]definition{}, map[string]citation.Instrument{}}
	for i, c := range clauses {
		if isOwnText(c) {
			g.readDefinition(clauses, i)
		}
	}
	// A name in passing gives way to a definition.
	for _, c := range clauses {
		if isOwnText(c) && givesShortName(c.Text) {
			g.readShortNames(c.Text)
		}
	}
	return g
}

// givesShortName looks for a bracket that may hold a name, which spares most clauses the patterns.
func givesShortName(text string) bool {
	for _, inside := range strings.Split(text, " (")[1:] {
		first, _ := utf8.DecodeRuneInString(inside)
		isName := unicode.IsUpper(first) && strings.Index(inside, ")") > 1 && !strings.HasPrefix(inside, "EU)")
		isIntroduced := strings.HasPrefix(inside, "the ") || strings.HasPrefix(inside, "here")
		if isName || isIntroduced || strings.ContainsRune(`‘“"`, first) {
			return true
		}
	}
	return strings.Contains(text, "referred to as")
}

func isOwnText(c *tree.Clause) bool {
	return !c.Quoted && !c.Translation && c.Role != schemas.RoleContents && c.Role != schemas.RoleNote
}

func (g *Glossary) readDefinition(clauses []*tree.Clause, i int) {
	const reach = 260 // bytes in which a definition has its verb
	c := clauses[i]
	words := c.Text[c.Lead:]
	if term, meaning, ok := strings.Cut(words, " Means"); ok && len(c.Cells) > 1 {
		words = term + " means" + meaning
	}
	opening := words[:min(len(words), reach)]
	g.readScope(clauses, i, opening)
	if !strings.Contains(opening, " mean") && !strings.Contains(opening, " includes") {
		return
	}
	found := defines.FindStringSubmatch(opening)
	if found == nil {
		return
	}
	meaning := words[len(found[0]):]
	d := definition{meanings: []string{meaning}, isWhole: found[4] != "includes"}
	if meaning == "" || announcesKinds.MatchString(meaning) {
		d.meanings = itemsOf(clauses, i)
	} else if listed := listedElsewhere(clauses, meaning); listed != nil {
		d.meanings = listed
	}
	named := citation.Instruments(meaning[:min(len(meaning), reach)])
	for _, term := range found[1:4] {
		g.define(term, d)
		if len(named) > 0 && named[0].Start <= len("the ") && d.isWhole {
			g.name(term, named[0])
		}
	}
}

var (
	appliesTo = regexp.MustCompile(`^This \pL+ (?:shall apply|applies) to the following (\pL+ \pL+):$`)
	// "Entities referred to in paragraph 1, points (a) to (t), shall collectively be referred to as ‘firms’"
	collectively = regexp.MustCompile(`referred to in paragraph 1(?:, points \(a\) to \(([a-z])\),)? ` +
		`shall collectively be referred to as ‘([^’]+)’`)
)

// readScope reads the EU's way to name those whom an act binds: a list in its article on scope. words open clause i.
func (g *Glossary) readScope(clauses []*tree.Clause, i int, words string) {
	if !strings.HasPrefix(words, "This ") && !strings.Contains(words, "collectively") {
		return
	}
	if found := appliesTo.FindStringSubmatch(words); found != nil {
		g.define(found[1], definition{meanings: itemsOf(clauses, i)})
	}
	found := collectively.FindStringSubmatch(words)
	if found == nil {
		return
	}
	first := clauses[i].Parent + 1
	for first < i && clauses[first].Name != "1" {
		first++
	}
	items := childrenOf(clauses, first)
	if found[1] != "" {
		items = items[:min(len(items), int(found[1][0]-'a')+1)]
	}
	g.define(found[2], definition{meanings: wordsOf(clauses, items)})
}

func (g *Glossary) readShortNames(text string) {
	const reach = 200
	for _, named := range citation.Instruments(text) {
		short := shortens.FindStringSubmatch(text[named.End:min(named.End+reach, len(text))])
		if short != nil {
			g.name(short[1], named)
		}
	}
	for _, found := range abbreviated.FindAllStringSubmatch(text, -1) {
		g.define(found[2], definition{meanings: []string{found[1]}, isWhole: true})
	}
}

// key leaves out a term's article and the s of its plural.
func key(term string) string {
	term = strings.TrimPrefix(strings.TrimPrefix(term, "the "), "The ")
	if stem, ok := strings.CutSuffix(term, "ies"); ok {
		return stem + "y"
	}
	return strings.TrimSuffix(term, "s")
}

func (g *Glossary) define(term string, d definition) {
	if _, has := g.definitions[key(term)]; has || term == "" {
		return
	}
	g.definitions[key(term)] = d
	if _, has := g.folded[strings.ToLower(key(term))]; !has {
		g.folded[strings.ToLower(key(term))] = d
	}
}

func (g *Glossary) name(short string, full citation.Instrument) {
	if _, has := g.Instrument(short); !has && short != "" {
		g.instruments[strings.ToLower(key(short))] = full
	}
}

// Instrument gives the instrument that a short name, such as "the principal Act", stands for.
func (g *Glossary) Instrument(short string) (citation.Instrument, bool) {
	full, ok := g.instruments[strings.ToLower(key(short))]
	return full, ok
}

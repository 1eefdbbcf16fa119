package glossary

import (
	"regexp"
	"slices"
	"strings"

	"regstream/schemas"
)

// Party gives the party whose name opens a phrase, or nil.
type Party func(phrase string) *schemas.Actor

// Resolve reads a document's provisions, in order, by its definitions. An actor gets the parties that it covers, and
// their type. A short name gives way to its instrument's own, and so does "that Directive".
func (g *Glossary) Resolve(provisions []*schemas.Provision, partyIn Party) {
	var acts []mention
	actors := map[[2]string]schemas.Actor{} // by text and type, since a few recur throughout
	for position, p := range provisions {
		if p.Actor != nil {
			name := [2]string{p.Actor.Text, p.Actor.Type}
			actor, ok := actors[name]
			if !ok {
				actor = g.party(*p.Actor, partyIn)
				actors[name] = actor
			}
			actor.Span = p.Actor.Span
			p.Actor = &actor
		}
		for i := range p.References {
			ref := &p.References[i].Reference
			g.resolveInstrument(ref, acts, position)
			if ref.Type == "act" {
				acts = append(acts, mention{ref, position})
			}
		}
	}
}

// mention is a reference to an act, in the provision at a position.
type mention struct {
	*schemas.Reference
	position int
}

var anaphor = regexp.MustCompile(`^(?:that|such|the said|the same) (\p{Lu}\p{Ll}+)$`)

func (g *Glossary) resolveInstrument(ref *schemas.Reference, earlier []mention, position int) {
	const farthest = 3 // provisions back
	if full, ok := g.Instrument(ref.Instrument); ok && ref.Identifier == "" {
		ref.Instrument, ref.Identifier = full.Name, full.Identifier
		return
	}
	kind := anaphor.FindStringSubmatch(ref.Instrument)
	if kind == nil {
		return
	}
	for _, act := range slices.Backward(earlier) {
		if act.position < position-farthest {
			return
		}
		if strings.Contains(act.Instrument, kind[1]) {
			ref.Instrument, ref.Identifier = act.Instrument, act.Identifier
			return
		}
	}
}

const mostCovered = 50

// party gives an actor what its definition covers. It takes their type if the definition is whole and they agree.
func (g *Glossary) party(actor schemas.Actor, partyIn Party) schemas.Actor {
	d, isExact := g.definitionOf(actor.Text)
	actor.Covers = nil
	types := map[string]bool{}
	for _, phrase := range d.phrases() {
		covered := partyIn(phrase)
		if covered == nil {
			continue
		}
		if covered.Type == "" && d.isOfStatutoryBody() {
			covered.Type = schemas.ActorAuthority
		}
		types[covered.Type] = true
		isNew := !slices.Contains(actor.Covers, covered.Text) && !strings.EqualFold(key(covered.Text), key(actor.Text))
		if isNew && len(actor.Covers) < mostCovered {
			actor.Covers = append(actor.Covers, covered.Text)
		}
	}
	if types[schemas.ActorAuthority] && !isExact && actor.Type != schemas.ActorAuthority {
		actor.Covers = nil // "a bank" is not "the Bank"
		return actor
	}
	for kind := range types {
		if len(types) == 1 && d.isWhole && kind != "" {
			actor.Type = kind
		}
	}
	return actor
}

// qualifiedTerm matches "ordering RE" and "foreign Relevant Person".
var qualifiedTerm = regexp.MustCompile(`^(?:\p{Ll}[\p{Ll}-]* )+(\p{Lu}.*)`)

// definitionOf finds a term as it is written, or else in another case or without the words that qualify it.
func (g *Glossary) definitionOf(term string) (d definition, isExact bool) {
	if d, ok := g.definitions[key(term)]; ok {
		return d, true
	}
	if d, ok := g.folded[strings.ToLower(key(term))]; ok {
		return d, false
	}
	if found := qualifiedTerm.FindStringSubmatch(term); found != nil {
		return g.definitions[key(found[1])], false
	}
	return definition{}, false
}

var statutoryBody = regexp.MustCompile(`^the \p{Lu}[\pL -]+ (?:established|constituted) (?:by|under)\b`)

// isOfStatutoryBody is true of "the Ferries Board established under section 3".
func (d definition) isOfStatutoryBody() bool {
	return len(d.meanings) == 1 && statutoryBody.MatchString(d.meanings[0])
}

// inFull writes out the lists whose members share words.
var inFull = strings.NewReplacer(
	"natural or legal person", "natural person or legal person",
	"natural or juristic person", "natural person or juristic person",
	"legal or natural person", "legal person or natural person",
	" who, or ", " or ", "one or more ", "", "public or private ", "",
)

var (
	inlineItem = regexp.MustCompile(`(?:^|[;:.] (?:and |or )?)\(?[a-z]{1,4}[.)] `)
	brackets   = regexp.MustCompile(` ?\([^()]*\)`)
	// A list of names ends where they are described.
	description = regexp.MustCompile(`(?:[;:—]|\.(?: |$)|,? \b(?:who|which|that|whose|` +
		`other than|as|in|under|with|within|to|` +
		`for|by|when|where|if|but|except|includes?|including|acting|carrying|providing|holding a|having|` +
		`(?:establish|licen[cs]|authori[sz]|register|appoint|constitut|incorporat|referr|engag|regulat|designat)ed ` +
		`(?:by|under|in|to|as|with|or|and|pursuant))\b).*`)
	// In "State and Central Banks", the first word names no party.
	sharedHead = regexp.MustCompile(`\b(?:State|Federal) (?:and|or) (\p{Lu})`)
	separator  = regexp.MustCompile(` ?/ ?|,? (?:and|or) |, `)
	determiner = regexp.MustCompile(`^(?:(?:[Aa]n?|[Tt]he|[Aa]ny|[Aa]ll|every|each|other) )+`)
)

// phrases gives the noun phrases that a definition lists.
func (d definition) phrases() []string {
	const longest = 7 // words
	var names []string
	for _, meaning := range d.meanings {
		for _, item := range inlineItem.Split(inFull.Replace(meaning), -1) {
			list := description.ReplaceAllString(brackets.ReplaceAllString(item, ""), "")
			for _, name := range separator.Split(sharedHead.ReplaceAllString(list, "$1"), -1) {
				name = determiner.ReplaceAllString(strings.Trim(name, " ,"), "")
				if name != "" && strings.Count(name, " ") < longest {
					names = append(names, name)
				}
			}
		}
	}
	return names
}

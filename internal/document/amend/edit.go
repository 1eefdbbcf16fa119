package amend

import (
	"regexp"
	"slices"
	"strings"

	"regstream/internal/document/tree"
	"regstream/internal/text/marker"
	"regstream/schemas"
)

// edit is one thing that an instruction does.
type edit struct {
	action string
	object path   // what it names after its verb: "by striking paragraph (6)"
	words  string // the new words, if the sentence quotes them
	part   string // what goes, if that is not the whole unit

	// Of an insertion:
	anchor  *step  // the unit of "after paragraph (2)"
	newKind string // the word of "the following paragraph"
	isOne   bool   // that word is singular
	isWords bool   // it adds words or an entry to a unit, and no unit of its own
}

func (e edit) namesUnit() bool { return len(e.object) > 0 || e.anchor != nil }

// lastQuote gives the last words that a part of a sentence quotes, or "".
func lastQuote(part string, quotes []string) string {
	words := ""
	for _, r := range part {
		if isQuoteMark(r) {
			words = quotes[r-quoteMark]
		}
	}
	return words
}

// anchoredQuote is the old text of "after “x”", which is not the new.
var anchoredQuote = regexp.MustCompile(`\b(?:after|before|for|following|preceding),? ` +
	`(?:the [a-z ,]{3,30})?` + maskedQuote)

// newWords gives "" for a deletion, which has none.
func (e edit) newWords(part string, quotes []string) string {
	if e.action == schemas.ActionDelete {
		return ""
	}
	return lastQuote(anchoredQuote.ReplaceAllString(part, ""), quotes)
}

// passiveEdit reads "[before] is replaced [after]".
func passiveEdit(verb, before, after string, quotes []string) edit {
	e := edit{action: actionOf(verb), words: lastQuote(after, quotes)}
	if e.words == "" && verb != "replaced" {
		e.words = e.newWords(before, quotes)
	}
	e.readAnchor(after)
	e.readPart(before, quotes)
	return e
}

// imperativeEdit reads "[before] omit [rest]".
func imperativeEdit(verb, before, rest string, quotes []string) edit {
	e := edit{action: actionOf(verb)}
	if e.action == schemas.ActionDelete && replacement.MatchString(rest) {
		e.action = schemas.ActionReplace // "Omit “x”, substitute “y”"
	}
	e.words = e.newWords(rest, quotes)
	if verb != "substitute" && verb != "insert" {
		e.object, _, _ = readPlace(beforeNew(rest))
	}
	e.readAnchor(rest)
	if verb == "substitute" {
		_, old, _ := strings.Cut(rest, " for ") // "substitute “y” for “x”"
		e.readPart(before+" "+old, quotes)
	} else {
		e.readPart(e.oldIn(rest), quotes)
	}
	return e
}

var (
	replacement = regexp.MustCompile(`\b(?:substitute|insert|add)\b`)
	opensNew    = regexp.MustCompile(`\b(?:as|with|by|to read|substitute|insert|add|the following)\b.*`)
)

// beforeNew gives the part of "paragraph (11) as paragraph (12)" that names the old unit.
func beforeNew(text string) string { return opensNew.ReplaceAllString(text, "") }

// gerundEdits reads "by striking “x” and inserting “y”, and by adding at the end the following".
func gerundEdits(text string, quotes []string) []edit {
	var edits []edit
	verbs := byDoing.FindAllStringSubmatchIndex(text, -1)
	for i, at := range verbs {
		verb, rest := strings.ToLower(text[at[2]:at[3]]), text[at[1]:]
		if i+1 < len(verbs) {
			rest = text[at[1]:verbs[i+1][0]]
		}
		e := edit{action: actionOf(verb)}
		e.words = e.newWords(rest, quotes)
		e.object, _, _ = readPlace(beforeNew(rest))
		e.readAnchor(rest)
		e.readPart(e.oldIn(rest), quotes)
		last := len(edits) - 1
		followsDeletion := last >= 0 && edits[last].action == schemas.ActionDelete
		switch {
		case followsDeletion && e.action != schemas.ActionDelete && !e.namesUnit():
			edits[last].action = schemas.ActionReplace
			edits[last].words = e.words
		case verb != "designating" || len(verbs) == 1: // which only makes room for what is added
			edits = append(edits, e)
		}
	}
	return edits
}

var (
	anchorWord   = regexp.MustCompile(`\b(?:after|before|following) `)
	theFollowing = regexp.MustCompile(`[Tt]he following (?:new )?([A-Za-z-]+)`)
	partsOfAUnit = regexp.MustCompile(`\b(?:words?|sentences?|entry|entries|item relating|definitions?|proviso)\b`)
)

// readAnchor reads what a part of its sentence says of an insertion.
func (e *edit) readAnchor(part string) {
	e.isWords = e.isWords || partsOfAUnit.MatchString(part)
	for _, at := range anchorWord.FindAllStringIndex(part, -1) {
		if unit, length := readStep(part[at[1]:]); length > 0 {
			e.anchor = &unit
		}
	}
	if found := theFollowing.FindStringSubmatch(part); found != nil && kindOf(found[1]) != "" {
		e.newKind = found[1]
		e.isOne = !strings.HasSuffix(found[1], "s")
	}
}

// The old and the new words are cut after this many bytes, so that a provision's event fits in a record.
const longestText = 32 << 10

// amendment takes the clauses that the instruction announces, if any.
func (e edit) amendment(here setting, quoted []*tree.Clause) schemas.Amendment {
	a := schemas.Amendment{Instrument: here.instrument.Name, Identifier: here.instrument.Identifier, Action: e.action}
	a.Part = cutShort(e.part)
	var lines []string
	if e.words != "" {
		lines = append(lines, e.words)
	}
	for _, c := range quoted {
		lines = append(lines, c.Text)
	}
	if e.action != schemas.ActionDelete {
		a.Text = newText(lines, quoted != nil)
	}
	place := here.path.with(e.object)
	isQuotedInline := e.words != "" && e.newKind == "" && e.anchor == nil
	if e.action == schemas.ActionInsert && !e.isWords && !isQuotedInline && len(e.object) == 0 {
		place = place.with(e.newUnits(lines, place))
	}
	if len(place) == 0 && e.anchor != nil {
		place = path{*e.anchor}
	}
	a.Targets = place.citations(here.instrument.Identifier)
	return a
}

var quotationEnds = regexp.MustCompile(`^[‘“"]+|[’”"]+[.;,]?(?: and| or)?$`)

func newText(lines []string, hasMarks bool) string {
	text := strings.Join(lines, " ")
	if hasMarks {
		// The US opens each paragraph of a quotation afresh.
		text = quotationEnds.ReplaceAllString(strings.ReplaceAll(text, " ‘‘", " "), "")
	}
	return cutShort(text)
}

func cutShort(text string) string {
	if len(text) > longestText {
		return strings.ToValidUTF8(text[:longestText], "") + "…"
	}
	return text
}

var opensUnit = regexp.MustCompile(`^[‘“"]* ?(?:(§|\p{Lu}[A-Za-z]+\.?) ?)?` +
	`(\([0-9A-Za-z]{1,5}\)|[0-9]+[A-Za-z]{0,3}(?:\.[0-9]+[A-Za-z]?)*\b|[IVX]+[a-zA-Z]?\b)`)

// newUnits gives the units that the new text numbers at its top, or nil. place is where it goes.
func (e edit) newUnits(lines []string, place path) path {
	const longestJoiner = len("; and")
	// The new unit may come after the end of the one before it, or after its own heading.
	hasHeading := e.anchor != nil && isSection(*e.anchor) && len(lines) > 1 && !opensUnit.MatchString(lines[0])
	if hasHeading || (len(lines) > 1 && len(lines[0]) <= longestJoiner) {
		lines = lines[1:]
	}
	if len(lines) == 0 {
		return nil
	}
	first := opensUnit.FindStringSubmatch(lines[0])
	if first == nil || (first[1] != "" && kindOf(first[1]) == "") || (first[1] == "" && first[2][0] > '9') {
		return nil
	}
	unit := step{word: "paragraph", numbers: []string{first[2]}}
	switch {
	case first[1] != "":
		unit.word = first[1]
	case e.newKind != "":
		unit.word = e.newKind
	case e.anchor != nil:
		unit.word = e.anchor.word
	}
	if !e.isOne {
		unit.numbers = series(first, lines[1:], len(place) > 1 || strings.Contains(place.last(), "("))
	}
	if e.anchor != nil && first[2][0] == '(' {
		// What comes after paragraph (2)(b) is in paragraph (2).
		anchor := e.anchor.numbers[0]
		for i, number := range unit.numbers {
			unit.numbers[i] = anchor[:max(strings.LastIndex(anchor, "("), 0)] + number
		}
	}
	return path{unit}
}

// series gives a first number and those that follow it in sequence. Only a unit deep in a section has (i) for one.
func series(first, lines []string, isDeep bool) []string {
	numbers := []string{first[2]}
	name := strings.Trim(first[2], "()")
	styles := []string{"1", "a", "A", "i", "I"}
	if len(name) > 1 || (isDeep && strings.ContainsAny(name, "ivx")) {
		styles = []string{"1", "i", "I"}
	}
	at := slices.IndexFunc(styles, func(style string) bool { return marker.Value(name, style) > 0 })
	if at < 0 {
		return numbers
	}
	value := marker.Value(name, styles[at])
	for i, line := range lines {
		next := strings.Replace(first[2], name, marker.Format(value+1, styles[at]), 1)
		found := opensUnit.FindStringSubmatch(line)
		if found == nil || found[1] != first[1] || found[2] != next {
			continue
		}
		opensRomans := next == "(i)" && i+1 < len(lines) && strings.HasPrefix(strings.TrimLeft(lines[i+1], "‘“"), "(ii)")
		if !opensRomans {
			numbers = append(numbers, next)
			value++
		}
	}
	return numbers
}

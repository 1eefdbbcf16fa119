package snippet

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"regstream/internal/text/chars"
	"regstream/internal/text/marker"
)

// A model often runs the entries of a list or a glossary together. This second look parts them by their form.
// training/regstream_training/siblings.py does the same.

// openingRunes is enough of a line and those after it to hold a marker, or a term and its verb.
const openingRunes = 160

var (
	// A term, perhaps the case that it is defined for, and the verb. "by electronic means, where" is none.
	definitionOpening = regexp.MustCompile(`^(["“‘']?\pL[^\n.,;:()—]{1,60}?)(?:, in relation to [^\n,]{1,50},)?` +
		`(?:\s+means(?:—|\s+\S)|\s+has the (?:same )?meaning|\s+includes\s|—\s+\(a\)\s+(?:means|includes))`)
	definingVerb = regexp.MustCompile(`\b(?:means|meaning|includes?)\b`)
	unfinished   = regexp.MustCompile(`(?i)(?:[,:—]|\b(?:and|or|the|a|an|of|to|in|by|that|which|term)|(?:^|\n)\(\w+\))$`)
	proseWord    = regexp.MustCompile(`(?i)\b(?:and|but|that|which|it|is|also|any|by|other|such|this|the)\b`)
)

// siblings cuts a snippet before each line that starts the next entry. Only one that opens with a marker can be a row
// of items, since a lead-in keeps its list.
func (p Page) siblings(r run, isDefinition bool) []run {
	parts := []run{r}
	for line := r.first + 1; line < r.end; line++ {
		if !p.Tokens.OpensLine[line] {
			continue
		}
		followsStop := p.Text[p.Tokens.End[line-1]-1] == '.'
		if !followsStop && !isDefinition {
			continue
		}
		last := &parts[len(parts)-1]
		before := p.textOf(run{last.first, line})
		start := p.Tokens.Start[line]
		opening := string(p.Text[start:min(start+openingRunes, p.Tokens.End[r.end-1])])
		if (followsStop && opensNextItem(before, opening)) || (isDefinition && opensNextDefinition(before, opening)) {
			last.end = line
			parts = append(parts, run{line, r.end})
		}
	}
	return parts
}

func (p Page) textOf(r run) string {
	return string(p.Text[p.Tokens.Start[r.first]:p.Tokens.End[r.end-1]])
}

// opensNextItem reports whether a finished item is followed by a sentence with the next number, or the same bullet.
func opensNextItem(item, opening string) bool {
	next, rest, opensItem := marker.Cut(chars.OneLine(opening))
	initial, _ := utf8.DecodeRuneInString(strings.TrimSpace(rest))
	if !opensItem || !unicode.IsUpper(initial) {
		return false
	}
	first, _, isItem := marker.Cut(chars.OneLine(item))
	if !isItem || first.Form != next.Form || first.Unit != next.Unit {
		return false
	}
	if first.Form == marker.Bullet {
		return first.Text == next.Text
	}
	return slices.ContainsFunc(first.Readings, func(a marker.Reading) bool {
		isFigure := first.Form == marker.Bare && len(a.Counts) == 1 // as in "30 days"
		return !isFigure && slices.ContainsFunc(next.Readings, func(b marker.Reading) bool { return follows(a, b) })
	})
}

func follows(a, b marker.Reading) bool {
	last := len(a.Counts) - 1
	if a.Style != b.Style || len(b.Counts) != len(a.Counts) || last < 0 {
		return false
	}
	next := marker.Count{Value: a.Counts[last].Value + 1}
	return slices.Equal(a.Counts[:last], b.Counts[:last]) && b.Counts[last] == next
}

// opensNextDefinition reports whether a definition is followed by that of another term, with no number of its own.
func opensNextDefinition(definition, opening string) bool {
	const longestTerm = 8
	match := definitionOpening.FindStringSubmatch(opening)
	if match == nil || proseWord.MatchString(match[1]) || len(strings.Fields(match[1])) > longestTerm {
		return false
	}
	return definingVerb.MatchString(definition) && !unfinished.MatchString(definition)
}

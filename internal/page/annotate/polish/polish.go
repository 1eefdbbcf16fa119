// Package polish finds and parses the cross-references of Polish law, with a grammar.
package polish

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"regstream/internal/text/chars"
	"regstream/internal/text/language"
	"regstream/schemas"
)

// The types of reference.
const (
	unitType = "unit"
	actType  = "act"
)

// Is reports whether a text is Polish. It goes by the language's tag, such as pl or pl-PL, unless that is "".
func Is(runes []rune, tag string) bool {
	if tag != "" {
		code, _, _ := strings.Cut(strings.ReplaceAll(strings.ToLower(tag), "_", "-"), "-")
		return code == "pl" || code == "pol" || code == "polish"
	}
	// Detection is slow, and says little of a short text, so a sign of Polish comes first.
	text := string(runes)
	hasSign := slices.ContainsFunc(runes, isPolishLetter) || strings.Contains(text, " ust. ") ||
		strings.Contains(text, " pkt ")
	return hasSign && !language.English(text)
}

func isPolishLetter(r rune) bool {
	return r > unicode.MaxASCII && strings.ContainsRune("ąęłńśźż", r)
}

// References gives a text's references, in order and with no overlap. Each unit word starts one of its own, so
// "art. 5 ust. 2" is an article, and a subsection within it.
func References(runes []rune) []schemas.Reference {
	text := string(runes)
	found := slices.Concat(units(text), acts(text))
	slices.SortStableFunc(found, func(a, b schemas.Reference) int { return a.Start - b.Start })
	found = withoutOverlaps(found)
	relate(text, found)
	placeAmended(text, found)
	// Until here, the offsets count bytes.
	offset, done := 0, 0
	for i := range found {
		ref := &found[i]
		words := text[ref.Start:ref.End]
		offset += utf8.RuneCountInString(text[done:ref.Start])
		done = ref.Start
		ref.Span = schemas.Span{Start: offset, End: offset + utf8.RuneCountInString(words)}
		ref.Text = chars.OneLine(words)
	}
	return found
}

func withoutOverlaps(found []schemas.Reference) []schemas.Reference {
	var kept []schemas.Reference
	for _, ref := range found {
		if len(kept) == 0 || kept[len(kept)-1].End <= ref.Start {
			kept = append(kept, ref)
		}
	}
	return kept
}

var (
	// What stands between two references.
	adjoining = regexp.MustCompile(`^\)?\s*(?:w\s+)?$`)
	listed    = regexp.MustCompile(`^\)?\s*,?\s*(?:(?:i|oraz|lub|albo|a także|[-–—])\s*)?(?:w\s+)?$`)
	ofAct     = regexp.MustCompile(`^\)?\s*(?:do\s+)?$`)
	// "Art. 5 ustawy" is in an act that the text doesn't name here.
	ofUnnamedAct = regexp.MustCompile(`^\s+((?:tej\s+)?ustawy|tego\s+(?:rozporządzenia|kodeksu))(?:\PL|$)`)
)

// relate gives each unit the larger ones before it, and the act after it.
func relate(text string, found []schemas.Reference) {
	var path []*schemas.Reference // the units that the next may be within, from the largest
	start := 0                    // of the chain of units in hand
	for i := range found {
		ref := &found[i]
		gap := text[:ref.Start]
		if i > 0 {
			gap = text[found[i-1].End:ref.Start]
		}
		if ref.Type == actType {
			if ofAct.MatchString(gap) {
				setInstrument(found[start:i], ref.Instrument, ref.Identifier)
			}
			start, path = i+1, nil
			continue
		}
		if !adjoining.MatchString(gap) && !listed.MatchString(gap) {
			start, path = i, nil
		}
		for len(path) > 0 && rankOf(path[len(path)-1].Unit) >= rankOf(ref.Unit) {
			path = path[:len(path)-1]
		}
		if len(path) > 0 && path[len(path)-1].Unit == "article" && ref.Unit == "section" {
			ref.Unit = "paragraph"
		}
		if len(path) > 0 {
			outer := path[len(path)-1]
			ref.Within = strings.TrimSpace(outer.Within + " " + outer.Unit + " " + outer.Targets[len(outer.Targets)-1])
		}
		path = append(path, ref)
		if name := ofUnnamedAct.FindStringSubmatch(text[ref.End:]); name != nil {
			setInstrument(found[start:i+1], chars.OneLine(name[1]), "")
		}
	}
}

var (
	// An amending provision opens with its act: "Art. 5. W ustawie o cenach w art. 2 skreśla się ust. 3".
	opensAmendment = regexp.MustCompile(`^[^:;]{0,20}?\bW\s+$`)
	amends         = regexp.MustCompile(`(?:dodaje|skreśla|uchyla|zastępuje|wprowadza)\s+się|otrzymuj[eą]\s+brzmienie`)
)

// placeAmended gives the act that a provision amends to each later unit that names no other.
func placeAmended(text string, found []schemas.Reference) {
	at := slices.IndexFunc(found, func(ref schemas.Reference) bool { return ref.Type == actType })
	if at < 0 || !opensAmendment.MatchString(text[:found[at].Start]) || !amends.MatchString(text) {
		return
	}
	for i := at + 1; i < len(found); i++ {
		if found[i].Instrument == "" {
			found[i].Instrument, found[i].Identifier = found[at].Instrument, found[at].Identifier
		}
	}
}

func setInstrument(units []schemas.Reference, instrument, identifier string) {
	for i := range units {
		units[i].Instrument, units[i].Identifier = instrument, identifier
	}
}

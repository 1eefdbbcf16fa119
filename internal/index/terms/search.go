package terms

import (
	"regexp"
	"strings"
)

// Search is what a user typed. A provision must have all of it.
type Search struct {
	Stems     []string
	Phrases   [][]string
	Citations []Citation
	// Instrument is what may name the document of a lone citation, as in "Article 13 of Directive 2015/849".
	Instrument string
}

// Citation is one that was typed among the words. It finds the provision itself, and those that mention it.
type Citation struct {
	Path    Path
	Mention []string // its stems, as a phrase
}

const (
	unitWord = `(?:\b(?:art(?:icle)?|sec(?:tion)?|s|rule|reg(?:ulation)?|clause|para(?:graph)?|recital|principle|` +
		`annex|schedule|appendix)\b\.?|§+)`
	bracket  = `(?:\([0-9a-z]{1,6}\))`
	unitName = `[0-9]+[a-z]{0,2}(?:\.[0-9]+[a-z]?)*`
)

var (
	quotation = regexp.MustCompile(`["“”„]([^"“”„]*)["“”„]`)
	// A bare number is a citation only if it has a bracket or a point.
	typedCitation = regexp.MustCompile(`(?i)(?:^|\s)(` + unitWord + ` ?(?:` + unitName + `|[ivx]+\b)` + bracket + `*|` +
		unitName + `(?:` + bracket + `+|\.[0-9]+))[,;]?(?:\s|$)`)
	// These have points, slashes or hyphens between their parts, as 2015/849 and CIP-005 do.
	compoundNumber = regexp.MustCompile(`[\pL\pN]*\pN(?:[./,\-][\pL\pN]+)+`)
)

// Parse reads words in any order, phrases in quotes, and citations. Nothing else has a meaning, so any text is valid.
func Parse(text string) Search {
	var s Search
	addPhrase := func(phrase string) string {
		if stems := Stems(phrase); len(stems) > 0 {
			s.Phrases = append(s.Phrases, stems)
		}
		return " "
	}
	whole := text
	text = quotation.ReplaceAllStringFunc(text, addPhrase)
	for {
		at := typedCitation.FindStringSubmatchIndex(text)
		if at == nil {
			break
		}
		typed := text[at[2]:at[3]]
		s.Citations = append(s.Citations, Citation{Path: PathOf(typed), Mention: Stems(typed)})
		text = text[:at[0]] + " " + text[at[1]:]
	}
	if len(s.Citations) == 1 {
		s.Instrument = strings.TrimPrefix(strings.Trim(text, " ,"), "of ")
		if codeOf(whole).title != "" {
			s.Instrument = whole
		}
	}
	text = compoundNumber.ReplaceAllStringFunc(text, addPhrase)
	s.Stems = Keywords(text)
	if s.IsEmpty() {
		s.Stems = Stems(text)
	}
	return s
}

// IsEmpty reports whether the text had no word or number.
func (s Search) IsEmpty() bool { return len(s.Stems)+len(s.Phrases)+len(s.Citations) == 0 }

// Line joins stems with a space before and after each, so that a phrase can be found as a part of it.
func Line(stems []string) string { return " " + strings.Join(stems, " ") + " " }

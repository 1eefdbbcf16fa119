package identifier

import (
	"math"
	"regexp"
	"strings"
	"unicode/utf8"

	"regstream/schemas"
)

// rules is the snippeting algorithm (FRIDAY's section 3.2.1). It cuts a page up, and can't tell a provision from
// other text.
type rules struct{}

// The share of each way's snippets that are regions, on dev.
const (
	numberedConfidence = 0.57
	sizedConfidence    = 0.3
)

// snippetSize is the longest snippet of a page with no numbering, in code points.
const snippetSize = 600

var (
	contentsEntry = regexp.MustCompile(`(?m)(?:[.…_·] ?){4,}[ \t]*\d{1,4}[ \t\r]*$`)
	contentsTitle = regexp.MustCompile(`(?im)^\s*(?:(?:table of )?contents|arrangement of \w+)\s*$`)
	// As beside a table of fees.
	wholeDuty    = regexp.MustCompile(`\b(?:shall|must)\b[^.…]*[a-z]\.(?:\s*$|\s+[^.\s])`)
	endsInNumber = regexp.MustCompile(`(?m)(?:^|\s)\d{1,4}[ \t\r]*$`)

	// Each opens a line. Letters number a provision's items, so they count only on a page with none of the others.
	numberStyles = styles(
		`(?:[A-Z] )?[A-Z]{0,2}\d{1,3}(?:\.\d{1,3}){2,}\.?\s`, `(?:[A-Z] )?[A-Z]{0,2}\d{1,3}\.\d{1,3}\.?\s`,
		`\d{1,3}[A-Z]?\.[\s—]`,
		`\(\d{1,3}[A-Za-z]?\)\s`, `\d{1,3}\)\s`, `\d{1,3}(?:-\d{1,3})+\s`, `\d{1,3}[A-Z]?[ \t]+\p{Lu}`,
		`(?i:article|section|rule|regulation|principle|§) ?[\dIVX]+[A-Za-z]?\.?(?:\s*$|\s+\p{Lu})`)
	letterStyles = styles(`\([a-z]\)\s`, `[a-z]\)\s`, `[a-z]\.\s`, `[A-Z]\.\s`, `\([ivx]+\)\s`)
)

func styles(patterns ...string) (compiled []*regexp.Regexp) {
	for _, pattern := range patterns {
		compiled = append(compiled, regexp.MustCompile(`(?m)^[ \t]*`+pattern))
	}
	return compiled
}

func (rules) Plan(page *schemas.Page, text []rune) (Plan, error) {
	return Plan{Finish: func() Found { return Found{Snippets: cutByRules(page.Text, text)} }}, nil
}

func cutByRules(text string, runes []rune) (snippets []schemas.Finding) {
	if isContents(text) {
		return nil
	}
	confidence := numberedConfidence
	cuts := numbering(text)
	if cuts == nil {
		confidence = sizedConfidence
		cuts = bySize(runes)
	}
	for _, span := range cutAt(runes, cuts) {
		snippet := schemas.Finding{Start: span.Start, End: span.End, Confidence: confidence}
		if len(cuts) > 0 && span.Start < cuts[0] {
			snippet.Confidence = sizedConfidence
		}
		snippets = append(snippets, snippet)
	}
	return snippets
}

// numbering gives the places of a page's numbers, or else of its letters.
func numbering(text string) []int {
	numbers, letters := markers(text, numberStyles), markers(text, letterStyles)
	// A lone number inside a list is a wrapped line.
	wrapped := len(numbers) == 1 && len(letters) > 1 && letters[0] < numbers[0] && numbers[0] < letters[len(letters)-1]
	if numbers == nil || wrapped {
		return letters
	}
	return numbers
}

func isContents(text string) bool {
	const fewest = 4
	listed := len(contentsEntry.FindAllStringIndex(text, fewest)) == fewest ||
		(contentsTitle.MatchString(text) && len(endsInNumber.FindAllStringIndex(text, fewest)) == fewest)
	return listed && !wholeDuty.MatchString(text)
}

// markers gives the places of the style whose markers span most of the page, or nearly so with more markers.
func markers(text string, styles []*regexp.Regexp) (cuts []int) {
	var best [][]int
	reach := func(found [][]int) float64 {
		return float64(found[len(found)-1][0]-found[0][0]) * math.Sqrt(float64(len(found)))
	}
	for _, style := range styles {
		found := style.FindAllStringIndex(text, -1)
		if found != nil && (best == nil || reach(found) > reach(best)) {
			best = found
		}
	}
	from, at := 0, 0
	for _, match := range best {
		at += utf8.RuneCountInString(text[from:match[0]])
		from = match[0]
		cuts = append(cuts, at)
	}
	return cuts
}

// bySize cuts at the last paragraph break that keeps a snippet within its size, or else at a sentence, a line or a
// word.
func bySize(text []rune) (cuts []int) {
	for at := 0; len(text)-at > snippetSize; {
		room := string(text[at : at+snippetSize])
		length := snippetSize
		for _, joint := range []string{"\n\n", "\n\r\n", ".\n", ".\r", ". ", "\n", " "} {
			if i := strings.LastIndex(room, joint); i > 0 {
				length = utf8.RuneCountInString(room[:i]) + 1
				break
			}
		}
		at += length
		cuts = append(cuts, at)
	}
	return cuts
}

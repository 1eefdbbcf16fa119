package reference

import (
	"regexp"

	"regstream/internal/text/citation"
)

// A member of a list is a number with any brackets after it, or brackets alone.
const (
	brackets   = `(?:` + citation.Bracket + `)`
	listMember = `(?:([A-Z]?[0-9]+[A-Za-z]?(?:[.-][0-9]+)*)` + brackets + `*|` + brackets + `+)`
)

var (
	nextInList = regexp.MustCompile(`^(?:,\s|,?\s(and|or|to|through|&)\s)` + listMember)
	lastMember = regexp.MustCompile(`(?:^|\s)` + listMember + `$`)
	endsList   = regexp.MustCompile(
		`^(?:[.,;:)]|\s(?:of|in|to|and|or|above|below|shall|must|may|apply|applies|is|are|by|respectively)\b|$)`)
	digits = regexp.MustCompile(`[0-9]+[A-Za-z]?`)
	// "(a), (b)" still lacks its last member.
	openList = regexp.MustCompile(`\),\s\([a-z0-9]{1,2}\)$`)
	// After a comma, these are the next item of the sentence's own list.
	nextItem = regexp.MustCompile(`^,\s(?:and|or)\s\(`)
)

// restOfList gives the " and A4.2" that follows "Tables A4.1". Each number must have the form of the one before it, a
// word such as "and" must come before the last, and the sentence must go on after that.
func restOfList(own, after string) string {
	if !nextInList.MatchString(after) {
		return ""
	}
	last, isOpen := lastMember.FindStringSubmatch(own), openList.MatchString(own)
	if last == nil || (nextItem.MatchString(after) && !isOpen) {
		return ""
	}
	form := digits.ReplaceAllString(last[1], "1")
	for taken := 0; ; {
		next := nextInList.FindStringSubmatch(after[taken:])
		if next == nil {
			return ""
		}
		continuesBrackets := next[2] == "" && own[len(own)-1] == ')'
		if !continuesBrackets && (next[2] == "" || digits.ReplaceAllString(next[2], "1") != form) {
			return ""
		}
		taken += len(next[0])
		if next[1] != "" && (endsList.MatchString(after[taken:]) || continuesBrackets && isOpen) {
			return after[:taken]
		}
	}
}

// Package identity reads what a document says of itself: the numbers and the short titles that others cite it by, and
// when it comes into force.
package identity

import (
	"regexp"
	"strings"

	"regstream/internal/document/tree"
	"regstream/internal/text/citation"
	"regstream/schemas"
)

// A document's own number is in its title or in this many of its first clauses.
const openingClauses = 24

var (
	// An EU act's title opens with its number, and goes on with its maker or its date.
	euTitle = regexp.MustCompile(`^(?i)(?:(?:regulations|directives|decisions) )?` +
		`((?:(?:commission|council|delegated|implementing) )*(?:regulation|directive|decision) (?:\([a-z, ]+\) )?` +
		`(?:no\.? )?[0-9]+/[0-9]+(?:/[a-z]+)?)(?: of (?:the|[0-9])|$| on )`)
	cfrPart    = regexp.MustCompile(`^([0-9]{1,2}) C\.?F\.?R\.? (?:(?i:part) )?([0-9]+)(?:$|[^0-9.]|\.(?:$| ))`)
	cfrSection = regexp.MustCompile(`^([0-9]{1,2}) C\.?F\.?R\.? (?:§ ?)?([0-9]+\.[0-9]+[a-z]?(?:-[0-9]+)?)\b`)
	// A printed part of the CFR has its title's number only in a running head.
	partHeading    = regexp.MustCompile(`^PART ([0-9]+) ?[—–-]`)
	sectionHeading = regexp.MustCompile(`^§ ?([0-9]+)\.[0-9]`)
	cfrHead        = regexp.MustCompile(`\b([0-9]{1,2}) CFR (?:Ch\.|Subtitle) [A-Z]+ \([0-9–-]+ Edition\)`)
	// A consolidated EU act opens with its number, in any language.
	consolidated = regexp.MustCompile(`(?m)^0([0-9]{4}[RLD][0-9]{4}) — [A-Z]{2} — `)
	publicLaw    = regexp.MustCompile(`^(?i)public (law|act) (?:no\. )?([0-9]+)[–-]([0-9]+)`)
	// "2014 No. 333", and "Act No. 7 of 2017" alone or after a title.
	yearFirst = regexp.MustCompile(`^(?:S\.?I\.? )?([0-9]{4}) No\. ?([0-9]+)(?: \(.*\))?$`)
	yearLast  = regexp.MustCompile(`(?i)(?:^|\(|\b(?:act|law|ordinance|decree),? |act,? [0-9]{4} )(?:act )?` +
		`no\.? ?\(?([0-9]+)\)? of ([0-9]{4})(?:\)?\.?$|: )`)
	citesOther = regexp.MustCompile(`(?i)\b(?:under|pursuant|amend\w+ (?:of|to|by)|amending|amends?|repeal\w*|` +
		`implement\w+|concerning|regulations? (?:of|to|for)|section|zmianie|zmieniające)\b`)
	// These are cited as they are printed: a Canadian or a Polish law's place in the official record, and a regulator's
	// number for its notice or its guidelines.
	printed = regexp.MustCompile(`^(SOR/[0-9]{2,4}-[0-9]+|(?:R\.)?S\.C\.,? [0-9]{4}, c\. [0-9A-Z-]+` +
		`|Dz\. ?U\. z [0-9]{4} r\. (?:Nr [0-9]+, )?poz\. [0-9]+` +
		`|[A-Z]{2,6} (?:Notice|Circular) (?:No\. ?)?[A-Z-]{0,6}[0-9][0-9A-Z/-]*(?: of [0-9]{4})?` +
		`|(?:Notice|Circular) [A-Z]{2,6} [0-9][0-9/-]*` +
		`|[A-Z]{3,6}[/-][A-Za-z]{2,4}[/-][0-9]{2,4}[/-][0-9]{1,4})(?:$| on | L\.(?:R\.)?C\.| DORS/)`)
)

// Identifiers gives the numbers that a document is cited by. title is the publisher's, and may be "". front is the text
// of its first pages, with their running heads.
func Identifiers(title string, clauses []*tree.Clause, front string) []string {
	if found := consolidated.FindStringSubmatch(front); found != nil {
		return []string{"3" + found[1]}
	}
	// Later lines may name what it amends, so the first that has a number settles it.
	for _, line := range openingLines(title, clauses) {
		if found := identifierIn(line); found != "" {
			return []string{found}
		}
	}
	return printedPart(clauses, front)
}

// printedPart gives the part of the CFR that a print has. Its first page may open with the end of the part before. An
// excerpt has no heading of its part, and its sections' numbers show which it is from.
func printedPart(clauses []*tree.Clause, front string) []string {
	head := cfrHead.FindStringSubmatch(front)
	if head == nil {
		return nil
	}
	for _, c := range clauses[:min(len(clauses), openingClauses)] {
		if part := partHeading.FindStringSubmatch(c.Text); part != nil {
			return []string{head[1] + " CFR part " + part[1]}
		}
	}
	for _, c := range clauses {
		if part := sectionHeading.FindStringSubmatch(c.Text); part != nil && c.Role == schemas.RoleHeading {
			return []string{head[1] + " CFR part " + part[1]}
		}
	}
	return nil
}

func openingLines(title string, clauses []*tree.Clause) []string {
	lines := []string{title}
	for _, c := range clauses[:min(len(clauses), openingClauses)] {
		if opensOwnText(c) {
			break
		}
		if c.Role != schemas.RoleFootnote {
			lines = append(lines, c.Text)
		}
	}
	return lines
}

// opensOwnText is true of the first clause after a document's title. Any number from there on is another's.
func opensOwnText(c *tree.Clause) bool {
	isUnit := c.Unit.Class != 0 && c.Role != schemas.RoleContents
	return strings.HasPrefix(c.Text, "Having regard") || isUnit || (c.Number != "" && c.EndsSentence())
}

func identifierIn(line string) string {
	if found := euTitle.FindStringSubmatch(line); found != nil {
		return citation.CELEX(found[1], "")
	}
	if found := cfrPart.FindStringSubmatch(line); found != nil {
		return found[1] + " CFR part " + found[2]
	}
	if found := cfrSection.FindStringSubmatch(line); found != nil {
		return found[1] + " CFR " + found[2]
	}
	if found := publicLaw.FindStringSubmatch(line); found != nil {
		kind := "Public Law "
		if strings.EqualFold(found[1], "act") {
			kind = "Public Act "
		}
		return kind + found[2] + "-" + found[3]
	}
	if found := yearFirst.FindStringSubmatch(line); found != nil {
		return found[1] + " No. " + found[2]
	}
	if found := yearLast.FindStringSubmatch(line); found != nil && !citesOther.MatchString(line) {
		return found[2] + " No. " + found[1]
	}
	if found := polishTitle.FindStringSubmatch(line); found != nil && !citesOther.MatchString(line) {
		return found[1]
	}
	if found := printed.FindStringSubmatch(line); found != nil {
		return found[1]
	}
	return ""
}

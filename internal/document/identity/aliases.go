package identity

import (
	"regexp"
	"slices"
	"strings"

	"regstream/internal/document/tree"
	"regstream/internal/text/citation"
)

const (
	ownName = `\b(?:This (?:Act|Law|Order|Ordinance|Code|Decree|[Ii]nstrument|Regulation|[Dd]etermination)|` +
		`These (?i:regulations|rules|directions|guidelines))`
	isNamed = `(?:` + ownName + `(?: [a-z ,]{0,40})? (?:(?:may|shall) be|is|are) (?:cited|called|known)(?: as)?` +
		`|` + ownName + ` (?:is|are) the|^(?:\S+ )?This \p{Lu}.{0,160} and may be cited as)`
)

var (
	shortTitle = regexp.MustCompile(isNamed + `,? (?:the )?[‘“"]*(?:[Tt]he )?(\p{Lu}.{3,220}?)` +
		`(?:[’”"]*(?:\.[’”"]*(?:$| \p{Lu}| \()|,? and (?:shall|comes?|commences?|takes?|is)\b|;|$)|[”"] \()`)
	namesKind = regexp.MustCompile(`\b(?:Act|Law|Order|Ordinance|Code|Decree|Instrument|Regulations?|Rules|Directions?|` +
		`Guidelines|Determination|Standard)\b|(?i:\bact\b)`)
	// Such as "(General Data Protection Regulation)", in an EU act's title.
	bracketedTitle = regexp.MustCompile(`\((\p{Lu}[\pL\d -]+ (?:Regulation|Directive|Act))\)`)
	letteredPart   = regexp.MustCompile(`\b[Tt]his part,? \(?(?:(?:is )?known as )?(Regulation [A-Z]{1,2})\b`)
)

// Aliases gives a document's short titles. identifiers are its own.
func Aliases(title string, clauses []*tree.Clause, identifiers []string) []string {
	var aliases []string
	for _, c := range clauses {
		if name := nameGivenIn(c); name != "" {
			aliases = append(aliases, name)
			break
		}
	}
	for _, line := range openingLines(title, clauses) {
		if found := bracketedTitle.FindStringSubmatch(line); found != nil && euTitle.MatchString(line) {
			aliases = append(aliases, found[1])
		}
	}
	for _, identifier := range identifiers {
		aliases = append(aliases, citation.ShortNames(identifier)...)
	}
	slices.Sort(aliases)
	return slices.Compact(aliases)
}

// signs spare most clauses the patterns.
var signs = []string{" cited", " called", " known", " is the ", " are the ", "(Regulation "}

// nameGivenIn gives the short title that a clause gives its own document, or "".
func nameGivenIn(c *tree.Clause) string {
	if c.Quoted || !slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(c.Text, sign) }) {
		return ""
	}
	if found := shortTitle.FindStringSubmatch(c.Text); found != nil && namesKind.MatchString(found[1]) {
		return found[1]
	}
	if found := letteredPart.FindStringSubmatch(c.Text); found != nil {
		return found[1]
	}
	return ""
}

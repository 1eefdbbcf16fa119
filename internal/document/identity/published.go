package identity

import (
	"regexp"
	"strings"
	"time"
)

const journalDate = `([0-9]{1,2}\.[0-9]{1,2}\.[0-9]{4})`

// journalHeads are the lines that date an EU act: the Official Journal's running heads until 2023 and since, and the
// source that a consolidated text gives under its title.
var journalHeads = regexp.MustCompile(`^(?:` +
	journalDate + `\s+EN\s+Official Journal of the European \w+\s+L [0-9/]+` +
	`|L [0-9/]+\s+EN\s+Official Journal of the European \w+\s+` + journalDate +
	`|(?:EN )?OJ L, ` + journalDate + `(?: EN)?` +
	`|[0-9]{4}/[0-9]+\s+` + journalDate +
	`|\(OJ L [0-9]+,? ` + journalDate + `, p\. ?[0-9]+\))$`)

// Published gives the day of the EU's Official Journal or Poland's Journal of Laws that a document's front pages name,
// or the zero time.
func Published(front string) time.Time {
	const longestHead = 90
	if !strings.Contains(front, "Official Journal") {
		return publishedInPoland(front)
	}
	isConsolidated := consolidated.MatchString(front)
	for line := range strings.Lines(front) {
		line = strings.TrimSpace(line)
		// In any other text, such a line is the end of a footnote.
		if len(line) > longestHead || strings.HasPrefix(line, "(") != isConsolidated {
			continue
		}
		if found := journalHeads.FindStringSubmatch(line); found != nil {
			day, _ := time.Parse("2.1.2006", strings.Join(found[1:], ""))
			return day
		}
	}
	return time.Time{}
}

package identity

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"regstream/schemas"
)

var (
	// The whole instrument is the subject. "This section" and "Regulation 19" are parts of one.
	commences = regexp.MustCompile(`(?:\b[Tt]h(?:is|ese) (?:Act|act|Law|Regulations?|` +
		`regulations|Directive|Decision|Decree|` +
		`Order|Ordinance|Code|[Rr]ules|Notice|[Cc]ircular|[Dd]irections|[Gg]uidelines|policy document|instrument)|` +
		`(?:^|\) )(?:It|They)|,? and) (?:shall |will )?(?:be deemed to have |was enacted and )?` +
		`(?:(?:comes?|came|enters?) into (?:force|operation|effect)|takes? effect|commences?|becomes? effective) `)
	// What follows the verb, with how many days after publication that is.
	onPublication = regexp.MustCompile(`^(?:on|from|with effect from) the (?:date|day) ` +
		`(of|(?:following|after)(?: that of| the date of)?) (?:its |their )?publication\b`)
	period = regexp.MustCompile(`^P([0-9]+)([DWMY])$`)
)

// Commencement gives the day on which a document's provisions say that it comes into force. It is nil if they give no
// day, or several. published is when the document was, or the zero time.
func Commencement(provisions []*schemas.Provision, published time.Time) *schemas.Commencement {
	var found *schemas.Commencement
	for _, p := range provisions {
		date := cmp.Or(dateIn(p, published), polishDateIn(p.Text, published))
		switch {
		case date == "":
		case found == nil:
			found = &schemas.Commencement{Date: date, ProvisionID: p.ID}
		case found.Date != date:
			return nil
		}
	}
	return found
}

// Commences reports whether a clause names its whole document, and says when that comes into force.
func Commences(text string) bool {
	return (strings.Contains(text, "This ") || strings.Contains(text, "These ")) && endOfVerb(text) > 0
}

// endOfVerb gives the byte after "This Act comes into force ", or 0 if a text doesn't say that.
func endOfVerb(text string) int {
	hasSign := func(sign string) bool { return strings.Contains(text, sign) }
	if !slices.ContainsFunc(signsOfVerb, hasSign) {
		return 0
	}
	at := commences.FindStringIndex(text)
	if at == nil {
		return 0
	}
	// "This Act may be cited as …, and comes into force"
	if strings.HasPrefix(strings.TrimLeft(text[at[0]:], ", "), "and ") && !shortTitle.MatchString(text) {
		return 0
	}
	return at[1]
}

// signsOfVerb spare most texts the pattern.
var signsOfVerb = []string{" into force", " into operation", " effect", " commence"}

func dateIn(p *schemas.Provision, published time.Time) string {
	end := endOfVerb(p.Text)
	if end == 0 || len(p.Amends) > 0 {
		return ""
	}
	if found := onPublication.FindStringSubmatch(p.Text[end:]); found != nil {
		if found[1] == "of" {
			return after(published, "P0D")
		}
		return after(published, "P1D")
	}
	verbEnd := utf8.RuneCountInString(p.Text[:end])
	for _, limit := range p.TimeLimits {
		if limit.Start < verbEnd || limit.Start > verbEnd+len("on and ") {
			continue
		}
		if limit.Trigger != nil && strings.Contains(limit.Trigger.Text, "publication") && !limit.BusinessDays {
			return after(published, limit.Duration)
		}
		return limit.Date
	}
	return ""
}

// after gives the day that is a period after another, or "". A month from 31 January ends with February.
func after(day time.Time, duration string) string {
	found := period.FindStringSubmatch(duration)
	if found == nil || day.IsZero() {
		return ""
	}
	count, _ := strconv.Atoi(found[1])
	day = day.UTC()
	if days := map[string]int{"D": 1, "W": 7}[found[2]]; days > 0 {
		return day.AddDate(0, 0, count*days).Format(time.DateOnly)
	}
	later := day.AddDate(0, count*map[string]int{"M": 1, "Y": 12}[found[2]], 0)
	if later.Day() != day.Day() {
		later = later.AddDate(0, 0, -later.Day())
	}
	return later.Format(time.DateOnly)
}

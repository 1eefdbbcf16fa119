package identity

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	polishDate        = `([0-9]{1,2}) (\pL+) ([0-9]{4})`
	polishPublication = `(?:(?:jej|jego) )?(?:ogłoszeni|opublikowani|publikacj)`
)

var (
	// The whole instrument is the subject, and opens the provision. A quotation or a later clause is about another.
	polishCommences = regexp.MustCompile(`^(?:(?:Art\.|Artykuł|§)? ?[0-9]+[a-z]?\.? )*(?i:(?:niniejsz[aey] )?` +
		`(?:ustawa|rozporządzenie|zarządzenie|uchwała|decyzja|dyrektywa|dekret|kodeks)(?: niniejsz[aey])?) ` +
		`wchodzi w życie (.*)`)

	// What follows the verb.
	onPolishDate = regexp.MustCompile(`^(?:z dniem |w dniu |od dnia |dnia )?` + polishDate)
	onSameDay    = regexp.MustCompile(`^(?:z dniem|w dniu) ` + polishPublication)
	onNextDay    = regexp.MustCompile(`^(?:z dniem następującym|w dniu następującym) po dniu ` + polishPublication)
	onLaterDay   = regexp.MustCompile(`^(\pL+) dnia (?:po|od)(?: dni[au])? ` + polishPublication)
	inNextMonth  = regexp.MustCompile(`^(?:pierwszego dnia|z pierwszym dniem) miesiąca następującego po ` +
		`(?:miesiącu|dniu) ` + polishPublication)
	afterPeriod = regexp.MustCompile(`^po upływie (?:(\S+) )?(dni|tygodnia?|miesiąca|miesięcy|roku|lat) ` +
		`od (?:dnia |daty )?` + polishPublication)

	// A title that ends in the act's date and its place in the Journal of Laws.
	polishTitle = regexp.MustCompile(`^(?i:ustawa|rozporządzenie|zarządzenie|uchwała) [^()]*z dnia [0-9]{1,2} \pL+ ` +
		`[0-9]{4} r\. \((Dz\. ?U\. z [0-9]{4} r\. (?:Nr [0-9]+, )?poz\. [0-9]+)\)$`)
	polishJournalHead = regexp.MustCompile(`DZIENNIK USTAW\s+RZECZYPOSPOLITEJ POLSKIEJ\s+Warszawa, dnia ` + polishDate)
)

var (
	polishMonths = strings.Fields(`stycznia lutego marca kwietnia maja czerwca lipca sierpnia września października
		listopada grudnia`)
	polishUnits = map[string]string{
		"dni": "D", "tygodnia": "W", "tygodni": "W", "miesiąca": "M", "miesięcy": "M", "roku": "Y", "lat": "Y",
	}
	// The counts of days and months, and the ordinals of days, that acts write in words.
	polishNumbers = map[string]string{
		"": "1", "jednego": "1", "dwóch": "2", "trzech": "3", "czterech": "4", "pięciu": "5", "sześciu": "6",
		"siedmiu": "7", "dziewięciu": "9", "dwunastu": "12", "czternastu": "14", "osiemnastu": "18",
		"trzydziestu": "30", "sześćdziesięciu": "60", "dziewięćdziesięciu": "90",
		"następnego": "1", "trzeciego": "3", "siódmego": "7", "dwudziestego": "20", "trzydziestego": "30",
	}
)

// polishDateIn gives the day on which a provision says that its own act comes into force, or "".
func polishDateIn(text string, published time.Time) string {
	if !strings.Contains(text, "w życie") {
		return ""
	}
	clause := polishCommences.FindStringSubmatch(text)
	if clause == nil {
		return ""
	}
	when := clause[1]
	if day := polishDay(onPolishDate.FindStringSubmatch(when)); !day.IsZero() {
		return day.Format(time.DateOnly)
	}
	if found := afterPeriod.FindStringSubmatch(when); found != nil {
		// The period must have passed, so the act is in force from the day after its last.
		count := cmp.Or(polishNumbers[found[1]], found[1])
		last, _ := time.Parse(time.DateOnly, after(published, "P"+count+polishUnits[found[2]]))
		return after(last, "P1D")
	}
	if found := onLaterDay.FindStringSubmatch(when); found != nil {
		return after(published, "P"+polishNumbers[found[1]]+"D")
	}
	switch {
	case onSameDay.MatchString(when):
		return after(published, "P0D")
	case onNextDay.MatchString(when):
		return after(published, "P1D")
	case inNextMonth.MatchString(when) && !published.IsZero():
		return after(published.AddDate(0, 0, 1-published.UTC().Day()), "P1M")
	}
	return ""
}

// polishDay takes a match of polishDate. It gives the zero time for none, and for a day that is not on the calendar.
func polishDay(found []string) time.Time {
	if found == nil {
		return time.Time{}
	}
	month := strconv.Itoa(slices.Index(polishMonths, found[2]) + 1)
	day, _ := time.Parse("2.1.2006", found[1]+"."+month+"."+found[3])
	return day
}

// publishedInPoland gives the day at the head of the Journal of Laws. That of a consolidated text is not the act's.
func publishedInPoland(front string) time.Time {
	if strings.Contains(front, "jednolitego tekstu") {
		return time.Time{}
	}
	return polishDay(polishJournalHead.FindStringSubmatch(front))
}

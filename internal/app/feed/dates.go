package feed

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"regstream/internal/document/version"
)

var (
	errUnreadable = errors.New("it is in no known form")
	errDayOrMonth = errors.New("either of its first two numbers may be the month")
	errAhead      = errors.New("it is more than two days ahead")
)

// zones has the offsets, in hours, of the names that have only one meaning. So it lacks BST (Britain, Bangladesh),
// CST and CDT (America, China, Cuba), IST (India, Ireland, Israel) and PST (America, the Philippines).
var zones = map[string]float64{
	"z": 0, "ut": 0, "utc": 0, "gmt": 0,
	"est": -5, "edt": -4, "mst": -7, "mdt": -6, "pdt": -7,
	"akst": -9, "akdt": -8, "hst": -10, "brt": -3,
	"wet": 0, "west": 1, "cet": 1, "cest": 2, "eet": 2, "eest": 3, "msk": 3,
	"wat": 1, "cat": 2, "sast": 2, "eat": 3,
	"pkt": 5, "npt": 5.75, "ict": 7, "wib": 7, "sgt": 8, "hkt": 8, "myt": 8, "pht": 8, "jst": 9, "kst": 9,
	"awst": 8, "acst": 9.5, "acdt": 10.5, "aest": 10, "aedt": 11, "nzst": 12, "nzdt": 13,
}

var (
	// A time of day, and the offset that may follow it.
	clockPattern = regexp.MustCompile(`(?P<hour>\d\d?):(?P<minute>\d\d?)(?::(?P<second>\d\d?)(?P<fraction>\.\d+)?)?` +
		`\s*(?:(?P<half>[ap])\.?m\b\.?)?\s*(?:[a-z]*\s*(?P<sign>[+-])(?P<hours>\d\d?):?(?P<minutes>\d\d)?\b)?`)
	wordPattern = regexp.MustCompile(`\pL+|\d+`)
	fillWord    = regexp.MustCompile(`^(?:t|at|st|nd|rd|th|(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*)$`)
)

// certainDate reads an item's date, or says why it isn't certain. gofeed can't do this: it takes a zone that it doesn't
// know for UTC, and guesses which number is the month. A time with no zone gives only its day.
func certainDate(text string, now time.Time) (time.Time, error) {
	text = strings.ToLower(tidy(text))
	clock := clockPattern.FindStringSubmatch(text)
	if clock != nil {
		text = strings.Replace(text, clock[0], " ", 1)
	}
	words := readWords(text)
	date, err := words.day()
	if err == nil && clock != nil {
		date, err = addClock(date, clock, words.others)
	}
	switch {
	case err != nil:
		return time.Time{}, err
	case date.Sub(now) > version.MostAhead:
		return time.Time{}, errAhead
	}
	return date, nil
}

// dateWords is a date without its time of day.
type dateWords struct {
	numbers    []string
	month      string // its number, if it was given by name
	monthFirst bool
	others     []string
}

func readWords(text string) (words dateWords) {
	for _, word := range wordPattern.FindAllString(text, -1) {
		month := monthNumber(word)
		switch {
		case word[0] <= '9':
			words.numbers = append(words.numbers, word)
		case month != "" && words.month == "":
			words.month = month
			words.monthFirst = len(words.numbers) == 0
		case !fillWord.MatchString(word):
			words.others = append(words.others, word)
		}
	}
	return words
}

func monthNumber(word string) string {
	for month := time.January; month <= time.December; month++ {
		if len(word) >= 3 && strings.HasPrefix(strings.ToLower(month.String()), word) {
			return strconv.Itoa(int(month))
		}
	}
	return ""
}

// day gives midnight in UTC.
func (w dateWords) day() (time.Time, error) {
	var year, month, day string
	n := w.numbers
	switch {
	case w.month != "" && len(n) == 2 && len(n[0]) == 4:
		year, month, day = n[0], w.month, n[1]
	case w.month != "" && len(n) == 2 && (len(n[1]) == 4 || !w.monthFirst): // RFC 822 has years of two digits
		year, month, day = n[1], w.month, n[0]
	case w.month != "" || len(n) != 3:
		return time.Time{}, errUnreadable
	case len(n[0]) == 4:
		year, month, day = n[0], n[1], n[2]
	case len(n[2]) != 4:
		return time.Time{}, errUnreadable
	case number(n[0]) > 12 || number(n[0]) == number(n[1]):
		year, month, day = n[2], n[1], n[0]
	case number(n[1]) > 12:
		year, month, day = n[2], n[0], n[1]
	default:
		return time.Time{}, errDayOrMonth
	}
	layout := "2006 1 2"
	if len(year) == 2 {
		layout = "06 1 2"
	}
	date, err := time.Parse(layout, year+" "+month+" "+day)
	if err != nil || date.Year() < 1000 {
		return time.Time{}, errUnreadable
	}
	return date, nil
}

// addClock takes a match of clockPattern, and the words that may name its zone.
func addClock(date time.Time, clock, names []string) (time.Time, error) {
	part := func(name string) string { return clock[clockPattern.SubexpIndex(name)] }
	hour, minute, second := number(part("hour")), number(part("minute")), number(part("second"))
	if hour > 24 || minute > 59 || second > 60 || number(part("hours")) > 14 {
		return time.Time{}, errUnreadable
	}
	switch part("half") {
	case "a":
		hour %= 12
	case "p":
		hour = hour%12 + 12
	}

	var offset time.Duration
	switch {
	case part("sign") != "":
		offset, _ = time.ParseDuration(fmt.Sprintf("%s%sh0%sm", part("sign"), part("hours"), part("minutes")))
	case len(names) == 0:
		return date, nil
	default:
		hours, known := zones[names[0]]
		if !known || len(names) > 1 {
			zone := strings.ToUpper(strings.Join(names, " "))
			return time.Time{}, fmt.Errorf("its zone %s is unknown or has several meanings", zone)
		}
		offset = time.Duration(hours * float64(time.Hour))
	}
	sinceMidnight, _ := time.ParseDuration(fmt.Sprintf("%dh%dm%d%ss", hour, minute, second, part("fraction")))
	return date.Add(sinceMidnight - offset), nil
}

// number is 0 for no digits.
func number(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}

package marker

import (
	"slices"
	"strconv"
	"strings"
)

// Reading is one way to count a number.
type Reading struct {
	// Style is "1", "a", "A", "i" or "I", as for [Format]; "aa" or "AA" for a list that goes (aa), (bb); or the letters
	// and then "1" for numbers such as R1, A.2, .01 and ①.
	Style string
	// Counts has one count, or several for a number such as 6.2.1.
	Counts []Count
}

// Count is a place in a sequence.
type Count struct {
	Value int
	// Insert is what sets an inserted number after its Value, such as the "a" of 12A. The inserts of one Value sort in
	// their order.
	Insert string
}

const (
	digits  = "0123456789"
	letters = 26
)

var latinInserts = strings.Split(strings.Trim(latin, "(?:)"), "|")

// Readings gives the ways to count a number that has no brackets or final stop. There are none if it is no number.
func Readings(name string) []Reading {
	if name == "" {
		return nil
	}
	first := strings.IndexAny(name, digits)
	isInsertedLetter := first > 0 && name[0] >= 'a' // c.1 comes after c
	switch {
	case first < 0 || isInsertedLetter:
		return letterReadings(name)
	case name[0] == '.':
		return []Reading{{Style: ".1", Counts: countsOf(name)}}
	case first == 0:
		return []Reading{{Style: "1", Counts: countsOf(name)}}
	}
	prefix := strings.Trim(name[:first], ".- ")
	coded := Reading{Style: prefix + "1", Counts: countsOf(name[first:])}
	if chapter := Value(prefix, "I"); chapter > 0 && chapter < 40 && name[first-1] == '-' { // II-1 is in II
		return []Reading{{Style: "1", Counts: append([]Count{{Value: chapter}}, coded.Counts...)}, coded}
	}
	return []Reading{coded}
}

func countsOf(name string) []Count {
	if stem, before, ok := strings.Cut(name, ".-"); ok { // 7.1.-1 was put in before 7.1.1
		return append(countsOf(stem), Count{Insert: "-" + before})
	}
	var counts []Count
	for part := range strings.FieldsFuncSeq(name, func(r rune) bool { return strings.ContainsRune(".-:/", r) }) {
		insert := strings.TrimLeft(part, digits)
		value, err := strconv.Atoi(part[:len(part)-len(insert)])
		if err != nil && counts != nil {
			counts[len(counts)-1].Insert += insertOf(insert)
			continue
		}
		counts = append(counts, Count{Value: value, Insert: insertOf(insert)})
	}
	return counts
}

func insertOf(text string) string {
	text = strings.ToLower(strings.Trim(text, " .-"))
	if i := slices.Index(latinInserts, text); i >= 0 {
		return Format(i+1, "a")
	}
	return text
}

func letterReadings(name string) []Reading {
	alphabet, numerals, numeralLetters := "a", "i", "ivxlc"
	if name[0] < 'a' {
		alphabet, numerals, numeralLetters = "A", "I", "IVXLC"
	}
	var all []Reading
	add := func(style string, value int, insert string) {
		all = append(all, Reading{Style: style, Counts: []Count{{Value: value, Insert: insertOf(insert)}}})
	}
	afterNumeral := strings.TrimLeft(name, numeralLetters)
	numeral := Value(name[:len(name)-len(afterNumeral)], numerals)
	if numeral > 0 && len(insertOf(afterNumeral)) <= 1 {
		add(numerals, numeral, afterNumeral)
	}
	letter, after := Value(name[:1], alphabet), name[1:]
	isRepeated := after != "" && strings.Trim(after, name[:1]) == ""
	if letter == 0 || (len(insertOf(after)) > 1 && after[0] != name[0] && after[0] != '.' && after[0] != '-') {
		return all
	}
	add(alphabet, letter, after)
	if isRepeated {
		add(alphabet, letters*len(after)+letter, "")
		add(strings.Repeat(alphabet, len(name)), letter, "")
	} else if value := Value(name, alphabet); value > letters {
		add(alphabet, value, "")
	}
	return all
}

package marker

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Form is how a mark is punctuated.
type Form uint8

// The forms of a mark.
const (
	Bare     Form = iota // 4, 4.2 or Article 4
	Stop                 // 4., a., 4:, IV - or .04
	Closed               // 4), 4- or 4°
	Brackets             // (4)
	Bullet
)

// Mark is a number or a bullet that opens a text.
type Mark struct {
	Text string // as printed, such as "(b)" or "ARTICLE 13"
	Name string // the number alone, such as "b" or "13"
	Form Form
	Unit Unit // the zero Unit unless a word goes with the number
	// Cited is how a citation writes a mark that has a unit word, such as "Article 13" or "Second Schedule".
	Cited string
	// Status is the letter after a rulebook's number that tells a rule from guidance, as in "7.1.4 R".
	Status string
	// Readings are the ways to count it: (i) is the first Roman numeral, or the ninth letter.
	Readings []Reading
}

// What a document's numbering has besides the markers that one page can be sure of.
const (
	latin = `(?:bis|ter|quater|quinquies|sexies|septies|octies|nonies|novies|decies)`
	// The same with a capital, as in "2 Bis".
	titledLatin = `(?:Bis|Ter|Qu[aá]ter|Quinquies|Sexies|Septies|Octies|Nonies|Novies|Decies)\b`
	// A number that was put between two others: (iia), (aaa), (12 bis), (a-1), (1/1), (ii)-2, 1-bis. or 45-ZA.
	insertedInBrackets = `\((?:[ivxl]{1,6}-?[a-e]|[IVXL]{2,6}[A-E]|[a-z]{3}|[a-z]\d|\d{1,3}-?[A-Z]{1,3}` +
		`|(?:\d{1,3}|[a-z])[ -]?` + latin + `|(?:\d{1,2}|[A-Za-z])-\d{1,2}|\d{1,3}-[a-z]|\d{1,2}/\d)\)` +
		`|\((?:[ivxl]{1,6}|\d{1,2})\)-\d{1,2}`
	inserted = `\d{1,4}[ -]?` + latin + `\b\.?|\d{1,4}(?:\.\d{1,4})*-?[A-Z]{1,3}\b\.?` +
		`|\d{1,3}-[a-z]\.|[IVXL]{1,6} ` + titledLatin + `\.` +
		`|[A-Z]{1,2}\d{1,2}\.|[A-Z](?:\.\d{1,2})+\.?|\d{1,3}[°º]` +
		`|\d{1,3}[A-Z]?(?:\.\d{1,3}[A-Z]?)+\.-\d{1,2}[A-Z]?|(?:\d{1,2}|[a-z])-`
	// Less usual punctuation: ( a ), 4.2:, Q 4., 4.2.a, IV - and .04.
	loose = `\( [A-Za-z] ?\)|\([A-Za-z] \)|\d{1,2}(?:\.\d{1,2})*:|Q ?\d{1,3}[.:]` +
		`|\d{1,3}(?:\.\d{1,3})+\.[a-z]\b\.?|(?:[IVXL]{1,6}|[A-Ha-h]) [-–]|\.\d\d`
	// A number that starts with its chapter's: AC-2, II-1 or 56:8-161.
	prefixed    = `[A-Z]{2,3}-\d{1,2}|[IV]-\d{1,2}|\d{1,2}[A-Z]?:\d{1,3}[A-Z]?-\d{1,3}(?:\.\d{1,2})?\.?`
	longestMark = 40
)

var (
	listMark = longest(`^(?:` + strings.Join([]string{bracketed, insertedInBrackets, dotted, inserted, loose}, "|") +
		`|` + prefixed + `|\d{1,4})`)
	bulleted = regexp.MustCompile(`^` + bullet + `(?:\s|$)`)
	// A rulebook's code, or the letter that tells a rule from guidance, may stand before a number.
	code = regexp.MustCompile(`^(?:[A-Z]{2,8}|[SGR]) +\d{1,3}[A-Z]?\.\d`)
	// What follows the hyphen in "5- and 10-year" or "3- 4".
	suspended = regexp.MustCompile(`^ +(?:(?:and|or|to|und|oder|bis)\b|\d)`)
	// That letter may follow it instead.
	status = regexp.MustCompile(`^ +[RGE](?: +|$)`)
)

func longest(pattern string) *regexp.Regexp {
	compiled := regexp.MustCompile(pattern)
	compiled.Longest()
	return compiled
}

// Cut gives the mark that opens a line, and the text after it. It goes by form alone, so "30 days" has the mark 30, and
// "Article 5 applies" the mark Article 5: the caller weighs whether they number anything.
func Cut(line string) (mark Mark, rest string, ok bool) {
	if mark, rest, ok = cutUnit(line); ok {
		return mark, rest, true
	}
	if !mayOpen(line) {
		return Mark{}, line, false
	}
	if mark, rest, ok = cutCircled(line); ok {
		return mark, rest, true
	}
	start := line[:min(len(line), longestMark)]
	if sign := strings.TrimSpace(bulleted.FindString(start)); sign != "" {
		return Mark{Text: sign, Form: Bullet}, strings.TrimSpace(line[len(sign):]), true
	}
	from := 0
	if code.MatchString(start) {
		from = strings.IndexAny(start, "0123456789")
	}
	number := numberOpening(start[from:])
	end := from + len(number)
	if number == "" || !endsMark(number, line[end:]) {
		return Mark{}, line, false
	}
	letter := ""
	if strings.Contains(number[:len(number)-1], ".") {
		letter = strings.TrimRight(status.FindString(line[end:min(len(line), end+8)]), " ")
		end += len(letter)
	}
	mark = Mark{Text: line[:end], Name: nameOf(number), Form: formOf(number), Status: strings.TrimSpace(letter)}
	mark.Readings = Readings(mark.Name)
	if mark.Form == Brackets && mark.Name[0] > '9' && strings.Contains(mark.Name, "-") {
		mark.Readings = letterReadings(mark.Name) // comes after (A)
	}
	if len(mark.Readings) == 0 || strings.HasSuffix(number, "]") {
		return Mark{}, line, false
	}
	return mark, strings.TrimSpace(line[end:]), true
}

// Lead gives the length of the marks that open a text, as in "9 (1) A bank must", with the space after them. A bare
// figure or a reference after the first, as in "(2) Article 5 applies", is one of the text's words.
func Lead(text string) int {
	rest := text
	for {
		mark, after, ok := Cut(rest)
		if !ok || (rest != text && mark.Form == Bare) {
			return len(text) - len(rest)
		}
		rest = after
	}
}

// numberOpening gives what [listMark] finds, but spares it the commonest numbers: "(a)", "(12)" and "12.".
func numberOpening(text string) string {
	word, _, _ := strings.Cut(text, " ")
	if len(word) < 2 || len(word) > 5 {
		return listMark.FindString(text)
	}
	first, inner, last := word[0], word[1:len(word)-1], word[len(word)-1]
	isLetter := len(inner) == 1 && 'a' <= inner[0] && inner[0] <= 'z'
	isBracketed := first == '(' && last == ')' && inner != "" && (isLetter || strings.Trim(inner, digits) == "")
	if isBracketed || strings.TrimLeft(word, digits) == "." {
		return word
	}
	return listMark.FindString(text)
}

// cutCircled is [Cut] for a figure in a circle, which is counted apart from one in brackets.
func cutCircled(line string) (mark Mark, rest string, ok bool) {
	sign, size := utf8.DecodeRuneInString(line)
	if sign < '①' || sign > '⑳' {
		return Mark{}, line, false
	}
	value := int(sign-'①') + 1
	readings := []Reading{{Style: "○1", Counts: []Count{{Value: value}}}}
	mark = Mark{Text: line[:size], Name: strconv.Itoa(value), Form: Brackets, Readings: readings}
	return mark, strings.TrimSpace(line[size:]), true
}

// nameOf gives a number without its punctuation. The point before ".04" is a part of it.
func nameOf(number string) string {
	if number[0] == '.' {
		return number
	}
	name := strings.Replace(strings.Trim(number, "()[].:°º-– "), "Q ", "Q", 1)
	return strings.Replace(name, ")-", "-", 1)
}

// mayOpen refuses a line that starts with a plain word, as most do, since the patterns are slow to.
func mayOpen(line string) bool {
	word, _, _ := strings.Cut(line, " ")
	if len(word) < 2 {
		return word != ""
	}
	for _, r := range word {
		if !unicode.IsLetter(r) {
			return true
		}
	}
	return word[1] < 'a'
}

// endsMark reports whether a number is whole, given what follows it.
func endsMark(number, after string) bool {
	next, _ := utf8.DecodeRuneInString(after)
	switch {
	case number[0] == '.' || strings.HasSuffix(number, ":"):
		return next == ' ' && opensWithCapital(after[1:])
	case strings.HasSuffix(number, "-") || strings.HasSuffix(number, "–"):
		return next == ' ' && !suspended.MatchString(after)
	case after == "" || unicode.IsSpace(next):
		return true
	case next == '(' || next == '—' || next == '–':
		return formOf(number) != Bare || next == '(' || strings.HasPrefix(after, "—(")
	case formOf(number) == Brackets || formOf(number) == Closed:
		return unicode.IsLetter(next) || strings.ContainsRune(`“‘"[:`, next) || strings.HasPrefix(after, ". ")
	case formOf(number) == Stop && number[0] <= '9':
		return unicode.IsUpper(next) || next == '['
	case formOf(number) == Stop:
		isInitial := len(number) == 2 && number[0] < 'a'
		return !isInitial && opensWithCapital(after)
	}
	return false
}

// opensWithCapital is true of "The" and "A bank", and not of "USD".
func opensWithCapital(text string) bool {
	first, size := utf8.DecodeRuneInString(text)
	second, _ := utf8.DecodeRuneInString(text[size:])
	return unicode.IsUpper(first) && (unicode.IsLower(second) || second == ' ')
}

func formOf(number string) Form {
	last, _ := utf8.DecodeLastRuneInString(number)
	switch {
	case number[0] == '(':
		return Brackets
	case number[0] == '.' || last == ':' || strings.HasSuffix(strings.TrimRight(number, "-–"), " "):
		return Stop
	case last == ')' || last == '°' || last == 'º' || last == '-':
		return Closed
	case last == '.':
		return Stop
	}
	return Bare
}

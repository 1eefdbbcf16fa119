package marker

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Class is how large a part of a document a unit word names.
type Class uint8

// The classes of unit, from the largest.
const (
	Annex      Class = iota + 1 // is numbered apart from the body
	Division                    // groups provisions
	Section                     // is a provision
	Commentary                  // explains the provision before it, and has its own numbers
)

// Unit is what a word such as "Article" or "Rozdział" names.
type Unit struct {
	Word  string // in English and lower case, such as "article"
	Class Class
}

// IsUnderSection is true of a division that a section such as "Section 2" may be made of.
func (u Unit) IsUnderSection() bool { return u.Word == "subdivision" || u.Word == "paragraphe" }

// IsAfterArticles is true of a Spanish law's closing provisions, which are in none of its titles or articles.
func (u Unit) IsAfterArticles() bool { return strings.HasPrefix(u.Word, "disposición ") }

var unitNumber = longest(`^(?:\d{1,4}(?:[ -]?` + latin + `| ` + titledLatin + `(?: \d{1,2}\b)?|/\d{1,2}` +
	`|-?[A-Za-z]{1,3})?(?:(?:[.:\-]|\.T)\d{1,4}[A-Za-z]{0,2})*` +
	`|[IVXLC]{1,7}(?:-?[A-Za-z]| ` + latin + `)?(?:\.\d+)?|[A-Z](?:(?:\.| ?[-–] ?)?\d{1,2})*)`)

// beforeNumber is what may stand between a unit's word and its number.
var beforeNumber = regexp.MustCompile(`^\s*(?:[-–—:]|[Nn][or°º]\.?)?\s*`)

var dash = regexp.MustCompile(` ?[-–] ?`)

// cutUnit is [Cut] for a number that has a unit word.
func cutUnit(line string) (mark Mark, rest string, ok bool) {
	if mark, rest, ok = cutFigureFirst(line); ok {
		return mark, rest, true
	}
	word := firstWord(line)
	if first, _ := utf8.DecodeRuneInString(word); unicode.IsLower(first) || word == "" {
		return Mark{}, line, false
	}
	if unit := UnitOf(word); unit.Class != 0 {
		return cutNumberOf(unit, word, line)
	}
	if next := firstWord(strings.TrimPrefix(line[len(word):], " ")); next != "" && line[len(word)] == ' ' {
		words := line[:len(word)+1+len(next)]
		if unit := UnitOf(words); unit.Class != 0 {
			return cutNumberOf(unit, words, line)
		}
	}
	return cutOrdinalFirst(line)
}

// CutAs is [Cut] for a line whose first word is a document's own for its provisions, as in "Standard 4".
func CutAs(word, line string) (mark Mark, rest string, ok bool) {
	return cutNumberOf(UnitCalled(word), word, line)
}

// cutNumberOf reads the number after a unit's word, with which the line starts.
func cutNumberOf(unit Unit, word, line string) (mark Mark, rest string, ok bool) {
	from := len(word) + len(beforeNumber.FindString(line[len(word):]))
	number, name := numberOfUnit(line[from:min(len(line), from+longestMark)])
	end := from + len(number)
	next, _ := utf8.DecodeRuneInString(line[end:])
	readings := Readings(name)
	if readings == nil || unicode.IsLetter(next) || unicode.IsDigit(next) {
		return loneWord(line, word)
	}
	if next == '.' {
		end++
	}
	mark = Mark{Text: line[:end], Name: name, Unit: unit, Cited: citedWord(word) + " " + name, Readings: readings}
	if place := strings.ToLower(number); places[place] != "" {
		mark.Cited = citedWord(word) + " " + place
	}
	return mark, strings.TrimSpace(line[end:]), true
}

// dressedNumber is a unit's number in brackets, with an ordinal's sign, or after the letter of a French code's part.
var dressedNumber = regexp.MustCompile(`^(?:\( ?(\d{1,3}) ?\)|(\d{1,3})\.?[º°ª](-[A-Z]\b)?` +
	`|([1I])(?:er|ER|ᵉʳ|è?re)|([LRD])\. ?(\d{1,4}(?:-\d{1,3})+))`)

// numberOfUnit gives the number that opens a text, as it is printed and as it is cited.
func numberOfUnit(text string) (printed, name string) {
	if words, value := cutOrdinal(text); value > 0 {
		return words, strconv.Itoa(value)
	}
	if word := firstWord(text); places[strings.ToLower(word)] != "" {
		return word, places[strings.ToLower(word)]
	}
	if match := dressedNumber.FindStringSubmatch(text); match != nil {
		return match[0], strings.Join(match[1:], "")
	}
	printed = unitNumber.FindString(text)
	return printed, dash.ReplaceAllString(printed, "-")
}

// cutOrdinal gives the words of a number that opens a text, such as "Second" or "DÉCIMO PRIMERO", and its value or 0.
func cutOrdinal(text string) (words string, value int) {
	words = firstWord(text)
	value = Ordinal(words)
	if value == 0 || value%10 != 0 || strings.IndexAny(text[len(words):], " -") != 0 {
		return words, value
	}
	second := firstWord(text[len(words)+1:])
	if ones := Ordinal(second); ones > 0 && ones < 10 {
		return text[:len(words)+1+len(second)], value + ones
	}
	return words, value
}

// cutOrdinalFirst reads "SECOND SCHEDULE", "THE FIRST SCHEDULE" and "Zweiter Abschnitt", and an article that has only
// its ordinal, as in "PRIMERO.- Los bancos".
func cutOrdinalFirst(line string) (mark Mark, rest string, ok bool) {
	text := strings.TrimPrefix(strings.TrimPrefix(line, "THE "), "The ")
	ordinal, value := cutOrdinal(text)
	if value == 0 {
		return loneWord(line, line[:len(line)-len(text)+len(ordinal)])
	}
	name := strconv.Itoa(value)
	text = strings.TrimLeft(text[len(ordinal):], " ")
	if strings.IndexAny(text, ".:") == 0 && len(text) > 2 && strings.HasPrefix(line, strings.ToUpper(ordinal)) {
		end := len(line) - len(text) + 1
		mark = Mark{Text: line[:end], Name: name, Unit: UnitOf("article"), Cited: citedWord(ordinal)}
		mark.Readings = Readings(name)
		return mark, strings.TrimSpace(line[end:]), true
	}
	word := firstWord(text)
	unit := UnitOf(word)
	if unit.Class != Annex && unit.Class != Division && !strings.EqualFold(word, "abschnitt") {
		return Mark{}, line, false
	}
	end := len(line) - len(text) + len(word)
	cited := citedWord(ordinal) + " " + citedWord(word)
	mark = Mark{Text: line[:end], Name: name, Unit: unit, Cited: cited, Readings: Readings(name)}
	return mark, strings.TrimSpace(line[end:]), true
}

// figureFirst is a German or a French heading whose number comes before its word. No sentence goes on after that.
var figureFirst = regexp.MustCompile(
	`^(\d{1,2}[a-z]?|[IVX]{1,5})(?:\. ((?i)buch|teil|titel|kapitel|hauptstück|abteilung|(?:unter)?abschnitt)` +
		`|(?:è?re|e|ème) ((?i)partie))(?:$|[:.]| [-–—:\p{Lu}])`)

// cutFigureFirst reads "2. Abschnitt" and "1re partie".
func cutFigureFirst(line string) (mark Mark, rest string, ok bool) {
	if line == "" || !strings.ContainsAny(line[:1], digits+"IVX") {
		return Mark{}, line, false
	}
	match := figureFirst.FindStringSubmatch(line[:min(len(line), longestMark)])
	if match == nil {
		return Mark{}, line, false
	}
	name, word := match[1], match[2]+match[3]
	end := strings.Index(line, word) + len(word)
	mark = Mark{Text: line[:end], Name: name, Unit: UnitOf(word), Cited: citedWord(word) + " " + name}
	mark.Readings = Readings(name)
	if len(mark.Readings) == 0 {
		return Mark{}, line, false
	}
	return mark, strings.TrimSpace(line[end:]), true
}

// loneWord reads a heading that needs no number, such as "Guidance" or that of an only annex. The line starts with
// its words.
func loneWord(line, words string) (mark Mark, rest string, ok bool) {
	word := words[strings.LastIndex(words, " ")+1:]
	unit := UnitOf(word)
	rest = strings.TrimSpace(line[len(words):])
	next, _ := utf8.DecodeRuneInString(rest)
	isAnnex := unit.Class == Annex && (rest == "" || strings.ContainsRune("([:–—-", next))
	isCommentary := unit.Class == Commentary && strings.Trim(rest, ":.") == ""
	if !isAnnex && !isCommentary {
		return Mark{}, line, false
	}
	return Mark{Text: words, Unit: unit, Cited: citedWord(word), Readings: Readings("1")}, rest, true
}

// firstWord gives a section sign or the letters that open a text, with the stop or the hyphen of a unit word.
func firstWord(text string) string {
	if strings.HasPrefix(text, "§") {
		return "§"
	}
	end := strings.IndexFunc(text, func(r rune) bool { return !unicode.IsLetter(r) })
	if end < 0 {
		return text
	}
	switch word := text[:end]; {
	case text[end] == '.' && UnitOf(text[:end+1]).Class != 0:
		return text[:end+1]
	case text[end] == '-' && (strings.EqualFold(word, "sub") || strings.EqualFold(word, "sous")):
		return text[:end+1] + firstWord(text[end+1:min(len(text), longestMark)])
	}
	return text[:end]
}

// citedWord writes a unit word with one capital, and "Sec." in full.
func citedWord(word string) string {
	word = strings.ToLower(word)
	if word == "sec." {
		return "Section"
	}
	first, size := utf8.DecodeRuneInString(word)
	return string(unicode.ToUpper(first)) + word[size:]
}

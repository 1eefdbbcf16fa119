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

// unitWords has each unit's words in English, French, German, Spanish and Polish. The first is its Unit.Word.
//
//nolint:misspell // Some of them are French.
var unitWords = map[Class][]string{
	Annex: {
		"annex annexure annexe anhang anexo załącznik", "schedule", "appendix appendice anlage apéndice dodatek",
		"attachment", "exhibit", "supplement",
	},
	Division: {
		"book livre buch libro księga", "title titre titel título tytuł", "subtitle", "part partie teil parte część",
		"subpart sub-part", "chapter chapitre kapitel capítulo rozdział", "subchapter sub-chapter", "division dział",
		"subdivision sous-section unterabschnitt subsección",
	},
	Section: {
		"article art. artikel artículo articulo artykuł", "section sec. abschnitt sección oddział", "§",
		"rule règle regel regla", "regulation", "clause", "principle principe grundsatz principio zasada",
		"recommendation recommandation empfehlung recomendación rekomendacja", "guideline leitlinie directriz wytyczna",
		"parágrafo",
	},
	Commentary: {
		"guidance commentary commentaire erläuterung erläuterungen comentario komentarz", "notes",
		"example examples illustration illustrations exemple beispiel ejemplo przykład",
	},
}

// ordinalWords has the stems of the ordinals from one.
var ordinalWords = []string{
	"first one premier première 1er erste erster erstes primero primera pierwszy pierwsza",
	"second two deuxième zweiter zweites segundo segunda drugi druga",
	"third three troisième dritter drittes tercero tercera trzeci trzecia",
	"fourth four quatrième vierter viertes cuarto cuarta czwarty czwarta",
	"fifth five cinquième fünfter fünftes quinto quinta piąty piąta",
	"sixth six sixième sechster sechstes sexto sexta szósty szósta",
	"seventh seven septième siebter siebtes séptimo séptima siódmy siódma",
	"eighth eight huitième achter achtes octavo octava ósmy ósma",
	"ninth nine neuvième neunter neuntes noveno novena dziewiąty dziewiąta",
	"tenth ten dixième zehnter zehntes décimo décima dziesiąty dziesiąta",
	"eleventh eleven undécimo", "twelfth twelve duodécimo", "thirteenth thirteen decimotercero",
	"fourteenth fourteen decimocuarto", "fifteenth fifteen decimoquinto", "sixteenth sixteen decimosexto",
	"seventeenth seventeen decimoséptimo", "eighteenth eighteen decimoctavo", "nineteenth nineteen decimonoveno",
	"twentieth twenty vigésimo vigésima",
}

var units, ordinals = indexWords()

func indexWords() (map[string]Unit, map[string]int) {
	units, ordinals := map[string]Unit{}, map[string]int{}
	for class, groups := range unitWords {
		for _, group := range groups {
			words := strings.Fields(group)
			for _, word := range words {
				units[word] = Unit{Word: words[0], Class: class}
			}
		}
	}
	for i, group := range ordinalWords {
		for word := range strings.FieldsSeq(group) {
			ordinals[word] = i + 1
		}
	}
	return units, ordinals
}

// UnitOf gives the unit that a word names, in any case, or the zero Unit.
func UnitOf(word string) Unit { return units[strings.ToLower(word)] }

// UnitCalled gives the unit that has a [Unit.Word]. A word that we don't know is a document's own for its provisions.
func UnitCalled(word string) Unit {
	if unit := UnitOf(word); unit.Class != 0 || word == "" {
		return unit
	}
	return Unit{Word: strings.ToLower(word), Class: Section}
}

// Ordinal gives the value of a word such as "Second", or 0.
func Ordinal(word string) int { return ordinals[strings.ToLower(word)] }

var unitNumber = longest(`^(?:\d{1,4}(?:[ -]?` + latin + `| ` + titledLatin + `(?: \d{1,2}\b)?|/\d{1,2}` +
	`|-?[A-Za-z]{1,3})?(?:[.:\-]\d{1,4}[A-Za-z]{0,2})*` +
	`|[IVXLC]{1,7}(?:-?[A-Za-z]| ` + latin + `)?(?:\.\d+)?|[A-Z](?:(?:\.| ?[-–] ?)?\d{1,2})*)`)

// beforeNumber is what may stand between a unit's word and its number.
var beforeNumber = regexp.MustCompile(`^\s*(?:[-–—:]|[Nn][or°º]\.?)?\s*`)

var dash = regexp.MustCompile(` ?[-–] ?`)

// cutUnit is [Cut] for a number that has a unit word.
func cutUnit(line string) (mark Mark, rest string, ok bool) {
	word := firstWord(line)
	if first, _ := utf8.DecodeRuneInString(word); unicode.IsLower(first) || word == "" {
		return Mark{}, line, false
	}
	unit := UnitOf(word)
	if unit.Class == 0 {
		return cutOrdinalFirst(line)
	}
	return cutNumberOf(unit, word, line)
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
	return mark, strings.TrimSpace(line[end:]), true
}

// dressedNumber is a unit's number in brackets, with an ordinal's sign, or after the letter of a French code's part.
var dressedNumber = regexp.MustCompile(
	`^(?:\( ?(\d{1,3}) ?\)|(\d{1,3})\.?[º°](-[A-Z]\b)?|([LRD])\. ?(\d{1,4}(?:-\d{1,3})+))`)

// numberOfUnit gives the number that opens a text, as it is printed and as it is cited.
func numberOfUnit(text string) (printed, name string) {
	if words, value := cutOrdinal(text); value > 0 {
		return words, strconv.Itoa(value)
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
	if strings.HasPrefix(text, "1er") {
		words = "1er"
	}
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

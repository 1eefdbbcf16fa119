package polish

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"regstream/internal/text/chars"
	"regstream/internal/text/citation"
	"regstream/internal/text/marker"
	"regstream/schemas"
)

// The patterns of a unit's number.
const (
	// Such as 5, 5a, 241{11}, 241[1] or 241¹.
	figures = `[0-9]+[a-z]{0,3}(?:\{[0-9]+[a-z]?\}|\[[0-9]+[a-z]?\]|[⁰¹²³⁴⁵⁶⁷⁸⁹]+)?`
	roman   = `[IVXLC]+[A-Za-z]?`
	letter  = `[a-z]{1,2}`
	ordinal = `(?:pierwsz|drug|trzec|czwart|piąt|szóst|siódm|ósm|dziewiąt|dziesiąt|ostatn)\pL+`
)

var ordinalStems = strings.Fields("pierwsz drug trzec czwart piąt szóst siódm ósm dziewiąt dziesiąt")

// kind is a kind of unit.
type kind struct {
	name   string // in English
	word   string // the pattern of its Polish word, in every case
	number *regexp.Regexp
}

func numberedBy(patterns ...string) *regexp.Regexp {
	return regexp.MustCompile(`^(?:` + strings.Join(patterns, "|") + `)`)
}

// kinds are in order, from the largest. A § is a section, but in an article it is a paragraph, as an ustęp is.
var kinds = []kind{
	{"annex", `załączni(?:k|ka|ku|kiem|ki|ków|kach|kami)(?:\s+nr)?`, numberedBy(figures, roman)},
	{"book", `księ(?:ga|gi|dze|gę|gą)`, numberedBy(roman, ordinal, figures)},
	{"part", `częś(?:ć|ci|cią|ciach)|cz\.`, numberedBy(roman, ordinal, figures, `[A-Z]`)},
	{"title", `tytu(?:ł|łu|le|łem|łach|łów)`, numberedBy(roman, ordinal)},
	{"division", `dzia(?:ł|łu|le|łem|ły|łach|łów)`, numberedBy(roman, figures, ordinal)},
	{"chapter", `rozdzia(?:ł|łu|le|łem|ły|łach|łów)|rozdz\.`, numberedBy(figures, roman, ordinal)},
	{"subchapter", `podrozdzia(?:ł|łu|le|łem|ły|łach|łów)`, numberedBy(figures, roman, ordinal)},
	{"branch", `oddzia(?:ł|łu|le|łem|ły|łach|łów)`, numberedBy(figures, roman, ordinal)},
	{"article", `art\.?|artyku(?:ł|łu|le|łem|ły|łach|łów)`, numberedBy(figures, roman)},
	{"section", `§§?|paragraf(?:u|ie|em|y|ach|ów)?`, numberedBy(figures)},
	{"paragraph", `ust\.?|ustęp(?:u|ie|em|y|ach|ów)?`, numberedBy(figures)},
	{"point", `pkt\.?|punk(?:t|tu|cie|tem|ty|tach|tów)`, numberedBy(figures)},
	{"letter", `lit\.?|liter(?:a|y|ze|ę|ą|ach)`, numberedBy(letter)},
	{"indent", `tiret`, numberedBy(ordinal, figures)},
	{"sentence", `zdani(?:e|a|u|em|ach)|zd\.`, numberedBy(ordinal, figures)},
}

func rankOf(name string) int {
	return slices.IndexFunc(kinds, func(k kind) bool { return k.name == name })
}

// unitWord has a group for each kind.
var unitWord = longest(`(?i)` + wordsOfKinds())

func wordsOfKinds() string {
	groups := make([]string, len(kinds))
	for i, k := range kinds {
		groups[i] = "(" + k.word + ")"
	}
	return strings.Join(groups, "|")
}

// longest compiles a pattern that takes the longest of its alternatives.
func longest(text string) *regexp.Regexp {
	pattern := regexp.MustCompile(text)
	pattern.Longest()
	return pattern
}

var (
	joiner = regexp.MustCompile(`^\)?(?:\s*([-–—])\s*|\s*,\s*|\s+(?:i|oraz|lub|albo)\s+)`)
	// After a comma, a number with one of these is the next item of the text's own list, or counts something.
	notAMember = regexp.MustCompile(`^(?:\)\s|\.\s+\p{Lu}\pL*\s+\pL|\s*%|\s+(?:dni|lat|miesi|zł|r\.|tygod|godzin))`)
	// These follow a provision's own number, or one in the new text that it quotes.
	opensProvision = regexp.MustCompile(`^\.?\s+(?:\p{Lu}|[0-9]+\.\s|§\s*1\.\s|\[|\()`)
	endsProvision  = regexp.MustCompile(`(?:^|[.:;)\]"„“”«]|,,)\s*$`)
)

// units finds each unit word that has a number. The offsets count bytes.
func units(text string) []schemas.Reference {
	var found []schemas.Reference
	for _, at := range unitWord.FindAllStringSubmatchIndex(text, -1) {
		before, _ := utf8.DecodeLastRuneInString(text[:at[0]])
		after, _ := utf8.DecodeRuneInString(text[at[1]:])
		if unicode.IsLetter(before) || (unicode.IsLetter(after) && text[at[1]-1] != '.') {
			continue
		}
		k := kinds[slices.IndexFunc(at[2:], func(offset int) bool { return offset >= 0 })/2]
		targets, end := k.list(text, at[1])
		if targets == nil || isOwnNumber(text, at[0], end) {
			continue
		}
		span := schemas.Span{Start: at[0], End: end}
		found = append(found, schemas.Reference{Span: span, Type: unitType, Unit: k.name, Targets: targets})
	}
	return found
}

// isOwnNumber is true of the "Art. 5." that opens a provision.
func isOwnNumber(text string, start, end int) bool {
	const reach = 40
	first, _ := utf8.DecodeRuneInString(text[start:])
	if unicode.IsLower(first) || !endsProvision.MatchString(text[max(start-reach, 0):start]) {
		return false
	}
	return opensProvision.MatchString(text[end:]) || strings.Trim(text[end:], ". \n") == "" && first != '§'
}

// list reads "2, 4–6 i 9" at an offset, and gives each unit and where the list ends.
func (k kind) list(text string, at int) (targets []string, end int) {
	at = len(text) - len(strings.TrimLeftFunc(text[at:], chars.IsBlank))
	first := k.numberAt(text, at)
	if first == "" {
		return nil, at
	}
	targets = []string{targetOf(first)}
	end = at + len(first)
	for {
		join := joiner.FindStringSubmatch(text[end:])
		if join == nil {
			return targets, end
		}
		at = end + len(join[0])
		next := k.numberAt(text, at)
		if next == "" || !k.isMember(next, join[0], text[at+len(next):]) {
			return targets, end
		}
		end = at + len(next)
		if last := len(targets) - 1; join[1] != "" {
			targets = append(targets[:last], rangeOf(targets[last], targetOf(next))...)
		} else {
			targets = append(targets, targetOf(next))
		}
	}
}

func (k kind) numberAt(text string, at int) string {
	number := k.number.FindString(text[at:])
	next, _ := utf8.DecodeRuneInString(text[at+len(number):])
	if unicode.IsLetter(next) || unicode.IsDigit(next) {
		return ""
	}
	return number
}

// isMember tells the rest of a list from the words after it: "lit. a i b" from "lit. a i w".
func (k kind) isMember(number, join, after string) bool {
	hasComma := strings.Contains(join, ",")
	if k.name != "letter" {
		isDoubtful := hasComma || strings.HasPrefix(after, ") ") || strings.Contains(join, " - ")
		return !isDoubtful || !notAMember.MatchString(after)
	}
	isWord := slices.Contains(strings.Fields("a i o u w z do na od po we za ze są ma to"), number)
	opensItem := hasComma && !strings.HasPrefix(join, ")") && strings.HasPrefix(after, ")")
	goesOnInWords := isWord && strings.HasPrefix(after, " ")
	return !opensItem && !goesOnInWords
}

// targetOf writes an ordinal in figures.
func targetOf(number string) string {
	for i, stem := range ordinalStems {
		if strings.HasPrefix(number, stem) {
			return strconv.Itoa(i + 1)
		}
	}
	return number
}

// rangeOf counts out a range, or gives it as one target.
func rangeOf(first, last string) []string {
	whole := first + " to " + last
	if strings.ContainsAny(whole, "{[⁰¹²³⁴⁵⁶⁷⁸⁹") || marker.Readings(first) == nil {
		return []string{whole}
	}
	if all := citation.Targets(whole, false); all != nil {
		return all
	}
	return []string{whole}
}

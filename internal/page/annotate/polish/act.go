package polish

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"regstream/internal/page/annotate/prose"
	"regstream/internal/text/chars"
	"regstream/internal/text/citation"
	"regstream/schemas"
)

// The parts of an act's name: "[ustawy] [z dnia 5 lipca 2001 r.] [o] cenach".
const (
	primingWords = `[Uu]staw(?:a|y|ie|ę|ą)|[Rr]ozporządzeni(?:e|a|u|em)|[Zz]arządzeni(?:e|a|u|em)|` +
		`[Uu]chwa(?:ła|ły|le|łę|łą)|[Dd]ekre(?:t|tu|cie|tem)|[Dd]yrektyw(?:a|y|ie|ę|ą)|[Dd]ecyzj(?:a|i|ę|ą)|` +
		`[Uu]mow(?:a|y|ie|ę|ą)|[Oo]bwieszczeni(?:e|a|u|em)`
	// These are themselves the first word of a title.
	titleWords = `[Kk]odeks(?:u|ie|em)?|Praw(?:o|a|ie|em)|Konstytucj(?:a|i|ę|ą)|Ordynacj(?:a|i|ę|ą)|` +
		`Kar(?:ta|ty|cie|tę|tą)\s+Nauczyciela|Konwencj(?:a|i|ę|ą)|Trakta(?:t|tu|cie|tem)`
	issuer = `(?:\s+(?:(?:i|oraz|do spraw)\s+)?\p{Lu}\pL+,?|\s+\pL+(?:ej|ego|ym)\b){0,14}`
	serial = `\s+(?:\((?:UE|WE|EWG)\)\s+)?(?:nr\s+)?[0-9IVXL]+/[0-9]+(?:/[0-9A-Z]+)*`
	date   = `\s+z\s+(?:dnia\s+)?(?:[0-9]{1,2}\s+\pL+\s+[0-9]{4}(?:\s*r\.|\s+roku)?|[.…]{3,}(?:\s*[0-9]{4}\s*r\.)?)`
)

var (
	priming    = longest(`(` + primingWords + `)|` + titleWords)
	numbered   = regexp.MustCompile(`^` + issuer + serial)
	dated      = regexp.MustCompile(`^` + issuer + date)
	opensTitle = regexp.MustCompile(`^\s+(?:(o|w\s+sprawie|dotycząc\pL+|zmieniając\pL+)\s` +
		`|[-–—"]\s*\p{Lu}|(?:Prawo|Kodeks)\s)`)
	publication = regexp.MustCompile(`^[^;:()]{0,400}?\S(\s*\((?:Dz\.|M\.\s?P\.|Monitor|tekst|t\.\s?j\.))`)
	euSerial    = regexp.MustCompile(`(?:\((UE|WE|EWG)\)\s+)?(nr\s+)?([0-9]+/[0-9]+)(?:/(UE|WE|EWG))?`)
	// A title ends before one of these words, unless its publication details show that it goes on.
	titleEnds = prose.SetOf(`stosuje stosują nie się jest są może mogą albo lub w we na do po przez od
		dla które który która ma mają oraz zachowują określa określają wprowadza traci tracą podlega podlegają
		dotyczące dotyczących co jeżeli z ze dopuszcza otrzymuje skreśla dodaje uchyla stanowi stanowią a ani przepis
		przepisy odpowiednio o`)
	adjective = regexp.MustCompile(`(?:ego|ej|ym|ych|ny|wy|ne|we|wa|na|kie|cze)$` +
		`|^(?:pracy|postępowania|spółek|wykroczeń)$`)
)

// acts finds each act that has a date, a number or a title. The offsets count bytes.
func acts(text string) []schemas.Reference {
	var found []schemas.Reference
	for _, at := range priming.FindAllStringSubmatchIndex(text, -1) {
		start, word := at[0], at[1]
		before, _ := utf8.DecodeLastRuneInString(text[:start])
		if unicode.IsLetter(before) || (len(found) > 0 && start < found[len(found)-1].End) {
			continue
		}
		end := endOfCode(text, start, word)
		if at[2] >= 0 {
			end = endOfAct(text, start, word)
		}
		if end == word && !standsAlone(text[start:word]) {
			continue
		}
		name := chars.OneLine(text[start:end])
		span := schemas.Span{Start: start, End: end}
		found = append(found, schemas.Reference{Span: span, Type: actType, Instrument: name, Identifier: celex(name)})
	}
	return found
}

func standsAlone(word string) bool {
	return strings.HasPrefix(word, "Konstytucj") || strings.HasSuffix(word, "Nauczyciela")
}

// endOfAct reads what follows a word such as "ustawy", which ends at an offset. It gives that offset if no name does.
func endOfAct(text string, start, word int) int {
	end := word + len(numbered.FindString(text[word:]))
	end += len(dated.FindString(text[end:]))
	opening := opensTitle.FindStringSubmatchIndex(text[end:])
	if opening == nil {
		return end
	}
	title := end + opening[1]
	if opening[2] < 0 {
		title = end + strings.IndexFunc(text[end:], unicode.IsUpper)
	}
	if end == word && !namesAct(text[start:word], text[title:]) {
		return word
	}
	if details := publication.FindStringSubmatchIndex(text[title:]); details != nil && end > word {
		if !priming.MatchString(text[title:title+details[2]]) || !strings.Contains(text[title:title+details[2]], " z dnia") {
			return title + details[2]
		}
	}
	return endOfTitle(text, title)
}

// namesAct tells "ustawy o cenach" from "umowy o pracę" and "decyzji o cofnięciu", which have no date or number.
func namesAct(word, title string) bool {
	first, _ := utf8.DecodeRuneInString(title)
	if strings.HasPrefix(strings.ToLower(word), "umow") {
		return unicode.IsUpper(first)
	}
	return strings.HasPrefix(strings.ToLower(word), "ustaw")
}

// endOfTitle reads words up to a mark of punctuation, or a word that goes on with the sentence.
func endOfTitle(text string, start int) int {
	const longest = 30 // words
	end := start
	for count := range longest {
		word, after := nextWord(text, end)
		next, _ := nextWord(text, after)
		isInside := isPreposition(word) && (count < 2 || startsUpper(next)) || word == "o" && count < 2
		addsSubject := word == "oraz" && (next == "o" || next == "niektórych")
		endsHere := titleEnds[word] && !isInside && !addsSubject
		isJoined := strings.HasSuffix(text[:end], " oraz") || strings.HasSuffix(text[:end], " i")
		if word == "" || (count > 0 && endsHere && !isJoined) {
			break
		}
		if word == "i" && (next == "" || titleEnds[next] && next != "o" || isUnitOrAct(next)) {
			break
		}
		end = after
	}
	return end
}

// endOfCode reads the rest of "Kodeksu postępowania karnego" or "Prawa o ruchu drogowym".
func endOfCode(text string, start, word int) int {
	isCode := strings.HasPrefix(strings.ToLower(text[start:word]), "kodeks")
	if !isCode && endsProvision.MatchString(text[max(start-8, 0):start]) {
		return word // a sentence that opens with "Prawo", a right
	}
	if next, after := nextWord(text, word); next == "o" && !isCode {
		return endOfTitle(text, after)
	}
	end := word
	for {
		next, after := nextWord(text, end)
		if next == "w" && strings.HasSuffix(text[:end], "postępowania") {
			return endOfTitle(text, after) // "w sprawach o wykroczenia"
		}
		if next == "i" {
			next, after = nextWord(text, after)
		}
		if next == "" || titleEnds[next] || !adjective.MatchString(next) || (end > word && isParticiple(next)) {
			return end
		}
		end = after
	}
}

// isParticiple is true of "dotyczących" and "stosowane", which go on with the sentence.
func isParticiple(word string) bool {
	return strings.Contains(word, "ąc") || strings.Contains(word, "owan") || strings.Contains(word, "ślon")
}

func isUnitOrAct(word string) bool {
	return word == "art" || word == "ust" || word == "przepisów" || priming.FindString(word) == word
}

func isPreposition(word string) bool {
	return word == "z" || word == "do" || word == "w" || word == "na"
}

func startsUpper(word string) bool {
	first, _ := utf8.DecodeRuneInString(word)
	return unicode.IsUpper(first)
}

// nextWord gives the word after an offset and where it ends, or "" if something else comes first.
func nextWord(text string, at int) (word string, end int) {
	rest := strings.TrimLeftFunc(text[at:], chars.IsBlank)
	length := strings.IndexFunc(rest, func(r rune) bool { return !unicode.IsLetter(r) })
	if length < 0 {
		length = len(rest)
	}
	return rest[:length], len(text) - len(rest) + length
}

var inEnglish = map[string]string{"UE": "EU", "WE": "EC", "EWG": "EEC"}

// celex gives the CELEX number of an EU regulation or directive, or "".
func celex(name string) string {
	kind := map[string]string{"roz": "Regulation", "dyr": "Directive"}[strings.ToLower(name[:3])]
	found := euSerial.FindStringSubmatch(name)
	if kind == "" || found == nil {
		return ""
	}
	if union := inEnglish[found[1]+found[4]]; union != "" {
		kind += " (" + union + ")"
	} else if !strings.HasPrefix(name[strings.Index(name, " ")+1:], found[0]) {
		return "" // it has a Polish issuer
	}
	if found[2] != "" {
		kind += " No"
	}
	return citation.CELEX(kind+" "+found[3], "")
}

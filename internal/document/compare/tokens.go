package compare

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// token is a word, a whole number or a mark of punctuation.
type token struct {
	id     int32 // of its key
	at     int32 // its index on its side
	clause int32
	start  int32 // in its clause's text, in bytes
}

// lexicon numbers the keys of both versions.
type lexicon struct {
	ids  map[string]int32
	keys []string
}

func (l *lexicon) id(key string) int32 {
	id, ok := l.ids[key]
	if !ok {
		id = int32(len(l.keys))
		l.ids[key] = id
		l.keys = append(l.keys, key)
	}
	return id
}

// join gives tokens with no regard to where they are divided, which a PDF's spaces and hyphens can change.
func (l *lexicon) join(tokens []token) string {
	var text strings.Builder
	before := ""
	for _, t := range tokens {
		key := l.keys[t.id]
		if endsInDigit(before) && isDigit(key[0]) && digitsAt(key, 0) != 3 {
			text.WriteByte(' ') // 1 000 is 1000, but 1 5 is not 15
		}
		text.WriteString(key)
		before = key
	}
	return text.String()
}

// name gives a number's letters and digits, so that "1." and "(1)" are the same.
func (l *lexicon) name(number []token) string {
	var words []token
	for _, t := range number {
		if l.isWord(t) {
			words = append(words, t)
		}
	}
	return l.join(words)
}

func (l *lexicon) isWord(t token) bool { return inWord(runeAt(l.keys[t.id], 0)) }

// cut gives the id and the offset of each of a text's tokens. It leaves out quotation marks, bullets, rules, and any
// dash but a minus or one in a range.
func (l *lexicon) cut(text string, each func(id int32, start int)) {
	for start := 0; start < len(text); {
		key, end := tokenAt(text, start)
		if key != "" {
			each(l.id(key), start)
		}
		start = end
	}
}

func tokenAt(text string, start int) (key string, end int) {
	r, size := utf8.DecodeRuneInString(text[start:])
	end = start + size
	switch {
	case r == ' ':
		return "", end
	case inWord(r):
		return wordAt(text, start)
	case isHyphen(r) && isMinusOrRange(text[:start], text[end:]):
		return "-", end
	case endsInDigit(text[:start]) && primes[r] != "" && isPrime(text[:start], text[end:]):
		return primes[r], end
	case isHyphen(r) || strings.ContainsRune(quotesAndBullets, r):
		return "", end
	case r == '(' && strings.HasPrefix(text[end:], "*") && starredCall.MatchString(text[start:]):
		return "", start + len(starredCall.FindString(text[start:]))
	case r == '_' && strings.HasPrefix(text[end:], "__"): // a rule
		return "", len(text) - len(strings.TrimLeft(text[end:], "_"))
	case r == '…':
		return "...", end
	}
	return text[start:end], end
}

// starredCall is a call to a footnote, which not every format numbers or keeps.
var starredCall = regexp.MustCompile(`^\(\*+\d*\)`)

const quotesAndBullets = "\"'‘’‚‛“”„‟′″«»`´•◦▪■●○➢·∙"

// primes has the key of each mark that can stand for feet or minutes, or for inches or seconds.
var primes = map[rune]string{'\'': "′", '’': "′", '′': "′", '"': "″", '”': "″", '″': "″"}

// quotationStart is a mark that opens a quotation.
var quotationStart = regexp.MustCompile(`[‘“„«]|(?:^|[ (\[])["']`)

// isPrime is true of a mark after a figure that closes no quotation. One at a clause's end may close a quotation that
// an earlier clause opened.
func isPrime(before, after string) bool {
	const longestQuotation = 500 // bytes
	if len(strings.Trim(after, " .,;")) <= len("and") {
		return false
	}
	return !quotationStart.MatchString(before[max(len(before)-longestQuotation, 0):])
}

// isMinusOrRange is true of the dash in 10-15, 10 – 15 and -5.
func isMinusOrRange(before, after string) bool {
	last, _ := utf8.DecodeLastRuneInString(before)
	next := runeAt(after, 0)
	isFigure := unicode.IsDigit(next) || unicode.Is(unicode.Sc, next) || (next == '.' && digitsAt(after, 1) > 0)
	isSpacedRange := endsInDigit(strings.TrimRight(before, " ")) && next == ' ' && digitsAt(after, 1) > 0
	return isSpacedRange || (isFigure && !unicode.IsLetter(last))
}

// wordAt gives the key of the word at an offset, and its end.
func wordAt(text string, start int) (key string, end int) {
	plain, last := true, rune(0)
	for end = start; end < len(text); {
		r, size := utf8.DecodeRuneInString(text[end:])
		isPart := inWord(r)
		if !isPart && !isInsideWord(text[start:end], last, r, text[end+size:]) {
			break
		}
		plain = plain && isPart && size == 1
		last = r
		end += size
	}
	if plain {
		return text[start:end], end
	}
	return norm.NFC.String(spelling.Replace(text[start:end])), end
}

var spelling = strings.NewReplacer("’", "'", "-", "", "‐", "", "‑", "", "\u00ad", "", " ", "")

// isInsideWord is true of a hyphen or an apostrophe between letters, and of what parts the digits of one number.
func isInsideWord(word string, last, r rune, after string) bool {
	switch r {
	case ' ':
		return isDigit(word[0]) && endsInDigit(word) && digitsAt(after, 0) == 3
	case '.', ',':
		return endsInDigit(word) && digitsAt(after, 0) > 0
	case '\'', '’', '-', '‐', '‑', '\u00ad':
		return unicode.IsLetter(last) && unicode.IsLetter(runeAt(after, 0))
	}
	return false
}

func runeAt(text string, offset int) rune {
	r, _ := utf8.DecodeRuneInString(text[offset:])
	return r
}

// digitsAt counts the digits in a row from an offset.
func digitsAt(text string, offset int) int {
	end := offset
	for end < len(text) && isDigit(text[end]) {
		end++
	}
	return end - offset
}

func isDigit(b byte) bool { return b >= '0' && b <= '9' }

func endsInDigit(text string) bool { return text != "" && isDigit(text[len(text)-1]) }

func isHyphen(r rune) bool {
	return r == '-' || r == '\u00ad' || r == '−' || (r >= '‐' && r <= '―')
}

func inWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsMark(r) }

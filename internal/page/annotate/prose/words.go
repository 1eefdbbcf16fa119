// Package prose reads English legal text as words, and the numbers among them, for the annotators that go by rules.
package prose

import (
	"slices"
	"strings"
	"unicode"

	"regstream/internal/text/chars"
	"regstream/schemas"
)

// Word is a word, a number, or a mark of punctuation. Its text has plain letters in place of ligatures.
type Word struct {
	schemas.Span
	Text, Lower string
}

// Words are a text's words, in order. Their methods take any index, and find nothing outside the text.
type Words []Word

// Split keeps "crypto-asset", "AML/CFT", "firm's" and "6.2" whole, and joins a word that a line's end has broken.
func Split(text []rune) Words { return split(text, continuesCompound) }

// SplitFine parts "30-day", "Rs.5" and "day's", so that each number stands alone. It keeps "10,000", "21st" and
// "31/03/2027" whole, and leaves out the hyphens between words.
func SplitFine(text []rune) Words {
	return slices.DeleteFunc(split(text, continuesFine), func(w Word) bool {
		return isHyphen(text[w.Start]) && w.Start > 0 && (inWord(text[w.Start-1]) || text[w.Start-1] == ')')
	})
}

// split asks continues whether the character at an offset belongs to the word before it.
func split(text []rune, continues func(text []rune, at int) bool) Words {
	words := make(Words, 0, len(text)/5+1)
	var letters strings.Builder // of all the words, so that each needs no memory of its own
	letters.Grow(len(text))
	for start := 0; start < len(text); {
		if chars.IsBlank(text[start]) || chars.IsZeroWidth(text[start]) {
			start++
			continue
		}
		first := letters.Len()
		writePlain(&letters, text[start])
		end := start + 1
		for isWord := inWord(text[start]); isWord && end < len(text); end++ {
			if !continues(text, end) {
				rest, broken := restOfBrokenWord(text, end, letters.String()[first:])
				if !broken {
					break
				}
				end = rest
			}
			writePlain(&letters, text[end])
		}
		own := letters.String()[first:]
		words = append(words, Word{schemas.Span{Start: start, End: end}, own, strings.ToLower(own)})
		start = end
	}
	return words
}

func writePlain(letters *strings.Builder, r rune) {
	if plain := chars.Ligature(r); plain != "" {
		letters.WriteString(plain)
	} else {
		letters.WriteRune(r)
	}
}

func inWord(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || (r > unicode.MaxASCII && unicode.IsMark(r))
}

func isHyphen(r rune) bool { return r == '-' || r == '‑' || r == '‐' }

func betweenDigits(text []rune, at int) bool {
	return at+1 < len(text) && unicode.IsDigit(text[at-1]) && unicode.IsDigit(text[at+1])
}

func continuesCompound(text []rune, at int) bool {
	if text[at] == ',' {
		return betweenDigits(text, at)
	}
	return inWord(text[at]) || (strings.ContainsRune("-/'’.&", text[at]) && at+1 < len(text) && inWord(text[at+1]))
}

func continuesFine(text []rune, at int) bool {
	if !inWord(text[at]) {
		return strings.ContainsRune(",./-", text[at]) && betweenDigits(text, at)
	}
	// "USD500" is two words, and "21st" and "5m" are one each.
	return !unicode.IsDigit(text[at]) || !unicode.IsLetter(text[at-1])
}

// restOfBrokenWord gives where a word goes on after a hyphen and a blank. "Twenty- five" is two words.
func restOfBrokenWord(text []rune, at int, letters string) (rest int, ok bool) {
	const softHyphen = '\u00ad'
	if text[at] != '-' && text[at] != softHyphen {
		return 0, false
	}
	rest = at + 1
	for rest < len(text) && chars.IsBlank(text[rest]) {
		rest++
	}
	if rest == len(text) || !unicode.IsLower(text[rest]) {
		return 0, false
	}
	if text[at] == softHyphen {
		return rest, true
	}
	_, isNumber := cardinals[strings.ToLower(letters)]
	return rest, rest > at+1 && !isNumber && !unicode.IsDigit(text[at-1])
}

// At gives a word in lower case.
func (w Words) At(i int) string {
	if i < 0 || i >= len(w) {
		return ""
	}
	return w[i].Lower
}

// Text gives a word as it is written.
func (w Words) Text(i int) string {
	if i < 0 || i >= len(w) {
		return ""
	}
	return w[i].Text
}

// IsWord is false for a mark of punctuation.
func (w Words) IsWord(i int) bool {
	for _, first := range w.At(i) {
		return inWord(first)
	}
	return false
}

// HasCapital reports whether a word is written with a capital letter.
func (w Words) HasCapital(i int) bool { return w.Text(i) != w.At(i) }

// Touches reports whether a word follows the one before it with no blank.
func (w Words) Touches(i int) bool { return i > 0 && i < len(w) && w[i-1].End == w[i].Start }

// Span covers the words from start up to end. There must be at least one.
func (w Words) Span(start, end int) schemas.Span {
	return schemas.Span{Start: w[start].Start, End: w[end-1].End}
}

// Has reports whether one of the words from start up to end is in a set.
func (w Words) Has(set Set, start, end int) bool {
	for i := max(start, 0); i < min(end, len(w)); i++ {
		if set[w[i].Lower] {
			return true
		}
	}
	return false
}

// Skip gives the first word from i on that is not in a set.
func (w Words) Skip(set Set, i int) int {
	for set[w.At(i)] {
		i++
	}
	return i
}

// EndsSentence reports whether a word is a full stop with a capital or the text's end after it.
func (w Words) EndsSentence(i int) bool {
	return w.At(i) == "." && (i == len(w)-1 || w.HasCapital(i+1) || !w.IsWord(i+1))
}

// SentenceStart gives the first word of the sentence that has word i, but looks back no further than most words.
func (w Words) SentenceStart(i, most int) int {
	start := i
	for start > max(i-most, 0) && !w.EndsSentence(start-1) {
		start--
	}
	return start
}

// StartsWithDigit reports whether a word is written in figures.
func StartsWithDigit(word string) bool { return word != "" && word[0] >= '0' && word[0] <= '9' }

// IsPossessive is true of a word such as "firm’s", with either apostrophe.
func IsPossessive(word string) bool {
	return strings.HasSuffix(word, "’s") || strings.HasSuffix(word, "'s")
}

// FootnoteMark gives how many digits at a word's end call a footnote, as in "entities34". "PSD2" has none.
func FootnoteMark(word string) int {
	const shortestWord, longestMark = 4, 3
	stem := strings.TrimRight(word, "0123456789")
	digits := len(word) - len(stem)
	if len(stem) < shortestWord || digits > longestMark || !unicode.IsLower(rune(stem[len(stem)-1])) {
		return 0
	}
	return digits
}

var irregularParticiples = SetOf(`made done taken given kept held paid sent set met put shown drawn undertaken borne
	brought laid read written chosen sought built understood withdrawn sold known`)

// IsParticiple reports whether a word in lower case has the form of a past participle.
func IsParticiple(word string) bool {
	return (strings.HasSuffix(word, "ed") && !strings.HasSuffix(word, "ceed")) || irregularParticiples[word]
}

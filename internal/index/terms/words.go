// Package terms brings words, citations and the names of laws to the forms in which the index compares them. Both
// databases get only these forms, so they find the same things, and a user's text never reaches their search syntax.
//
// A change to a form needs a migration that indexes the stored provisions again.
package terms

import (
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/kljensen/snowball/english"
	"golang.org/x/text/unicode/norm"
)

const (
	longestWord = 100 // bytes
	mostStems   = 200_000
)

// Words gives a text's words in lower case, with no accents and no possessive ending. Every Chinese or Japanese
// character is a word.
func Words(text string) []string {
	text = strings.ToLower(norm.NFKD.String(text))
	var words []string
	var word []byte
	end := func() {
		if len(word) > 0 {
			words = append(words, string(word))
			word = word[:0]
		}
	}
	inPossessive := false
	for i, r := range text {
		switch {
		case inPossessive:
			inPossessive = false
		case isApostrophe(r):
			inPossessive = len(word) > 0 && isLoneS(text[i+utf8.RuneLen(r):])
			end()
		case isAccent(r), r == '\u00ad':
		case r >= utf8.RuneSelf && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana):
			end()
			words = append(words, string(r))
		case !isWordPart(r):
			end()
		case len(word) < longestWord:
			word = utf8.AppendRune(word, r)
		}
	}
	end()
	return words
}

func isApostrophe(r rune) bool { return r == '\'' || r == '’' || r == '‘' || r == 'ʼ' }

func isAccent(r rune) bool { return '\u0300' <= r && r <= '\u036f' }

func isWordPart(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) }

func isLoneS(text string) bool {
	rest, ok := strings.CutPrefix(text, "s")
	next, _ := utf8.DecodeRuneInString(rest)
	return ok && !isWordPart(next)
}

// Stems gives the English stem of each of a text's words, which is the same for its British and American spellings.
// Numbers are in figures.
func Stems(text string) []string { return stemAll(withFigures(Words(text))) }

// stemAll works in place.
func stemAll(words []string) []string {
	known.Lock()
	defer known.Unlock()
	for i, word := range words {
		words[i] = stem(word)
	}
	return words
}

// Keywords is [Stems] without words such as "the" and "of".
func Keywords(text string) []string {
	return stemAll(slices.DeleteFunc(withFigures(Words(text)), english.IsStopWord))
}

// known has the stems of recent words, since the stemmer is slow.
var known = struct {
	sync.Mutex
	stems map[string]string
}{stems: map[string]string{}}

func stem(word string) string {
	found, ok := known.stems[word]
	if ok {
		return found
	}
	if len(known.stems) >= mostStems {
		clear(known.stems)
	}
	found = english.Stem(respelled(word), true)
	known.stems[word] = found
	return found
}

package amend

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// quoteMark stands in a sentence for the words that it quotes. Each has its own code point, counted from this one.
const (
	quoteMark  = '\uE000'
	mostQuotes = 256
	// maskedQuote is the pattern of any such mark.
	maskedQuote = `[\x{E000}-\x{E0FF}]`
)

var closers = [][2]string{{"‘‘", "’’"}, {"``", "''"}, {"“", "”"}, {"‘", "’"}, {`"`, `"`}}

// withoutQuotes takes the quoted words out of a sentence, so that none is read as part of the instruction.
func withoutQuotes(text string) (masked string, quotes []string) {
	var out strings.Builder
	for text != "" {
		inner, rest, ok := cutQuote(text)
		if ok && len(quotes) < mostQuotes {
			out.WriteRune(quoteMark + rune(len(quotes)))
			quotes = append(quotes, inner)
			text = rest
			continue
		}
		r, size := utf8.DecodeRuneInString(text)
		if !isQuoteMark(r) {
			out.WriteRune(r)
		}
		text = text[size:]
	}
	return out.String(), quotes
}

func isQuoteMark(r rune) bool { return r >= quoteMark && r < quoteMark+mostQuotes }

// cutQuote reads the quotation that opens a text. One that is not closed runs to the end.
func cutQuote(text string) (inner, rest string, ok bool) {
	for _, marks := range closers {
		body, opens := strings.CutPrefix(text, marks[0])
		if !opens {
			continue
		}
		depth := 1
		for at := range body {
			after, closes := strings.CutPrefix(body[at:], marks[1])
			next, _ := utf8.DecodeRuneInString(after)
			switch {
			case closes && !unicode.IsLetter(next): // and so is no apostrophe
				depth--
			case strings.HasPrefix(body[at:], marks[0]):
				depth++
			}
			if depth == 0 {
				return body[:at], after, true
			}
		}
		return body, "", true
	}
	return "", text, false
}

var (
	runInTitle = regexp.MustCompile(`^[^a-z]{3,200}?\.[—–] ?|^\p{Lu}[^.]{2,80}\.[—–] ?`)
	asAmended  = regexp.MustCompile(`, as (?:so )?(?:last )?(?:amended|added|redesignated|inserted|enacted)\b[^,]*,`)
	// A bracket that describes a unit or cites its source, and is neither a number nor part of a title.
	aside = regexp.MustCompile(` \((?:[a-z]{7,}|[a-z0-9][^() ]* (?:[^()]|\([^()]*\))*)\)` +
		`|([0-9)]) \(\p{Lu}[^() ]* (?:[^()]|\([^()]*\))*\)`)
)

// withoutAsides leaves out a sentence's title, and what only describes the things that it names.
func withoutAsides(text string) string {
	text = runInTitle.ReplaceAllString(text, "")
	return asAmended.ReplaceAllString(aside.ReplaceAllString(text, "$1"), ",")
}

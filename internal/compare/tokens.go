package compare

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"regstream/internal/document"
)

// token is a word, a number or a mark of punctuation.
type token struct {
	id         int32 // of its key
	unit       int32
	start, end int32 // in its unit's text, in bytes
	// soft is true of what may come or go without amending anything: an aside, and a provision's own number.
	soft bool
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
		l.ids[key], l.keys = id, append(l.keys, key)
	}
	return id
}

// join gives tokens with no regard to where they are divided, which a PDF's spaces and hyphens can change.
func (l *lexicon) join(tokens []token) string {
	var text strings.Builder
	for i, t := range tokens {
		// 1 000 is 1000, but 1 5 is not 15.
		if key := l.keys[t.id]; i > 0 && endsInDigit(l.keys[tokens[i-1].id]) && endsInDigit(key[:1]) && (len(key) != 3 || !endsInDigit(key)) {
			text.WriteByte(' ')
		}
		text.WriteString(l.keys[t.id])
	}
	return text.String()
}

func isHyphen(r rune) bool {
	return r == '-' || r == '\u00ad' || r == '−' || (r >= '‐' && r <= '―')
}

func isQuote(r rune) bool { return strings.ContainsRune("\"'‘’‚‛“”„‟′″«»`´", r) }

func inWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsMark(r) }

// cut gives a text's tokens. It leaves out quotation marks and bullets, and any dash but one before a digit.
func (l *lexicon) cut(text string, each func(id int32, start, end int)) {
	at := func(i int) rune { r, _ := utf8.DecodeRuneInString(text[min(i, len(text)):]); return r }
	for start := 0; start < len(text); {
		r, size := utf8.DecodeRuneInString(text[start:])
		end, key := start+size, string(r)
		switch {
		case inWord(r):
			key, end = wordAt(text, start)
		case isHyphen(r):
			// 10-15, 10 – 15 and -5 keep theirs.
			before, _ := utf8.DecodeLastRuneInString(text[:start])
			figure := unicode.IsDigit(at(end)) || unicode.Is(unicode.Sc, at(end)) || (at(end) == '.' && unicode.IsDigit(at(end+1)))
			ranges := endsInDigit(strings.TrimRight(text[:start], " ")) && at(end) == ' ' && unicode.IsDigit(at(end+1))
			if key = ""; ranges || (figure && !unicode.IsLetter(before)) {
				key = "-"
			}
		case r == ' ' || isQuote(r) || strings.ContainsRune("•◦▪■●○➢·∙", r):
			key = ""
		case r == '*' && strings.HasSuffix(text[:start], "("): // a footnote's call, which one format numbers and another doesn't
			end = len(text) - len(strings.TrimLeft(text[end:], "*0123456789"))
		case r == '…':
			key = "..."
		}
		if key != "" {
			each(l.id(key), start, end)
		}
		start = end
	}
}

func endsInDigit(text string) bool {
	return text != "" && text[len(text)-1] >= '0' && text[len(text)-1] <= '9'
}

// wordAt gives the key of the word at an offset, and its end. A hyphen or an apostrophe between letters is inside it.
func wordAt(text string, start int) (key string, end int) {
	var word []rune
	for end = start; end < len(text); {
		r, size := utf8.DecodeRuneInString(text[end:])
		next, _ := utf8.DecodeRuneInString(text[end+size:])
		switch between := word != nil && unicode.IsLetter(word[len(word)-1]) && unicode.IsLetter(next); {
		case inWord(r):
			word = append(word, r)
		case between && (r == '\'' || r == '’'):
			word = append(word, '\'')
		case !between || !strings.ContainsRune("-‐‑\u00ad", r):
			return norm.NFC.String(string(word)), end
		}
		end += size
	}
	return norm.NFC.String(string(word)), end
}

// side is one of the two versions.
type side struct {
	units  []document.Unit
	tokens []token
	first  []int   // of each unit, and then the end
	match  []int32 // each token's partner on the other side, or -1
	asides map[string]bool
}

func (l *lexicon) side(units []document.Unit) *side {
	s := &side{units: units, asides: map[string]bool{}}
	for i, u := range units {
		s.first = append(s.first, len(s.tokens))
		l.cut(u.Text(), func(id int32, start, end int) {
			s.tokens, s.match = append(s.tokens, token{id, int32(i), int32(start), int32(end), u.Aside || start < u.Lead}), append(s.match, -1)
		})
		if own := s.tokens[s.first[i]:]; u.Aside && len(own) >= 2 {
			s.asides[l.join(own)] = true
		}
	}
	s.first = append(s.first, len(s.tokens))
	return s
}

// stretch is a range of a side's tokens, without its end.
type stretch struct{ from, to int }

func (r stretch) len() int { return r.to - r.from }

func (s *side) whole(unit int) stretch { return stretch{s.first[unit], s.first[unit+1]} }

// body is a unit without its own number.
func (s *side) body(unit int) stretch {
	r := s.whole(unit)
	for r.from < r.to && s.tokens[r.from].soft {
		r.from++
	}
	return r
}

func (s *side) of(r stretch) []token { return s.tokens[r.from:r.to] }

// matched counts the tokens that have a partner.
func (s *side) matched(r stretch) (n int) {
	for _, partner := range s.match[r.from:r.to] {
		if partner >= 0 {
			n++
		}
	}
	return n
}

// name is what tells a provision from the others in a citation, or "".
func (s *side) name(unit int) string {
	if p := s.units[unit].Provision; p != nil && p.Citation+p.Term != "" {
		return p.Citation + " " + p.Term
	}
	return ""
}

package outline

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"regstream/internal/marker"
)

const (
	item   = `(?:[0-9]{1,3}[A-Za-z]{0,2}|[a-z]{1,2}|[A-Z]{1,2}|[ivxl]{1,7}|[IVXL]{1,7})(?:\.[0-9]{1,2})?`
	dotted = `[A-Z]{0,3}[0-9]{1,4}[A-Z]{0,2}(?:[.\-][0-9]{1,4}[A-Za-z]?)+`
)

var (
	bracketMark = regexp.MustCompile(`^(\(` + item + `\))\.? ?`)
	firstMark   = regexp.MustCompile(`^(?:[SG] )?(?:(` + item + `\))|(?:[A-Z]{3,6} )?(` + dotted + `)\.?|((?:[0-9]{1,4}[A-Za-z]{0,2}|[A-Za-z]|[ivxl]{1,6}|[IVXL]{1,6})\.)|([0-9]{1,4}[A-Z]{0,2}))(?: |$|(?:—|\b)(\())`)
	bullet      = regexp.MustCompile(`^[•◦▪■●○➢·∙*–—\-\p{Co}] ?`)
	term        = regexp.MustCompile(`^(?:(?:[Tt]he (?:term|expression)s? )?[‘“"']+([^‘“"’”]{1,80}(?:’[a-z][^‘“"’”]{0,60})?)[’”"']+|([\pL\d][^.;:,()]{0,70}?)(?: \([^()]{1,30}\))?)` +
		`(?:,[^.;:]{1,120},)?(?: shall)? ?(?: means?\b|(?:has|have) the (?:same )?meaning|refers to\b|(includes)\b|— ?\(a\) means)`)
)

// Marks gives the numbers that open a text, such as "4" and "(1)", and the text after them. A bullet is "•".
func Marks(text string) (marks []string, rest string) {
	// Most lines start with a word, and the patterns are slow to refuse one.
	if word, _, _ := strings.Cut(text, " "); len(word) > 0 && word[0] >= 'a' && word[0] <= 'z' && !strings.ContainsAny(word, ".)") {
		return nil, text
	}
	if found := bullet.FindString(text); found != "" {
		return []string{"•"}, text[len(found):]
	}
	if m := firstMark.FindStringSubmatch(text[:min(len(text), 48)]); m != nil {
		rest = text[len(m[0])-len(m[5]):]
		// "30 days" and "2.5 per cent" are quantities.
		if next := firstRune(rest); (m[2] == "" && m[4] == "") || (!unicode.IsLower(next) && !strings.ContainsRune("%,.;)–-", next) && !unicode.IsDigit(next) && !month.MatchString(rest)) {
			marks, text = []string{m[1] + m[2] + m[3] + m[4]}, rest
		}
	}
	for m := bracketMark.FindStringSubmatch(text[:min(len(text), 24)]); m != nil && len(marks) < 6; m = bracketMark.FindStringSubmatch(text[:min(len(text), 24)]) {
		marks, text = append(marks, m[1]), text[len(m[0]):]
	}
	return marks, text
}

var month = regexp.MustCompile(`^(?:January|February|March|April|May|June|July|August|September|October|November|December)\b[ ,.]*(?:[0-9]|$)|^(?:CFR|U\.S\.C)`)

func firstRune(text string) rune {
	r, _ := utf8.DecodeRuneInString(text)
	return r
}

// Term gives what a text defines, or "". The text has no number in front.
func Term(text string) string {
	head := text[:min(len(text), 260)]
	if !strings.Contains(head, "mean") && !strings.Contains(head, "includes") && !strings.Contains(head, "refers to") {
		return ""
	}
	m := term.FindStringSubmatch(head)
	if m == nil {
		return ""
	} else if m[1] != "" {
		return strings.TrimRight(m[1], ", ")
	}
	words := strings.Fields(m[2])
	isClause := slices.ContainsFunc(words, func(word string) bool { return slices.Contains(notInTerms, strings.ToLower(word)) })
	if isClause || len(words) > 9 || slices.Contains([]string{"a", "an", "the", "and", "or", "by", "any", "other"}, strings.ToLower(words[0])) || strings.HasPrefix(head[len(m[0]):], " of ") {
		return ""
	}
	return strings.Join(words, " ")
}

var notInTerms = strings.Fields("this that which it is are be by shall must may should if where such")

// reading is one way to take a mark: (i) is the first Roman numeral, or the ninth letter.
type reading struct {
	style string // as in marker.Format, and then the mark's punctuation
	value int
}

var itemParts = regexp.MustCompile(`^(\(?)([0-9]+|[A-Za-z]+)([A-Za-z]*(?:\.[0-9]+)?)([.)]?)$`)

func readings(mark string) (all []reading) {
	m := itemParts.FindStringSubmatch(mark)
	if m == nil {
		return []reading{{style: mark[:min(len(mark), 3)]}}
	}
	if n, err := strconv.Atoi(m[2]); err == nil {
		return []reading{{"1" + m[1] + m[4], n}}
	}
	for _, style := range []string{"i", "I", "a", "A"} {
		letters := m[2]
		if style == "a" || style == "A" {
			letters = letters[:1] // (aa) comes after (a), or after (z)
		}
		if n := marker.Value(letters, style); n > 0 && (n < 40 || len(letters) > 1 || style == "a" || style == "A") && (len(m[2]) <= 2 || style == "i" || style == "I") {
			all = append(all, reading{style + m[1] + m[4], n})
		}
	}
	if all == nil {
		return []reading{{style: mark}}
	}
	return all
}

// IsNextItem reports whether a mark goes on with a list that has the items so far, or may start one.
func IsNextItem(items []string, mark string, mayStart bool) bool {
	for _, next := range readings(mark) {
		if mayStart && (next.value == 1 || mark == "•") {
			return true
		}
		for _, earlier := range items[max(len(items)-40, 0):] {
			for _, r := range readings(earlier) {
				if r.style == next.style && (next.value == r.value+1 || (next.value == r.value && (earlier != mark || mark == "•"))) {
					return true
				}
			}
		}
	}
	return false
}

// Split gives the numbers of "13(1)(a)".
func Split(citation string) []string {
	return strings.FieldsFunc(citation, func(r rune) bool { return r == '(' || r == ')' })
}

// Package marker recognises and writes the numbers and bullets that open a provision or a list item.
package marker

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
)

const (
	bullet    = `[•◦▪▫■□●○◆◇►▶➢➤✓✔·∙*–—−o\-\p{Co}]`
	bracketed = `[(\[]?(?:\d{1,3}(?:\.\d+)?[A-Za-z]{0,2}|[A-Za-z]{1,2}(?:\.\d+)?|[ivxl]{1,7}|[IVXL]{1,7})[)\]]`
	dotted    = `(?:[A-Z]{1,3}[.\-]?)?\d{1,4}[A-Za-z]{0,2}(?:[.\-]\d{1,4}[A-Za-z]{0,2})+\.?` +
		`|(?:\d{1,4}[A-Za-z]{0,2}|[A-Za-z]|[ivxl]{1,7}|[IVXL]{1,7})\.`
	// These are markers only when they stand apart: a bare number, or the letter that tells a rule from guidance.
	bare = `\d{1,4}[A-Z]{0,2}|[A-Z]|§`
)

var (
	alone = regexp.MustCompile(`^[‘“'"]?(?:(?:` + bullet +
		`|(?:` + dotted + `)?(?:` + bracketed + `)+\.?|` + dotted + `|` + bare + `)(?:\s+|$)){1,4}$`)
	opener = regexp.MustCompile(`^\s*[‘“'"]?(?:[A-Z]\s+)?(?:` + bullet +
		`|(?:` + dotted + `)?(?:` + bracketed + `)+|` + dotted + `)\s`)
	number = regexp.MustCompile(`^\s*(?:[A-Z]\s+|§\s*)?\(?[A-Z]{0,2}\d`)
)

// Is reports whether text is markers and nothing else, such as "1.3.1", "(a)" or "S 10.2".
func Is(text string) bool { return len(text) <= 32 && alone.MatchString(text) }

// Opens reports whether text starts with a marker.
func Opens(text string) bool { return opener.MatchString(head(text)) }

// Numbered reports whether text starts with a number, as a provision does, and not with an item's letter or bullet.
func Numbered(text string) bool { return number.MatchString(head(text)) }

func head(text string) string { return text[:min(len(text), 48)] }

// Format writes n in a style that is named as in HTML's type attribute: "a", "A", "i", "I", or else decimal.
// After z comes aa, ab, as in a browser.
func Format(n int, style string) string {
	var text string
	switch lower := strings.ToLower(style); {
	case lower == "a" && n > 0:
		for ; n > 0; n = (n - 1) / 26 {
			text = string(rune('a'+(n-1)%26)) + text
		}
	case lower == "i" && n > 0 && n < 4000:
		text = roman(n)
	default:
		return strconv.Itoa(n)
	}
	if style == "A" || style == "I" {
		return strings.ToUpper(text)
	}
	return text
}

func roman(n int) string {
	var text strings.Builder
	symbols := strings.Fields("m cm d cd c xc l xl x ix v iv i")
	for i, value := range []int{1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1} {
		text.WriteString(strings.Repeat(symbols[i], n/value))
		n %= value
	}
	return text.String()
}

// Value is the inverse of [Format]. It is 0 if text is not a number in that style.
func Value(text, style string) int {
	if n, err := strconv.Atoi(text); style == "1" && err == nil && n > 0 {
		return n
	} else if style == "1" {
		return 0
	}
	return values()[style+text]
}

var values = sync.OnceValue(func() map[string]int {
	all := map[string]int{}
	for n := 1; n <= 200; n++ {
		for _, style := range []string{"a", "A", "i", "I"} {
			all[style+Format(n, style)] = n
		}
	}
	return all
})

// Package formula writes an equation on one line, with the brackets that it needs there: (A+B)/2, x², e^(−rt).
package formula

import (
	"strings"
	"unicode"

	"regstream/internal/source/flow"
)

// grouped puts brackets round anything but one number, one name, or what has them already.
func grouped(text string) string {
	text = strings.TrimSpace(text)
	isNumber := strings.Trim(text, "0123456789.,") == ""
	isName := !strings.ContainsFunc(text, func(char rune) bool { return !unicode.IsLetter(char) })
	if isNumber || isName || len([]rune(text)) == 1 || isBracketed(text) {
		return text
	}
	return "(" + text + ")"
}

// isBracketed is true of (a+b), but not of (a)+(b).
func isBracketed(text string) bool {
	depth := 0
	for i, char := range text {
		switch char {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			depth--
		}
		if depth <= 0 {
			return i > 0 && i == len(text)-1
		}
	}
	return false
}

// Fraction writes one expression over another.
func Fraction(above, below string) string { return grouped(above) + "/" + grouped(below) }

// scripts writes a base with its index and its power, either of which may be empty.
func scripts(base, index, power string) string {
	if index != "" {
		base += "_" + grouped(index)
	}
	digits := strings.TrimLeft(power, "-−")
	switch {
	case power == "":
		return base
	case digits == "" || strings.Trim(digits, "0123456789") != "":
		return base + "^" + grouped(power)
	}
	return base + strings.Map(func(char rune) rune { return flow.Superscript(char, '0') }, power)
}

func root(degree, text string) string {
	if !isBracketed(text) {
		text = "(" + text + ")"
	}
	if degree == "" {
		return "√" + text
	}
	return text + "^(1/" + grouped(degree) + ")"
}

// sequence joins the parts of an expression. A fraction gets brackets where it would run into its neighbour.
type sequence struct {
	parts     []string
	fractions map[int]bool
}

func (s *sequence) add(text string, isFraction bool) {
	if text == "" {
		return
	}
	if isFraction {
		if s.fractions == nil {
			s.fractions = map[int]bool{}
		}
		s.fractions[len(s.parts)] = true
	}
	s.parts = append(s.parts, text)
}

func (s *sequence) String() string {
	isOperand := func(char rune) bool { return !strings.ContainsRune(" +-−=<>≤≥×·⋅*,;", char) }
	var text strings.Builder
	for i, part := range s.parts {
		if s.fractions[i] {
			followsOperand := i > 0 && strings.TrimRightFunc(s.parts[i-1], isOperand) != s.parts[i-1]
			leadsOperand := i+1 < len(s.parts) && strings.TrimLeftFunc(s.parts[i+1], isOperand) != s.parts[i+1]
			if followsOperand || leadsOperand {
				part = "(" + part + ")"
			}
		}
		text.WriteString(part)
	}
	return text.String()
}

func joined[T any](items []T, between string, write func(T) string) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = write(item)
	}
	return strings.Join(texts, between)
}

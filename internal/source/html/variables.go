package html

import (
	"regexp"
	"strings"
)

func isVariable(property string) bool { return strings.HasPrefix(property, "--") }

// variables are the custom properties of an element that sets some.
type variables struct {
	values map[string]string
	outer  *variables
}

// with gives the variables inside an element, from its declarations.
func (v *variables) with(declarations []declaration) *variables {
	var own map[string]string
	for _, important := range []bool{false, true} {
		for _, d := range declarations {
			if d.important != important || !isVariable(d.property) {
				continue
			}
			if own == nil {
				own = map[string]string{}
			}
			own[d.property] = d.value
		}
	}
	if own == nil {
		return v
	}
	return &variables{own, v}
}

// find also gives the place where a variable is set, which is nil if there is none.
func (v *variables) find(name string) (value string, _ *variables) {
	for ; v != nil; v = v.outer {
		if value, isSet := v.values[name]; isSet && value != "inherit" {
			return value, v
		}
	}
	return "", nil
}

var passingState = regexp.MustCompile(`(?i):(?:hover|focus)`)

// noteVariables takes those of a rule that may come to hold, or that we can't follow.
func (s *stylesheet) noteVariables(declarations []declaration) {
	for _, d := range declarations {
		if isVariable(d.property) {
			s.unsure[d.property] = true
		}
	}
}

// expansion looks up the variables of one value.
type expansion struct {
	*stylesheet
	lookUps int
}

// expand gives a value as it is if that has a variable which is not known, so that it hides nothing.
func (s *stylesheet) expand(value string, in *variables) string {
	if !strings.Contains(value, "var(") {
		return value
	}
	e := expansion{stylesheet: s}
	if expanded, isKnown := e.value(value, in); isKnown {
		return expanded
	}
	return value
}

func (e *expansion) value(text string, in *variables) (_ string, isKnown bool) {
	const mostLookUps = 16 // more is a loop
	before, rest, hasVariable := strings.Cut(text, "var(")
	if !hasVariable {
		return text, true
	}
	e.lookUps++
	arguments, after, isClosed := cutAtClosing(rest)
	name, fallback, hasFallback := strings.Cut(arguments, ",")
	if !isClosed || e.lookUps > mostLookUps || e.unsure[name] {
		return "", false
	}
	value, setIn := in.find(name)
	if setIn == nil || value == "initial" {
		if !hasFallback || !e.isWhole() {
			return "", false
		}
		value, setIn = fallback, in
	}
	value, isKnown = e.value(value, setIn)
	after, isRestKnown := e.value(after, in)
	return before + value + after, isKnown && isRestKnown
}

// cutAtClosing takes the text after an opening bracket.
func cutAtClosing(text string) (inside, after string, found bool) {
	depth := 1
	for i, char := range text {
		switch char {
		case '(':
			depth++
		case ')':
			depth--
		}
		if depth == 0 {
			return text[:i], text[i+1:], true
		}
	}
	return "", "", false
}

package passage

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

func firstRune(text string) rune {
	r, _ := utf8.DecodeRuneInString(text)
	return r
}

func lastRune(text string) rune {
	r, _ := utf8.DecodeLastRuneInString(text)
	return r
}

func lastWord(text string) string { return text[strings.LastIndexByte(text, ' ')+1:] }

func startsLower(text string) bool { return unicode.IsLower(firstRune(text)) }

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

var (
	shortForms   = wordSet("no. nos. art. arts. para. sec. reg. e.g. i.e. u.s.c. u.s. rs. s. ss. abs. nr. ust. cf. p.")
	conjunctions = wordSet("and or but and/or nor et ou und oder sowie y o e i lub oraz albo")
	// A line that ends in one of these is in the middle of a sentence.
	openEndings = wordSet(`the a an of in to by under with for from on at as that this see per than § §§ shall must may
		through de du des la le les à der die das nach del el en w z`)
	// A number after one of these is a reference.
	unitEndings = wordSet(`section subsection sub-section paragraph subparagraph sub-paragraph clause sub-clause article
		point rule regulation sub-regulation item chapter part schedule annex appendix table form`)
	verbs = wordSet(`shall must may should will means is are has have doit doivent peut muss müssen kann ist debe
		deberá podrá jest może`)
)

// bare gives a text without the quotation marks, brackets and footnote number that may follow its punctuation.
func bare(text string) string {
	text = strings.TrimRight(text, `"'’”»]) `+string(dropped))
	if short := strings.TrimRight(text, "0123456789"); len(text)-len(short) <= 3 && len(short) > 2 {
		short = strings.TrimRight(short, " ")
		isDecimal := len(short) > 1 && unicode.IsDigit(rune(short[len(short)-2]))
		if strings.ContainsRune(".;:", lastRune(short)) && !isDecimal {
			return short
		}
	}
	return text
}

// EndsSentence reports whether a text ends in a full stop that is not an abbreviation's.
func EndsSentence(text string) bool {
	text = bare(text)
	return strings.ContainsRune(".!?", lastRune(text)) && !shortForms[strings.ToLower(lastWord(text))]
}

// LeadsIn reports whether a text ends as one does that announces a list.
func LeadsIn(text string) bool {
	text = bare(text)
	if short, ok := strings.CutSuffix(text, "-"); ok {
		return !unicode.IsLetter(lastRune(short))
	}
	return strings.ContainsRune(":—–―−", lastRune(text))
}

// EndsItem reports whether a text ends as an item does that is not its list's last.
func EndsItem(text string) bool {
	text = bare(text)
	if word := lastWord(text); conjunctions[strings.TrimSuffix(word, ",")] {
		text = bare(text[:len(text)-len(word)])
		return text == "" || strings.ContainsRune(";,", lastRune(text))
	}
	return lastRune(text) == ';'
}

// endsClause reports whether something new may start after a text.
func endsClause(text string) bool { return EndsSentence(text) || LeadsIn(text) || EndsItem(text) }

// endsOpen reports whether a text ends in a word that needs another after it.
func endsOpen(text string) bool {
	word := lastWord(text)
	return openEndings[word] || shortForms[strings.ToLower(word)]
}

// endsInReference reports whether a text ends as one does that a unit's number follows: "paragraph", or "(a) or".
func endsInReference(text string) bool {
	word := lastWord(text)
	if unitEndings[strings.TrimSuffix(strings.ToLower(word), "s")] {
		return true
	}
	if conjunctions[word] {
		text = strings.TrimSpace(text[:len(text)-len(word)])
	} else if lastRune(text) != ',' {
		return false
	}
	word = strings.TrimSuffix(lastWord(text), ",")
	return (strings.HasSuffix(word, ")") && strings.Contains(word, "(")) || unicode.IsDigit(lastRune(word))
}

func hasVerb(text string) bool {
	for word := range strings.FieldsSeq(text) {
		if verbs[word] {
			return true
		}
	}
	return false
}

func isCapitals(text string) bool {
	return !strings.ContainsFunc(text, unicode.IsLower) && strings.ContainsFunc(text, unicode.IsUpper)
}

// isTitle reports whether words have the form of a title: short, with a capital, and with no closing punctuation.
func isTitle(text string) bool {
	const longestTitle = 200
	text = strings.TrimLeft(text, "-–—:.[“‘\" ")
	first := firstRune(text)
	opensWell := unicode.IsLetter(first) && !unicode.IsLower(first)
	return opensWell && len(text) <= longestTitle && !endsClause(text) && lastRune(text) != ',' && !endsOpen(text)
}

var term = regexp.MustCompile(
	`^(?:(?:[Tt]he (?:term|expression)s? )?[‘“"']+([^‘“"’”]{1,80}(?:’[a-z][^‘“"’”]{0,60})?)[’”"']+` +
		`|([\pL\d][^.;:,()]{0,70}?)(?: \([^()]{1,30}\))?)(?:,[^.;:]{1,120},)?(?: shall)? ?` +
		`(?: means?\b|(?:has|have) the (?:same )?meaning|refers to\b|(includes)\b|— ?\(a\) means)`)

var (
	notInTerms     = wordSet("this that which it is are be by shall must may should if where such")
	notFirstInTerm = wordSet("a an the and or by any other")
)

// Term gives what a text defines, or "". The text has no number in front.
func Term(text string) string {
	const longestTerm = 9 // words
	head := text[:min(len(text), 260)]
	if !strings.Contains(head, "mean") && !strings.Contains(head, "includes") && !strings.Contains(head, "refers to") {
		return ""
	}
	match := term.FindStringSubmatch(head)
	if match == nil {
		return ""
	}
	if quoted := match[1]; quoted != "" {
		return strings.TrimRight(quoted, ", ")
	}
	words := strings.Fields(match[2])
	isClause := slices.ContainsFunc(words, func(word string) bool { return notInTerms[strings.ToLower(word)] })
	isByMeansOf := strings.HasPrefix(head[len(match[0]):], " of ")
	if isClause || isByMeansOf || len(words) > longestTerm || notFirstInTerm[strings.ToLower(words[0])] {
		return ""
	}
	return strings.Join(words, " ")
}

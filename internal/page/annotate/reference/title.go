package reference

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"regstream/internal/page/annotate/prose"
	"regstream/schemas"
)

var (
	// The last word of a title, before its year.
	statutes    = prose.SetOf("act ordinance")
	instruments = prose.SetOf("act ordinance law code regulations directive convention constitution directions decree")
	ifDated     = prose.SetOf("rules order regulation guidelines bill notice instrument scheme")
	inTitle     = prose.SetOf("of and for on & against to in")
	notInTitle  = prose.SetOf(`the this that these those such a an any each under see in by per for if where when section
		sections article part chapter schedule rule regulation paragraph principal said pursuant notwithstanding means`)
	beforeTitle = prose.SetOf("of under with per by")
	year        = regexp.MustCompile(`^(?:1[89]|20)[0-9]{2}$`)
	actNumber   = regexp.MustCompile(`\s?\((?:(?:Act )?No\.? ?)?[0-9IVXL]+ of [0-9]{4}\)$|^[0-9IVXL]+ of [0-9]{4}$`)
)

const longestTitle = 24 // in words

// titlesOfActs finds "the Banking (Amendment) Act, 2009", whose bounds its capitals show better than the tagger does.
func (r reader) titlesOfActs(found []schemas.Reference) []schemas.Reference {
	return r.titles(found, func(start, head, end int) bool {
		hasYear := end > head+1
		if r.At(start-1) == "the" {
			return hasYear || (statutes[r.At(head)] && r.endsTitle(end))
		}
		return hasYear && beforeTitle[r.At(start-1)]
	})
}

// otherTitles finds the rest of those that end in a word such as Law or Regulations.
func (r reader) otherTitles(found []schemas.Reference) []schemas.Reference {
	return r.titles(found, func(start, head, end int) bool {
		isHeading := r.Text(head) == strings.ToUpper(r.At(head)) && end == head+1
		return r.endsTitle(end) && r.At(start-1) != "this" && !isHeading && !r.isOtherName(head)
	})
}

var (
	otherCodes = prose.SetOf("zip naics sic swift bic ifsc postal post identification country purpose qr")
	lawMakers  = prose.SetOf("eu un us uk council federal previous")
)

// isOtherName is true of "ZIP Code", "Ministry of Law" and "EU Regulations". head is the last word.
func (r reader) isOtherName(head int) bool {
	word, before := r.At(head), r.At(head-1)
	isKindOfLaw := (word == "regulations" || word == "law") && lawMakers[before] && !r.startsWithCapital(head-2)
	return isKindOfLaw || (word == "code" && otherCodes[before]) || (before == "of" && notInstruments[r.At(head-2)])
}

// endsTitle is false where a title goes on, as in "Act No. 5" or "Code of Conduct".
func (r reader) endsTitle(i int) bool {
	isName := r.IsWord(i) && r.HasCapital(i) || prose.StartsWithDigit(r.At(i))
	return !isName && (r.At(i) != "of" && r.At(i) != "on" || !r.HasCapital(i+1))
}

// titles gives the titles that accept takes. It is given a title's first word, its head such as Act, and the word
// after it. No title reaches back into a unit that is found.
func (r reader) titles(found []schemas.Reference, accept func(start, head, end int) bool) []schemas.Reference {
	var titles []schemas.Reference
	floor := 0
	for head := range r.Words {
		floor, found = r.afterUnits(found, head, floor)
		word := r.At(head)
		isHead := instruments[word] || ifDated[word]
		if !isHead || !r.HasCapital(head) || head < floor {
			continue
		}
		start, end := r.titleStart(head, floor), r.afterYear(head+1)
		if start < head && (instruments[word] || end > head+1) && accept(start, head, end) {
			titles = append(titles, schemas.Reference{Span: r.Span(start, end), Type: Act})
			floor = end
		}
	}
	return titles
}

// afterUnits raises floor past the units that end before word i, and gives the references that are still ahead.
func (r reader) afterUnits(found []schemas.Reference, i, floor int) (int, []schemas.Reference) {
	for len(found) > 0 && found[0].End <= r.Words[i].Start {
		if found[0].Type == Unit {
			floor = max(floor, r.wordAt(found[0].End))
		}
		found = found[1:]
	}
	return floor, found
}

func (r reader) startsWithCapital(i int) bool {
	first, _ := utf8.DecodeRuneInString(r.Text(i))
	return unicode.IsUpper(first)
}

// titleStart goes back from a title's head over its capitalised words and its brackets, but not past word floor.
func (r reader) titleStart(head, floor int) int {
	floor = max(floor, head-longestTitle)
	start := head
	for i := head - 1; i >= floor; i-- {
		word := r.At(i)
		switch {
		case word == ")":
			i = r.openingBracket(i, floor)
			if i < floor || !r.HasCapital(i+1) || len(r.At(i+1)) < 2 {
				return start
			}
		case inTitle[word] && !r.HasCapital(i), word == "-" && r.Touches(i):
			if i == head-1 || instruments[r.At(i-1)] || ifDated[r.At(i-1)] {
				return start
			}
		case word == "," && r.isInListOfSubjects(i, floor):
		case r.isInName(i):
			start = i
		default:
			return start
		}
	}
	return start
}

// isInListOfSubjects is true of the comma in "the Corruption, Drug Trafficking and Other Crimes Act". i is the comma.
func (r reader) isInListOfSubjects(i, floor int) bool {
	first := i
	for first > floor && r.startsWithCapital(first-1) {
		first--
	}
	last := r.At(i - 1)
	isOwnName := instruments[last] || ifDated[last] || closers[last] || notInstruments[last] || !r.isTitleCase(i-1)
	return first < i && r.At(first-1) == "the" && !isOwnName && r.Has(and, i+2, i+6)
}

var and = prose.SetOf("and")

// isPossessiveInitials is true of the "UAE’s" before a title.
func isPossessiveInitials(word string) bool {
	owner, _, isPossessive := strings.Cut(strings.ReplaceAll(word, "’", "'"), "'")
	return isPossessive && (owner == strings.ToUpper(owner) || initials.MatchString(owner))
}

// openingBracket gives a word before floor if the bracket opens there, or nowhere.
func (r reader) openingBracket(closing, floor int) int {
	i, depth := closing, 1
	for i >= floor && depth > 0 {
		i--
		switch r.At(i) {
		case "(":
			depth--
		case ")":
			depth++
		}
	}
	return i
}

// afterYear passes over the ", 2009" or "of 1996" of a title.
func (r reader) afterYear(i int) int {
	at := i
	if r.At(at) == "," || r.At(at) == "of" {
		at++
	}
	if year.MatchString(r.At(at)) {
		return at + 1
	}
	return i
}

var (
	closingQuotes   = map[string]string{"‘": "’", "“": "”"}
	introducesTitle = prose.SetOf("titled entitled circular")
	guides          = prose.SetOf("guidelines guidance guideline manual handbook")
)

// quotedTitles finds a title in quotation marks that opens or ends like a guide's, or that follows "titled".
func (r reader) quotedTitles() []schemas.Reference {
	var titles []schemas.Reference
	for open := 0; open < len(r.Words); open++ {
		closing := closingQuotes[r.At(open)]
		if closing == "" || !r.HasCapital(open+1) {
			continue
		}
		end := open + 1
		for end < open+longestTitle && r.At(end) != closing {
			end++
		}
		isTitle := introducesTitle[r.At(open-1)] || r.Has(guides, open, end)
		if r.At(end) == closing && end > open+3 && isTitle && r.HasCapital(r.lastWord(end)) && r.At(end+1) != "means" {
			titles = append(titles, schemas.Reference{Span: r.Span(open+1, end), Type: Act})
			open = end
		}
	}
	return titles
}

// lastWord gives the last word before end that is no mark of punctuation.
func (r reader) lastWord(end int) int {
	for end > 1 && !r.IsWord(end-1) {
		end--
	}
	return end - 1
}

// withoutActNumbers leaves out the "(18 of 2013)" after a title, which names the same act again.
func (r reader) withoutActNumbers(found []schemas.Reference) []schemas.Reference {
	var kept []schemas.Reference
	for _, ref := range found {
		last := len(kept) - 1
		followsTitle := last >= 0 && kept[last].Type == Act && ref.Start-kept[last].End <= len(" (")
		number := ""
		if ref.Type == Act {
			number = actNumber.FindString(string(r.text[ref.Start:ref.End]))
		}
		if strings.HasSuffix(number, ")") && utf8.RuneCountInString(number) < ref.End-ref.Start {
			ref.End -= utf8.RuneCountInString(number)
		} else if number != "" && followsTitle {
			continue
		}
		kept = append(kept, ref)
	}
	return kept
}

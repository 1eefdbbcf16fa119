package document

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"regstream/internal/document/tree"
	"regstream/internal/text/chars"
	"regstream/internal/text/marker"
	"regstream/schemas"
)

// A running header repeats itself, or a heading of the text. The tree also goes by where a line is printed, and so can
// leave out a caption at the top of a page. A line that it left out comes back as a note if its wording is its own.

// wording counts words, and pairs of words in a row.
type wording map[[2]string]int

// wordsOf gives a text's words in lower case, without figures and without such as "iv", which may number a page.
func wordsOf(text string) (words []string) {
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) }) {
		if strings.Trim(word, "ivx") != "" {
			words = append(words, strings.ToLower(word))
		}
	}
	return words
}

// phrasesOf gives a text's words, each with "" after it, and its pairs of words.
func phrasesOf(text string) (phrases [][2]string) {
	const shortestWord = 3 // or it may be a numeral
	words := wordsOf(text)
	for i, word := range words {
		if len(word) >= shortestWord && strings.Trim(word, "ivxl") != "" {
			phrases = append(phrases, [2]string{word})
		}
		if i > 0 {
			phrases = append(phrases, [2]string{words[i-1], word})
		}
	}
	return phrases
}

var citedItems = regexp.MustCompile(`\d(?:\(\w{1,4}\))+`)

// phrases leaves out the items of a citation such as 164.3(a)(ii), with which a header may name its page.
func (l pageLine) phrases() [][2]string { return phrasesOf(citedItems.ReplaceAllString(l.text, " ")) }

// rescue takes the lines that are in no clause, in order.
func (v *Version) rescue(omitted []pageLine) {
	uses := wording{}
	for _, l := range omitted {
		for _, phrase := range l.phrases() {
			uses[phrase]++
		}
	}
	isOwn := func(phrase [2]string) bool { return uses[phrase] == 1 }
	omitted = slices.DeleteFunc(omitted, func(l pageLine) bool { return !slices.ContainsFunc(l.phrases(), isOwn) })
	if len(omitted) == 0 {
		return
	}
	for i := range v.Clauses {
		for _, phrase := range phrasesOf(v.Clauses[i].Text) {
			delete(uses, phrase)
		}
	}
	var notes []Clause
	for _, l := range omitted {
		own := slices.DeleteFunc(l.phrases(), func(phrase [2]string) bool { return !isOwn(phrase) })
		_, isPageNumber := marker.ReadPageNumber(l.text)
		if len(own) == 0 || isPageNumber {
			continue
		}
		part := schemas.Part{PageNumber: l.page, Span: l.Span}
		note := tree.Clause{Role: schemas.RoleNote, Text: chars.OneLine(l.text), Parts: []schemas.Part{part}}
		hasOwnWord := slices.ContainsFunc(own, func(phrase [2]string) bool { return phrase[1] == "" })
		notes = append(notes, Clause{Clause: note, Stray: !hasOwnWord})
	}
	v.insertNotes(notes)
}

// insertNotes puts each note under the clause that comes before it on the pages.
func (v *Version) insertNotes(notes []Clause) {
	all := make([]Clause, 0, len(v.Clauses)+len(notes))
	places := make([]int, len(v.Clauses))
	last := tree.NoParent
	addNotesWhile := func(isDue func(note schemas.Part) bool) {
		for ; len(notes) > 0 && isDue(notes[0].Parts[0]); notes = notes[1:] {
			note := notes[0]
			note.Parent = last
			if last != tree.NoParent {
				note.Citation, note.MissingBefore = all[last].Citation, all[last].MissingBefore
			}
			all = append(all, note)
		}
	}
	for i, c := range v.Clauses {
		addNotesWhile(func(note schemas.Part) bool {
			order := cmp.Or(note.PageNumber-c.Parts[0].PageNumber, note.Start-c.Parts[0].Start)
			return order < 0 || c.Translation || c.Role == schemas.RoleFootnote
		})
		if c.Parent != tree.NoParent {
			c.Parent = places[c.Parent]
		}
		last = len(all)
		places[i] = last
		all = append(all, c)
	}
	addNotesWhile(func(schemas.Part) bool { return true })
	v.Clauses = all
}

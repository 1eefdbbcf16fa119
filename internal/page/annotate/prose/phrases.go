package prose

import "strings"

// Set is a set of words in lower case.
type Set map[string]bool

// SetOf takes words with blanks between them.
func SetOf(words string) Set {
	set := Set{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// Phrases is a list of phrases in lower case.
type Phrases struct{ byFirstWord, byLastWord map[string][][]string }

// PhrasesOf takes phrases with commas between them.
func PhrasesOf(list string) Phrases {
	p := Phrases{byFirstWord: map[string][][]string{}, byLastWord: map[string][][]string{}}
	for phrase := range strings.SplitSeq(list, ",") {
		words := strings.Fields(phrase)
		first, last := words[0], words[len(words)-1]
		p.byFirstWord[first] = append(p.byFirstWord[first], words)
		p.byLastWord[last] = append(p.byLastWord[last], words)
	}
	return p
}

// Starting gives the length of the longest phrase that starts at word i, or 0.
func (w Words) Starting(p Phrases, i int) (length int) {
	for _, phrase := range p.byFirstWord[w.At(i)] {
		if w.reads(phrase, i) {
			length = max(length, len(phrase))
		}
	}
	return length
}

// Ending gives the length of the longest phrase that ends just before word i, or 0.
func (w Words) Ending(p Phrases, i int) (length int) {
	for _, phrase := range p.byLastWord[w.At(i-1)] {
		if w.reads(phrase, i-len(phrase)) {
			length = max(length, len(phrase))
		}
	}
	return length
}

// HasPhrase reports whether one of the phrases starts at a word from start up to end.
func (w Words) HasPhrase(p Phrases, start, end int) bool {
	for i := max(start, 0); i < min(end, len(w)); i++ {
		if w.Starting(p, i) > 0 {
			return true
		}
	}
	return false
}

func (w Words) reads(phrase []string, start int) bool {
	for i, word := range phrase {
		if w.At(start+i) != word {
			return false
		}
	}
	return true
}

package passage

import (
	"strings"
	"unicode"

	"regstream/internal/text/chars"
)

var (
	// These keep their hyphen, and the endings lose it, whatever the document says of the halves.
	prefixes = wordSet("anti cross non self semi quasi well third e")
	endings  = wordSet(`able ably age al ance ances ant ants ate ated ation ations ed ence er ers es ing ings ion
		ions ise ised ity ive ize less ly ment ments ness or ors ship sion ted ter ting tion tions ure`)
)

// Dictionary knows the words of a language.
type Dictionary interface {
	// IsWord takes a word in lower case.
	IsWord(word string) bool
}

// Words knows a document's own words, which say whether a hyphen at a line's end is part of one.
type Words struct {
	seen       map[string]bool // the words, and each pair that a hyphen joins
	dictionary Dictionary      // for where the document gives no hint. It may be nil
}

func newWords(sheets []*sheet, dictionary Dictionary) *Words {
	w := &Words{seen: map[string]bool{}, dictionary: dictionary}
	isSeparator := func(r rune) bool { return !unicode.IsLetter(r) && r != '-' }
	for _, s := range sheets {
		isHalf := false // the line before ends in a hyphen
		for _, line := range s.lines {
			for word := range strings.FieldsFuncSeq(strings.ToLower(line.Text), isSeparator) {
				if !isHalf && !strings.HasSuffix(word, "-") && !w.seen[word] {
					w.add(word)
				}
				isHalf = false
			}
			isHalf = isHyphen(lastRune(line.Text))
		}
	}
	return w
}

func (w *Words) add(word string) {
	w.seen[word] = true
	pieces := strings.Split(word, "-")
	for i, piece := range pieces {
		w.seen[piece] = true
		if i > 0 {
			w.seen[pieces[i-1]+"-"+piece] = true
		}
	}
}

// knows reports whether the document or the dictionary has a word, which is in lower case.
func (w *Words) knows(word string) bool {
	return w.seen[word] || (w.dictionary != nil && w.dictionary.IsWord(word))
}

func isHyphen(r rune) bool { return r == '-' || r == '‐' || r == '\u00ad' }

// Run is a stretch of a joined text that has a code point for each of its page's.
type Run struct {
	At         int // its first code point in the joined text
	PageNumber int
	Start      int // its first code point in the page's text
}

// joiner builds a text, and notes where it came from.
type joiner struct {
	text   strings.Builder
	length int // in code points
	runs   []Run
}

func (j *joiner) write(r rune, page, offset int) {
	last := len(j.runs) - 1
	if last < 0 || j.runs[last].PageNumber != page || j.runs[last].Start+j.length-j.runs[last].At != offset {
		j.runs = append(j.runs, Run{At: j.length, PageNumber: page, Start: offset})
	}
	j.text.WriteRune(r)
	j.length++
}

// Join gives lines as one, with single spaces, broken words mended and ligatures spelt out.
func (w *Words) Join(lines []*Line) (string, []Run) {
	var j joiner
	spaced := false
	for i, line := range lines {
		text, joint := line.Text, " "
		if i+1 < len(lines) {
			text, joint = w.ending(line, lines[i+1])
		}
		page, offset := line.Page.PageNumber, line.Start-1
		for _, r := range text {
			offset++
			switch {
			case chars.IsZeroWidth(r) || r == '\u00ad':
				continue
			case r == ' ' || ((r < ' ' || r > '~') && chars.IsBlank(r)):
				spaced = true
				continue
			case spaced && j.length > 0:
				j.write(' ', page, offset-1)
			}
			spaced = false
			j.writePlain(r, page, offset)
		}
		spaced = spaced || joint == " "
	}
	return j.text.String(), j.runs
}

func (j *joiner) writePlain(r rune, page, offset int) {
	switch {
	case r < '\ue000':
		j.write(r, page, offset)
	case chars.IsSymbolBullet(r):
		j.write('•', page, offset)
	case chars.Ligature(r) != "":
		for _, letter := range chars.Ligature(r) {
			j.write(letter, page, offset)
		}
	default:
		j.write(r, page, offset)
	}
}

// ending gives a line's text without a hyphen that only breaks a word, and what stands between it and the next.
func (w *Words) ending(line, next *Line) (text, joint string) {
	text = line.Text
	if line.Page == next.Page && line.End == next.Start {
		return text, ""
	}
	hyphen := lastRune(text)
	inOtherCells := line.kind == Row && line.Block != next.Block
	if !isHyphen(hyphen) || inOtherCells {
		return text, " "
	}
	stem := strings.TrimSuffix(text, string(hyphen))
	left := stem[len(strings.TrimRightFunc(stem, unicode.IsLetter)):]
	right := next.Text[:len(next.Text)-len(strings.TrimLeftFunc(next.Text, unicode.IsLetter))]
	switch {
	case hyphen == '\u00ad':
		return stem, ""
	case stem == "" || strings.HasSuffix(stem, " ") || (right == "" && !unicode.IsDigit(firstRune(next.Text))):
		return text, " "
	case left == "" || right == "":
		return text, ""
	case (right == "and" || right == "or") && !w.knows(strings.ToLower(left+right)):
		return text, " " // pre- and post-trade
	case w.keepsHyphen(left, right):
		return text, ""
	}
	return stem, ""
}

func (w *Words) keepsHyphen(left, right string) bool {
	if right != strings.ToLower(right) && !isCapitals(left+right) {
		return true
	}
	left, right = strings.ToLower(left), strings.ToLower(right)
	switch {
	case w.seen[left+right]:
		return false
	case w.seen[left+"-"+right]:
		return true
	case w.knows(left + right):
		return false
	case prefixes[left]:
		return true
	}
	areWords := len(left) > 3 && (len(right) > 3 || right == "up") && w.knows(left) && w.knows(right)
	return areWords && !endings[right]
}

package document

import (
	"slices"
	"strings"
	"unicode"

	"regstream/internal/tagging"
)

var (
	ligatures = map[rune]string{'ﬀ': "ff", 'ﬁ': "fi", 'ﬂ': "fl", 'ﬃ': "ffi", 'ﬄ': "ffl", 'ﬅ': "st", 'ﬆ': "st"}
	// These keep their hyphen, and the endings lose it, whatever a dictionary says of the halves.
	prefixes = strings.Fields("anti cross non self semi quasi well third e")
	endings  = strings.Fields("able ably age al ance ances ant ants ate ated ation ations ed ence er ers es ing ings ion ions ise ised ity ive ize less ly ment ments ness or ors ship sion ted ter ting tion tions ure")
)

// dictionary decides whether a hyphen at a line's end is part of the word.
type dictionary struct {
	seen   map[string]bool // the document's own words, with their hyphens
	isWord func(string) bool
}

func newDictionary(lines []*line, isWord func(string) bool) dictionary {
	d := dictionary{map[string]bool{}, isWord}
	for _, l := range lines {
		for word := range strings.FieldsFuncSeq(strings.ToLower(l.text), func(r rune) bool { return !unicode.IsLetter(r) && r != '-' }) {
			pieces := strings.Split(word, "-")
			for i, piece := range pieces {
				if d.seen[piece] = true; i > 0 {
					d.seen[pieces[i-1]+"-"+piece] = true
				}
			}
		}
	}
	return d
}

// between is what stands between two halves in place of a hyphen and a line break.
func (d dictionary) between(left, right string) string {
	capital := right != strings.ToLower(right) && (left != strings.ToUpper(left) || right != strings.ToUpper(right))
	switch left, right = strings.ToLower(left), strings.ToLower(right); {
	case capital, d.seen[left+"-"+right] && !d.seen[left+right]:
		return "-"
	case d.seen[left+right], d.isWord(left + right):
		return ""
	case right == "and" || right == "or":
		return "- " // pre- and post-trade
	case slices.Contains(prefixes, left), len(left) > 2 && !slices.Contains(endings, right) && (len(right) > 3 || right == "up") && d.isWord(left) && d.isWord(right):
		return "-"
	}
	return ""
}

// clean gives lines as one, and the offset on its page that each code point came from.
func clean(lines []*line, words dictionary) (string, []int) {
	var text []rune
	var origins []int
	add := func(piece string, origin int) {
		for _, r := range piece {
			text, origins = append(text, r), append(origins, origin)
		}
	}
	for _, l := range lines {
		own, spaced := []rune(blankMarks(l.text)), true
		if n := len(text) - 1; n > 0 && strings.ContainsRune("-‐\u00ad", text[n]) && text[n-1] != ' ' {
			left, right, hyphen := lettersBefore(text[:n]), lettersAfter(own), text[n]
			joint := "-"
			switch {
			case hyphen == '\u00ad':
				joint = ""
			case left != "" && right != "":
				joint = words.between(left, right)
			case !unicode.IsLetter(own[0]) && !unicode.IsDigit(own[0]):
				joint = "- "
			}
			origin := origins[n]
			text, origins, spaced = text[:n], origins[:n], false
			add(joint, origin)
		}
		for i, r := range own {
			switch {
			case tagging.IsBlank(r):
				spaced = true
				continue
			case r == '\u200b' || r == '\ufeff' || (r == '\u00ad' && i < len(own)-1):
				continue
			case spaced && len(text) > 0 && text[len(text)-1] != ' ':
				add(" ", l.Start+i)
			}
			if spaced = false; unicode.Is(unicode.Co, r) { // a symbol font's bullet
				add("•", l.Start+i)
			} else if r >= 'ﬀ' && ligatures[r] != "" {
				add(ligatures[r], l.Start+i)
			} else {
				text, origins = append(text, r), append(origins, l.Start+i)
			}
		}
	}
	return string(text), origins
}

// blankMarks puts spaces in the place of amendment marks, so that offsets stay.
func blankMarks(text string) string {
	if !strings.ContainsAny(text, "▼►◄") {
		return text
	}
	return amendmentMark.ReplaceAllStringFunc(text, func(mark string) string { return strings.Repeat(" ", len([]rune(mark))) })
}

func lettersBefore(text []rune) string {
	start := len(text)
	for start > 0 && unicode.IsLetter(text[start-1]) {
		start--
	}
	return string(text[start:])
}

func lettersAfter(text []rune) string {
	end := 0
	for end < len(text) && unicode.IsLetter(text[end]) {
		end++
	}
	return string(text[:end])
}

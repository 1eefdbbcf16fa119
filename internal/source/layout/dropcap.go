package layout

import (
	"slices"
	"unicode"
	"unicode/utf8"
)

// joinDropCaps makes one word of a large initial and the letters that it starts, which may be drawn far apart.
func (s *sheet) joinDropCaps() {
	const smallestInitial, mostInitials = 16, 50
	initials := 0
	for i := 0; i < len(s.words) && initials < mostInitials; i++ {
		initial := s.words[i]
		if initial.Size < smallestInitial || utf8.RuneCountInString(initial.Text) != 1 {
			continue
		}
		initials++
		first := -1 // of the words beside it
		for j, word := range s.words {
			if standsBeside(initial, word) && (first < 0 || word.Top < s.words[first].Top) {
				first = j
			}
		}
		if first < 0 || !isDropCap(initial, s.words[first]) {
			continue
		}
		rest := &s.words[first]
		rest.Text = initial.Text + rest.Text
		rest.Left = initial.Left
		rest.Joined, rest.Seam = false, 0
		s.words = slices.Delete(s.words, i, i+1)
	}
}

func standsBeside(initial, word Word) bool {
	gap := (word.Left - initial.Right) / word.Size
	isLevel := word.Middle() > initial.Top && word.Middle() < initial.Bottom
	return initial.Size > 1.8*word.Size && gap > -0.5 && gap < 1 && isLevel
}

// isDropCap is false of "A" and "I", which may be words, unless the file has no space after them.
func isDropCap(initial, rest Word) bool {
	letter, _ := utf8.DecodeRuneInString(initial.Text)
	isOwnWord := (letter == 'A' || letter == 'I') && !rest.Joined
	return unicode.IsUpper(letter) && startsLower(rest.Text) && !isOwnWord
}

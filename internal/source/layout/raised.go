package layout

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"regstream/internal/source/flow"
)

var (
	// A footnote's label, or several with commas between them.
	footnoteLabel = regexp.MustCompile(`^[(\[]?((?:\d{1,4}[a-z]?|[*†‡§#]{1,3}|[a-z]|[ivx]{1,5})(?:,\d{1,4})*)[)\]]?,?$`)
	// What a raised number is a power of: a figure, a unit, a variable or a bracket with a sum in it.
	powerBase = regexp.MustCompile(`(?:[\d₀-₉]|(?:^|[^\pL])(?:\pL|[kcdmµμ]m|ft|in|yd|mi|sec)|[+×*/^=].*\))$`)
	// A unit of length or of acceleration, which is squared or cubed whatever the page's footnotes are.
	length = regexp.MustCompile(`(?:^|[^\pL])(?:[kcdm]?m|ft|yd|m/s)$`)
	// Those symbols are left out that are also words, which a paragraph's number may stand before.
	nuclide = regexp.MustCompile(`^(?:3H|\d{2,3}m?(?:[CFHIKNOPSUY]|Am|Ba|C[adfmors]|Fe|Ga|Ir|Kr|Lu|Mo|N[aip]|P[bou]|` +
		`R[anu]|S[er]|T[chl]|Xe))(?:[,;.)]|$)`)
)

// readRaised decides what each raised word is: a paragraph's or a footnote's own number, a footnote mark, or a
// superscript. It also writes the subscripts.
func (s *sheet) readRaised() {
	if !slices.ContainsFunc(s.words, Word.isScript) {
		return
	}
	s.unstack()
	s.returnStrays()
	s.closeUp()
	s.bracketPowers()
	footnotes := s.footnoteLabels()
	for i := range s.words {
		word := &s.words[i]
		if word.Lowered {
			word.Text = strings.Map(flow.Subscript, word.Text)
		}
		if !word.Raised {
			continue
		}
		if s.isBracketed(i) {
			word.Joined = true
			s.words[i+1].Joined = true
		}
		match := footnoteLabel.FindStringSubmatch(word.Text)
		opensLine := s.opensLine(i) || s.isBracketed(i) && s.opensLine(i-1)
		isInsertion := i+1 < len(s.words) && strings.HasPrefix(s.words[i+1].Text, "[")
		switch {
		case i > 0 && word.stacked || match != nil && s.isMassNumber(i, footnotes):
			word.Text = superscript(s.words[max(i-1, 0)].Text, word.Text)
		case match != nil && (isInsertion || !opensLine && s.isMark(i, match[1], footnotes)):
			s.leaveOutMark(i, match[1])
		case s.opensLine(i) && i+1 < len(s.words):
			isNumber := unicode.IsDigit([]rune(word.Text + " ")[0]) || match != nil
			s.words[i+1].Joined = s.words[i+1].Joined && !isNumber
		case !opensLine && word.Joined:
			word.Text = superscript(s.words[i-1].Text, word.Text)
		}
	}
}

// unstack puts a superscript and a subscript that stand one over the other side by side, whichever was drawn first.
// The subscript comes first after a word, as in x₁², and last before one, as in ²³⁵₉₂U.
func (s *sheet) unstack() {
	for i := 1; i < len(s.words); i++ {
		first, second := &s.words[i-1], &s.words[i]
		both := first.Intersection(second.Box)
		isPair := first.Raised && second.Lowered || first.Lowered && second.Raised
		if !isPair || both.Width() < min(first.Width(), second.Width())/2 || both.Height() <= 0 {
			continue
		}
		whole := first.Union(second.Box)
		followsWord := i > 1 && math.Abs(whole.Left-s.words[i-2].Right) < 0.15*s.words[i-2].Size
		if first.Raised == followsWord {
			*first, *second = *second, *first
		}
		first.Box, second.Box = whole, whole
		first.Right, second.Left = whole.centre(), whole.centre()
		first.Joined, second.Joined = followsWord, true
		first.stacked, second.stacked = true, true
	}
}

// bracketPowers writes each power that has a power of its own as in 2^(10³), and leaves it raised no more.
func (s *sheet) bracketPowers() {
	for start := 1; start < len(s.words); start++ {
		if !s.words[start].Raised || !s.words[start].Joined || s.words[start-1].Raised || s.opensLine(start) {
			continue
		}
		end := start + 1
		for end < len(s.words) && s.words[end].Raised && !s.opensLine(end) {
			end++
		}
		power := s.words[start:end]
		inner := slices.IndexFunc(power, func(w Word) bool { return w.Nested })
		if inner < 1 || !flow.IsPowerOfPower(power[inner-1].Text, power[inner].Text) {
			continue
		}
		for i := range power {
			if power[i].Nested && i > 0 {
				power[i].Text = superscript(power[i-1].Text, power[i].Text)
				power[i].Joined = true
			}
			power[i].Raised = false
		}
		power[0].Text = "^(" + power[0].Text
		power[len(power)-1].Text += ")"
	}
}

// isMassNumber reports whether a raised number belongs to the element after it, as in ²³⁵U.
func (s *sheet) isMassNumber(index int, footnotes map[string]float64) bool {
	word := s.words[index]
	if word.Joined && !s.opensLine(index) || index+1 == len(s.words) || !s.words[index+1].Joined {
		return false
	}
	isCalled := footnotes[word.Text] > word.Bottom
	return !isCalled && nuclide.MatchString(word.Text+s.words[index+1].Text)
}

// returnStrays puts each raised or lowered word that was not drawn after the word on its left there, with the rest of
// its line. Some programs draw a footnote before its mark, and some draw all the marks last.
func (s *sheet) returnStrays() {
	const mostStrays = 200
	strays := 0
	for i := 0; i < len(s.words) && strays < mostStrays; i++ {
		start := i
		if s.isBracketed(i) && s.words[i-1].Text == "(" {
			start--
		}
		if !s.words[i].isScript() || !s.opensLine(start) {
			continue
		}
		strays++
		first := s.words[start]
		host := s.hostOf(first)
		end := i + 1
		for end < len(s.words) && !s.opensLine(end) {
			end++
		}
		if host < 0 || start <= host && host < end {
			continue
		}
		piece := slices.Clone(s.words[start:end])
		piece[0].Joined = first.Left-s.words[host].Right < 0.15*s.words[host].Size
		if host > start {
			host -= len(piece)
			i = start - 1 // the words after the piece move up
		}
		s.words = slices.Insert(slices.Delete(s.words, start, end), host+1, piece...)
		s.sortAfter(host, len(piece))
	}
}

// sortAfter puts the words that were moved to a host in order with those of its line that stand among them.
func (s *sheet) sortAfter(host, moved int) {
	end := host + 1 + moved
	first, last := s.words[host], s.words[end-1]
	isAmong := func(word Word) bool {
		isBetween := word.Left > first.Left && word.Left < last.Left
		return isBetween && beside(word.Middle(), word.Size, last.Middle(), last.Size)
	}
	for end < len(s.words) && isAmong(s.words[end]) {
		end++
	}
	if end > host+1+moved {
		slices.SortStableFunc(s.words[host+1:end], func(a, b Word) int { return cmp.Compare(a.Left, b.Left) })
	}
}

// hostOf gives the index of the nearest word that another follows on from, or -1.
func (s *sheet) hostOf(stray Word) int {
	host := -1
	for i, word := range s.words {
		if word.Left < stray.Left && followsOn(word, stray) && (host < 0 || word.Left > s.words[host].Left) {
			host = i
		}
	}
	return host
}

// closeUp joins raised and lowered words to those that they touch. A change of baseline is often given as a space.
func (s *sheet) closeUp() {
	for i := 1; i < len(s.words); i++ {
		last, next := s.words[i-1], &s.words[i]
		if (last.isScript() || next.isScript()) && !s.opensLine(i) {
			next.Joined = next.Joined || next.Left-last.Right < touching*max(last.Size, next.Size)
		}
	}
}

// opensLine reports whether a word has none just before it.
func (s *sheet) opensLine(index int) bool {
	return index == 0 || !followsOn(s.words[index-1], s.words[index])
}

// isBracketed reports whether a word has brackets of its own around it, as a mark has in the EU's Official Journal.
func (s *sheet) isBracketed(index int) bool {
	if index == 0 || index+1 == len(s.words) {
		return false
	}
	return strings.HasSuffix(s.words[index-1].Text, "(") && strings.HasPrefix(s.words[index+1].Text, ")")
}

// footnoteLabels gives the labels that open a line in small print, or that are raised there, and how far down the
// lowest of each is.
func (s *sheet) footnoteLabels() map[string]float64 {
	usual := mainFont(s.words).Size
	labels := map[string]float64{}
	for i, word := range s.words {
		opens := s.opensLine(i) || s.isBracketed(i) && s.opensLine(i-1)
		if !opens || !word.Raised && word.Size > 0.95*usual {
			continue
		}
		if match := footnoteLabel.FindStringSubmatch(strings.TrimSuffix(word.Text, ".")); match != nil {
			labels[match[1]] = word.Top
		}
	}
	return labels
}

// isMark takes a raised word in a line, which looks like a label. One that could be a power needs its footnote.
func (s *sheet) isMark(index int, label string, footnotes map[string]float64) bool {
	word, before := s.words[index], s.words[index-1]
	top, found := footnotes[label]
	hasFootnote := found && top > word.Bottom
	first, _ := utf8.DecodeRuneInString(label)
	switch {
	case before.mark != "" || s.isBracketed(index):
		return true
	case unicode.IsLetter(first):
		return isLetterMark(before.Text, label, hasFootnote)
	case !unicode.IsDigit(first):
		return true
	case before.Raised: // after the minus of a power
		return false
	case index+1 < len(s.words) && strings.IndexAny(s.words[index+1].Text, "/⁄") == 0: // a fraction
		return false
	case (label == "2" || label == "3") && length.MatchString(before.Text):
		return false
	case !word.Joined || !powerBase.MatchString(before.Text):
		return true
	}
	return hasFootnote && !s.hasSureMark(label)
}

// isLetterMark takes a raised letter or roman numeral. An endnote, which is often roman, is not on its mark's page.
func isLetterMark(before, label string, hasFootnote bool) bool {
	isOrdinal := label == "e" || label == "o"
	if !powerBase.MatchString(before) {
		return hasFootnote || !isOrdinal
	}
	last, _ := utf8.DecodeLastRuneInString(before)
	isEndnote := unicode.IsDigit(last) && label != "x" && strings.Trim(label, "ivx") == ""
	return !isOrdinal && (hasFootnote || isEndnote)
}

// hasSureMark reports whether a footnote is called from after a word, so that the same number elsewhere is a power.
func (s *sheet) hasSureMark(label string) bool {
	for i := 1; i < len(s.words); i++ {
		word := s.words[i]
		isLabel := word.mark == label || word.Raised && word.Text == label
		if isLabel && !s.opensLine(i) && !s.isBracketed(i) && !powerBase.MatchString(s.words[i-1].Text) {
			return true
		}
	}
	return false
}

func (s *sheet) leaveOutMark(index int, label string) {
	if s.isBracketed(index) {
		before, after := &s.words[index-1], &s.words[index+1]
		before.Text = strings.TrimSuffix(before.Text, "(")
		after.Text = strings.TrimPrefix(after.Text, ")")
	}
	s.words[index].Text = ""
	s.words[index].mark = label
}

// superscript writes a power as the other readers do, so that 10⁶ doesn't become another number.
func superscript(before, text string) string {
	last, _ := utf8.DecodeLastRuneInString(before)
	if power := flow.Caret(text, last); power != "" {
		return power
	}
	var out []rune
	for _, char := range text {
		last = flow.Superscript(char, last)
		out = append(out, last)
	}
	return string(out)
}

// withFootnotes tags the small print at the foot of a page or a column, from a paragraph that starts with a label.
func withFootnotes(paragraphs []paragraph) []paragraph {
	var out []paragraph
	size := 0.0 // of the largest text with a mark in it
	called := map[string]bool{}
	inFootnote := false
	for i, p := range paragraphs {
		first := p.lines[0]
		switch {
		case p.cell != nil:
			inFootnote = false
		case first.size < 0.97*size && called[first.label()]:
			inFootnote = true
		case inFootnote:
			above := paragraphs[i-1].lines[len(paragraphs[i-1].lines)-1]
			step := first.level - above.level
			inFootnote = step > 0 && step < 1.7*first.size && first.size < 1.05*above.size
		}
		if inFootnote {
			out = append(out, footnotesIn(p, called)...)
			continue
		}
		out = append(out, p)
		for _, l := range p.lines {
			for _, word := range l.words {
				for _, label := range word.labels() {
					called[label] = true
					size = max(size, l.size)
				}
			}
		}
	}
	return out
}

// footnotesIn starts a paragraph at each line that opens with a label, and takes those labels from called.
func footnotesIn(p paragraph, called map[string]bool) []paragraph {
	var out []paragraph
	gap := p.gap
	for i, l := range p.lines {
		label := l.label()
		if i == 0 || called[label] {
			out = append(out, paragraph{gap: gap, tag: "footnote"})
			delete(called, label)
			gap = nextLine
		}
		out[len(out)-1].lines = append(out[len(out)-1].lines, l)
	}
	return out
}

// label is the footnote's label that a line may start with, or "".
func (l line) label() string {
	first, _, _ := strings.Cut(l.text(), " ")
	if match := footnoteLabel.FindStringSubmatch(strings.TrimSuffix(first, ".")); match != nil {
		return match[1]
	}
	return ""
}

// labels lists the footnotes that a mark calls.
func (w Word) labels() []string {
	if w.mark == "" {
		return nil
	}
	return strings.Split(w.mark, ",")
}

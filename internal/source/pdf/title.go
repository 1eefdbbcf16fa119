package pdf

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"regstream/internal/text/marker"
	"regstream/schemas"
)

const (
	frontPages   = 3   // in which a file's own title must be found
	longestTitle = 480 // bytes
)

var (
	// Programs leave such titles in files.
	fileName = regexp.MustCompile(`(?i)^microsoft \w+ -|\.[a-z]{3,4}$|^\S*$|^untitled|\\`)
	// instrument is what the title of a law or of guidance calls it.
	instrument = regexp.MustCompile(`(?i)\b(?:act|bill|law|loi|ordinance|decree|order|regulations?|rules?|rulebook|` +
		`directives?|directions?|decision|circular|notice|guidelines?|guidance|guide|code|standards?|principles|` +
		`policy|manual|framework|advisory|conditions|instructions|statutes|handbook|report|faqs?)\b`)
	// issuer is the name of who made it.
	issuer = regexp.MustCompile(`(?i)^(?:the )?(?:ministry|parliament|department|government|office) of\b`)
	// labelledLine is a title that the page labels as one.
	labelledLine = regexp.MustCompile(`(?m)^(?:\d\.\s)?(?:Title|Sub(?:ject)?)(?:\s?:\s+|\t)` +
		`(\S.{8,200}(?:\n[^\n\d\t][^\n\t]{0,200}$){0,2}(?:\n[^\n\d\t][^\n\t]{0,40}$){0,3})`)
	// longTitle is how a bill describes itself.
	longTitle = regexp.MustCompile(`(?i)\ban\s+(?:act|ordinance)\s+(?:relating|concerning|to)\s[^;.]{8,300}`)
	sentence  = regexp.MustCompile(`\b(?:shall|must|may|should|is|are)\b.*[.:;]$`)
	// afterword follows a title, and is no part of it.
	afterword = regexp.MustCompile(`(?i)\s*\(?(?:text with eea relevance|arrangement of (?:sections|clauses))\)?\.?$`)
	// A title neither starts nor ends with a word that links its parts.
	linkAtEnd   = regexp.MustCompile(`(?i)(?:^| )(?:of|on|for|to|and|the|in)$`)
	linkAtStart = regexp.MustCompile(`(?i)^(?:of|on|for|and) `)
	// masthead is what stands in large print above a title.
	masthead = regexp.MustCompile(`(?i)^(?:table of )?contents\b|\bgazette\b|^official journal|^federal register|` +
		`^arrangement of|^(?:an )?(?:act|bill)$|^(?:part|chapter) \w+$`)
)

// title is the file's own if the first pages bear it out, and else what they state or show as their title.
func title(own string, pages []schemas.Page) string {
	own = strings.Join(strings.Fields(strings.ToValidUTF8(own, "")), " ")
	f := front(pages[:min(len(pages), frontPages)])
	if fileName.MatchString(own) {
		own = ""
	}
	if own != "" && len(own) <= longestTitle && isPrintedIn(own, f) {
		return afterword.ReplaceAllString(own, "")
	}
	if stated := f.statedTitle(); stated != "" && len(stated) <= longestTitle {
		return stated
	}
	shown := afterword.ReplaceAllString(f.shownTitle(own), "")
	short := f.shortTitle()
	switch {
	case short == "":
		return cmp.Or(f.measure(), shown)
	case !longTitle.MatchString(shown) && isPrintedIn(short, front{{Text: shown}}):
		return shown
	}
	return short
}

// shownTitle takes the title to give if the pages are all but empty.
func (f front) shownTitle(otherwise string) string {
	for i, page := range f {
		if stated := labelledTitle(page); stated != "" {
			return stated
		}
		printed := printedTitle(page)
		// A letter's subject is on its second page if the addressees fill the first.
		if isKindAlone(printed) && i+1 < len(f) {
			printed = cmp.Or(labelledTitle(f[i+1]), printed)
		}
		if printed != "" {
			return printed
		}
		if len(page.Text) > fewLetters { // it is no bare cover
			return strings.Join(strings.Fields(longTitle.FindString(page.Text)), " ")
		}
	}
	return otherwise
}

func labelledTitle(page schemas.Page) string {
	match := labelledLine.FindStringSubmatch(page.Text)
	if match == nil {
		return ""
	}
	return strings.Join(strings.Fields(match[1]), " ")
}

// isKindAlone reports whether a heading says little more than "Circular".
func isKindAlone(heading string) bool {
	return len(strings.Fields(heading)) <= 3 && instrument.MatchString(heading)
}

func longWords(text string) []string {
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) })
	return slices.DeleteFunc(words, func(word string) bool { return len(word) < 3 })
}

// isPrintedIn reports whether nearly all the words of a title are on some pages, and some of them side by side.
func isPrintedIn(title string, pages []schemas.Page) bool {
	var printed []string
	for _, page := range pages {
		printed = append(printed, longWords(page.Text)...)
	}
	text := " " + strings.Join(printed, " ") + " "
	words := longWords(title)
	found, pairs := 0, 0
	for i, word := range words {
		if strings.Contains(text, " "+word) {
			found++
		}
		if i > 0 && (strings.Contains(text, " "+words[i-1]+" "+word) || strings.Contains(text, word+" "+words[i-1])) {
			pairs++
		}
	}
	return len(words) > 0 && 5*found > 4*len(words)-len(words)/6 && 2*pairs >= len(words)-1
}

// heading is blocks in a row that are set alike.
type heading struct {
	text   string
	first  schemas.Block
	bottom float64
}

// printedTitle is the most prominent text of a page, or "" if none stands out.
func printedTitle(page schemas.Page) string {
	usual := usualSize(page)
	all := headings(page)
	best := -1
	var bestScore float64
	for i, h := range all {
		if score := h.prominence(page, usual); score > bestScore {
			best, bestScore = i, score
		}
	}
	if best < 0 {
		return ""
	}
	// A title may change its font in the middle, as in "Circular 5" and "on outsourcing".
	first, last := best, best
	if first > 0 && all[first].continues(all[first-1]) {
		first--
	}
	for last+1 < len(all) && all[last+1].continues(all[last]) {
		last++
	}
	text := all[first].text
	for _, h := range all[first+1 : last+1] {
		if len(text)+len(h.text) < longestTitle {
			text += " " + h.text
		}
	}
	return text
}

func (h heading) continues(above heading) bool {
	isNear := h.first.BBox[1] >= above.first.BBox[1] && h.first.BBox[1]-above.bottom < 3*h.first.FontSize
	isLinked := unicode.IsLower([]rune(h.text)[0]) || linkAtStart.MatchString(h.text) ||
		linkAtEnd.MatchString(above.text)
	isOther := sentence.MatchString(h.text) || strings.Contains(h.text, "www.")
	return isNear && isLinked && !isOther
}

func headings(page schemas.Page) []heading {
	text := []rune(page.Text)
	var all []heading
	for _, block := range page.Blocks {
		own := strings.Join(strings.Fields(string(text[block.Start:block.End])), " ")
		if len(all) > 0 && all[len(all)-1].goesOnIn(block, own, page) {
			last := &all[len(all)-1]
			last.text += " " + own
			last.bottom = block.BBox[3]
			continue
		}
		all = append(all, heading{text: own, first: block, bottom: block.BBox[3]})
	}
	return all
}

func (h heading) goesOnIn(block schemas.Block, text string, page schemas.Page) bool {
	size := h.first.FontSize
	setAlike := block.FontSize == size && block.Bold == h.first.Bold && block.Font == h.first.Font
	gap := block.BBox[1] - h.bottom
	linesUp := isCentred(block, page) == isCentred(h.first, page) || block.BBox[0] == h.first.BBox[0] ||
		linkAtEnd.MatchString(h.text)
	isNumbered := unicode.IsDigit(rune(text[0])) && strings.Contains(text[:min(len(text), 4)], ".")
	return setAlike && linesUp && gap > -size/2 && gap < 1.5*size && !isNumbered && !masthead.MatchString(text) &&
		len(h.text)+len(text) < longestTitle
}

func isCentred(block schemas.Block, page schemas.Page) bool {
	offset := block.BBox[0] + block.BBox[2] - page.Width
	return max(offset, -offset) < 0.06*page.Width
}

// prominence is 0 for what can't be a title.
func (h heading) prominence(page schemas.Page, usual float64) float64 {
	block := h.first
	words := len(longWords(h.text))
	isCapitals := h.text == strings.ToUpper(h.text)
	names := instrument.MatchString(h.text)
	standsOut := block.Bold || isCapitals || block.FontSize > 1.1*usual || len(page.Blocks) < 12 && len(page.Text) < 700
	isAside := block.Note != "" || block.Tag != "" || masthead.MatchString(h.text)
	isProvision := marker.Opens(h.text) || sentence.MatchString(h.text) && !block.Bold
	isOneWord := words < 2 || !strings.Contains(h.text, " ")
	if !standsOut || isAside || isProvision || isOneWord || len(h.text) > longestTitle {
		return 0
	}
	score := min(block.FontSize/usual, 2.5) * (1.3 - block.BBox[1]/page.Height*0.6)
	if block.Bold {
		score *= 1.15
	}
	if names {
		score *= 1.6
	}
	if issuer.MatchString(h.text) {
		score *= 0.5
	}
	if words < 3 {
		score *= 0.75
	}
	return score
}

// usualSize is that of the most text, but no more than running text has.
func usualSize(page schemas.Page) float64 {
	const largestText = 12
	amounts := map[float64]int{}
	usual := float64(largestText)
	for _, block := range page.Blocks {
		amounts[block.FontSize] += block.End - block.Start
		if amounts[block.FontSize] > amounts[usual] {
			usual = block.FontSize
		}
	}
	return min(usual, largestText)
}

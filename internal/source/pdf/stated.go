package pdf

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"regstream/schemas"
)

// This file finds a title by its words, in the kinds of document that don't print it large.

var (
	// The Federal Register's subject stands between a document's numbers and the name of its agency.
	agencyCaption = regexp.MustCompile(`(?m)^AGENC(?:Y|IES): `)
	docketLine    = regexp.MustCompile(`\]$|^RIN\b|^\d+ CFR (?:Parts?|Chapters?|Subtitle) |^Docket |^[^\p{Ll}]+$`)

	// The eCFR's running head has the number and the name. That of the printed CFR has only the title's number.
	onlineCFRHead  = regexp.MustCompile(`(?m)^(\d+ CFR [^\n]+?) \(up to date as of [^\n]*\n([^\n]+)`)
	printedCFRHead = regexp.MustCompile(`\b(\d+ CFR) (?:Ch\.|Subtitle) [^\n]*Edition\)`)
	cfrPart        = regexp.MustCompile(`^PART (\d\S*?) ?— ?(.+)`)
	cfrSection     = regexp.MustCompile(`^§ ?(\d+\.\S+) (\p{Lu}.*?)\.?$`)

	opensCitation = regexp.MustCompile(`This\s(?:[Aa]ct|Ordinance|Law)\s(?:may|shall)\sbe\s`)
	shortTitle    = regexp.MustCompile(`This (?:[Aa]ct|Ordinance|Law) (?:may|shall) be (?:known,? and may be )?` +
		`(?:cited as|known as|called) (?:the )?[‘“"]*(?:[Tt]he )?(\p{Lu}.{3,240}?)(?:[’”"]{2}|[”"]|\.(?: |$))`)
	congress      = regexp.MustCompile(`(?im)^\d+ ?(?:st|n?d|r?d|th) congress\b`)
	measureNumber = regexp.MustCompile(
		`(?m)^Public Law \d+–\d+|\b(?:H\. ?R\.|S\.|[HS]\. ?(?:J\. ?|CON\. ?)?RES\.) ?\d+$`)
	purpose = regexp.MustCompile(`^(?:(?:An Act|AN ACT|A BILL|Joint Resolution) )?` +
		`(To \p{Ll}.+?|\p{Lu}\p{Ll}+ing .+?)\.$`)

	salutation = regexp.MustCompile(`(?i)^(?:dear )?(?:sirs?|madam)(?: ?/ ?(?:dear )?(?:sirs?|madam))?,?$`)
	brokenWord = regexp.MustCompile(`\pL+-\n\pL+`)
)

// front is a document's first pages.
type front []schemas.Page

func (f front) text() string {
	var text strings.Builder
	for _, page := range f {
		text.WriteString(page.Text + "\n")
	}
	return text.String()
}

// oneLine joins printed lines, and the words that their ends have broken.
func (f front) oneLine(text string) string {
	text = brokenWord.ReplaceAllStringFunc(text, func(broken string) string {
		start, rest, _ := strings.Cut(broken, "-\n")
		inCapitals := len(rest) > 1 && rest == strings.ToUpper(rest)
		if unicode.IsLower([]rune(rest)[0]) || inCapitals && f.has(start+rest) {
			return start + rest
		}
		return start + "-" + rest
	})
	return strings.Join(strings.Fields(text), " ")
}

func (f front) has(word string) bool {
	return slices.ContainsFunc(f, func(page schemas.Page) bool {
		return strings.Contains(strings.ToLower(page.Text), strings.ToLower(word))
	})
}

// paragraphs gives those of the first page, without its notes.
func (f front) paragraphs() (all []heading) {
	const mostRead = 200
	text := []rune(f[0].Text)
	for _, block := range f[0].Blocks[:min(len(f[0].Blocks), mostRead)] {
		if block.Note == "" && block.End-block.Start < 4*longestTitle {
			all = append(all, heading{text: f.oneLine(string(text[block.Start:block.End])), first: block})
		}
	}
	return all
}

// statedTitle gives the title of a kind of document that has a set form, or "".
func (f front) statedTitle() string {
	return cmp.Or(f.registerSubject(), f.cfrName(), f.letterSubject())
}

// registerSubject takes the last document that starts on the first page, since only that one can go on to the next.
func (f front) registerSubject() string {
	const mostLines = 8
	captions := agencyCaption.FindAllStringIndex(f[0].Text, -1)
	if captions == nil || !strings.Contains(f.text(), "\nACTION: ") {
		return ""
	}
	lines := strings.Split(strings.TrimSpace(f[0].Text[:captions[len(captions)-1][0]]), "\n")
	start := len(lines)
	for start > max(len(lines)-mostLines, 0) && lines[start-1] != "" && !docketLine.MatchString(lines[start-1]) {
		start--
	}
	return f.oneLine(strings.Join(lines[start:], "\n"))
}

// cfrName names the last part that starts on the first page, or else the last section.
func (f front) cfrName() string {
	if head := onlineCFRHead.FindStringSubmatch(f[0].Text); head != nil {
		return head[1] + ": " + head[2]
	}
	head := printedCFRHead.FindStringSubmatch(f.text())
	if head == nil {
		return ""
	}
	var part, section string
	for _, p := range f.paragraphs() {
		if found := cfrPart.FindStringSubmatch(p.text); found != nil && p.first.Bold {
			part = head[1] + " Part " + found[1] + ": " + found[2]
		}
		if found := cfrSection.FindStringSubmatch(p.text); found != nil && p.first.Bold {
			section = head[1] + " " + found[1] + ": " + found[2]
		}
	}
	return cmp.Or(part, section)
}

// letterSubject is the bold paragraph after "Dear Sir".
func (f front) letterSubject() string {
	all := f.paragraphs()
	i := slices.IndexFunc(all, func(p heading) bool { return salutation.MatchString(p.text) })
	if i < 0 || i+1 == len(all) || !all[i+1].first.Bold || len(longWords(all[i+1].text)) < 3 {
		return ""
	}
	if labelledLine.MatchString(all[i+1].text) {
		return ""
	}
	return all[i+1].text
}

// shortTitle is the name that a law gives itself, or "".
func (f front) shortTitle() string {
	text := f.text()
	for _, at := range opensCitation.FindAllStringIndex(text, 10) {
		sentence := strings.ToValidUTF8(text[at[0]:min(at[0]+longestTitle, len(text))], "")
		if found := shortTitle.FindStringSubmatch(f.oneLine(sentence)); found != nil {
			return strings.TrimRight(strings.TrimSuffix(found[1], " No"), ".,") // a bill has no number yet
		}
	}
	return ""
}

// measure gives the number and the purpose of a bill or a law of the US Congress, or "".
func (f front) measure() string {
	number := measureNumber.FindString(f[0].Text)
	if number == "" || !congress.MatchString(f[0].Text) {
		return ""
	}
	for _, p := range f.paragraphs() {
		if found := purpose.FindStringSubmatch(p.text); found != nil && len(found[1]) < longestTitle-len(number) {
			return number + ": " + found[1]
		}
	}
	return number
}

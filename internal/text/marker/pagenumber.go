package marker

import (
	"regexp"
	"strings"
)

// The headings tagger was trained on lines that this pattern cut, and training/regstream_training/taggers/pieces.py has
// it too.
var pageNumber = regexp.MustCompile(`^(?i)([-–— \[(|]*)(page |p\. ?)?([a-z]-)?([0-9]{1,4}|[ivx]{1,6})` +
	`(?: ?(of|/) ?([0-9]{1,4}))?([-–— \])|]*)$`)

// These are in bytes, with and without the marks around a number. They spare the pattern the lines of text.
const (
	longestPageNumber = 200
	longestBareNumber = 32
)

// PageNumber is a line that could be a page's number and nothing else.
type PageNumber struct {
	// Number is as it is printed, such as 4, iv or A-3.
	Number string
	// Plain is true of "Page 4" and "- 4 -". A bare number may as well end a sentence, or be a table's cell.
	Plain bool
	// OfTotal is true of "4 of 9" and "4/9", but not of an act's number such as 2016/1011.
	OfTotal bool
}

// ReadPageNumber takes a line with no space around it.
func ReadPageNumber(line string) (PageNumber, bool) {
	if len(line) > longestPageNumber || len(strings.Trim(line, "-–— [](|)")) > longestBareNumber {
		return PageNumber{}, false
	}
	match := pageNumber.FindStringSubmatch(line)
	if match == nil {
		return PageNumber{}, false
	}
	before, word, number, of, total, after := match[1], match[2], match[3]+match[4], match[5], match[6], match[7]
	dashed := strings.ContainsAny(before, "-–—") && strings.ContainsAny(after, "-–—")
	return PageNumber{
		Number:  number,
		Plain:   dashed || strings.EqualFold(word, "page "),
		OfTotal: strings.EqualFold(of, "of") || (of == "/" && len(number) <= 3 && len(total) <= 3),
	}, true
}

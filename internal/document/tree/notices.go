package tree

import (
	"regexp"
	"strings"

	"regstream/internal/document/tree/passage"
)

// A gazette prints one notice after another, and each has its own numbers. In the Federal Register, each ends with a
// line such as "[FR Doc. 2031-02801 Filed 2-9-31; 8:45 am]".
var filingLine = regexp.MustCompile(`^\[(FR Doc\.) ?(\w{1,4})[-–](\d+) Filed`)

// notice is one of the documents in a text. Most texts have one.
type notice struct {
	text []*passage.Passage
	name string // such as "FR Doc. 2031-02801", or ""
}

func cutNotices(text []*passage.Passage) (notices []notice) {
	start := 0
	for i, p := range text {
		for _, line := range p.Lines {
			if filed := filingLine.FindStringSubmatch(line.Text); filed != nil && start <= i {
				notices = append(notices, notice{text[start : i+1], filed[1] + " " + filed[2] + "-" + filed[3]})
				start = i + 1
			}
		}
	}
	return append(notices, notice{text: text[start:]})
}

// addNotices numbers each notice of a text on its own. One that is not most of the text has its name in its citations.
func (b *builder) addNotices(text []*passage.Passage) {
	for _, n := range cutNotices(text) {
		first, body := len(b.clauses), endOfFrontMatter(n.text)
		b.addText(n.text[:body])
		b.addText(n.text[body:])
		if 2*len(n.text) > len(text) {
			continue
		}
		for i := first; i < len(b.clauses); i++ {
			n.qualify(&b.clauses[i])
		}
	}
}

func (n notice) qualify(c *Clause) {
	switch {
	case c.Citation == "" || strings.HasPrefix(c.Citation, "§"): // the code's own sections need no name
	case n.name == "":
		c.Certain = false
	default:
		c.Citation = n.name + ", " + c.Citation
		c.PartTitle = n.name
	}
}

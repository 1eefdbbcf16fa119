package evaluate

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"regstream/internal/labels/labelled"
	"regstream/internal/source"
)

// snippetLine is a line of a file of snippets. A field that it lacks is nil.
type snippetLine struct {
	DocumentID  *string `json:"document_id"`
	PageNumber  *int    `json:"page_number"`
	Start, End  *int
	Text        *string
	Kind, Label string
	Confidence  *float64
}

// ReadSnippets takes the snippets from a file, as extract prints them. It leaves out those under a confidence.
func (g *Gold) ReadSnippets(path string, stdin io.Reader, minConfidence float64) error {
	runes := map[*Page][]rune{}
	err := source.EachRecord(path, stdin, func(data []byte) error {
		var line snippetLine
		if err := labelled.Unmarshal(data, &line); err != nil {
			return err
		}
		if line.DocumentID == nil || line.PageNumber == nil || line.Start == nil || line.End == nil {
			return errors.New("a snippet needs document_id, page_number, start and end")
		}
		page := g.byKey[labelled.Key{DocumentID: *line.DocumentID, PageNumber: *line.PageNumber}]
		if page == nil {
			g.ignored++
			return nil
		}
		if runes[page] == nil {
			runes[page] = []rune(page.Text)
		}
		s, err := line.on(page, runes[page])
		if err != nil {
			return err
		}
		if line.Confidence == nil || s.Confidence >= minConfidence {
			page.Snippets = append(page.Snippets, s)
		}
		return nil
	})
	for page := range runes {
		slices.SortFunc(page.Snippets, func(a, b Snippet) int { return a.Start - b.Start })
	}
	return err
}

// on gives the line's snippet, and checks it against its page, whose text that is.
func (l snippetLine) on(page *Page, text []rune) (Snippet, error) {
	s := Snippet{Region: labelled.Region{Start: *l.Start, End: *l.End, Kind: l.Kind, Label: l.Label}}
	if l.Confidence != nil {
		s.Confidence = *l.Confidence
	}
	overlaps := func(other Snippet) bool { return other.Start < s.End && s.Start < other.End }
	switch {
	case s.Start < 0 || s.Start >= s.End || s.End > len(text):
		return s, fmt.Errorf("the span %d-%d is outside the text", s.Start, s.End)
	case s.Confidence < 0 || s.Confidence > 1:
		return s, fmt.Errorf("confidence is %g, and not from 0 to 1", s.Confidence)
	case l.Text != nil && *l.Text != string(text[s.Start:s.End]):
		return s, fmt.Errorf("the snippet's text is not the page's text at %d-%d", s.Start, s.End)
	case slices.ContainsFunc(page.Snippets, overlaps):
		return s, fmt.Errorf("snippets overlap on %s; drop duplicates by id first", labelled.KeyOf(page.Page.Page))
	}
	return s, nil
}

// Package align is `regstream align`: it finds where a region's text lies in its page, when another reader or OCR
// wrote that text. The method is chapter 4 of FRIDAY, on characters: an exact or an n-gram match, and then each end
// refined.
package align

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"maps"
	"slices"

	"regstream/internal/labels/labelled"
	"regstream/internal/labels/labelstudio"
	"regstream/internal/source"
	"regstream/schemas"
)

// Job is one run of the command.
type Job struct {
	// Pages, if not nil, has the texts to place the regions in, in place of the records' own.
	Pages  map[labelled.Key]*schemas.Page
	Out    io.Writer
	Log    *slog.Logger
	Refuse func(place string, err error)

	Placed, Unplaced int
}

// Read takes JSON Lines or Label Studio's export, and prints labelled pages.
func (j *Job) Read(name string, raw io.Reader) error {
	in := bufio.NewReader(raw)
	start, _ := in.Peek(512)
	if bytes.HasPrefix(bytes.TrimLeft(start, "\ufeff \t\r\n"), []byte("[")) {
		return labelstudio.Read(name, in, j.Log, j.record)
	}
	var failure error
	_, err := source.EachLine(in, func(number int, line []byte, err error) bool {
		var record labelled.Record
		if err == nil {
			record, err = labelled.ParseRecord(line)
		}
		failure = j.record(fmt.Sprintf("%s:%d", name, number), record, err)
		return failure == nil
	})
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return failure
}

// record gives an error only if it can't write.
func (j *Job) record(place string, r labelled.Record, err error) error {
	var text string
	if err == nil {
		text, err = j.textOf(r)
	}
	if err != nil {
		j.Refuse(place, err)
		return nil
	}
	regions, unplaced := locate(text, r.Text, r.Regions)
	j.Placed += len(regions)
	j.Unplaced += len(unplaced)
	for _, region := range unplaced {
		j.Refuse(place, whyUnplaced(r.Key, region))
	}

	r.Fields["document_id"] = r.DocumentID
	r.Fields["page_number"] = r.PageNumber
	r.Fields["text"] = text
	r.Fields["regions"] = regions
	if r.Roles != nil { // none is not the same as unlabelled
		r.Fields["roles"], _ = locate(text, r.Text, r.Roles, regions...)
	}
	delete(r.Fields, "unplaced")
	if len(unplaced) > 0 {
		r.Fields["unplaced"] = unplaced
	}
	return j.write(r)
}

// textOf gives the text to place a record's marks in.
func (j *Job) textOf(r labelled.Record) (string, error) {
	page := j.Pages[r.Key]
	switch {
	case page != nil:
		return page.Text, nil
	case j.Pages != nil:
		return "", fmt.Errorf("%s is not in --pages; --id or --publisher gives a document its id", r.Key)
	case r.Text == nil:
		return "", errors.New("the page has no text: add it, or name the document with --pages")
	}
	return *r.Text, nil
}

func whyUnplaced(page labelled.Key, region labelled.Mark) error {
	if region.Text == "" {
		return fmt.Errorf("a region of %s has no text, and no offsets into the record's own text", page)
	}
	return fmt.Errorf("cannot place a region in %s; it is not there, or overlaps another: %.80q", page, region.Text)
}

func (j *Job) write(r labelled.Record) error {
	if page := j.Pages[r.Key]; page != nil {
		if err := takeLayout(r.Fields, page); err != nil {
			return err
		}
	}
	maps.DeleteFunc(r.Fields, func(_ string, value any) bool { return value == nil })
	encoder := json.NewEncoder(j.Out)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(r.Fields)
}

// takeLayout replaces a record's layout, which is of another text, with the page's.
func takeLayout(fields map[string]any, page *schemas.Page) error {
	data, err := page.MarshalJSON()
	if err != nil {
		return err
	}
	var own map[string]any
	if err := json.Unmarshal(data, &own); err != nil {
		return err
	}
	for _, name := range []string{"blocks", "width", "height"} {
		fields[name] = own[name]
	}
	return nil
}

// locate gives marks their spans in text, clear of those in avoid, and keeps their order. Their offsets, if any, are
// into own, which may be nil.
func locate(text string, own *string, marks []labelled.Mark, avoid ...labelled.Mark) (placed, left []labelled.Mark) {
	p := placer{text: []rune(text)}
	for _, mark := range avoid {
		p.taken = append(p.taken, Span{*mark.Start, *mark.End})
	}
	var ownText []rune
	if own != nil {
		ownText = []rune(*own)
	}
	isOwnText := slices.Equal(p.text, ownText)

	believed := make([]Span, len(marks))
	wanted := make([]Wanted, len(marks))
	for i := range marks {
		mark := &marks[i]
		if span, ok := spanOf(*mark, len(ownText)); ok {
			there := ownText[span.Start:span.End]
			mark.Text = cmp.Or(mark.Text, string(there))
			// Offsets are believed where the text at them is the mark's, and then nothing is searched for.
			if isOwnText && slices.Equal(fold(there).runes, fold([]rune(mark.Text)).runes) {
				believed[i] = p.free(span)
				p.take(believed[i])
				continue
			}
		}
		wanted[i] = Wanted{Text: mark.Text, Near: mark.Start}
	}

	placed = []labelled.Mark{}
	for i, found := range Place(text, wanted, p.taken) {
		span := cmp.Or(believed[i], found)
		mark := marks[i]
		if span.End == 0 {
			left = append(left, mark)
			continue
		}
		mark.Start = &span.Start
		mark.End = &span.End
		mark.Text = string(p.text[span.Start:span.End])
		placed = append(placed, mark)
	}
	return placed, left
}

// spanOf gives a mark's offsets, if it has them and they lie in a text of that length.
func spanOf(mark labelled.Mark, length int) (Span, bool) {
	if mark.Start == nil || mark.End == nil {
		return Span{}, false
	}
	span := Span{*mark.Start, *mark.End}
	return span, span.Start >= 0 && span.Start < span.End && span.End <= length
}

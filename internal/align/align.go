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

	"regstream/internal/labelled"
	"regstream/internal/labelstudio"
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
	if start, _ := in.Peek(512); bytes.HasPrefix(bytes.TrimLeft(start, "\ufeff \t\r\n"), []byte("[")) {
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
	text := r.Text
	if page := j.Pages[r.Key]; page != nil {
		text = &page.Text
	} else if err == nil && j.Pages != nil {
		err = fmt.Errorf("%s is not in --pages; --id or --publisher gives a document its id", r.Key)
	} else if err == nil && text == nil {
		err = errors.New("the page has no text: add it, or name the document with --pages")
	}
	if err != nil {
		j.Refuse(place, err)
		return nil
	}
	regions, unplaced := locate(*text, r.Text, r.Regions)
	for _, region := range unplaced {
		if region.Text == "" {
			j.Refuse(place, fmt.Errorf("a region of %s has no text, and no offsets into the record's own text", r.Key))
		} else {
			j.Refuse(place, fmt.Errorf("cannot place a region in %s; it is not there, or overlaps another: %.80q", r.Key, region.Text))
		}
	}
	j.Placed, j.Unplaced = j.Placed+len(regions), j.Unplaced+len(unplaced)
	roles, _ := locate(*text, r.Text, r.Roles, regions...)
	if r.Roles != nil { // none is not the same as unlabelled
		r.Fields["roles"] = roles
	}
	if page := j.Pages[r.Key]; page != nil {
		if err := takeLayout(r.Fields, page); err != nil {
			return err
		}
	}
	r.Fields["document_id"], r.Fields["page_number"], r.Fields["text"], r.Fields["regions"] = r.DocumentID, r.PageNumber, *text, regions
	if delete(r.Fields, "unplaced"); len(unplaced) > 0 {
		r.Fields["unplaced"] = unplaced
	}
	maps.DeleteFunc(r.Fields, func(_ string, value any) bool { return value == nil })
	encoder := json.NewEncoder(j.Out)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(r.Fields)
}

// takeLayout replaces a record's layout, which is of another text, with the page's.
func takeLayout(fields map[string]any, page *schemas.Page) error {
	var own map[string]any
	data, err := page.MarshalJSON()
	if err == nil {
		err = json.Unmarshal(data, &own)
	}
	for _, name := range []string{"blocks", "width", "height"} {
		fields[name] = own[name]
	}
	return err
}

// locate gives marks their spans in text, clear of those in avoid. Their offsets, if any, are into own, which may be nil.
// It keeps their order.
func locate(text string, own *string, marks []labelled.Mark, avoid ...labelled.Mark) (placed, unplaced []labelled.Mark) {
	runes, ownRunes := []rune(text), []rune(*cmp.Or(own, new("")))
	var taken []Span
	for _, mark := range avoid {
		taken = append(taken, Span{*mark.Start, *mark.End})
	}
	spans, wanted := make([]Span, len(marks)), make([]Wanted, len(marks))
	for i, mark := range marks {
		wanted[i] = Wanted{mark.Text, mark.Start}
		if mark.Start == nil || mark.End == nil || *mark.Start < 0 || *mark.Start >= *mark.End || *mark.End > len(ownRunes) {
			continue
		}
		span, there := Span{*mark.Start, *mark.End}, ownRunes[*mark.Start:*mark.End]
		marks[i].Text = cmp.Or(mark.Text, string(there))
		// Offsets are believed where the text at them is the mark's.
		if wanted[i].Text = marks[i].Text; slices.Equal(runes, ownRunes) && slices.Equal(fold(there).runes, fold([]rune(marks[i].Text)).runes) {
			if spans[i], wanted[i].Text = (placer{text: runes, taken: taken}).free(span), ""; spans[i].End > 0 {
				taken = append(taken, spans[i])
			}
		}
	}
	placed = []labelled.Mark{}
	for i, found := range Place(text, wanted, taken) {
		if span, mark := cmp.Or(spans[i], found), marks[i]; span.End > 0 {
			mark.Start, mark.End, mark.Text = &span.Start, &span.End, string(runes[span.Start:span.End])
			placed = append(placed, mark)
		} else {
			unplaced = append(unplaced, mark)
		}
	}
	return placed, unplaced
}

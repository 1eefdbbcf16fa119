// Package docx reads a Word document's text as Word shows it with all changes accepted.
package docx

import (
	"archive/zip"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"regstream/config"
	"regstream/internal/source/flow"
	"regstream/internal/source/limit"
	"regstream/internal/source/xmltree"
	"regstream/internal/text/charset"
)

// The zip reader lists every file before we can look at any.
const (
	directoryEntry = "PK\x01\x02"
	mostFiles      = 100_000
)

// Read takes a zip file, and says what it is if it is no Word document. most limits what it unpacks.
func Read(data []byte, most config.Bytes) (flow.Document, error) {
	if bytes.Count(data, []byte(directoryEntry)) > mostFiles {
		return flow.Document{}, limit.Errorf("is a zip archive of more than the limit of %d files", mostFiles)
	}
	files, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return flow.Document{}, errors.New("is a truncated or damaged Word or zip file")
	}
	a := &archive{files: files, most: most}
	main := cmp.Or(a.related("", "officeDocument"), "word/document.xml")
	if a.err != nil {
		return flow.Document{}, a.err
	}
	if !strings.HasPrefix(main, "word/") || a.find(main) == nil {
		return flow.Document{}, a.whatElse()
	}
	r := newReader(a, main)
	title := a.part("docProps/core.xml").At("title").AllText()
	document := a.part(main)
	margins := a.margins(main)
	body := document.At("body")
	if a.err != nil {
		return flow.Document{}, a.err
	}
	if body == nil {
		return flow.Document{}, fmt.Errorf("is a damaged Word file: %s has no body", main)
	}
	r.backdrops = findBackdrops(document, margins)
	r.content(body, "p")
	r.writeNotes()
	if r.embedded {
		return flow.Document{}, errEmbedded
	}
	blocks, err := r.Blocks()
	return flow.Document{Title: title, Blocks: blocks}, err
}

// OtherFormat is the error for a zip file that holds something else.
type OtherFormat string

func (e OtherFormat) Error() string { return string(e) }

var errEmbedded = errors.New(
	"has text in an embedded part that Word converts on opening: open it in Word and save it again")

// newReader reads the styles, numbering and notes that go with the main part.
func newReader(a *archive, main string) *reader {
	part := func(kind string) *xmltree.Node {
		return a.part(cmp.Or(a.related(main, kind), "word/"+kind+".xml"))
	}
	r := &reader{styles: readStyles(part("styles")), notes: map[string]*xmltree.Node{}}
	r.lists = readLists(part("numbering"), r.styles)
	for _, kind := range []string{"footnote", "endnote"} {
		for _, note := range part(kind + "s").All(kind) {
			r.notes[kind+"Reference"+note.Attr("id")] = note
		}
	}
	return r
}

// archive reads parts until the first error, which it keeps.
type archive struct {
	files    *zip.Reader
	most     config.Bytes
	unpacked uint64
	parser   xmltree.Parser
	err      error
}

func (a *archive) find(name string) *zip.File {
	for _, file := range a.files.File {
		if strings.EqualFold(strings.ReplaceAll(file.Name, `\`, "/"), name) {
			return file
		}
	}
	return nil
}

// part is nil if it isn't there.
func (a *archive) part(name string) *xmltree.Node {
	file := a.find(name)
	if file == nil || a.err != nil {
		return nil
	}
	// The zip reader holds a file to the size that it claims.
	a.unpacked += min(file.UncompressedSize64, 1<<40)
	if a.unpacked > uint64(a.most) {
		a.err = limit.Errorf("unpacks to more than the limit of %s (files.max_bytes)", a.most)
		return nil
	}
	if a.unpacked > uint64(limit.Markup) {
		a.err = limit.ErrMarkup
		return nil
	}
	root, err := a.parse(file)
	if limit.Exceeded(err) {
		a.err = err
	} else if err != nil {
		a.err = fmt.Errorf("is a damaged Word file: %s: %w", name, err)
	}
	return root
}

func (a *archive) parse(file *zip.File) (*xmltree.Node, error) {
	in, err := file.Open()
	if err != nil {
		return nil, err
	}
	defer in.Close()
	data, err := io.ReadAll(in)
	if err != nil {
		return nil, err
	}
	text, _, err := charset.Decode(data, charset.Declared(data))
	if err != nil {
		return nil, err
	}
	return a.parser.Parse(text)
}

// margins gives the running headers and footers. None of their text is read, so one that can't be is passed over.
func (a *archive) margins(main string) (parts []*xmltree.Node) {
	const mostParts = 200
	names := a.allRelated(main, "header", "footer")
	earlier := a.err
	for _, name := range names[:min(len(names), mostParts)] {
		if part := a.part(name); part != nil {
			parts = append(parts, part)
		}
	}
	a.err = earlier
	return parts
}

// related names the part of a kind that belongs to another part, or with "" to the whole file.
func (a *archive) related(from, kind string) string { return cmp.Or(a.allRelated(from, kind)...) }

func (a *archive) allRelated(from string, kinds ...string) (names []string) {
	folder, name := path.Split(from)
	for _, relation := range a.part(folder + "_rels/" + name + ".rels").All("Relationship") {
		if !slices.Contains(kinds, path.Base(relation.Attr("Type"))) {
			continue
		}
		target, isFromRoot := strings.CutPrefix(relation.Attr("Target"), "/")
		if !isFromRoot {
			target = path.Join(folder, target)
		}
		names = append(names, target)
	}
	return names
}

func (a *archive) whatElse() error {
	switch {
	case a.find("xl/workbook.xml") != nil:
		return OtherFormat("is an Excel workbook: save it as PDF")
	case a.find("ppt/presentation.xml") != nil:
		return OtherFormat("is a PowerPoint presentation: save it as PDF")
	case a.find("content.xml") != nil:
		return OtherFormat("is an OpenDocument file: save it as DOCX or PDF")
	}
	return OtherFormat("is a zip archive and no Word document: unpack it, and name the folder")
}

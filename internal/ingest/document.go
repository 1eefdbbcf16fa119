package ingest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"net/url"
	"strings"

	"regstream/config"
	"regstream/internal/publish"
	"regstream/internal/source"
	"regstream/internal/source/docx"
	"regstream/internal/source/limit"
	"regstream/internal/source/pdf"
	"regstream/schemas"
)

// formBytes is the room for a form's fields, besides its file.
const formBytes = 64 * config.KiB

func (h *handler) document(ctx context.Context, r *http.Request) ([]*schemas.Page, receipt, error) {
	fields, err := url.ParseQuery(r.URL.RawQuery)
	if err != nil {
		return nil, receipt{}, fmt.Errorf("the query: %w", err)
	}
	file := source.File{ContentType: r.Header.Get("Content-Type")}
	if media, _, _ := mime.ParseMediaType(file.ContentType); media == "multipart/form-data" {
		file, err = readForm(r, fields)
	} else {
		file.Data, err = io.ReadAll(r.Body)
	}
	if err != nil {
		return nil, receipt{}, fmt.Errorf("the body: %w", err)
	} else if len(file.Data) > int(h.Config.Files.MaxBytes) {
		return nil, receipt{}, refusal{http.StatusRequestEntityTooLarge, fmt.Errorf("the file is over the limit of %s (files.max_bytes)", h.Config.Files.MaxBytes)}
	}
	file.Name = cmp.Or(fields.Get("filename"), file.Name)
	id, metadata, err := identify(fields, file.Name)
	if err != nil {
		return nil, receipt{}, err
	}

	var pages []*schemas.Page
	document, err := source.Parse(ctx, file, h.Config)
	if err == nil && document.Blank {
		err = errors.New("has no text")
	} else if err == nil {
		pages, err = document.Pages(id, metadata)
	}
	if err != nil {
		return nil, receipt{}, unreadable(fmt.Errorf("%s: %w", cmp.Or(file.Name, id), err))
	}
	publish.NewStamp().Apply(pages...)
	return pages, receipt{DocumentID: id, Version: pages[0].Version, PublicationID: pages[0].PublicationID, Warnings: document.Warnings}, nil
}

func withdrawal(_ context.Context, r *http.Request) ([]*schemas.Page, receipt, error) {
	page := publish.Withdrawal(r.PathValue("id"))
	return []*schemas.Page{page}, receipt{DocumentID: page.DocumentID, PublicationID: page.PublicationID}, page.Validate(0)
}

// unreadable gives the status for content that we have received and can't publish.
func unreadable(err error) error {
	fault, _ := errors.AsType[*schemas.RecordError](err)
	switch {
	case limit.Exceeded(err), fault != nil && fault.Reason == schemas.ReasonPageTooLarge:
		return refusal{http.StatusRequestEntityTooLarge, err}
	case errors.Is(err, source.ErrUnsupported), errors.As(err, new(docx.OtherFormat)):
		return refusal{http.StatusUnsupportedMediaType, err}
	case errors.Is(err, pdf.ErrNoWorker):
		return refusal{http.StatusServiceUnavailable, err}
	}
	return refusal{http.StatusUnprocessableEntity, err}
}

// readForm returns a form's one file, and adds its other parts to fields.
func readForm(r *http.Request, fields url.Values) (file source.File, err error) {
	form, err := r.MultipartReader()
	if err != nil {
		return file, err
	}
	for room := int(formBytes); ; {
		part, err := form.NextPart()
		switch ended := err == io.EOF; { //nolint:errorlint // a wrapped EOF is a form that was cut short
		case ended && file.Data != nil:
			return file, nil
		case ended:
			return file, errors.New("the form has no part named file")
		case err != nil:
			return file, err
		}
		data, err := io.ReadAll(part)
		switch isFile := part.FormName() == "file" || part.FileName() != ""; {
		case err != nil:
			return file, err
		case isFile && file.Data != nil:
			return file, errors.New("the form has two files: send each in a request of its own")
		case isFile:
			file = source.File{Data: data, Name: part.FileName(), ContentType: part.Header.Get("Content-Type")}
		default:
			if room -= len(data) + len(part.FormName()) + 1; room < 0 {
				return file, fmt.Errorf("the form's fields are over the limit of %s", formBytes)
			}
			fields.Add(part.FormName(), string(data))
		}
	}
}

// identify applies publish's rule for ids.
func identify(fields url.Values, filename string) (id string, metadata schemas.Metadata, err error) {
	for name, values := range fields {
		for _, value := range values {
			if name == "id" || name == "document_id" {
				id = strings.TrimSpace(value)
			} else if err := source.SetField(&metadata, name, value); err != nil && name != "filename" {
				return "", metadata, fmt.Errorf("%.100s: %w", name, err)
			}
		}
	}
	if id == "" && (metadata.Publisher == "" || filename == "") {
		return "", metadata, errors.New("give id, or publisher and a file name, so that the document can't pass for a version of another")
	}
	return cmp.Or(id, source.ID(metadata.Publisher, source.Stem(filename))), metadata, nil
}

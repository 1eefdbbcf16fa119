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
	"regstream/internal/app/publish"
	"regstream/internal/httpserve"
	"regstream/internal/source"
	"regstream/internal/source/docx"
	"regstream/internal/source/limit"
	"regstream/internal/source/pdf"
	"regstream/schemas"
)

// formBytes is the room for a form's fields, besides its file.
const formBytes = 64 * config.KiB

func (h *handler) document(ctx context.Context, r *http.Request) (upload, error) {
	fields, err := url.ParseQuery(r.URL.RawQuery)
	if err != nil {
		return upload{}, fmt.Errorf("the query: %w", err)
	}
	file := source.File{ContentType: r.Header.Get("Content-Type")}
	if media, _, _ := mime.ParseMediaType(file.ContentType); media == "multipart/form-data" {
		file, err = readForm(r, fields)
	} else {
		file.Data, err = io.ReadAll(r.Body)
	}
	if err != nil {
		return upload{}, fmt.Errorf("the body: %w", err)
	}
	if len(file.Data) > int(h.Config.Files.MaxBytes) {
		return upload{}, httpserve.Refuse(http.StatusRequestEntityTooLarge,
			"the file is over the limit of %s (files.max_bytes)", h.Config.Files.MaxBytes)
	}
	file.Name = cmp.Or(fields.Get("filename"), file.Name)
	asked, err := takeOptions(fields)
	if err != nil {
		return upload{}, err
	}
	id, metadata, err := identify(fields, file.Name)
	if err != nil {
		return upload{}, err
	}
	if err := publish.CheckDate(metadata.PublishedAt); err != nil {
		return upload{}, err
	}

	pages, warnings, err := h.readPages(ctx, file, id, metadata)
	if err != nil {
		return upload{}, unreadable(fmt.Errorf("%s: %w", cmp.Or(file.Name, id), err))
	}
	publish.NewStamp().Apply(pages...)
	got := receipt{DocumentID: id, Version: pages[0].Version, PublicationID: pages[0].PublicationID, Warnings: warnings}
	return upload{pages: pages, receipt: got, options: asked}, nil
}

func (h *handler) readPages(
	ctx context.Context, file source.File, id string, metadata schemas.Metadata,
) (pages []*schemas.Page, warnings []string, err error) {
	document, err := source.Parse(ctx, file, h.Config)
	if err != nil {
		return nil, nil, err
	}
	if document.Blank {
		return nil, nil, errors.New("has no text")
	}
	pages, err = document.Pages(id, metadata)
	return pages, document.Warnings, err
}

func (h *handler) withdrawal(ctx context.Context, r *http.Request) (upload, error) {
	asked, err := takeOptions(r.URL.Query())
	if err != nil {
		return upload{}, err
	}
	page := publish.Withdrawal(r.PathValue("id"))
	if err := page.Validate(0); err != nil {
		return upload{}, err
	}
	if err := h.topics.MustExist(ctx, page.DocumentID); err != nil {
		return upload{}, httpserve.Refuse(http.StatusNotFound, "%w", err)
	}
	got := receipt{DocumentID: page.DocumentID, PublicationID: page.PublicationID}
	return upload{pages: []*schemas.Page{page}, receipt: got, options: asked}, nil
}

// unreadable gives the status for content that we have received and can't publish.
func unreadable(err error) error {
	fault, _ := errors.AsType[*schemas.RecordError](err)
	switch {
	case limit.Exceeded(err), fault != nil && fault.Reason == schemas.ReasonPageTooLarge:
		return httpserve.Refuse(http.StatusRequestEntityTooLarge, "%w", err)
	case errors.Is(err, source.ErrUnsupported), errors.As(err, new(docx.OtherFormat)):
		return httpserve.Refuse(http.StatusUnsupportedMediaType, "%w", err)
	case errors.Is(err, pdf.ErrNoWorker):
		return httpserve.Refuse(http.StatusServiceUnavailable, "%w", err)
	}
	return httpserve.Refuse(http.StatusUnprocessableEntity, "%w", err)
}

// readForm returns a form's one file, and adds its other parts to fields.
func readForm(r *http.Request, fields url.Values) (file source.File, err error) {
	form, err := r.MultipartReader()
	if err != nil {
		return file, err
	}
	room := int(formBytes)
	for {
		part, err := form.NextPart()
		ended := err == io.EOF //nolint:errorlint // a wrapped EOF is a form that was cut short
		switch {
		case ended && file.Data != nil:
			return file, nil
		case ended:
			return file, errors.New("the form has no part named file")
		case err != nil:
			return file, err
		}
		data, err := io.ReadAll(part)
		isFile := part.FormName() == "file" || part.FileName() != ""
		switch {
		case err != nil:
			return file, err
		case isFile && file.Data != nil:
			return file, errors.New("the form has two files: send each in a request of its own")
		case isFile:
			file = source.File{Data: data, Name: part.FileName(), ContentType: part.Header.Get("Content-Type")}
		default:
			room -= len(data) + len(part.FormName()) + 1
			if room < 0 {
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
			switch name {
			case "id", "document_id":
				id = strings.TrimSpace(value)
			case "filename":
			default:
				if err := source.SetField(&metadata, name, value); err != nil {
					return "", metadata, fmt.Errorf("%.100s: %w", name, err)
				}
			}
		}
	}
	if id == "" && (metadata.Publisher == "" || filename == "") {
		return "", metadata, errors.New("give id, or publisher and a file name, " +
			"so that the document can't pass for a version of another")
	}
	return cmp.Or(id, source.ID(metadata.Publisher, source.Stem(filename))), metadata, nil
}

package source

import (
	"context"
	"errors"
	"fmt"
	"mime"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/jellydator/ttlcache/v3"

	"regstream/internal/source/fetch"
	"regstream/internal/source/html"
	"regstream/internal/text/charset"
)

// This file gets the style sheets that a web page links to.

// A browser saves a page's files in a folder with the page's name and one of these, by its language.
var savedFolderEndings = strings.Fields(`_files .files -Dateien _fichiers _archivos _arquivos _ficheiros _file
	_bestanden _pliki _soubory -filer _tiedostot _dosyalar`)

// savedSite gives only the files in the folder that a browser saved with a page.
func savedSite(page string) *html.Site {
	name := strings.TrimSuffix(filepath.Base(page), filepath.Ext(page))
	open := func(address *url.URL) (html.Sheet, error) {
		folder, file, _ := strings.Cut(strings.TrimPrefix(address.Path, "/"), "/")
		ending, isOwn := strings.CutPrefix(folder, name)
		if address.Scheme != "file" || address.Host != "" || !isOwn || !slices.Contains(savedFolderEndings, ending) {
			return html.Sheet{}, html.ErrElsewhere
		}
		data, err := readWithin(filepath.Join(filepath.Dir(page), folder), file)
		if err != nil {
			return html.Sheet{}, err
		}
		text, _, err := charset.Decode(data, "")
		return html.Sheet{Text: text, Address: address}, err
	}
	return &html.Site{Address: &url.URL{Scheme: "file", Path: "/" + filepath.Base(page)}, Open: open}
}

// isSavedWithPage reports whether a file is a sheet, a script or a picture of a saved page. A frame may be a document.
func isSavedWithPage(path string) bool {
	if (File{Name: path}).claimed() != "" {
		return false
	}
	return slices.ContainsFunc(savedFolderEndings, func(ending string) bool {
		page, hasEnding := strings.CutSuffix(filepath.Dir(path), ending)
		return hasEnding && (exists(page+".html") || exists(page+".htm"))
	})
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// readWithin follows no link out of the folder, and opens no pipe or device.
func readWithin(folder, name string) ([]byte, error) {
	if info, err := os.Lstat(folder); err != nil || !info.IsDir() {
		return nil, errors.New("its folder is missing, or is a link")
	}
	root, err := os.OpenRoot(folder)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	info, err := root.Stat(name)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() || info.Size() > int64(html.SheetBytes) {
		return nil, fmt.Errorf("it is no file of up to %s", html.SheetBytes)
	}
	return root.ReadFile(name)
}

// Sheets downloads the style sheets of pages that were downloaded, and keeps them for the next pages of their site.
// It is safe for concurrent use.
type Sheets struct {
	client *fetch.Client
	recent *ttlcache.Cache[string, download]
}

type download struct {
	sheet html.Sheet
	err   error
}

// NewSheets takes the client of the pages, so that its guard and its pace hold for their sheets.
func NewSheets(client *fetch.Client) *Sheets {
	const keptFor, keptBytes, longestWait = 10 * time.Minute, 32 << 20, 20 * time.Second
	cost := func(item ttlcache.CostItem[string, download]) uint64 {
		const overhead = 1 << 10
		return uint64(len(item.Key) + len(item.Value.sheet.Text) + overhead)
	}
	return &Sheets{
		client: client.Within(html.SheetBytes, longestWait),
		recent: ttlcache.New(
			ttlcache.WithTTL[string, download](keptFor),
			ttlcache.WithDisableTouchOnHit[string, download](),
			ttlcache.WithMaxCost(keptBytes, cost),
		),
	}
}

// File gives a download as a file, whose sheets are downloaded if it is read as a web page.
func (s *Sheets) File(ctx context.Context, got *fetch.Response) File {
	open := func(address *url.URL) (html.Sheet, error) {
		if address.Scheme != "http" && address.Scheme != "https" {
			return html.Sheet{}, html.ErrElsewhere
		}
		if kept := s.recent.Get(address.String()); kept != nil {
			return kept.Value().sheet, kept.Value().err
		}
		sheet, err := s.get(ctx, address)
		// Another host may be out of reach for good, as behind a firewall. The page's own has just answered.
		isOwnHost := fetch.Address(address) == fetch.Address(got.URL)
		if err != nil && (ctx.Err() != nil || isOwnHost && mayPass(err)) {
			return sheet, fmt.Errorf("%w; %w", err, html.ErrNotNow)
		}
		s.recent.Set(address.String(), download{sheet, err}, ttlcache.DefaultTTL)
		return sheet, err
	}
	site := &html.Site{Address: got.URL, Open: open}
	return File{Data: got.Body, Name: got.URL.Path, ContentType: got.ContentType, site: site}
}

var errNoSheet = errors.New("the server gave something else")

func (s *Sheets) get(ctx context.Context, address *url.URL) (html.Sheet, error) {
	got, err := s.client.Get(ctx, address.String(), fetch.Validators{})
	if err != nil {
		return html.Sheet{}, err
	}
	media, parameters, _ := mime.ParseMediaType(got.ContentType)
	text, _, err := charset.Decode(got.Body, parameters["charset"])
	if err != nil || media != "text/css" && media != "" {
		return html.Sheet{}, errNoSheet
	}
	return html.Sheet{Text: text, Address: got.URL}, nil
}

// mayPass reports whether a download's failure is of a kind that another try may not have.
func mayPass(err error) bool {
	if status, ok := errors.AsType[fetch.StatusError](err); ok {
		return status.Code == http.StatusTooManyRequests || status.Code >= http.StatusInternalServerError
	}
	lasting := []error{errNoSheet, fetch.ErrPrivate, fetch.ErrTooLarge, fetch.ErrRedirects}
	return !slices.ContainsFunc(lasting, func(kind error) bool { return errors.Is(err, kind) })
}

package source

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"regstream/internal/source/html"
	"regstream/internal/text/charset"
)

// This file gets the style sheets that a browser saved with a page.

// A browser saves a page's files in a folder with the page's name and one of these, by its language.
var savedFolderEndings = strings.Fields(`_files .files -Dateien _fichiers _archivos _arquivos _ficheiros _file
	_bestanden _pliki _soubory -filer _tiedostot _dosyalar`)

func isSavedFolder(name string) bool {
	return slices.ContainsFunc(savedFolderEndings, func(ending string) bool { return strings.HasSuffix(name, ending) })
}

// savedSite gives only the files in a folder that a browser saved beside a page. The page may have been renamed since.
func savedSite(page string) *html.Site {
	open := func(address *url.URL) (html.Sheet, error) {
		folder, file, _ := strings.Cut(strings.TrimPrefix(address.Path, "/"), "/")
		if address.Scheme != "file" || address.Host != "" || !isSavedFolder(folder) {
			return html.Sheet{}, html.ErrElsewhere
		}
		data, err := readWithin(filepath.Join(filepath.Dir(page), folder), file)
		if err != nil {
			return html.Sheet{}, err
		}
		text, _, err := charset.Decode(data, "utf-8")
		return html.Sheet{Text: text, Address: address}, err
	}
	return &html.Site{Address: &url.URL{Scheme: "file", Path: "/" + filepath.Base(page)}, Open: open}
}

// isSavedWithPage reports whether a file is a sheet, a script or a picture of a saved page. A frame may be a document.
func isSavedWithPage(path string) bool {
	if (File{Name: path}).claimed() != "" {
		return false
	}
	extension := filepath.Ext(strings.TrimSuffix(path, ".download"))
	if extension == ".css" || extension == ".js" {
		return isSavedFolder(filepath.Dir(path))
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

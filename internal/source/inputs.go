package source

import (
	"errors"
	"io/fs"
	"log/slog"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"regstream/internal/source/fetch"
)

// input is one file to read.
type input struct {
	path  string
	piped bool
	url   *url.URL
	size  int64
	name  string // what its document id is made from
	err   error
}

// list opens out the folders, and names each input.
func list(paths []string, log *slog.Logger) []input {
	var inputs []input
	for _, path := range paths {
		info, err := os.Stat(path)
		switch {
		case path == "-":
			inputs = append(inputs, input{path: "stdin", piped: true})
		case err != nil && strings.Contains(path, "://"):
			inputs = append(inputs, urlInput(path))
		case err != nil:
			inputs = append(inputs, input{path: path, err: err})
		case info.IsDir():
			inputs = append(inputs, listFolder(path, log)...)
		default:
			inputs = append(inputs, input{path: path, size: info.Size(), name: relative(path)})
		}
	}
	nameApart(inputs)
	return inputs
}

func urlInput(text string) input {
	address, err := fetch.ParseURL(text)
	if err != nil {
		return input{path: text, err: err}
	}
	return input{path: fetch.Public(address), url: address, name: URLName(address)}
}

// isHidden reports whether a file is the system's own. Word keeps one named "~$..." beside a document that is open.
func isHidden(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "~$") || name == "Thumbs.db" || name == "desktop.ini"
}

func listFolder(folder string, log *slog.Logger) (inputs []input) {
	_ = filepath.WalkDir(folder+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		name, _ := filepath.Rel(folder, path)
		switch {
		case name != "." && isHidden(filepath.Base(name)):
			if entry.IsDir() {
				return fs.SkipDir
			}
		case err != nil:
			inputs = append(inputs, input{path: path, err: err})
		case entry.IsDir(), isSavedWithPage(path):
		case isSpecial(path):
			log.Warn("skipped: it is a linked folder, a pipe or a device", "file", path)
		default:
			in := input{path: path, name: name}
			if info, err := os.Stat(path); err == nil {
				in.size = info.Size()
			}
			inputs = append(inputs, in)
		}
		return nil
	})
	if len(inputs) == 0 {
		return []input{{path: folder, err: errors.New("the folder has no files")}}
	}
	return inputs
}

func isSpecial(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.Mode().IsRegular()
}

// relative gives a file's path from the working directory, or its name alone if it lies outside that.
func relative(path string) string {
	here, _ := os.Getwd()
	whole, _ := filepath.Abs(path)
	if name, err := filepath.Rel(here, whole); err == nil && filepath.IsLocal(name) {
		return name
	}
	return filepath.Base(path)
}

// typedAddresses lists the servers that the user named by address or as localhost, which can only be meant.
func typedAddresses(inputs []input) (addresses []string) {
	for _, in := range inputs {
		if in.url != nil && fetch.IsLiteral(in.url.Hostname()) {
			addresses = append(addresses, fetch.Address(in.url))
		}
	}
	return addresses
}

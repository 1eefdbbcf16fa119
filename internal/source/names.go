package source

import (
	"net/url"
	"path/filepath"
	"regexp"
	"strings"
)

// ID puts the publisher, if there is one, in front of a name.
func ID(publisher, name string) string {
	if publisher == "" {
		return name
	}
	return publisher + "/" + name
}

// An extension is letters, so that "Reg 1.2" and "12.CFR.1020" keep their numbers.
var extension = regexp.MustCompile(`([^/])(?:\.[a-zA-Z]{2,8})??\.(?i:gz)$|([^/])\.[a-zA-Z]{2,8}$`)

// Stem is a path without its extension.
func Stem(path string) string { return extension.ReplaceAllString(filepath.ToSlash(path), "$1$2") }

// URLName names a document by its address, without what a site changes freely: the scheme and tracking parameters.
// The extension stays, since a notice's page and its PDF often differ in nothing else.
func URLName(address *url.URL) string {
	name := strings.ToLower(address.Hostname()) + strings.TrimSuffix(address.Path, "/")
	query := address.Query()
	for key := range query {
		if strings.HasPrefix(key, "utm_") {
			query.Del(key)
		}
	}
	if strings.Contains(address.RawQuery, ";") { // which Query leaves out
		return name + "?" + address.RawQuery
	}
	if len(query) > 0 {
		name += "?" + query.Encode()
	}
	return strings.ToValidUTF8(name, "\ufffd")
}

// nameApart takes the extension off each file's name. Where two files would clash, they keep it, and if that is not
// enough they take in the folders above them.
func nameApart(inputs []input) {
	var files []*namedFile
	for i, in := range inputs {
		if in.name != "" && in.url == nil {
			files = append(files, newNamedFile(&inputs[i]))
		}
	}
	for renamed := true; renamed; {
		renamed = false
		clashes := clashingNames(files)
		for _, file := range files {
			if clashes[file.name] && len(file.spareNames) > 0 {
				file.takeNextName()
				renamed = true
			}
		}
	}
}

// namedFile is an input with the longer names that it can move on to.
type namedFile struct {
	*input
	absolute   string
	spareNames []string
}

func newNamedFile(in *input) *namedFile {
	absolute, _ := filepath.Abs(in.path)
	file := &namedFile{input: in, absolute: absolute}
	parts := strings.Split(filepath.ToSlash(absolute), "/")
	foldersInName := strings.Count(filepath.ToSlash(in.name), "/")
	for first := len(parts) - 1 - foldersInName; first >= 0; first-- {
		name := strings.Join(parts[first:], "/")
		file.spareNames = append(file.spareNames, Stem(name), name)
	}
	file.takeNextName()
	return file
}

func (f *namedFile) takeNextName() {
	f.name = f.spareNames[0]
	f.spareNames = f.spareNames[1:]
}

// clashingNames gives the names that different files have. One file that is listed twice is no clash.
func clashingNames(files []*namedFile) map[string]bool {
	owners := map[string]string{}
	clashes := map[string]bool{}
	for _, file := range files {
		if owner, taken := owners[file.name]; taken && owner != file.absolute {
			clashes[file.name] = true
		}
		owners[file.name] = file.absolute
	}
	return clashes
}

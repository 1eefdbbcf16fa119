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
	name, query := strings.ToLower(address.Hostname())+strings.TrimSuffix(address.Path, "/"), address.Query()
	for key := range query {
		if strings.HasPrefix(key, "utm_") {
			query.Del(key)
		}
	}
	if strings.Contains(address.RawQuery, ";") { // which Query leaves out
		return name + "?" + address.RawQuery
	} else if len(query) > 0 {
		name += "?" + query.Encode()
	}
	return strings.ToValidUTF8(name, "\ufffd")
}

// nameApart takes the extension off each file's name. Where two files would clash, they keep it, and if that is not
// enough they take in the folders above them.
func nameApart(inputs []input) {
	type file struct {
		*input
		whole   string
		choices []string
	}
	var files []*file
	for i := range inputs {
		if in := &inputs[i]; in.name != "" && in.url == nil {
			whole, _ := filepath.Abs(in.path)
			f := &file{input: in, whole: whole}
			parts := strings.Split(filepath.ToSlash(whole), "/")
			for first := len(parts) - 1 - strings.Count(filepath.ToSlash(in.name), "/"); first >= 0; first-- {
				name := strings.Join(parts[first:], "/")
				f.choices = append(f.choices, Stem(name), name)
			}
			files = append(files, f)
		}
	}
	for clashed := true; clashed; {
		owners, shared := map[string]string{}, map[string]bool{}
		for _, f := range files {
			f.name = f.choices[0]
			shared[f.name] = shared[f.name] || (owners[f.name] != "" && owners[f.name] != f.whole)
			owners[f.name] = f.whole
		}
		clashed = false
		for _, f := range files {
			if shared[f.name] && len(f.choices) > 1 {
				f.choices, clashed = f.choices[1:], true
			}
		}
	}
}

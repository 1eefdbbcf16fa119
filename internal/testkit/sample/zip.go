package sample

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"slices"
)

// Zip packs pairs of a name and its content.
func Zip(pairs ...string) []byte {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for pair := range slices.Chunk(pairs, 2) {
		w, _ := archive.Create(pair[0])
		_, _ = w.Write([]byte(pair[1]))
	}
	_ = archive.Close()
	return out.Bytes()
}

// Gzip packs a text.
func Gzip(text string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = w.Write([]byte(text))
	_ = w.Close()
	return out.String()
}

// DOCX writes a Word file from what goes in its body, and pairs of a part's name, such as styles, and what goes
// in that.
func DOCX(body string, parts ...string) []byte {
	var pairs []string
	for part := range slices.Chunk(append([]string{"document", "<w:body>" + body + "</w:body>"}, parts...), 2) {
		const namespace = `xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"`
		name, content := part[0], part[1]
		pairs = append(pairs, "word/"+name+".xml", "<w:"+name+" "+namespace+">"+content+"</w:"+name+">")
	}
	return Zip(pairs...)
}

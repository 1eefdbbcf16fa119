// Package web holds the console's page. Its scripts are served as they are written, and build every element from text.
package web

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
)

// Index is the console's one page.
//
//go:embed index.html
var Index []byte

//go:embed assets
var files embed.FS

// Assets are its scripts and styles.
var Assets, _ = fs.Sub(files, "assets")

const report = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; script-src '%s'; style-src '%s'; require-trusted-types-for 'script'">
<title>regstream eval</title>
<style>%s</style>
<main id="main"></main>
<script type="application/json" id="data">%s</script>
<script>%s</script>
</html>
`

// WriteReport writes one file that shows labelled pages beside predictions. assets/report.js reads the data.
func WriteReport(w io.Writer, data any) error {
	encoded, err := json.Marshal(data) // it escapes <, so no text can close the element
	if err != nil {
		return err
	}
	style, styleHash := inline("base.css", "pages.css")
	script, scriptHash := inline("dom.js", "keys.js", "filters.js", "page.js", "report.js")
	_, err = fmt.Fprintf(w, report, scriptHash, styleHash, style, encoded, script)
	return err
}

func inline(names ...string) (joined []byte, hash string) {
	for _, name := range names {
		data, _ := fs.ReadFile(Assets, name) // they are embedded
		joined = append(joined, data...)
	}
	sum := sha256.Sum256(joined)
	return joined, "sha256-" + base64.StdEncoding.EncodeToString(sum[:])
}

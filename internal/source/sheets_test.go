package source_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"regstream/internal/testkit/fixture"
)

const (
	hidesOld      = `.old { display: none }`
	withoutOld    = "Pay in 14 days."
	withOld       = "Pay in 30 14 days."
	pageWithSheet = `<html><link rel=stylesheet href="%s"><p>Pay in <span class=old>30</span> 14 days.`
)

func TestASavedPageIsReadWithTheSheetsInASavedFolderOnly(t *testing.T) {
	folder := t.TempDir()
	for name, text := range map[string]string{
		"fee rules_files/a.css":    hidesOld,
		"fee rules_files/loop.css": `@import "loop.css"; @import url(a.css) screen;`,
		"fee rules_files/out.css":  `@import "../beside.css";`,
		"other_files/a.css":        hidesOld,
		"other_files/bad.css":      "/* é é \xff */" + hidesOld,
		"styles/a.css":             hidesOld,
		"beside.css":               hidesOld,
	} {
		fixture.Must(t, os.MkdirAll(filepath.Dir(filepath.Join(folder, name)), 0o700))
		fixture.Must(t, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600))
	}
	fixture.Must(t, os.Symlink("../beside.css", filepath.Join(folder, "fee rules_files/link.css")))
	fixture.Must(t, os.Symlink("other_files", filepath.Join(folder, "fee rules.files")))
	for link, want := range map[string]string{
		"./fee rules_files/a.css?v=2":         withoutOld,
		"fee%20rules_files/loop.css":          withoutOld,
		`fee rules_files\a.css`:               withoutOld,
		"other_files/a.css":                   withoutOld, // the page was renamed
		"other_files/bad.css":                 withoutOld,
		"fee rules_files/out.css":             withOld,
		"fee rules_files/link.css":            withOld,
		"fee rules_files/%2e%2e/beside.css":   withOld,
		"fee rules_files/missing.css":         withOld,
		"fee rules.files/a.css":               withOld,
		"styles/a.css":                        withOld,
		"file://" + folder + "/beside.css":    withOld,
		`fee rules_files/a.css" media="print`: withOld,
		`fee rules_files/a.css" disabled="`:   withOld,
	} {
		page := filepath.Join(folder, "fee rules.html")
		fixture.Must(t, os.WriteFile(page, fmt.Appendf(nil, pageWithSheet, link), 0o600))
		if got := read(t, newReader(t, ""), page); len(got) != 1 || !strings.HasSuffix(got[0], want) {
			t.Errorf("with a link to %s Read gave %q, want %q", link, got, want)
		}
	}
}

func TestTheSheetsOfASavedPageAreNoDocuments(t *testing.T) {
	page := fixture.Write(t, "a.html", fmt.Sprintf(pageWithSheet, "a_files/a.css"))
	saved := strings.TrimSuffix(page, ".html") + "_files"
	fixture.Must(t, os.Mkdir(saved, 0o700))
	fixture.Must(t, os.WriteFile(filepath.Join(saved, "a.css"), []byte(hidesOld), 0o600))
	fixture.Must(t, os.WriteFile(filepath.Join(saved, "frame.html"), []byte("<p>Fees"), 0o600))
	fixture.Must(t, os.Rename(page, filepath.Join(filepath.Dir(page), "b.html")))
	want := "a_files/frame 1/1 Fees|b 1/1 " + withoutOld
	if got := strings.Join(read(t, newReader(t, ""), filepath.Dir(page)), "|"); got != want {
		t.Errorf("Read gave %q, want %q", got, want)
	}
}

func TestADownloadedPageIsReadWithItsSheets(t *testing.T) {
	var asked, askedElsewhere atomic.Int32
	serveSheet := func(count *atomic.Int32) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) {
			count.Add(1)
			w.Header().Set("Content-Type", "text/css")
			fmt.Fprint(w, hidesOld)
		}
	}
	elsewhere := httptest.NewServer(serveSheet(&askedElsewhere)) // a private address that the user didn't name
	defer elsewhere.Close()
	local := "file://" + fixture.Write(t, "a.css", hidesOld)
	routes := http.NewServeMux()
	routes.Handle("/a.css", serveSheet(&asked))
	routes.Handle("/away.css", http.RedirectHandler(elsewhere.URL, http.StatusFound))
	routes.HandleFunc("/down.css", func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(http.StatusBadGateway)
	})
	routes.HandleFunc("/rules/{name}", func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, pageWithSheet, r.FormValue("link"))
	})
	site := httptest.NewServer(routes)
	defer site.Close()
	for link, want := range map[string]string{
		"../a.css":     withoutOld,
		"/missing.css": withOld,
		"/away.css":    withOld,
		elsewhere.URL:  withOld,
		local:          withOld,
		"/down.css":    withOld,
	} {
		got := read(t, newReader(t, ""), site.URL+"/rules/1?link="+link, site.URL+"/rules/2?link="+link)
		if len(got) != 2 || !strings.HasSuffix(got[0], want) || !strings.HasSuffix(got[1], want) {
			t.Errorf("with a link to %s Read gave %q, want %q twice", link, got, want)
		}
	}
	read(t, newReader(t, ""), fixture.Write(t, "saved.html", fmt.Sprintf(pageWithSheet, site.URL+"/a.css")))
	if asked.Load() != 1 || askedElsewhere.Load() != 0 {
		t.Errorf("the sheet was asked for %d times, and the private one %d, want 1 and 0",
			asked.Load(), askedElsewhere.Load())
	}
}

func TestWhatASiteHidesUntilAScriptShowsItIsKept(t *testing.T) {
	const sheet = `.d-none, .step, [x-cloak], .more-text { display: none } .wow { visibility: hidden }
		.sr { position: absolute; clip: rect(0, 0, 0, 0) } @media print { p { display: none } }
		@media (min-width: 768px) { .d-md-block { display: block } .d-md-none { display: none } }`
	const script = `<script src="site.js"></script>`
	const lateSheet = `<link rel=preload as=style href=a_files/late.css onload="this.rel='stylesheet'">`
	page := fixture.Write(t, "a.html", "")
	saved := strings.TrimSuffix(page, ".html") + "_files"
	fixture.Must(t, os.Mkdir(saved, 0o700))
	fixture.Must(t, os.WriteFile(filepath.Join(saved, "a.css"), []byte(sheet), 0o600))
	fixture.Must(t, os.WriteFile(filepath.Join(saved, "late.css"), []byte(`.step { display: block }`), 0o600))
	for markup, isKept := range map[string]bool{
		`<div class=step>Pay.</div>`:                                                        false,
		`<div class=step>Pay.</div>` + script:                                               true,
		`<div class=step>Pay.</div>` + lateSheet:                                            true,
		`<div class=step>Pay.</div><link rel=stylesheet href=a_files/missing.css>`:          true,
		`<p class=wow>Pay.` + script:                                                        true,
		`<p class="d-none d-md-block">Pay.`:                                                 true,
		`<p><span x-cloak>Pay.</span>`:                                                      true,
		`<p>Do: <span class=more-text>Pay.</span>` + script:                                 true,
		`<p id=s2 hidden>Pay.<script>document.getElementById("s2").hidden = false</script>`: true,
		`<p hidden>Pay.` + script:                                                           false,
		`<p>Do: <span class=d-none>Pay.</span>` + script:                                    false,
		`<p class="d-none repealed">Pay.` + script:                                          false,
		`<p class=d-md-none>Pay.` + script:                                                  false,
		`<p class=sr>Pay.` + script:                                                         false,
		`<p class=d-none><a href=/pay>Pay.</a>` + script:                                    false,
		`<p class=d-none>Fees` + script:                                                     false,
	} {
		text := `<html><link rel=stylesheet href=a_files/a.css><p>Fees</p>` + markup
		fixture.Must(t, os.WriteFile(page, []byte(text), 0o600))
		got := read(t, newReader(t, ""), page)[0]
		if hasMore := strings.Contains(got, "Pay.") || strings.Count(got, "Fees") > 1; hasMore != isKept {
			t.Errorf("with %s Read gave %q, want the hidden text kept: %t", markup, got, isKept)
		}
	}
}

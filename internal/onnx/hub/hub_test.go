package hub

import (
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"regstream/internal/testkit/fixture"
)

func TestAModelIsDownloadedWholeOrNotAtAllAndThenNeedsNoHub(t *testing.T) {
	revision, cut := strings.Repeat("a", 40), make(chan bool, 1)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch file := strings.TrimPrefix(r.URL.Path, "/own/model/resolve/"+revision+"/"); {
		case file != "config.json" && file != "onnx/b.onnx":
			http.NotFound(w, r)
		case file == "onnx/b.onnx" && len(cut) > 0 && <-cut:
			w.Header().Set("Content-Length", "100")
			fallthrough
		default:
			_, _ = io.WriteString(w, file)
		}
	}))
	defer server.Close()
	t.Setenv("HF_ENDPOINT", server.URL)
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	fetch := func(model string) (string, error) {
		return Fetch(t.Context(), model, []string{"config.json"}, []string{"onnx/a.onnx", "onnx/b.onnx"})
	}
	cut <- true
	for model, want := range map[string]string{
		"own/model": "needs its commit", "own/model@main": "needs its commit",
		"own/other@" + revision: "download config.json: the hub has no such model", "own/model@" + revision: "unexpected EOF",
	} {
		if _, err := fetch(model); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", model, err, want)
		}
	}
	for range 2 {
		dir, err := fetch("own/model@" + revision)
		if fixture.Must(t, err); string(fixture.Read(t, filepath.Join(dir, "onnx", "b.onnx"))) != "onnx/b.onnx" {
			t.Error("the file is not whole")
		}
		server.Close()
	}
	t.Chdir(fixture.Path())
	if IsName("models/regions") || IsName("../a") || IsName("a") || !IsName("own/model@"+revision) {
		t.Error("names and paths are mixed up")
	}
}

package systemtest

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"regstream/internal/testkit/fixture"
	"regstream/internal/testkit/kafkatest"
	"regstream/internal/testkit/sample"
)

// notRun are the manual's commands that this test leaves out, by how they start, each with the reason or with what
// runs it instead.
var notRun = map[string]string{
	"docker ":                      "needs Docker",
	"kubectl ":                     "needs a cluster",
	"optimum-cli ":                 "needs a user's model",
	"pip ":                         "make test-training",
	"python -m regstream_training": "make test-training",
	"python examples/":             "python_test.go and register_test.go",
	"go test ":                     "is a test",
	"TEST_BROKER=":                 "is a test",
	"python3 bench/":               "is a benchmark",
	"regstream bench ":             "is a benchmark, and has a short test of its own",
	"sha256sum ":                   "make check-release",
	"tar ":                         "make check-release",
	"source <(":                    "needs an interactive shell",
	"regstream completion fish":    "needs fish",

	"regstream search --like":                  "needs the laws that it names; index_test.go",
	"regstream annotate --risk-encoder Xenova": "needs the hub; make test-training",
}

// staysUp matches the commands that run until they are stopped, and ready what each says once it works.
var (
	staysUp = regexp.MustCompile(
		`regstream (broker|run|ingest|index|console|demo --serve|feed (--fetch-allow \S+ )?feeds|tail)`)
	ready = regexp.MustCompile(`listening|taking uploads|serving|The console is at|"document_id"`)
)

// sampleDuty is the text of the documents that the manual supposes its reader to have.
const sampleDuty = "1. A bank must keep its records for five years."

// reader follows the manual in one folder, with free ports in place of those that it names.
type reader struct {
	shell
	dir       string
	addresses map[string]string
	site      string // stands for regulator.example
}

func TestTheManualsCommandsWork(t *testing.T) {
	kafkatest.SkipOnApache(t)
	t.Parallel()
	r := &reader{shell: newShell(t, nil), dir: t.TempDir(), addresses: map[string]string{}}
	r.prepare()
	ran := 0
	for _, page := range manual(t) {
		for _, script := range page.blocks("sh") {
			for line := range strings.Lines(strings.ReplaceAll(script, "\\\n", "")) {
				command, _, _ := strings.Cut(strings.TrimSpace(line), " #")
				if r.follow(strings.TrimSpace(command)) {
					ran++
				}
			}
		}
	}
	if ran < 40 {
		t.Errorf("%d of the manual's commands ran, want at least 40", ran)
	}
	out := r.bash("regstream tail --from-beginning --idle 1s --topic regulation.pages").outcome(t)
	wantText(t, out,
		`"document_id":"MAV/14"`, `"document_id":"MAS/626"`, `"document_id":"notice-14"`, `"jurisdiction":"XV"`)
}

// prepare gives the reader a regulator's site, the files that the manual names, and a shell.
func (r *reader) prepare() {
	r.serveSite()
	for _, files := range []map[string]string{sampleDocuments(), sampleLabels(r.t), r.filesInTheManual()} {
		for name, data := range files {
			path := filepath.Join(r.dir, name)
			fixture.Must(r.t, os.MkdirAll(filepath.Dir(path), 0o700))
			fixture.Must(r.t, os.WriteFile(path, []byte(data), 0o600))
		}
	}
	r.linkFolders()
	r.shell = r.running("bash").with(
		"PATH="+filepath.Dir(r.program)+":"+os.Getenv("PATH"),
		"REGSTREAM_HTTP=127.0.0.1:0",
		"REGSTREAM_FETCH_ALLOW=127.0.0.1",
		"REGSTREAM_FETCH_INTERVAL=0s",
		"REGSTREAM_CONSOLE_LISTEN=127.0.0.1:0",
		r.local("REGSTREAM_BROKERS=127.0.0.1:9092"),
		r.local("REGSTREAM_INGEST_LISTEN=127.0.0.1:8480"),
		r.local("REGSTREAM_INDEX_LISTEN=127.0.0.1:8490"),
	)
	out := r.bash("regstream config --config settings.yaml").outcome(r.t)
	wantText(r.t, out, "scram-sha-512")
}

// serveSite answers a path that ends in .rss with a feed of one item, and any other with a PDF.
func (r *reader) serveSite() {
	const feed = `<rss version="2.0"><channel><item><title>A</title><link>%s/notice-7.pdf</link></item></channel></rss>`
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if strings.HasSuffix(request.URL.Path, ".rss") {
			_, _ = fmt.Fprintf(w, feed, r.site)
			return
		}
		_, _ = w.Write(sample.PDF(sample.Lines(sampleDuty, request.URL.Path)))
	}))
	r.t.Cleanup(site.Close)
	r.site = site.URL
}

func sampleDocuments() map[string]string {
	pdf := string(sample.PDF(sample.Lines(sampleDuty)))
	amended := strings.Replace(sampleDuty, "five", "ten", 1)
	return map[string]string{
		"notice.pdf":      pdf,
		"act.pdf":         pdf,
		"old.pdf":         pdf,
		"circulars/a.pdf": pdf,
		"notice.txt":      sampleDuty,
		"act.html":        "<p>" + sampleDuty,
		"new.docx":        string(sample.DOCX("<w:p><w:r><w:t>" + amended + "</w:t></w:r></w:p>")),
	}
}

// sampleLabels returns the files that eval, align and annotate read.
func sampleLabels(t *testing.T) map[string]string {
	t.Helper()
	const texts = `{"id": "a", "split": "test", "text": "It is so.", "sentences": [{"start": 0, "end": 9}]}` + "\n"
	pages := string(fixture.Read(t, fixture.PagesFile))
	return map[string]string{
		"labelled.jsonl": pages,
		"test.jsonl.gz":  sample.Gzip(strings.ReplaceAll(pages, `"regions"`, `"theme": "cyber", "regions"`)),
		"snippets.jsonl": `{"document_id": "notice-14", "page_number": 1, "start": 0, "end": 3}`,
		"policies.jsonl": `{"id": 1, "text": "Staff lock their screens.", "risk_ids": ["IT-7"]}`,
		"labels.jsonl": `{"document_id": "notice", "page_number": 1, ` +
			`"regions": [{"text": "` + sampleDuty + `", "kind": "obligation"}]}`,
		"export.json": `[{"data": {"document_id": "a", "page_number": 1, "text": "` + sampleDuty + `"}, ` +
			`"annotations": [{"result": []}]}]`,
		"decisions.jsonl.gz":   sample.Gzip(texts),
		"provisions.jsonl":     texts,
		"annotated.jsonl":      texts,
		"duties/test.jsonl.gz": sample.Gzip(`{"id": 1, "text": "It is so.", "actor": null}`),
	}
}

// filesInTheManual returns the files whose contents the manual shows, and the secrets that go with them.
func (r *reader) filesInTheManual() map[string]string {
	publishing := pageNamed(r.t, "publishing.md")
	page := publishing.blocks("json")[0]
	risks := pageNamed(r.t, "risks.md").blocks("csv")
	settings := pageNamed(r.t, "settings.md").blocks("yaml")[0]
	return map[string]string{
		"pages.jsonl":    page,
		"pages.jsonl.gz": sample.Gzip(page),
		"feeds.yaml":     r.local(publishing.blocks("yaml")[0]),
		"register.csv":   risks[0],
		"mapped.csv":     risks[1],
		"settings.yaml":  strings.Replace(settings, "/run/secrets/kafka", fixture.Write(r.t, "secret", "sesame"), 1),
		"token.txt":      "sesame",
	}
}

// linkFolders stands the project's own folders in for the checkout and the bundles that the manual names.
func (r *reader) linkFolders() {
	bundles := fixture.Path("testdata", "golden", "bundles")
	classifier := os.DirFS(filepath.Join(bundles, "bilstm-crf"))
	fixture.Must(r.t, os.CopyFS(filepath.Join(r.dir, "my-sentences"), classifier))
	for name, target := range map[string]string{
		"bin":                  filepath.Dir(r.program),
		"testdata":             fixture.Path("testdata"),
		"internal":             fixture.Path("internal"),
		"my-export":            fixture.Path("testdata", "roberta"),
		"my-bundle":            fixture.Path("models", "regions"),
		"bundle-v2":            fixture.Path("models", "regions"),
		"aml":                  fixture.Path("models", "regions"),
		"my-sentences/encoder": filepath.Join(bundles, "encoder"),
	} {
		fixture.Must(r.t, os.Symlink(target, filepath.Join(r.dir, name)))
	}
}

var address = regexp.MustCompile(`(127\.0\.0\.1|0\.0\.0\.0):\d+`)

// local replaces the manual's addresses and hosts with the test's own.
func (r *reader) local(text string) string {
	text = address.ReplaceAllStringFunc(text, func(named string) string {
		if r.addresses[named] == "" {
			r.addresses[named] = kafkatest.FreeAddress()
		}
		return r.addresses[named]
	})
	return strings.NewReplacer("https://regulator.example", r.site, "intranet.example", "127.0.0.1").Replace(text)
}

func (r *reader) bash(command string) *process {
	const prelude = `cd "$0"; curl() { command curl --noproxy '*' --fail-with-body -sS "$@"; }; `
	return r.start("-o", "pipefail", "-c", prelude+command, r.dir)
}

func (p *process) outcome(t *testing.T) (stdout string) {
	t.Helper()
	p.await(t, 0)
	return p.stdout.String()
}

// follow runs a line, and reports whether it did.
func (r *reader) follow(command string) bool {
	t := r.t
	for start := range notRun {
		if command == "" || strings.HasPrefix(command, start) {
			return false
		}
	}
	if target, ok := strings.CutPrefix(command, "make "); ok { // CI runs those that need no data
		r.bash("make --dry-run --directory '" + fixture.Path() + "' " + target).outcome(t)
		return false
	}
	command = strings.Replace(command, "regstream broker", "regstream broker --listen 127.0.0.1:9092", 1)
	command, inBackground := strings.CutSuffix(r.local(command), " &")
	waitsForService := strings.Contains(command, "--idle 5s") || strings.HasPrefix(command, "regstream status")
	switch {
	case waitsForService:
		kafkatest.Eventually(t, command, func() bool {
			p := r.bash(strings.Replace(command, "--idle 5s", "--idle 500ms", 1))
			<-p.exited
			return p.ProcessState.Success() && p.stdout.String() != ""
		})
		return true
	case !staysUp.MatchString(command), strings.Contains(command, "--idle"):
		r.bash(command).outcome(t)
		return true
	}
	p := r.bash("exec env " + command)
	kafkatest.Eventually(t, command+" to start", func() bool {
		return !p.alive() || ready.MatchString(p.stdout.String()+p.stderr.String())
	})
	if !p.alive() {
		t.Fatalf("%s stopped", command)
	}
	if !inBackground {
		p.signal(syscall.SIGTERM)
		p.await(t, 0)
	}
	return true
}

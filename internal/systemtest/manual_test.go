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

	"regstream/internal/fixture"
	"regstream/internal/kafkatest"
	"regstream/internal/source/sample"
)

// notRun are the manual's commands that this test leaves out, by how they start.
var notRun = map[string]string{
	"docker ": "needs Docker", "kubectl ": "needs a cluster", "optimum-cli ": "needs a user's model",
	"pip ": "make test-training", "python -m regstream_training": "make test-training",
	"python examples/": "clients_test.go and register_test.go", "go test ": "is a test", "TEST_BROKER=": "is a test", "bench/": "is a benchmark",
	"regstream bench ": "is a benchmark, and has a short test of its own",
	"sha256sum ":       "make check-release", "tar ": "make check-release",
	"regstream annotate --risk-encoder Xenova": "needs the hub; make test-training",
	"source <(": "needs an interactive shell", "regstream completion fish": "needs fish",
}

// staysUp matches the commands that run until they are stopped, and ready what each says once it works.
var (
	staysUp = regexp.MustCompile(`regstream (broker|run|ingest|console|demo --serve|feed (--fetch-allow \S+ )?feeds|tail)`)
	ready   = regexp.MustCompile(`listening|taking uploads|serving|The console is at|"document_id"`)
)

// reader follows the manual in one folder, with free ports in place of those that it names.
type reader struct {
	shell
	dir       string
	addresses map[string]string
	site      string // stands for regulator.example
}

func TestTheManualsCommandsWork(t *testing.T) {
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
		t.Errorf("only %d commands ran", ran)
	}
	out := r.bash("regstream tail --from-beginning --idle 1s --topic regulation.pages").outcome(t)
	wantText(t, out, `"document_id":"MAV/14"`, `"document_id":"MAS/626"`, `"document_id":"notice-14"`, `"jurisdiction":"XV"`)
}

// prepare makes the files that the manual supposes its reader to have.
func (r *reader) prepare() {
	t := r.t
	const duty = "1. A bank must keep its records for five years."
	pdf, pages := string(sample.PDF(sample.Lines(duty))), string(fixture.Read(t, fixture.PagesFile))
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if strings.HasSuffix(request.URL.Path, ".rss") {
			_, _ = fmt.Fprintf(w, `<rss version="2.0"><channel><item><title>A</title><link>%s/notice-7.pdf</link></item></channel></rss>`, r.site)
		} else {
			_, _ = w.Write(sample.PDF(sample.Lines(duty, request.URL.Path)))
		}
	}))
	t.Cleanup(site.Close)
	r.site = site.URL
	texts := `{"id": "a", "split": "test", "text": "It is so.", "sentences": [{"start": 0, "end": 9}]}` + "\n"
	var labelled string
	for _, id := range matches(`"id": ?("[^"]+")`, string(fixture.Read(t, fixture.Path("testdata", "labels", "actors-dev.jsonl")))) {
		labelled += `{"id": ` + id + `, "text": "` + strings.Repeat(" ", 5000) + `It is so."}` + "\n"
	}
	page := pageNamed(t, "publishing.md").blocks("json")[0]
	secret := fixture.Write(t, "secret", "sesame")
	for name, data := range map[string]string{
		"notice.pdf": pdf, "old.pdf": pdf, "circulars/a.pdf": pdf, "notice.txt": duty, "act.html": "<p>" + duty, "token.txt": "sesame",
		"register.csv": pageNamed(t, "risks.md").blocks("csv")[0], "mapped.csv": pageNamed(t, "risks.md").blocks("csv")[1],
		"policies.jsonl": `{"id": 1, "text": "Staff lock their screens.", "risk_ids": ["IT-7"]}`,
		"new.docx":       string(sample.DOCX("<w:p><w:r><w:t>" + strings.Replace(duty, "five", "ten", 1) + "</w:t></w:r></w:p>")),
		"pages.jsonl":    page, "pages.jsonl.gz": sample.Gzip(page), "labelled.jsonl": pages, "test.jsonl.gz": sample.Gzip(strings.ReplaceAll(pages, `"regions"`, `"theme": "cyber", "regions"`)),
		"snippets.jsonl":     `{"document_id": "notice-14", "page_number": 1, "start": 0, "end": 3}`,
		"labels.jsonl":       `{"document_id": "notice", "page_number": 1, "regions": [{"text": "` + duty + `", "kind": "obligation"}]}`,
		"export.json":        `[{"data": {"document_id": "a", "page_number": 1, "text": "` + duty + `"}, "annotations": [{"result": []}]}]`,
		"decisions.jsonl.gz": sample.Gzip(texts), "provisions.jsonl": texts, "annotated.jsonl": texts,
		"provisions/dev.jsonl.gz": sample.Gzip(labelled),
		"feeds.yaml":              r.local(pageNamed(t, "feeds.md").blocks("yaml")[0]),
		"settings.yaml":           strings.Replace(pageNamed(t, "settings.md").blocks("yaml")[0], "/run/secrets/kafka", secret, 1),
	} {
		fixture.Must(t, os.MkdirAll(filepath.Dir(filepath.Join(r.dir, name)), 0o700))
		fixture.Must(t, os.WriteFile(filepath.Join(r.dir, name), []byte(data), 0o600))
	}
	for name, target := range map[string]string{
		"testdata": "testdata", "internal": "internal", "my-export": "testdata/roberta", "my-bundle": "models/regions", "bundle-v2": "models/regions", "aml": "models/regions",
	} {
		fixture.Must(t, os.Symlink(fixture.Path(target), filepath.Join(r.dir, name)))
	}
	fixture.Must(t, os.CopyFS(filepath.Join(r.dir, "my-sentences"), os.DirFS(fixture.Path("testdata", "golden", "bundles", "bilstm-crf"))))
	fixture.Must(t, os.Symlink(fixture.Path("testdata", "golden", "bundles", "encoder"), filepath.Join(r.dir, "my-sentences", "encoder")))
	fixture.Must(t, os.Symlink(filepath.Dir(r.program), filepath.Join(r.dir, "bin")))
	r.shell = r.running("bash").with("PATH="+filepath.Dir(r.program)+":"+os.Getenv("PATH"), "REGSTREAM_HTTP=127.0.0.1:0", "REGSTREAM_FETCH_ALLOW=127.0.0.1",
		"REGSTREAM_FETCH_INTERVAL=0s", "REGSTREAM_CONSOLE_LISTEN=127.0.0.1:0", r.local("REGSTREAM_BROKERS=127.0.0.1:9092"), r.local("REGSTREAM_INGEST_LISTEN=127.0.0.1:8480"))
	out := r.bash("regstream config --config settings.yaml").outcome(t)
	wantText(t, out, "scram-sha-512")
}

var address = regexp.MustCompile(`(127\.0\.0\.1|0\.0\.0\.0):\d+`)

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
	return r.start("-o", "pipefail", "-c", `cd "$0"; curl() { command curl --noproxy '*' --fail-with-body -sS "$@"; }; `+command, r.dir)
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
	command, kept := strings.CutSuffix(r.local(strings.Replace(command, "regstream broker", "regstream broker --listen 127.0.0.1:9092", 1)), " &")
	switch {
	case strings.Contains(command, "--idle 5s"), strings.HasPrefix(command, "regstream status"): // these wait on the service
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
	} else if !kept {
		p.signal(syscall.SIGTERM)
		p.await(t, 0)
	}
	return true
}

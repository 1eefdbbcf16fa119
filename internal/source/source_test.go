package source_test

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"regstream/config"
	"regstream/internal/source"
	"regstream/internal/testkit/fixture"
	"regstream/internal/testkit/sample"
)

func utf16(text string) string {
	encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	return encoded
}

func TestFiles(t *testing.T) {
	const one = `{"document_id":"d","page_number":1,"text":"é","extra":[1]}`
	const two = `{"document_id":"d","page_number":2,"text":""}`
	const markdown = "<!-- draft -->\n<p align=center>x</p>\n\n# *Rules*"
	both := []string{"d 1/0 é", "d 2/0 "}
	whole := sample.Gzip(one + "\n" + two + "\n")
	for _, c := range []struct {
		name, data string
		want       []string
	}{
		{"p.jsonl", one + "\n" + two, both},
		{"p.JSONL", "\ufeff" + one + "\r\n\r\n\ufeff" + two + "\r\n", both},
		{"p.jsonl", one + "\r" + two + "\r", both},
		{"p.jsonl", utf16(one + "\r\n" + two), both},
		{"p.jsonl.gz", whole, both},
		{"no-extension", whole, both},
		{"p.jsonl", "", nil},
		{"p.txt", "# export\n" + two, []string{
			"p.txt:1: bad JSON at byte 1: invalid character '#' looking for beginning of value", both[1],
		}},
		{"p.jsonl", one + "\r\n{\"text\":\"\"}\r\nnonsense\r\n" + two, []string{
			both[0],
			"p.jsonl:2: document_id is missing",
			"p.jsonl:3: bad JSON at byte 2: invalid character 'o' in literal null (expecting 'u')",
			both[1],
		}},
		{"p.jsonl", strings.Replace(two, `""`, `"`+strings.Repeat("x", 65)+`"`, 1), []string{
			"p.jsonl:1: text is 65 bytes, over the 64 bytes limit (limits.page_bytes)",
		}},
		{"p.jsonl", strings.Repeat(" ", 33<<20) + "\n" + two, []string{
			"p.jsonl:1: the line is over the limit of 32 MiB", both[1],
		}},
		{"p.jsonl.gz", whole[:len(whole)-4], []string{
			both[0], both[1], "p.jsonl.gz: damaged or cut short at line 3: unexpected EOF",
		}},
		{"p.json", "[\n" + one + "\n]", []string{
			"p.json: is a JSON array or indented JSON, not one page to a line: " +
				"convert it with `jq -c '[.] | flatten[]'`",
		}},

		{"n.v2.txt", "one\r\n\f\ftwo\x00\f\n", []string{"n.v2 1/3 one\r\n", "n.v2 2/3 ", "n.v2 3/3 two\x00"}},
		{"n.txt", "", []string{"n 1/1 "}},
		{"n.txt", "\ufeff“é”", []string{"n 1/1 “é”"}},
		{"n.txt", utf16("“é”"), []string{"n 1/1 “é”"}},
		{"n.txt", "\x93\xe9\x94", []string{"n 1/1 “é”"}},
		{"n.txt.gz", sample.Gzip("BM is a bank"), []string{"n 1/1 BM is a bank"}},
		{"n.txt", "“é”\nbad \xe9", []string{"n.txt: is UTF-8 with a bad byte on line 2"}},
		{"n.txt", "FWS permits\vare needed.", []string{"n 1/1 FWS permits\vare needed."}},
		{"n.md", markdown, []string{"n 1/1 " + markdown}},
		{"n.md", "In ~~30\nbusiness~~14 days~~,~~.", []string{"n 1/1 In 14 days."}},
		{"n.md", "~~~\na~~~\n~5 \\~~b~~ c ~~d\n\ne~~", []string{"n 1/1 ~~~\na~~~\n~5 \\~~b~~ c ~~d\n\ne~~"}},
		{"n.txt", "~~Notice~~", []string{"n 1/1 ~~Notice~~"}},

		{"n.txt", string(sample.PDF(sample.Lines("One."), sample.Lines("Two."))), []string{"n 1/2 One.", "n 2/2 Two."}},
		{"n.pdf", "<!-- saved -->\n<html><p>One.", []string{"n 1/1 One."}},
		{"n.html", "One.<br>Two.", []string{"n 1/1 One.\nTwo."}},
		{"n.xml.gz", sample.Gzip("<DIV5><P>One.</P></DIV5>"), []string{"n 1/1 One."}},
		{"n", utf16(`<?xml version="1.0" encoding="UTF-16"?><act>“é”</act>`), []string{"n 1/1 “é”"}},
		{"n.doc", string(sample.DOCX("<w:p><w:r><w:t>One.</w:t></w:r></w:p>")), []string{"n 1/1 One."}},
		{"Reg 1.2", "<a> A firm", []string{"Reg 1.2 1/1 <a> A firm"}},
		{"caf\xe9.txt", "x", []string{"caf\xe9.txt: page 1: document_id is not valid UTF-8"}},
	} {
		got := read(t, newReader(t, ""), fixture.Write(t, c.name, c.data))
		if !slices.Equal(got, c.want) {
			t.Errorf("%s with %.40q:\ngot  %q\nwant %q", c.name, c.data, got, c.want)
		}
	}
}

func TestBadDocumentsAreRefusedWithTheirCause(t *testing.T) {
	const oldOffice = "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
	const notText = "is binary, or else UTF-32, or UTF-16 with no byte order mark"
	for _, c := range []struct{ name, data, want string }{
		{"n.txt", utf16("no mark")[2:], notText},
		{"n.txt", "\xff\xfe\x00\x00" + strings.Repeat("x\x00\x00\x00", 9), notText},
		{"n.pdf", "", "is empty, and no PDF"},
		{"n.pdf", "%PDF-1.7\n", "is a truncated PDF"},
		{"n.docx", string(sample.DOCX(""))[:60], "is a truncated or damaged Word"},
		{"n.docx", string(sample.DOCX("<w:p>")), "is a damaged Word file: word/document.xml"},
		{"n.docx", string(sample.DOCX(strings.Repeat(" ", 1<<20))), "unpacks to more than the limit of 64 KiB"},
		{"n.docx", oldOffice + utf16("EncryptedPackage"), "is an encrypted Office file"},
		{"n.doc", oldOffice, "is an Office file in the old format"},
		{"n.xlsx", string(sample.Zip("xl/workbook.xml", "")), "is an Excel workbook"},
		{"n.zip", string(sample.Zip("n.txt", "")), "is a zip archive"},
		{"n.rtf", `{\rtf1 One.}`, "is RTF"},
		{"n.csv", "a,b", "is a table"},
		{"n.pdf", "\x89PNG\r\n\x1a\n\x00\x00\x00\x00\x01\x02", "is image/png"},
		{"n.xml", "<act><p>One.</p>\n<p>Tw", "is truncated XML: it stops on line 2"},
		{"n.xml", "<act><p>One.</act>", "is not well-formed: XML syntax error on line 1"},
		{"n.xml", `<!DOCTYPE act [<!ENTITY x SYSTEM "n.txt">]><act>&x;</act>`, "is not well-formed"},
		{"n.xml", strings.Repeat("<part>", 300), "nests its elements deeper than the limit of 256"},
		{"n.html", strings.Repeat("<section>", 600), "is HTML that nests too deeply"},
		{"n.html", "<html><script>draw()</script>", "is a web page with no text"},
		{"n.xml", `<?xml version="1.0"?><rss></rss>`, "is an RSS or Atom feed"},
		{"n.txt", strings.Repeat("x", 65<<10), "is more than the limit of 64 KiB (files.max_bytes)"},
		{"n.txt.gz", sample.Gzip(strings.Repeat("x", 1<<20)), "unpacks to more than the limit"},
		{"n.txt.gz", sample.Gzip("One. Two.")[:15], "truncated or damaged gzip"},
		{"n.txt", strings.Repeat("x\f", 10001), "has more than the limit of 10000 pages"},
	} {
		r := newReader(t, "")
		r.Config.Files.MaxBytes = 64 * config.KiB
		got := read(t, r, fixture.Write(t, c.name, c.data))
		if len(got) != 1 || !strings.HasPrefix(got[0], c.name+": "+c.want) {
			t.Errorf("reading %s with %.40q gave %q, want %s", c.name, c.data, got, c.want)
		}
	}
}

func TestIDsOfFoldersClashesStandardInputAndURLs(t *testing.T) {
	t.Chdir(t.TempDir())
	names := "in/a.md in/a.txt in/sub/b.txt in/c.txt other/c.txt in/.git/config in/.hidden in/~$a.docx"
	for name := range strings.FieldsSeq(names) {
		fixture.Must(t, os.MkdirAll(filepath.Dir(name), 0o700))
		fixture.Must(t, os.WriteFile(name, []byte(name), 0o600))
	}
	fixture.Must(t, syscall.Mkfifo("in/pipe", 0o600))
	server := httptest.NewServer(http.FileServer(http.Dir("in")))
	defer server.Close()
	r := newReader(t, "piped")
	r.Metadata.Publisher = "MAV"
	want := []string{
		"gone.txt: no such file or directory",
		"MAV/a.md 1/1 in/a.md",
		"MAV/a.txt 1/1 in/a.txt",
		"MAV/in/c 1/1 in/c.txt",
		"MAV/sub/b 1/1 in/sub/b.txt",
		"MAV/other/c 1/1 other/c.txt",
		fmt.Sprintf("MAV/stdin-%.6x 1/1 piped", sha256.Sum256([]byte("piped\f"))),
		"MAV/127.0.0.1/a.md?v=2 1/1 in/a.md",
		"gone.pdf: the server answered 404 Not Found",
	}
	got := read(t, r, "gone.txt", "in/", "other", "-", server.URL+"/a.md?v=2&utm_source=x", server.URL+"/gone.pdf")
	if !slices.Equal(got, want) {
		t.Errorf("Read gave\n%q, want\n%q", got, want)
	}
}

func TestADocumentMayNeedAnOwnerAndAnIDNamesOne(t *testing.T) {
	r := newReader(t, "piped")
	text := fixture.Write(t, "n.txt", "One.")
	r.NeedsOwner = true
	if _, err := r.Read(t.Context(), []string{fixture.PagesFile, text}); !errors.Is(err, source.ErrNoOwner) {
		t.Errorf("Read of a file with no owner gave %v, want ErrNoOwner", err)
	}
	if got := read(t, r, "-"); !slices.Equal(got, []string{"stdin: " + source.ErrNoOwner.Error()}) {
		t.Errorf("Read of a pipe with no owner gave %q, want ErrNoOwner", got)
	}
	r.ID = "own"
	if _, err := r.Read(t.Context(), []string{text, "-"}); err == nil {
		t.Error("Read of two documents under one id gave no error")
	}
	if got, want := read(t, r, text), []string{"own 1/1 One."}; !slices.Equal(got, want) {
		t.Errorf("Read with an id gave %q, want %q", got, want)
	}
}

func TestTheVersionFollowsTheTextAlone(t *testing.T) {
	version := func(data string) string { return pagesOf(t, data)[0].Version }
	first := version("<html><script>1</script><p>A firm may pay.")
	if got := version("<html><script>2</script><nav>New</nav><p>A  firm may pay."); got != first {
		t.Errorf("with other markup the version is %s, want %s", got, first)
	}
	if version("<html><p>A firm must pay.") == first {
		t.Errorf("with another text the version is still %s", first)
	}
}

func TestOtherLanguagesAreWarnedOf(t *testing.T) {
	for _, c := range []struct {
		text     string
		warnings int
	}{
		{"A bank must verify the identity of each customer before it opens an account, " +
			"and keep a record of that for five years.", 0},
		{"La banque vérifie l'identité de chaque client avant d'ouvrir un compte, " +
			"et en conserve la preuve pendant cinq ans.", 1},
		{"银行在开立账户之前必须核实每位客户的身份，并将记录保存五年。", 1},
	} {
		document, err := source.Parse(t.Context(), source.File{Data: []byte(c.text)}, config.Default())
		fixture.Must(t, err)
		if len(document.Warnings) != c.warnings {
			t.Errorf("Parse(%q) warned %q, want %d warnings", c.text, document.Warnings, c.warnings)
		}
	}
}

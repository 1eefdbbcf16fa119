package source_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"

	"regstream/internal/fixture"
	"regstream/internal/source"
)

// read gives a line for each item.
func read(t *testing.T, stdin string, paths ...string) []string {
	t.Helper()
	var got []string
	for item := range (source.Reader{Stdin: strings.NewReader(stdin), PageBytes: 64}).Read(t.Context(), paths) {
		if item.Err != nil {
			got = append(got, fmt.Sprintf("%s: %v", filepath.Base(item.Place), item.Err))
		} else {
			got = append(got, fmt.Sprintf("%s %d/%d %s", item.Page.DocumentID, item.Page.PageNumber, item.Page.PageCount, item.Page.Text))
		}
	}
	return got
}

func zipped(text string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = w.Write([]byte(text))
	_ = w.Close()
	return out.String()
}

func utf16(text string) string {
	encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	return encoded
}

func TestFiles(t *testing.T) {
	const one, two = `{"document_id":"d","page_number":1,"text":"é","extra":[1]}`, `{"document_id":"d","page_number":2,"text":""}`
	both, whole := []string{"d 1/0 é", "d 2/0 "}, zipped(one+"\n"+two+"\n")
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
		{"p.txt", "# export\n" + two, []string{"p.txt:1: bad JSON at byte 1: invalid character '#' looking for beginning of value", both[1]}},
		{"p.jsonl", one + "\r\n{\"text\":\"\"}\r\nnonsense\r\n" + two, []string{
			both[0], "p.jsonl:2: document_id is missing", "p.jsonl:3: bad JSON at byte 2: invalid character 'o' in literal null (expecting 'u')", both[1],
		}},
		{"p.jsonl", strings.Replace(two, `""`, `"`+strings.Repeat("x", 65)+`"`, 1), []string{"p.jsonl:1: text is 65 bytes, over the 64 bytes limit (limits.page_bytes)"}},
		{"p.jsonl", strings.Repeat(" ", 33<<20) + "\n" + two, []string{"p.jsonl:1: the line is over the limit of 32 MiB", both[1]}},
		{"p.jsonl.gz", whole[:len(whole)-4], append(slices.Clone(both), "p.jsonl.gz: damaged or cut short at line 3: unexpected EOF")},
		{"p.json", "[\n" + one + "\n]", []string{"p.json: is a JSON array or indented JSON, not one page to a line: convert it with `jq -c '[.] | flatten[]'`"}},

		{"n.v2.txt", "one\r\n\f\ftwo\x00\f\n", []string{"n.v2 1/3 one\r\n", "n.v2 2/3 ", "n.v2 3/3 two\x00"}},
		{"n.txt", "", []string{"n 1/1 "}},
		{"n.txt", "\ufeff“é”", []string{"n 1/1 “é”"}},
		{"n.txt", utf16("“é”"), []string{"n 1/1 “é”"}},
		{"n.txt", "\x93\xe9\x94", []string{"n 1/1 “é”"}},
		{"n.txt.gz", zipped("BM is a bank"), []string{"n 1/1 BM is a bank"}},
		{"n.txt", "“é”\nbad \xe9", []string{"n.txt: is UTF-8 with a bad byte on line 2"}},
		{"n.txt", "%PDF-1.7\n", []string{"n.txt: is application/pdf; regstream reads JSON Lines and plain text"}},
		{"n.txt", "<!-- saved -->\n<html>", []string{"n.txt: is markup or a table; regstream reads JSON Lines and plain text"}},
		{"n.xml", "<DIV5>", []string{"n.xml: is markup or a table; regstream reads JSON Lines and plain text"}},
		{"Reg 1.2", "<a> A firm", []string{"Reg 1.2 1/1 <a> A firm"}},
		{"caf\xe9.txt", "x", []string{"caf\xe9.txt: page 1: document_id is not valid UTF-8"}},
		{"n.txt", utf16("no mark")[2:], []string{"n.txt: is binary, or UTF-16 with no byte order mark; regstream reads JSON Lines and plain text"}},
	} {
		if got := read(t, "", fixture.Write(t, c.name, c.data)); !slices.Equal(got, c.want) {
			t.Errorf("%s with %.40q:\ngot  %q\nwant %q", c.name, c.data, got, c.want)
		}
	}
}

func TestFoldersStandardInputAndMissingFiles(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"a.html", "a.md", "a.txt", "sub/b.txt", ".git/config", ".hidden"} {
		fixture.Must(t, os.MkdirAll(filepath.Join(dir, filepath.Dir(name)), 0o700))
		fixture.Must(t, os.WriteFile(filepath.Join(dir, name), []byte(name), 0o600))
	}
	fixture.Must(t, syscall.Mkfifo(filepath.Join(dir, "pipe"), 0o600))
	t.Chdir(dir)
	want := []string{
		"gone.txt: no such file or directory", "a.html: is markup or a table; regstream reads JSON Lines and plain text",
		"a 1/1 a.md", "a.txt: its document id, a, is already that of a.md: rename one of them",
		"sub/b 1/1 sub/b.txt", "stdin-445ceeeeba63 1/1 piped", "sub/b 1/1 sub/b.txt",
	}
	if got := read(t, "piped", "gone.txt", ".", "-", filepath.Join(dir, "sub", "b.txt")); !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func TestALongTextIsCutIntoPagesWithNothingLost(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 0))
	for range 200 {
		var text, joined strings.Builder
		for range rng.IntN(300) {
			text.WriteString([]string{"漢", "é", "word", "word", " ", "\n", "\n\n"}[rng.IntN(1+rng.IntN(7))])
		}
		for item := range (source.Reader{Stdin: strings.NewReader(text.String()), PageBytes: 64}).Read(t.Context(), []string{"-"}) {
			if item.Err != nil || !utf8.ValidString(item.Page.Text) {
				t.Fatalf("%q: %v", &text, item.Err)
			}
			joined.WriteString(item.Page.Text)
		}
		if joined.String() != text.String() {
			t.Fatalf("%q came back as %q", &text, &joined)
		}
	}
}

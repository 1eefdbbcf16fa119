package index

import (
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"regstream/internal/testkit/fixture"
)

func init() {
	contract["a migration keeps the data, and applies whole or not at all"] = testMigrations
	contract["the manual has the tables' columns"] = testDocumentedTables
	contract["a reader can't write"] = testReader
}

// withMigration gives our migrations, and one more.
func withMigration(t *testing.T, script string) fs.FS {
	t.Helper()
	files := fstest.MapFS{fmt.Sprintf("%03d.sql", latestVersion(migrations())+1): {Data: []byte(script)}}
	names, err := fs.Glob(migrations(), "*.sql")
	fixture.Must(t, err)
	for _, name := range names {
		data, err := fs.ReadFile(migrations(), name)
		fixture.Must(t, err)
		files[name] = &fstest.MapFile{Data: data}
	}
	return files
}

func testMigrations(t *testing.T, w *world) {
	w.send(threeRevisions())
	const good = `alter table documents add column seen_at TIME;`
	if err := w.migrate(t.Context(), withMigration(t, good+` drop table no_such_table;`)); err == nil {
		t.Fatal("a broken migration gave no error")
	}
	w.Index = w.open()
	for range 2 { // the first would fail if the broken one had left its column, and the second if it ran again
		fixture.Must(t, w.migrate(t.Context(), withMigration(t, good)))
	}
	w.hasThreeRevisions()
	_, writeErr := Open(t.Context(), w.database)
	_, readErr := OpenToRead(t.Context(), w.database)
	for _, err := range []error{writeErr, readErr} {
		if err == nil || !strings.Contains(err.Error(), "later release") {
			t.Errorf("opening a later release's tables gave %v, want a refusal", err)
		}
	}
}

func testDocumentedTables(t *testing.T, w *world) {
	_, section, _ := strings.Cut(string(fixture.Read(t, fixture.Path("docs", "indexing.md"))), "## Tables")
	w.send(threeRevisions())
	tables := regexp.MustCompile("(?m)^\\| `(\\w+)` \\|[^|]*\\|(.*)").FindAllStringSubmatch(section, -1)
	if len(tables) < 10 {
		t.Fatalf("docs/indexing.md has %d tables, want ten at least", len(tables))
	}
	for _, table := range tables {
		var listed []string
		for _, name := range regexp.MustCompile("`(\\w+)`").FindAllStringSubmatch(table[2], -1) {
			listed = append(listed, name[1])
		}
		rows, err := w.db.QueryContext(t.Context(), "select * from "+table[1])
		fixture.Must(t, err)
		columns, err := rows.Columns()
		fixture.Must(t, err)
		fixture.Must(t, rows.Close())
		if !slices.Equal(listed, columns) {
			t.Errorf("docs/indexing.md gives %s the columns %q, want %q", table[1], listed, columns)
		}
	}
	for _, example := range regexp.MustCompile("(?s)```sql\n(.*?)```").FindAllStringSubmatch(section, -1) {
		fixture.Must(t, w.exec(t.Context(), example[1]))
	}
}

func testReader(t *testing.T, w *world) {
	w.send(threeRevisions())
	reader, err := OpenToRead(t.Context(), w.database)
	fixture.Must(t, err)
	defer reader.Close()
	if err := reader.exec(t.Context(), `delete from revisions`); err == nil {
		t.Error("a reader deleted the revisions")
	}
	w.Index = reader
	w.hasThreeRevisions()
	if _, err := OpenToRead(t.Context(), w.newDatabase(t)); err == nil || !strings.Contains(err.Error(), "regstream index") {
		t.Errorf("reading a database with no index gave %v, want advice", err)
	}
}

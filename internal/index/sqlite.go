package index

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	_ "modernc.org/sqlite" // it has FTS5 with no build tag
)

// So many connections stay open, each with its cache of pages.
const sqliteConnections = 8

type sqlite struct{}

func (sqlite) name() string { return "sqlite" }

func (sqlite) connect(ctx context.Context, database string, mayWrite bool) (*sql.DB, error) {
	path, err := filepath.Abs(database)
	if err != nil {
		return nil, err
	}
	pragmas := []string{"cache_size(-16000)"}
	options := url.Values{"mode": {"rw"}}
	if mayWrite {
		// A power cut may lose the last transactions, which are then read from Kafka again.
		pragmas = append(pragmas,
			"busy_timeout(120000)", "journal_mode(wal)", "synchronous(normal)", "journal_size_limit(67108864)")
		options = url.Values{"_txlock": {"immediate"}}
		err = os.MkdirAll(filepath.Dir(path), 0o755)
	} else {
		// A reader waits only for a program that has locked the whole file.
		pragmas = append(pragmas, "busy_timeout(10000)", "query_only(true)")
		_, err = os.Stat(path)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s does not exist: `regstream index` makes it, and --database names another", database)
	}
	if err != nil {
		return nil, err
	}
	options["_pragma"] = pragmas
	db, err := sql.Open("sqlite", (&url.URL{Scheme: "file", Path: path, RawQuery: options.Encode()}).String())
	if err != nil {
		return nil, err
	}
	db.SetMaxIdleConns(sqliteConnections)
	if err := db.PingContext(ctx); err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", database, err), db.Close())
	}
	return db, nil
}

func (sqlite) rewrite(statement string) string { return statement }

func (sqlite) types() *strings.Replacer {
	return strings.NewReplacer(" TIME", " text", " BYTES", " blob", " KEY", " integer primary key")
}

// lock has nothing to do, since a transaction begins with the lock.
func (sqlite) lock(context.Context, session) error { return nil }

func (sqlite) addTerms(ctx context.Context, s session, table string, first, last int64) error {
	const statement = `insert into %[1]s_index (rowid, words, facets)
		select seq, words, facets from %[1]s where seq between ? and ? order by seq`
	return s.exec(ctx, fmt.Sprintf(statement, table), first, last)
}

func (sqlite) removeTerms(ctx context.Context, s session, table string, first, last int64) error {
	const statement = `insert into %[1]s_index (%[1]s_index, rowid, words, facets)
		select 'delete', seq, words, facets from %[1]s where seq between ? and ? order by seq`
	return s.exec(ctx, fmt.Sprintf(statement, table), first, last)
}

// matching has a cross join, which makes SQLite start from the full-text index and keep its order.
func (sqlite) matching(table string, m match) selection {
	if m.isEmpty() {
		return selection{from: table + " t", seq: "t.seq"}
	}
	s := selection{from: table + "_index f cross join " + table + " t", seq: "f.rowid"}
	s.where("f."+table+"_index match ?", fts5Query(m))
	s.where("t.seq = f.rowid")
	return s
}

func fts5Query(m match) string {
	if m.phrase != nil {
		return `"` + strings.Join(m.phrase, " ") + `"`
	}
	parts := make([]string, len(m.parts))
	for i, part := range m.parts {
		parts[i] = fts5Query(part)
	}
	if m.isAny {
		return "(" + strings.Join(parts, " OR ") + ")"
	}
	return "(" + strings.Join(parts, " AND ") + ")"
}

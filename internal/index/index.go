// Package index keeps a SQL copy of the documents, clauses, provisions and changes on the topics, with their history,
// and answers questions across documents from it. It runs on SQLite or on PostgreSQL.
//
// A [Follower] writes. It puts each event in the table pending, in one transaction with its offset. Once all the events
// that a Document counts are there, a second transaction makes them a revision. So a reader sees a revision whole or
// not at all, and a process may be killed at any time.
//
// [Index.Search] and [Index.Changes] read. Words and filters alike are tokens in a full-text index, so a query's cost
// follows the size of its answer, and not that of the database.
package index

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"sync"

	"regstream/schemas"
)

// ErrNotFound is wrapped by the error for a document or a revision that the index does not have.
var ErrNotFound = errors.New("not in the index")

// Index is an open database. It is safe for concurrent use, and several processes may have one database open.
type Index struct {
	// Encoder, if it is set before the first query, ranks similar provisions by meaning as well as by words.
	Encoder Encoder

	session
	db      *sql.DB
	writing sync.Mutex

	rankedTogether int
}

// Encoder gives a text's embedding, of any length. It must be safe for concurrent use.
type Encoder interface {
	Embed(ctx context.Context, text string) ([]float32, error)
}

// dialect is what differs between the databases.
type dialect interface {
	name() string
	// connect makes a missing database only if it may write.
	connect(ctx context.Context, database string, mayWrite bool) (*sql.DB, error)
	// rewrite takes a statement with ? for each value.
	rewrite(statement string) string
	// types replaces the types that a migration leaves open.
	types() *strings.Replacer
	// lock makes a transaction the only one that writes.
	lock(ctx context.Context, s session) error
	// addTerms and removeTerms tell the full-text index of the rows of a table of terms, from one seq to another.
	addTerms(ctx context.Context, s session, table string, first, last int64) error
	removeTerms(ctx context.Context, s session, table string, first, last int64) error
	// matching selects the rows of a table of terms, as t.
	matching(table string, m match) selection
}

// IsPostgres reports whether a database is named by a URL of PostgreSQL. Any other name is the path of a SQLite file.
func IsPostgres(database string) bool {
	return strings.HasPrefix(database, "postgres://") || strings.HasPrefix(database, "postgresql://")
}

// Open opens a database for writing, and creates its tables or brings them up to date.
func Open(ctx context.Context, database string) (*Index, error) { return open(ctx, database, true) }

// OpenToRead opens a database that [Open] has prepared. It changes nothing in it.
func OpenToRead(ctx context.Context, database string) (*Index, error) {
	return open(ctx, database, false)
}

// Reach connects to a database, and changes nothing in it. It gives false for a file that [Open] would make.
func Reach(ctx context.Context, database string) (exists bool, err error) {
	d, err := dialectOf(database)
	if err != nil {
		return false, err
	}
	if _, err := os.Stat(database); !IsPostgres(database) && errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	db, err := d.connect(ctx, database, false)
	if err != nil {
		return false, err
	}
	return true, db.Close()
}

func dialectOf(database string) (dialect, error) {
	if IsPostgres(database) {
		return postgres{}, nil
	}
	if scheme, _, isURL := strings.Cut(database, "://"); isURL {
		return nil, fmt.Errorf("database: %.20s:// is not supported: give a file's path or a postgres:// URL", scheme)
	}
	return sqlite{}, nil
}

func open(ctx context.Context, database string, mayWrite bool) (*Index, error) {
	d, err := dialectOf(database)
	if err != nil {
		return nil, err
	}
	db, err := d.connect(ctx, database, mayWrite)
	if err != nil {
		return nil, fmt.Errorf("open the index: %w", err)
	}
	x := &Index{db: db, rankedTogether: defaultRankedTogether}
	x.session = session{runner: db, dialect: d, stored: new(storedSchemas)}
	if mayWrite {
		err = x.migrate(ctx, migrations())
	} else {
		err = x.checkVersion(ctx)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("open the index: %w", err), db.Close())
	}
	x.stored.decoder = schemas.Decoder{Lookup: x.lookUpSchema}
	return x, nil
}

// Close waits for the queries that are running.
func (x *Index) Close() error { return x.db.Close() }

// Ping checks that the database answers.
func (x *Index) Ping(ctx context.Context) error { return x.checkVersion(ctx) }

// write runs a transaction, while no other process writes.
func (x *Index) write(ctx context.Context, change func(session) error) error {
	x.writing.Lock()
	defer x.writing.Unlock()
	tx, err := x.db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }() // it fails after a commit
	s := session{runner: tx, dialect: x.dialect, stored: x.stored}
	if err := x.dialect.lock(ctx, s); err != nil {
		return err
	}
	if err := change(s); err != nil {
		return err
	}
	return tx.Commit()
}

package index

import (
	"context"
	"database/sql"
	"errors"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"

	"regstream/internal/index/terms"
)

const (
	postgresConnections = 16
	postgresPatience    = 15 * time.Second
)

type postgres struct{}

func (postgres) name() string { return "postgres" }

func (postgres) connect(ctx context.Context, database string, mayWrite bool) (*sql.DB, error) {
	settings, err := pgx.ParseConfig(database)
	if err != nil { // its message could show a password that has a stray character
		return nil, errors.New("the postgres:// URL is not valid: check its form, its options, and the files that they name")
	}
	if settings.ConnectTimeout == 0 {
		settings.ConnectTimeout = postgresPatience
	}
	// Statements are not kept: most are made for one query, and a plan must suit the words that are searched for.
	settings.DefaultQueryExecMode = pgx.QueryExecModeDescribeExec
	if !mayWrite {
		settings.RuntimeParams["default_transaction_read_only"] = "on"
	}
	db := stdlib.OpenDB(*settings)
	db.SetMaxOpenConns(postgresConnections)
	db.SetMaxIdleConns(postgresConnections / 2)
	if err := db.PingContext(ctx); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

func (postgres) rewrite(statement string) string {
	var rewritten strings.Builder
	for i, piece := range strings.Split(statement, "?") {
		if i > 0 {
			rewritten.WriteString("$" + strconv.Itoa(i))
		}
		rewritten.WriteString(piece)
	}
	return rewritten.String()
}

func (postgres) types() *strings.Replacer {
	return strings.NewReplacer(" TIME", " timestamptz", " BYTES", " bytea", " KEY", " bigint primary key")
}

func (postgres) lock(ctx context.Context, s session) error {
	return s.exec(ctx, `select pg_advisory_xact_lock(hashtext('regstream ' || coalesce(current_schema(), '')))`)
}

// addTerms has nothing to do, since the index is on a generated column.
func (postgres) addTerms(context.Context, session, string, int64, int64) error { return nil }

func (postgres) removeTerms(context.Context, session, string, int64, int64) error { return nil }

func (postgres) matching(table string, m match) selection {
	s := selection{from: table + " t", seq: "t.seq"}
	if !m.isEmpty() {
		condition, values := postgresCondition(m)
		s.where(condition, values...)
	}
	return s
}

// postgresCondition finds a phrase's words by the index, and their order in the row. The index has no positions, since
// PostgreSQL would keep only those of a text's first 16,383 words.
func postgresCondition(m match) (condition string, values []any) {
	if m.phrase != nil {
		condition = "t.tokens @@ ?::text::tsquery"
		values = []any{"'" + strings.Join(m.phrase, "' & '") + "'"}
		if len(m.phrase) > 1 {
			return "(" + condition + " and strpos(t.words, ?) > 0)", append(values, terms.Line(m.phrase))
		}
		return condition, values
	}
	conditions := make([]string, len(m.parts))
	for i, part := range m.parts {
		var own []any
		conditions[i], own = postgresCondition(part)
		values = append(values, own...)
	}
	if m.isAny {
		return "(" + strings.Join(conditions, " or ") + ")", values
	}
	return "(" + strings.Join(conditions, " and ") + ")", values
}

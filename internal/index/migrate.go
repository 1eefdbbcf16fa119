package index

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"time"

	"regstream/schemas"
)

//go:embed migrations
var embeddedMigrations embed.FS

// migrations has 001.sql and so on. Beside one there may be a file for each database, such as 001.sqlite.sql.
func migrations() fs.FS {
	folder, _ := fs.Sub(embeddedMigrations, "migrations") // the name is valid
	return folder
}

func latestVersion(files fs.FS) int {
	names, _ := fs.Glob(files, "[0-9][0-9][0-9].sql") // the pattern is valid
	return len(names)
}

// migrate applies the migrations that the database lacks: all of them, or none.
func (x *Index) migrate(ctx context.Context, files fs.FS) error {
	return x.write(ctx, func(s session) error {
		const table = `create table if not exists migrations (version bigint primary key, applied_at TIME not null)`
		if err := s.exec(ctx, s.dialect.types().Replace(table)); err != nil {
			return err
		}
		version, err := s.version(ctx)
		if err != nil {
			return err
		}
		latest := latestVersion(files)
		if version > latest {
			return errNewer(version)
		}
		for version < latest {
			version++
			err := s.applyMigration(ctx, files, version)
			if err != nil && version == 1 {
				return fmt.Errorf("make its tables, which need a database or schema of their own: %w", err)
			}
			if err != nil {
				return fmt.Errorf("migration %d: %w", version, err)
			}
		}
		return s.storeSchemas(ctx, new(schemas.Document), new(schemas.Provision), new(schemas.Clause), new(schemas.Change))
	})
}

func (s session) applyMigration(ctx context.Context, files fs.FS, version int) error {
	for _, ending := range []string{".sql", "." + s.dialect.name() + ".sql"} {
		script, err := fs.ReadFile(files, fmt.Sprintf("%03d%s", version, ending))
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return err
		}
		if _, err := s.runner.ExecContext(ctx, s.dialect.types().Replace(string(script))); err != nil {
			return err
		}
	}
	return s.exec(ctx, `insert into migrations values (?, ?)`, version, time.Now())
}

func (s session) version(ctx context.Context) (version int, err error) {
	err = s.row(ctx, `select coalesce(max(version), 0) from migrations`).Scan(&version)
	return version, err
}

func (s session) checkVersion(ctx context.Context) error {
	version, err := s.version(ctx)
	switch latest := latestVersion(migrations()); {
	case err != nil:
		return fmt.Errorf("it may not be one that `regstream index` has made: %w", err)
	case version > latest:
		return errNewer(version)
	case version < latest:
		return errors.New("its tables are of an earlier release: run `regstream index` to bring them up to date")
	}
	return nil
}

func errNewer(version int) error {
	return fmt.Errorf("its tables are at version %d, from a later release: use that release, or another database", version)
}

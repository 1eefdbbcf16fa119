package check

import (
	"context"

	"regstream/config"
	"regstream/internal/app/search"
	"regstream/internal/index"
)

func (j Job) checkDatabase(ctx context.Context, database area) {
	ctx, cancel := context.WithTimeout(ctx, j.Config.ConnectTimeout)
	defer cancel()
	name := search.Database(j.Config)
	switch exists, err := index.Reach(ctx, name); {
	case err != nil:
		database.fail(err.Error(), "set database to an index's file, or to a PostgreSQL that lets this user in")
	case !exists:
		database.ok(config.Database(name).String() + " will be made at start-up")
	default:
		database.ok("it can be opened; the right to write was not tried")
	}
}

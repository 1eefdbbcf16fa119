// Package check is `regstream check`: it tries a configuration against all that it depends on, and says what to mend.
// It changes nothing in Kafka, the registry or the database.
package check

import (
	"context"
	"log/slog"

	"regstream/config"
	"regstream/internal/kafka/events"
	"regstream/internal/page"
)

// Job is one run of the command.
type Job struct {
	Config  config.Config
	For     string // the command whose needs are checked: run, assemble, publish or index
	Version string
	Log     *slog.Logger
}

// Run goes on after a failure, and leaves out only what depends on it.
func (j Job) Run(ctx context.Context) *Report {
	report := new(Report)
	j.checkCluster(ctx, report)
	j.checkCollector(ctx, report.on("OTLP"))
	if j.For == "index" {
		j.checkDatabase(ctx, report.on("database"))
		return report
	}
	j.checkTesseract(ctx, report.on("Tesseract"))
	if j.For == "publish" {
		report.on("device").skip("a publisher runs no model")
	} else {
		device{config: j.Config, log: j.Log, open: page.Open, copies: timedCopies}.check(ctx, report.on("device"))
	}
	return report
}

func (j Job) checkCluster(ctx context.Context, report *Report) {
	client, err := events.New(j.Config, j.Log)
	if err != nil {
		report.on("sign-in").fail(err.Error(), "mend the file or the value of that setting")
		report.skipAll("the credentials can't be read", "brokers", "ACLs", "topics", "registry")
		return
	}
	defer client.Close()
	wanted := needsOf(j.For, client)
	k := kafkaCheck{client: client, config: j.Config, needs: wanted, report: report}
	k.run(ctx)
	checkRegistry(ctx, client, wanted.events, report.on("registry"))
}

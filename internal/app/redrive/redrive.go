// Package redrive is `regstream redrive`: it lists dead letters, and puts their records back on the pages topic.
package redrive

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"slices"
	"strconv"
	"text/tabwriter"
	"time"

	"regstream/config"
	"regstream/internal/kafka/events"
)

// Letters is a choice of the dead letters. The zero value of each filter lets everything through.
type Letters struct {
	Config config.Config
	Log    *slog.Logger
	Refuse func(place string, err error) // is told of each letter that can't be read or republished

	Reasons    []string
	DocumentID string
	Since      time.Time
}

// List prints a table of the letters.
func (l Letters) List(ctx context.Context, out io.Writer) (count int, err error) {
	client, err := events.Connect(ctx, l.Config, l.Log)
	if err != nil {
		return 0, err
	}
	defer client.Close()
	entries, err := l.entries(ctx, client)
	if err != nil || len(entries) == 0 {
		return 0, err
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(table, "TIME\tPARTITION\tOFFSET\tREASON\tCAUSE") // Flush reports a failed write
	for _, e := range entries {
		// Quoting keeps a publisher's line breaks and escape codes from reaching the terminal.
		_, _ = fmt.Fprintf(table, "%s\t%d\t%d\t%s\t%s\n", e.time.UTC().Format(time.RFC3339),
			e.letter.SourcePartition, e.letter.SourceOffset, printable(e.letter.Reason), printable(e.letter.Message))
	}
	return len(entries), table.Flush()
}

func printable(text string) string {
	if slices.ContainsFunc([]rune(text), func(r rune) bool { return !strconv.IsGraphic(r) }) {
		return strconv.Quote(text)
	}
	return text
}

// Package redrive is `regstream redrive`: it lists dead letters, and puts their records back on the pages topic.
package redrive

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"slices"
	"strconv"
	"text/tabwriter"
	"time"

	"regstream/config"
	"regstream/consumer"
	"regstream/internal/catalog"
	"regstream/internal/cluster"
	"regstream/producer"
	"regstream/schemas"
)

// Job is one run of the command. The zero value of each filter lets everything through.
type Job struct {
	Config config.Config
	Log    *slog.Logger
	Refuse func(place string, err error) // is told of each letter that can't be read or republished

	Reasons    []string
	DocumentID string
	Since      time.Time
}

// List prints a table of the letters.
func (j Job) List(ctx context.Context, out io.Writer) (count int, err error) {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	err = j.each(ctx, func(letter *schemas.DeadLetter, at time.Time) error {
		if count++; count == 1 {
			_, _ = fmt.Fprintln(table, "TIME\tPARTITION\tOFFSET\tREASON\tCAUSE") // Flush reports a failed write
		}
		// Quoting keeps a publisher's line breaks and escape codes from reaching the terminal.
		_, err := fmt.Fprintf(table, "%s\t%d\t%d\t%s\t%s\n", at.UTC().Format(time.RFC3339), letter.SourcePartition, letter.SourceOffset,
			printable(letter.Reason), printable(letter.Message))
		return err
	})
	return count, errors.Join(err, table.Flush())
}

func printable(text string) string {
	if slices.ContainsFunc([]rune(text), func(r rune) bool { return !strconv.IsGraphic(r) }) {
		return strconv.Quote(text)
	}
	return text
}

// Republish writes each letter's record, with its key and headers, to the partition of the pages topic that it came
// from, which its publisher may have chosen differently than we would.
func (j Job) Republish(ctx context.Context) (count int, err error) {
	writer, err := producer.New(j.Config, j.Log)
	if err != nil {
		return 0, err
	}
	defer writer.Close()
	err = j.each(ctx, func(letter *schemas.DeadLetter, _ time.Time) error {
		place := fmt.Sprintf("%s partition %d offset %d", letter.SourceTopic, letter.SourcePartition, letter.SourceOffset)
		if letter.Truncated {
			j.Refuse(place, fmt.Errorf("the letter has only %d of the record's %d bytes: publish the page again", len(letter.Value), letter.ValueBytes))
			return nil
		}
		ctx, cancel := cluster.WithPatience(ctx, j.Config)
		defer cancel()
		// An empty value must not become a tombstone.
		value := append([]byte{}, letter.Value...)
		m := producer.Message{Topic: j.Config.Topics.Pages, Key: letter.Key, Value: value, Headers: letter.Headers}
		if letter.SourceTopic == j.Config.Topics.PageResults { // the document tier's
			m.Topic = letter.SourceTopic
		}
		if letter.SourceTopic == m.Topic {
			m.Partition = &letter.SourcePartition
		}
		err := writer.Write(ctx, []producer.Message{m})
		if _, tooLarge := errors.AsType[*producer.TooLargeError](err); tooLarge {
			j.Refuse(place, errors.New("the record is over max_message_bytes or the topic's max.message.bytes"))
			return nil
		} else if err == nil {
			count++
		}
		return err
	})
	return count, err
}

// each visits the letters that are stored now and pass the filters. However often a record was delivered or has
// failed, only its last letter counts, so republishing twice doesn't double the letters, and the newest text goes last.
func (j Job) each(ctx context.Context, visit func(*schemas.DeadLetter, time.Time) error) error {
	c, err := cluster.Connect(ctx, j.Config, j.Log)
	if err != nil {
		return err
	}
	c.Close()
	type position struct {
		partition int
		offset    int64
	}
	identity := func(l *schemas.DeadLetter) [sha256.Size]byte {
		return sha256.Sum256(append([]byte(l.ValueSHA256), l.Key...))
	}
	last := map[[sha256.Size]byte]position{}
	err = j.scan(ctx, j.Refuse, func(letter *schemas.DeadLetter, r consumer.Record) error {
		last[identity(letter)] = position{r.Partition, r.Offset}
		return nil
	})
	if err != nil {
		return err
	}
	return j.scan(ctx, func(string, error) {}, func(letter *schemas.DeadLetter, r consumer.Record) error {
		if at, ok := last[identity(letter)]; !ok || at != (position{r.Partition, r.Offset}) ||
			(j.DocumentID != "" && j.DocumentID != letter.DocumentID) || (len(j.Reasons) > 0 && !slices.Contains(j.Reasons, letter.Reason)) {
			return nil
		}
		return visit(letter, r.Time)
	})
}

func (j Job) scan(ctx context.Context, refuse func(string, error), visit func(*schemas.DeadLetter, consumer.Record) error) error {
	writers, err := catalog.New(j.Config, j.Log)
	if err != nil {
		return err
	}
	decoder := schemas.Decoder{Lookup: writers.Lookup}
	return consumer.Scan{Config: j.Config, Log: j.Log, Topic: j.Config.Topics.DeadLetters}.Run(ctx, func(r consumer.Record) error {
		if r.Value == nil || r.Time.Before(j.Since) {
			return nil
		}
		var letter schemas.DeadLetter
		err := decoder.DecodeInto(ctx, r.Value, &letter)
		if _, bad := errors.AsType[*schemas.RecordError](err); bad {
			refuse(fmt.Sprintf("%s partition %d offset %d", r.Topic, r.Partition, r.Offset), err)
			return nil
		} else if err != nil {
			return err
		}
		return visit(&letter, r)
	})
}

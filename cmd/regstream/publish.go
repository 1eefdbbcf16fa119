package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"regstream/internal/app/publish"
	"regstream/internal/app/status"
	"regstream/internal/export/redline"
	"regstream/internal/kafka/events"
)

func publishCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "publish FILE...",
		Short: "Publish files as pages",
		Long: `Writes pages to the pages topic, prints each document's id, and exits with 0 only once Kafka has
acknowledged them all.
With --wait, it prints what became of each document, and exits with 0 only if all have taken effect.
A document needs --publisher or --id.

` + filesHelp,
		Example: `  regstream publish --publisher MAS --jurisdiction SG circulars/
  regstream publish --wait --id MAS/626 --effective-from 2026-07-01 notice-626.pdf
  regstream publish --brokers kafka:9092 pages.jsonl.gz`,
		Args: needFiles,
	}
	var stream publish.Stream
	cmd.Flags().BoolVar(&stream.Replace, "replace", false,
		"confirm a wholly new text, which would be held if it shares too little with the current one")
	wait := waitFlag(cmd, "wait for each revision, or the reason why there is none; --wait=30s sets how long")
	reader := documentFlags(cmd)
	reader.NeedsOwner = true
	return define(cmd, func(ctx context.Context, in *invocation) (err error) {
		if err := publish.CheckDate(reader.Metadata.PublishedAt); err != nil {
			return misuse{err}
		}
		if *wait < 0 {
			return errNegativeWait
		}
		if *wait > 0 && len(in.args) > 1 && isDuration(in.args[0]) {
			return misuse{fmt.Errorf("write --wait=%s, with the equals sign", in.args[0])}
		}
		stream.Refuse = in.refuse
		if stream.Items, err = in.files(ctx, reader); err != nil {
			return err
		}
		client, err := events.Connect(ctx, in.config, in.log)
		if err != nil {
			return err
		}
		defer client.Close()
		if *wait > 0 {
			return publishAndWait(ctx, client, stream, *wait, cmd.OutOrStdout())
		}
		stream.Began = func(id string) { _, _ = fmt.Fprintln(cmd.OutOrStdout(), redline.Printable(id)) }
		_, err = runPublish(ctx, client, stream)
		return err
	}, kafkaKeys, writerKeys, fileKeys, fetchKeys)
}

var errNegativeWait = misuse{errors.New("--wait can't be negative")}

// waitFlag adds --wait, which is ten minutes if it has no value.
func waitFlag(cmd *cobra.Command, usage string) *time.Duration {
	wait := cmd.Flags().Duration("wait", 0, usage)
	cmd.Flags().Lookup("wait").NoOptDefVal = "10m"
	return wait
}

func isDuration(text string) bool {
	_, err := time.ParseDuration(text)
	return err == nil
}

func runPublish(ctx context.Context, client *events.Client, stream publish.Stream) (publish.Result, error) {
	publisher, err := publish.New(ctx, client)
	if err != nil {
		return publish.Result{}, err
	}
	result, err := publisher.PublishStream(ctx, stream)
	if err == nil || result.Pages > 0 {
		client.Log.Info("published", "pages", result.Pages, "topic", client.Config.Topics.Pages)
	}
	return result, err
}

func publishAndWait(
	ctx context.Context, client *events.Client, stream publish.Stream, wait time.Duration, out io.Writer,
) error {
	watch, err := status.New(client).Watch(ctx)
	if err != nil {
		return fmt.Errorf("cannot wait, so nothing was published: %w", err)
	}
	result, err := runPublish(ctx, client, stream)
	if err != nil {
		return err
	}

	waiting, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	outcomes, err := watch.Outcomes(waiting, result.Publications)
	var unknown, failed int
	for _, outcome := range outcomes {
		_, _ = fmt.Fprintln(out, outcome)
		if !outcome.Done {
			unknown++
		} else if !outcome.TookEffect() {
			failed++
		}
	}
	switch {
	case err != nil:
		return fmt.Errorf("the pages are published, but their outcome can't be read: %w", err)
	case ctx.Err() != nil:
		return ctx.Err()
	case unknown > 0:
		return fmt.Errorf("%d of %d versions are published, but have no outcome after %s: "+
			"check that `regstream run` is running", unknown, len(outcomes), wait)
	case failed > 0:
		return fmt.Errorf("%d of %d versions did not take effect, or not whole", failed, len(outcomes))
	}
	return nil
}

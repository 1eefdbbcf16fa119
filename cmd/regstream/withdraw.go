package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"regstream/internal/app/publish"
	"regstream/internal/app/status"
	"regstream/internal/kafka/events"
	"regstream/schemas"
)

// withdrawPatience is how long withdraw looks for the outcome unless it is told to wait.
const withdrawPatience = 10 * time.Second

func withdrawCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "withdraw ID",
		Short: "Remove a repealed document's provisions",
		Long: `Publishes a withdrawal behind the document's pages. The service then emits a removed change and a
tombstone for each provision. To undo it, publish the document again.
It exits with 1 if no document has the id, or if the service holds the withdrawal. It looks for the outcome for ten
seconds, and exits with 0 if there is none by then, unless you give --wait.`,
		Example: "  regstream withdraw MAS/notice-626",
		Args:    cobra.ExactArgs(1),
	}
	wait := waitFlag(cmd, "wait for the outcome, and fail if there is none; --wait=30s sets how long")
	return define(cmd, func(ctx context.Context, in *invocation) error {
		if *wait < 0 {
			return errNegativeWait
		}
		page := publish.Withdrawal(in.args[0])
		if err := page.Validate(0); err != nil {
			return misuse{err}
		}
		client, err := events.Connect(ctx, in.config, in.log)
		if err != nil {
			return err
		}
		defer client.Close()
		return withdraw(ctx, client, page, *wait, cmd.OutOrStdout())
	}, kafkaKeys, writerKeys)
}

// withdraw needs an outcome only if wait is positive, since the service may be down, and the user may not be allowed to
// read its topics.
func withdraw(ctx context.Context, client *events.Client, page *schemas.Page, wait time.Duration, out io.Writer) error {
	topics := status.New(client)
	if err := topics.MustExist(ctx, page.DocumentID); err != nil {
		return err
	}
	publisher, err := publish.New(ctx, client)
	if err != nil {
		return err
	}
	watch, unwatched := topics.Watch(ctx)
	if unwatched != nil && wait > 0 {
		return fmt.Errorf("cannot wait, so nothing was published: %w", unwatched)
	}
	publications, err := publisher.Publish(ctx, []*schemas.Page{page})
	if err != nil {
		return fmt.Errorf("the withdrawal is not acknowledged: %w", err)
	}
	client.Log.Info("withdrawal published", "document_id", page.DocumentID)
	if unwatched != nil {
		client.Log.Info("cannot look for the outcome", "cause", unwatched)
		return nil
	}

	waiting, cancel := context.WithTimeout(ctx, cmp.Or(wait, withdrawPatience))
	defer cancel()
	outcomes, err := watch.Outcomes(waiting, publications)
	outcome := outcomes[0]
	_, _ = fmt.Fprintln(out, outcome)
	switch {
	case outcome.TookEffect():
		return nil
	case outcome.Done:
		return errors.New("the withdrawal did not take effect")
	case wait == 0:
		return nil
	case err != nil:
		return fmt.Errorf("the withdrawal is published, but its outcome can't be read: %w", err)
	}
	return fmt.Errorf("the withdrawal is published, but has no outcome after %s: "+
		"check that `regstream run` is running", wait)
}

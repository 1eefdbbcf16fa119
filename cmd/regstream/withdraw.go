package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"regstream/internal/publish"
	"regstream/internal/status"
	"regstream/schemas"
)

func withdrawCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "withdraw ID",
		Short: "Remove a repealed document's provisions",
		Long: `Publishes a withdrawal behind the document's pages. The service then emits a removed change and a tombstone for each
provision. To undo it, publish the document again.`,
		Example: "  regstream withdraw MAS/notice-626",
		Args:    cobra.ExactArgs(1),
	}
	return define(cmd, func(ctx context.Context, in *invocation) error {
		page := publish.Withdrawal(in.args[0])
		if err := page.Validate(0); err != nil {
			return misuse{err}
		}
		if _, err := status.Read(ctx, in.config, in.log, page.DocumentID, true); errors.Is(err, status.ErrUnknown) {
			in.log.Warn("no document has this id yet: if its pages are not still on their way, check the id", "document_id", page.DocumentID)
		} else if err != nil {
			in.log.Warn("cannot check that the document exists", "error", err)
		}
		publisher, err := publish.Open(ctx, in.config, in.log)
		if err != nil {
			return err
		}
		defer publisher.Close()
		if err := publisher.Pages(ctx, []*schemas.Page{page}); err != nil {
			return fmt.Errorf("the withdrawal is not acknowledged: %w", err)
		}
		in.log.Info("withdrawal published", "document_id", page.DocumentID)
		return nil
	}, kafkaKeys, writerKeys)
}

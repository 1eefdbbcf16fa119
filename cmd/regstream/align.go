package main

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"regstream/internal/labels/align"
	"regstream/internal/labels/labelled"
	"regstream/internal/source"
	"regstream/schemas"
)

func alignCommand() *cobra.Command {
	var documents []string
	cmd := &cobra.Command{
		Use:   "align FILE...",
		Short: "Place labelled regions in their pages, from their text",
		Long: `Reads Label Studio's JSON export, or JSON Lines of pages whose regions have their text, and prints
labelled pages for eval and training. A region's text may come from OCR or another PDF reader. What can't be placed is
reported and kept under "unplaced", and the exit status is 1. A line looks like this:

  {"document_id": "n", "page_number": 1, "text": "...", "regions": [{"text": "A f1rm must", "kind": "obligation"}]}`,
		Example: `  regstream align export.json > labelled.jsonl
  regstream align --pages notice.pdf labels.jsonl`,
		Args: needFiles,
	}
	cmd.Flags().StringArrayVar(&documents, "pages", nil,
		"a document or JSON Lines `file` with the pages to place the regions in; repeat it for more")
	reader := documentFlags(cmd)
	return define(cmd, func(ctx context.Context, in *invocation) error {
		job := align.Job{Out: cmd.OutOrStdout(), Log: in.log, Refuse: in.refuse}
		if documents != nil {
			items, err := in.read(ctx, reader, documents)
			if err != nil {
				return err
			}
			job.Pages = map[labelled.Key]*schemas.Page{}
			for item := range items {
				if item.Err != nil {
					in.refuse(item.Place, item.Err)
				} else {
					job.Pages[labelled.KeyOf(item.Page)] = item.Page
				}
			}
		}
		for _, path := range in.args {
			if err := ctx.Err(); err != nil {
				return err
			}
			read := func(text io.Reader) error { return job.Read(path, text) }
			if err := source.WithText(path, cmd.InOrStdin(), read); err != nil {
				return err
			}
		}
		in.log.Info("aligned", "placed", job.Placed, "unplaced", job.Unplaced)
		return nil
	}, fileKeys, fetchKeys)
}

package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"regstream/inference"
	"regstream/internal/extract"
	"regstream/internal/redline"
	"regstream/pipeline"
	"regstream/schemas"
)

func diffCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "diff OLD NEW",
		Short: "Show which provisions are added, amended, renumbered or removed between two files",
		Long: `Compares two versions of a document as the service would, with no Kafka. They may be in different formats.
It prints a redline, with [-deleted-] and {+inserted+} words, and exits with 0 whether or not anything changed.`,
		Example: `  regstream diff notice-2025.pdf notice-2026.docx
  regstream diff --json old.html new.html | jq -r '[.type, (.after // .before).citation] | @tsv'`,
		Args: cobra.ExactArgs(2),
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print Change events as JSON Lines")
	reader := documentFlags(cmd)
	return define(cmd, func(ctx context.Context, in *invocation) error {
		if in.args[0] == "-" && in.args[1] == "-" {
			return misuse{errors.New("only one of OLD and NEW can be standard input")}
		}
		return in.withModel(func(model *inference.Model) (err error) {
			p, job := pipeline.Pipeline{Config: in.config, Model: model, Log: in.log}, extract.Job{Out: cmd.OutOrStdout(), Refuse: in.refuse}
			var versions [2][]*schemas.PageResult
			for i, path := range in.args {
				if job.Items, err = in.read(ctx, reader, []string{path}); err != nil {
					return err
				}
				// With a part of a file left out, the changes would be false.
				if versions[i], err = job.OneVersion(ctx, p); in.refused > 0 {
					return nil
				} else if err != nil {
					return fmt.Errorf("%s: %w", path, err)
				}
			}
			r, err := extract.Diff(ctx, p, versions[0], versions[1])
			if err != nil {
				return err
			} else if asJSON {
				return job.Changes(r.Changes)
			}
			return redline.Write(job.Out, r.Changes, term.IsTerminal(int(os.Stdout.Fd())) && os.Getenv("NO_COLOR") == "")
		})
	}, modelKeys, fileKeys, fetchKeys)
}

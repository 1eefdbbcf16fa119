package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"regstream/internal/app/extract"
	"regstream/internal/export/redline"
	"regstream/internal/page"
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
		return in.withModel(func(model *page.Models) error {
			judge, err := model.Judge(in.config)
			if err != nil {
				return err
			}
			p := pipeline.Pipeline{Config: in.config, Model: model, Log: in.log}
			job := extract.Job{Out: cmd.OutOrStdout(), Refuse: in.refuse, Judge: judge}
			var versions [2][]*schemas.PageResult
			for i, path := range in.args {
				job.Items, err = in.read(ctx, reader, []string{path})
				if err != nil {
					return err
				}
				versions[i], err = job.OneVersion(ctx, p)
				if in.refused > 0 { // with a part of a file left out, the changes would be false
					return nil
				}
				if err != nil {
					return fmt.Errorf("%s: %w", path, err)
				}
			}
			r, err := job.Diff(ctx, versions[0], versions[1], in.log)
			if err != nil {
				return err
			}
			if asJSON {
				return job.Changes(r.Changes)
			}
			inColour := term.IsTerminal(int(os.Stdout.Fd())) && os.Getenv("NO_COLOR") == ""
			if err := redline.Write(job.Out, r.Changes, inColour); err != nil {
				return err
			}
			return job.Uncompared(r)
		})
	}, modelKeys, fileKeys, fetchKeys)
}

package main

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"regstream/inference"
	"regstream/internal/extract"
	"regstream/pipeline"
)

func extractCommand() *cobra.Command {
	var emit string
	cmd := &cobra.Command{
		Use:   "extract FILE...",
		Short: "Print the snippets in files as JSON Lines, with no Kafka",
		Long:  "Runs the service's pipeline from files to standard output, and gives the same events.\n\n" + filesHelp,
		Example: `  regstream extract notice.pdf | jq -r 'select(.kind == "obligation") | .text'
  regstream extract --emit page-results pages.jsonl.gz
  regstream extract --emit pages rulebook.docx | jq -r .text`,
		Args: needFiles,
		PreRunE: func(*cobra.Command, []string) error {
			if !slices.Contains([]string{"snippets", "page-results", "pages"}, emit) {
				return fmt.Errorf("--emit: %q is not one of snippets, page-results, pages", emit)
			}
			return nil
		},
	}
	cmd.Flags().StringVar(&emit, "emit", "snippets", "what to print: snippets, page-results, pages")
	reader := documentFlags(cmd)
	return define(cmd, func(ctx context.Context, in *invocation) error {
		items, err := in.files(ctx, reader)
		if err != nil {
			return err
		}
		job := extract.Job{Items: items, Out: cmd.OutOrStdout(), Refuse: in.refuse}
		if emit == "pages" {
			return job.Pages(ctx)
		}
		return in.withModel(func(model *inference.Model) error {
			p := pipeline.Pipeline{Config: in.config, Model: model, Log: in.log}
			if emit == "page-results" {
				return job.PageResults(ctx, p)
			}
			return job.Snippets(ctx, p)
		})
	}, modelKeys, fileKeys, fetchKeys)
}

package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"regstream/internal/app/extract"
	"regstream/internal/page"
	"regstream/pipeline"
)

func extractCommand() *cobra.Command {
	emits := []string{"snippets", "page-results", "provisions", "clauses", "documents", "tree", "pages"}
	emit := choice{"snippets", emits}
	format := choice{"jsonl", []string{"jsonl", "csv", "label-studio"}}
	cmd := &cobra.Command{
		Use:   "extract FILE...",
		Short: "Print the snippets in files as JSON Lines, with no Kafka",
		Long:  "Runs the service's pipeline from files to standard output, and gives the same events.\n\n" + filesHelp,
		Example: `  regstream extract notice.pdf | jq -r 'select(.kind == "obligation") | .text'
  regstream extract --emit provisions act.html | jq -r '[.citation, .kind] | @tsv'
  regstream extract --format csv --publisher MAS circulars/ > obligations.csv
  regstream extract --emit pages rulebook.docx | jq -r .text`,
		Args: needFiles,
		PreRunE: func(cmd *cobra.Command, _ []string) error {
			of := map[string]string{"jsonl": emit.value, "csv": "provisions", "label-studio": "snippets"}[format.value]
			if cmd.Flags().Changed("emit") && emit.value != of {
				return fmt.Errorf("--format %s is for %s, and not for --emit %s", format.value, of, emit.value)
			}
			return nil
		},
	}
	cmd.Flags().Var(&emit, "emit",
		"what to print: snippets, page-results, provisions, clauses, documents, pages, or tree: clauses with no model")
	cmd.Flags().Var(&format, "format", "jsonl; csv, an obligations register for Excel; or label-studio, tasks to correct")
	reader := documentFlags(cmd)
	return define(cmd, func(ctx context.Context, in *invocation) error {
		items, err := in.files(ctx, reader)
		if err != nil {
			return err
		}
		job := extract.Job{Items: items, Out: cmd.OutOrStdout(), Refuse: in.refuse}
		if emit.value == "pages" {
			return job.Pages(ctx)
		}
		if emit.value == "tree" {
			return job.Tree(ctx)
		}
		return in.withModel(func(model *page.Models) error {
			job.Judge, err = model.Judge(in.config)
			if err != nil {
				return err
			}
			p := pipeline.Pipeline{Config: in.config, Model: model, Log: in.log}
			switch {
			case emit.value == "page-results":
				return job.PageResults(ctx, p)
			case emit.value == "clauses":
				return job.Clauses(ctx, p)
			case emit.value == "documents":
				return job.Documents(ctx, p)
			case format.value == "csv":
				return job.Register(ctx, p)
			case emit.value == "provisions":
				return job.Provisions(ctx, p)
			case format.value == "label-studio":
				return job.Tasks(ctx, p)
			}
			return job.Snippets(ctx, p)
		})
	}, modelKeys, fileKeys, fetchKeys)
}

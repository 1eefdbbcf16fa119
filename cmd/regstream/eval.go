package main

import (
	"context"

	"github.com/spf13/cobra"

	"regstream/inference"
	"regstream/internal/evaluate"
	"regstream/pipeline"
)

func evalCommand() *cobra.Command {
	var split, theme string
	var asJSON, mistakes bool
	var worst int
	format := choice{"table", []string{"table", "json"}}
	cmd := &cobra.Command{
		Use:   "eval GOLD [SNIPPETS]",
		Short: "Score the model, or a file of snippets, against labelled pages",
		Long: `GOLD is JSON Lines of pages with their regions, as align writes them. The model is run on those pages, unless
SNIPPETS names what extract or tail printed. docs/evaluation.md defines each figure.`,
		Example: `  regstream eval testdata/pages.jsonl
  regstream eval --model my-bundle --errors dev.jsonl.gz
  regstream eval --json test.jsonl.gz snippets.jsonl | jq .by_publisher`,
		Args: cobra.RangeArgs(1, 2),
	}
	cmd.Flags().Var(&format, "format", "how to print: table, json")
	cmd.Flags().BoolVar(&asJSON, "json", false, "short for --format json")
	cmd.Flags().BoolVar(&mistakes, "errors", false, "also list the worst pages, with what was missed or wrong")
	cmd.Flags().IntVar(&worst, "worst", 10, "how many pages --errors lists")
	cmd.Flags().StringVar(&split, "split", "", "only the pages with this split")
	cmd.Flags().StringVar(&theme, "theme", "", "only the pages with this theme")
	return define(cmd, func(ctx context.Context, in *invocation) error {
		gold, err := evaluate.Load(in.args[0], cmd.InOrStdin(), split, theme)
		if err == nil && len(in.args) > 1 {
			err = gold.ReadSnippets(in.args[1], cmd.InOrStdin(), in.config.MinConfidence)
		} else if err == nil {
			err = in.withModel(func(model *inference.Model) error {
				return gold.Predict(ctx, pipeline.Pipeline{Config: in.config, Model: model, Log: in.log}, in.log)
			})
		}
		if err != nil {
			return err
		}
		if regions := gold.Unplaced(); regions > 0 {
			in.log.Warn("some regions were never placed, so they are not counted as missed", "regions", regions)
		}
		if worst = max(worst, 0); !mistakes && !cmd.Flags().Changed("worst") {
			worst = 0
		}
		if asJSON || format.value == "json" {
			return gold.Report(worst).WriteJSON(cmd.OutOrStdout())
		}
		return gold.Report(worst).WriteTable(cmd.OutOrStdout())
	}, modelKeys)
}

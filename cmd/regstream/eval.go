package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"regstream/inference"
	"regstream/internal/annotate"
	"regstream/internal/evaluate"
	"regstream/internal/evaluate/texts"
	"regstream/internal/risk"
	"regstream/pipeline"
)

func evalCommand() *cobra.Command {
	var split, theme, labels, html string
	var asJSON, mistakes bool
	var worst int
	format := choice{"table", []string{"table", "json"}}
	cmd := &cobra.Command{
		Use:   "eval GOLD [FOUND]",
		Short: "Score the models, or a file of their output, against labelled pages or texts",
		Long: `GOLD is JSON Lines of pages with their regions, as align writes them. The model is run on those pages, unless
FOUND names what extract or tail printed. GOLD may instead be texts with their sentences, references, headings, actor,
time_limits or risk_ids, and FOUND then what annotate printed. docs/evaluation.md defines each figure.`,
		Example: `  regstream eval testdata/pages.jsonl
  regstream eval --model my-bundle --errors dev.jsonl.gz
  regstream eval --html report.html dev.jsonl.gz
  regstream eval --split test decisions.jsonl.gz
  regstream eval --json test.jsonl.gz snippets.jsonl | jq .by_publisher`,
		Args: func(cmd *cobra.Command, args []string) error {
			return cobra.RangeArgs(1, 2)(cmd, slices.DeleteFunc(slices.Clone(args), isReport(html)))
		},
	}
	cmd.Flags().Var(&format, "format", "how to print: table, json")
	cmd.Flags().BoolVar(&asJSON, "json", false, "short for --format json")
	cmd.Flags().BoolVar(&mistakes, "errors", false, "also list what was missed or wrong: on the worst pages, or in all texts")
	cmd.Flags().StringVar(&html, "html", "", "write a web page of the labels beside the predictions: to a `file` that ends in .html, or else to standard output")
	cmd.Flags().Lookup("html").NoOptDefVal = "-"
	cmd.Flags().IntVar(&worst, "worst", 10, "how many pages --errors lists")
	cmd.Flags().StringVar(&split, "split", "", "only the pages with this split")
	cmd.Flags().StringVar(&theme, "theme", "", "only the pages with this theme")
	cmd.Flags().StringVar(&labels, "labels", "", "a JSON Lines `file` of more labels for GOLD's texts, by id")
	return define(cmd, func(ctx context.Context, in *invocation) error {
		if i := slices.IndexFunc(in.args, isReport(html)); i >= 0 {
			html, in.args = in.args[i], slices.DeleteFunc(slices.Clone(in.args), isReport(html))
		}
		gold, err := evaluate.Load(in.args[0], cmd.InOrStdin(), split, theme)
		if worst = max(worst, 0); !mistakes && !cmd.Flags().Changed("worst") {
			worst = 0
		}
		asJSON = asJSON || format.value == "json"
		if err == nil && gold.Texts != nil && html != "" {
			return misuse{errors.New("--html is for pages, and GOLD has texts")}
		}
		if err == nil && gold.Texts != nil {
			return in.evalTexts(ctx, gold.Texts, labels, worst > 0, asJSON)
		} else if err == nil && labels != "" {
			return misuse{errors.New("--labels is for texts, and GOLD has pages")}
		}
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
		if html == "-" {
			return gold.WriteHTML(cmd.OutOrStdout())
		} else if page := new(bytes.Buffer); html != "" {
			if err := cmp.Or(gold.WriteHTML(page), os.WriteFile(html, page.Bytes(), 0o666)); err != nil {
				return err
			}
		}
		return write(cmd.OutOrStdout(), gold.Report(worst), asJSON)
	}, modelKeys)
}

// isReport tells the argument that is the value of --html, which may have none.
func isReport(html string) func(arg string) bool {
	return func(arg string) bool {
		return html == "-" && strings.HasPrefix(strings.ToLower(filepath.Ext(arg)), ".htm")
	}
}

func (in *invocation) evalTexts(ctx context.Context, gold *texts.Gold, labels string, mistakes, asJSON bool) (err error) {
	gold.RiskTop, gold.RiskMinScore = in.config.Risk.Top, in.config.Risk.MinScore
	in.config.Risk.Top, in.config.Risk.MinScore = max(in.config.Risk.Top, texts.Depth), 0
	if labels != "" {
		err = gold.ReadLabels(labels, in.cmd.InOrStdin())
	}
	if register, unread := risk.ReadRegister(in.config.Risk.Register, slog.New(slog.DiscardHandler)); err == nil && unread == nil {
		err = gold.CheckRisks(register) // the annotator reports one that can't be read
	}
	if err == nil && len(in.args) > 1 {
		err = gold.ReadFound(in.args[1], in.cmd.InOrStdin())
		if depth := gold.RankedTo(); depth > 0 && depth < texts.Depth {
			in.log.Warn("FOUND has too few risks for the figures at 10, 20 and 30: annotate with --risk-top 30 --risk-min-score 0", "most", depth)
		}
	} else if err == nil {
		err = in.withAnnotator(func(a annotate.Annotator) error { return gold.Predict(ctx, a) })
	}
	if err != nil {
		return err
	}
	report := gold.Report()
	if len(report.Measures) == 0 {
		return errors.New(in.args[0] + " has no labels: a text needs sentences, references, headings, actor, time_limits, or risk_ids and --risk-register")
	} else if !mistakes {
		report.Mistakes = nil
	}
	return write(in.cmd.OutOrStdout(), report, asJSON)
}

type report interface {
	WriteJSON(io.Writer) error
	WriteTable(io.Writer) error
}

func write(out io.Writer, r report, asJSON bool) error {
	if asJSON {
		return r.WriteJSON(out)
	}
	return r.WriteTable(out)
}

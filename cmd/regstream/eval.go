package main

import (
	"bytes"
	"context"
	"errors"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"regstream/internal/labels/evaluate"
	"regstream/internal/labels/evaluate/texts"
	"regstream/internal/page"
	"regstream/internal/page/annotate"
	"regstream/internal/page/risk"
	"regstream/pipeline"
)

// evalFlags are the flags of eval.
type evalFlags struct {
	split, theme, labels, html string
	asJSON, mistakes           bool
	worst                      int // 0 if no mistakes are to be listed
}

func evalCommand() *cobra.Command {
	var f evalFlags
	format := choice{"table", []string{"table", "json"}}
	cmd := &cobra.Command{
		Use:   "eval GOLD [FOUND]",
		Short: "Score the models, or a file of their output, against labelled pages or texts",
		Long: `GOLD is JSON Lines of pages with their regions, as align writes them. The model is run on those pages, unless
FOUND names what extract or tail printed. GOLD may instead be texts with their sentences, references, headings, actor,
time_limits, amounts or risk_ids, and FOUND then what annotate printed. docs/training.md defines each figure.`,
		Example: `  regstream eval testdata/pages.jsonl
  regstream eval --model my-bundle --errors dev.jsonl.gz
  regstream eval --html report.html dev.jsonl.gz
  regstream eval --split test decisions.jsonl.gz
  regstream eval --json test.jsonl.gz snippets.jsonl | jq .by_publisher`,
		Args: func(cmd *cobra.Command, args []string) error {
			return cobra.RangeArgs(1, 2)(cmd, slices.DeleteFunc(slices.Clone(args), f.isReport))
		},
	}
	flags := cmd.Flags()
	flags.Var(&format, "format", "how to print: table, json")
	flags.BoolVar(&f.asJSON, "json", false, "short for --format json")
	flags.BoolVar(&f.mistakes, "errors", false, "also list what was missed or wrong: on the worst pages, or in all texts")
	flags.StringVar(&f.html, "html", "",
		"write a web page of the labels beside the predictions: to a `file` that ends in .html, or else to standard output")
	flags.Lookup("html").NoOptDefVal = "-"
	flags.IntVar(&f.worst, "worst", 10, "how many pages --errors lists")
	flags.StringVar(&f.split, "split", "", "only the pages with this split")
	flags.StringVar(&f.theme, "theme", "", "only the pages with this theme")
	flags.StringVar(&f.labels, "labels", "", "a JSON Lines `file` of more labels for GOLD's texts, by id")
	return define(cmd, func(ctx context.Context, in *invocation) error {
		if i := slices.IndexFunc(in.args, f.isReport); i >= 0 {
			report := in.args[i]
			in.args = slices.DeleteFunc(slices.Clone(in.args), f.isReport)
			f.html = report
		}
		if f.worst < 0 || (!f.mistakes && !flags.Changed("worst")) {
			f.worst = 0
		}
		f.asJSON = f.asJSON || format.value == "json"

		gold, err := evaluate.Load(in.args[0], cmd.InOrStdin(), f.split, f.theme)
		switch {
		case err != nil:
			return err
		case gold.Texts != nil && f.html != "":
			return misuse{errors.New("--html is for pages, and GOLD has texts")}
		case gold.Texts != nil:
			return in.evalTexts(ctx, gold.Texts, f)
		case f.labels != "":
			return misuse{errors.New("--labels is for texts, and GOLD has pages")}
		}
		return in.evalPages(ctx, gold, f)
	}, modelKeys)
}

// isReport tells the argument that is the value of --html, which may have none.
func (f *evalFlags) isReport(arg string) bool {
	return f.html == "-" && strings.HasPrefix(strings.ToLower(filepath.Ext(arg)), ".htm")
}

func (in *invocation) evalPages(ctx context.Context, gold *evaluate.Gold, f evalFlags) error {
	if err := in.findSnippets(ctx, gold); err != nil {
		return err
	}
	if regions := gold.Unplaced(); regions > 0 {
		in.log.Warn("some regions were never placed, so they are not counted as missed", "regions", regions)
	}
	if f.html == "-" {
		return gold.WriteHTML(in.cmd.OutOrStdout())
	}
	if f.html != "" {
		if err := saveHTML(gold, f.html); err != nil {
			return err
		}
	}
	return write(in.cmd.OutOrStdout(), gold.Report(f.worst), f.asJSON)
}

// findSnippets reads FOUND, or else runs the model.
func (in *invocation) findSnippets(ctx context.Context, gold *evaluate.Gold) error {
	if len(in.args) > 1 {
		return gold.ReadSnippets(in.args[1], in.cmd.InOrStdin(), in.config.MinConfidence)
	}
	return in.withModel(func(model *page.Models) error {
		return gold.Predict(ctx, pipeline.Pipeline{Config: in.config, Model: model, Log: in.log}, in.log)
	})
}

// saveHTML leaves an earlier report as it is if the new one can't be made.
func saveHTML(gold *evaluate.Gold, path string) error {
	var page bytes.Buffer
	if err := gold.WriteHTML(&page); err != nil {
		return err
	}
	return os.WriteFile(path, page.Bytes(), 0o666)
}

func (in *invocation) evalTexts(ctx context.Context, gold *texts.Gold, f evalFlags) error {
	// The settings' cut is scored too, but the ranking's figures need more risks than it keeps.
	gold.RiskTop, gold.RiskMinScore = in.config.Risk.Top, in.config.Risk.MinScore
	in.config.Risk.Top = max(in.config.Risk.Top, texts.Depth)
	in.config.Risk.MinScore = 0
	if f.labels != "" {
		if err := gold.ReadLabels(f.labels, in.cmd.InOrStdin()); err != nil {
			return err
		}
	}
	register, unread := risk.ReadRegister(in.config.Risk.Register, slog.New(slog.DiscardHandler))
	if unread == nil { // the annotator reports one that can't be read
		if err := gold.CheckRisks(register); err != nil {
			return err
		}
	}
	if err := in.findAnnotations(ctx, gold); err != nil {
		return err
	}
	report := gold.Report()
	if len(report.Measures) == 0 {
		return errors.New(in.args[0] + " has no labels: " +
			"a text needs sentences, references, headings, actor, time_limits, amounts, or risk_ids and --risk-register")
	}
	if f.worst == 0 {
		report.Mistakes = nil
	}
	return write(in.cmd.OutOrStdout(), report, f.asJSON)
}

// findAnnotations reads FOUND, or else runs the annotators.
func (in *invocation) findAnnotations(ctx context.Context, gold *texts.Gold) error {
	if len(in.args) == 1 {
		return in.withAnnotator(func(a annotate.Annotator) error { return gold.Predict(ctx, a) })
	}
	if err := gold.ReadFound(in.args[1], in.cmd.InOrStdin()); err != nil {
		return err
	}
	if depth := gold.RankedTo(); depth > 0 && depth < texts.Depth {
		in.log.Warn("FOUND has too few risks for the figures at 10, 20 and 30: "+
			"annotate with --risk-top 30 --risk-min-score 0", "most", depth)
	}
	return nil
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

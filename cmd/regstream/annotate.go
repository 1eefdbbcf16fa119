package main

import (
	"context"
	"errors"
	"io"

	"github.com/spf13/cobra"
	"go.opentelemetry.io/otel"

	texts "regstream/internal/app/annotate"
	"regstream/internal/page/annotate"
	"regstream/internal/source"
)

func annotateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "annotate FILE...",
		Short: "Find sentences, references, headings, the actor, time limits and risks in your own texts",
		Long: `Reads JSON Lines of id and text, and prints each record with its annotations. Fields of other names
stay, and blocks, as on a page, give cues for headings.
Offsets count code points from the start of text. - is standard input.
A bad line is reported, the rest go through, and the exit status is 1.`,
		Example: `  regstream annotate --annotate references policies.jsonl | jq -c '.references[]'
  regstream annotate --risk-register register.csv policies.jsonl
  echo '{"id": 1, "text": "Under Article 5 of the GDPR, a firm must reply within 30 days."}' | regstream annotate -`,
		Args: needFiles,
	}
	signals := cmd.Flags().Bool("risk-signals", false, "also print each signal's score for every risk in the register")
	return define(cmd, func(ctx context.Context, in *invocation) error {
		if *signals && in.config.Risk.Register == "" {
			return misuse{errors.New("--risk-signals needs --risk-register")}
		}
		return in.withAnnotator(func(annotator annotate.Annotator) error {
			job := texts.Job{
				Annotator: annotator, Workers: in.config.Workers, Signals: *signals,
				Out: cmd.OutOrStdout(), Refuse: in.refuse,
			}
			for _, path := range in.args {
				err := source.WithText(path, cmd.InOrStdin(), func(text io.Reader) error { return job.Read(ctx, path, text) })
				if ctx.Err() != nil {
					return ctx.Err()
				}
				if err != nil {
					in.refuse("annotate", err)
				}
			}
			return nil
		})
	}, []string{"annotate", "taggers.", "risk.", "workers", "onnxruntime"})
}

// withAnnotator has the taggers open while use runs, without the region model.
func (in *invocation) withAnnotator(use func(annotate.Annotator) error) error {
	in.config.Device = "cpu" // a GPU takes longer to start than the taggers take on most inputs
	models, err := annotate.OpenModels(in.cmd.Context(), in.config, in.log)
	if err != nil {
		return err
	}
	annotator, err := annotate.New(in.config, models, otel.Tracer("regstream/annotate"))
	if err == nil {
		err = use(annotator)
	}
	return errors.Join(err, models.Close())
}

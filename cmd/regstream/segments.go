package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"regstream/internal/app/extract"
	"regstream/internal/onnx"
	"regstream/internal/page/identifier"
)

func segmentsCommand() *cobra.Command {
	chosen := choice{"sentence", []string{"blocks", "graphseg", "sentence"}}
	cmd := &cobra.Command{
		Use:   "segments FILE...",
		Short: "Print pages' segments as an identifier's classifier reads them, for training",
		Long: `Prints a line for each page: its document_id, its page_number, and its segments.
Each has a start, an end and a vector of little-endian float32 in base 64.

` + filesHelp,
		Example: `  regstream segments --for blocks notice.pdf | jq -c '.segments[] | [.start, .end]'`,
		Args:    needFiles,
	}
	cmd.Flags().Var(&chosen, "for", "the identifier: blocks, graphseg, sentence")
	encoder := cmd.Flags().String("encoder", "",
		"the `folder` of a bundle or a Hugging Face ONNX export (default: the embedded encoder of risks)")
	reader := documentFlags(cmd)
	return define(cmd, func(ctx context.Context, in *invocation) error {
		items, err := in.files(ctx, reader)
		if err != nil {
			return err
		}
		if err := onnx.Load(in.config.ONNXRuntime); err != nil {
			return err
		}
		cutter, err := identifier.OpenCutter(ctx, chosen.value, *encoder, in.config.Taggers.Spans)
		if err != nil {
			return err
		}
		job := extract.Job{Items: items, Out: cmd.OutOrStdout(), Refuse: in.refuse}
		return errors.Join(job.Segments(ctx, cutter), cutter.Close())
	}, []string{"taggers.spans", "onnxruntime"}, fileKeys, fetchKeys)
}

package main

import (
	"context"

	"github.com/spf13/cobra"

	"regstream/inference"
	"regstream/internal/extract"
)

func segmentsCommand() *cobra.Command {
	identifier := choice{"sentence", []string{"blocks", "graphseg", "sentence"}}
	cmd := &cobra.Command{
		Use:   "segments FILE...",
		Short: "Print pages' segments as an identifier's classifier reads them, for training",
		Long: "Prints a line for each page: its document_id, its page_number, and its segments, each with a start, an end and a\n" +
			"vector of little-endian float32 in base 64.\n\n" + filesHelp,
		Example: `  regstream segments --for blocks notice.pdf | jq -c '.segments[] | [.start, .end]'`,
		Args:    needFiles,
	}
	cmd.Flags().Var(&identifier, "for", "the identifier: blocks, graphseg, sentence")
	encoder := cmd.Flags().String("encoder", "", "the `folder` of a bundle or a Hugging Face ONNX export (default: the embedded encoder of risks)")
	reader := documentFlags(cmd)
	return define(cmd, func(ctx context.Context, in *invocation) error {
		items, err := in.files(ctx, reader)
		if err != nil {
			return err
		}
		cfg := &in.config
		cfg.Identifier, cfg.IdentifierModel, cfg.Annotate, cfg.Risk.Register, cfg.Risk.Encoder = identifier.value, "", nil, "", *encoder
		return in.withModel(func(model *inference.Model) error {
			return extract.Job{Items: items, Out: cmd.OutOrStdout(), Refuse: in.refuse}.Segments(ctx, cfg.Identifier, model)
		})
	}, []string{"taggers.spans", "onnxruntime"}, fileKeys, fetchKeys)
}

package main

import (
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"regstream/internal/source"
	"regstream/schemas"
)

const filesHelp = `A file may be PDF, DOCX, HTML, legislation XML, text or Markdown, or JSON Lines with one page to a
line; any of them may be gzipped. A folder is read whole, a URL is downloaded, and - is standard input.
A bad file or line is reported, the rest go through, and the exit status is 1.`

func needFiles(_ *cobra.Command, args []string) error {
	if len(args) == 0 {
		return errors.New("name at least one file, or - for standard input")
	}
	return nil
}

// documentFlags gives a command --id and the metadata flags, and returns the reader that they fill in.
func documentFlags(cmd *cobra.Command) *source.Reader {
	reader := new(source.Reader)
	cmd.Flags().StringVar(&reader.ID, "id", "",
		"the document's id (default: its path without the extension, behind the publisher)")
	for _, field := range source.Fields {
		flagName := strings.ReplaceAll(field.Name, "_", "-")
		cmd.Flags().Var(metadataFlag{field.Name, &reader.Metadata}, flagName, field.Help)
	}
	return reader
}

type metadataFlag struct {
	name     string
	metadata *schemas.Metadata
}

func (f metadataFlag) Set(text string) error { return source.SetField(f.metadata, f.name, text) }
func (metadataFlag) String() string          { return "" }
func (metadataFlag) Type() string            { return "string" }

// files reads the arguments.
func (in *invocation) files(ctx context.Context, reader *source.Reader) (<-chan source.Item, error) {
	return in.read(ctx, reader, in.args)
}

func (in *invocation) read(ctx context.Context, reader *source.Reader, paths []string) (<-chan source.Item, error) {
	reader.Config, reader.Log, reader.Stdin = in.config, in.log, in.cmd.InOrStdin()
	items, err := reader.Read(ctx, paths)
	if err != nil {
		return nil, misuse{err}
	}
	return items, nil
}

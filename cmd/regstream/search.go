package main

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"regstream/internal/app/search"
	"regstream/internal/index"
	"regstream/internal/page/risk"
)

// searchFilters are the parameters of /v1/provisions, under the names of their flags.
var searchFilters = []struct{ flag, help string }{
	{"kind", "a `kind` of provision, such as obligation or prohibition"},
	{"theme", "a `theme` of the model's"},
	{"topic", "a `topic` of the model's"},
	{"jurisdiction", "a jurisdiction's `code`; US finds US-CA too"},
	{"publisher", "a publisher's `name`"},
	{"document", "a document's `id` or name"},
	{"citation", "the provision's own `citation`, such as 'Article 13(1)'"},
	{"provision", "the provision's `id`, which lasts when it is renumbered"},
	{"actor", "a `party` that is bound, by its name or its definition; or firm, authority or individual"},
	{"risk", "the `id` of a risk in your register, or any"},
	{"deadline-within", "it must be done within this `period`, such as P30D or PT72H"},
	{"cites", "it cites `ID_OR_NAME[#CITATION]`, under any of that document's names"},
	{"amends", "it amends `ID_OR_NAME[#CITATION]`"},
	{"like", "it corresponds to `DOCUMENT#CITATION`; with no citation, compare the whole with --document"},
	{"as-of", "the texts as they were at the end of a `date`, or at an RFC 3339 time"},
	{"since", "with --changes: detected since a `date`, or in a period such as 7d"},
}

// searchFlags are those of `regstream search` that are not settings.
type searchFlags struct {
	filters               map[string]*[]string
	options               search.Options
	format                choice
	output                string
	asJSON, firstVersions bool
}

func searchCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "search [WORDS]",
		Short: "Find provisions or changes across the documents of an index",
		Long: `Reads the database that ` + "`regstream index`" + ` keeps, and needs no Kafka. WORDS are words in any order,
"phrases in quotes" and citations. A result fits every filter, and one value of a filter that is repeated.`,
		Example: `  regstream search keep records --actor bank --kind obligation
  regstream search --deadline-within P30D --output deadlines.xlsx
  regstream search --cites 'Directive 2015/849#Article 13' --json
  regstream search --changes --since 7d --risk any`,
	}
	f := addSearchFlags(cmd)
	return define(cmd, func(ctx context.Context, in *invocation) error {
		err := f.search(ctx, in)
		if bad, ok := errors.AsType[*index.FilterError](err); ok {
			name := "--" + strings.ReplaceAll(bad.Name, "_", "-")
			if bad.Name == "q" {
				name = "WORDS"
			}
			return misuse{fmt.Errorf("%s: %s", name, bad.Problem)}
		}
		return err
	}, []string{"database", "index.query_timeout", "onnxruntime", "risk.register"})
}

func addSearchFlags(cmd *cobra.Command) *searchFlags {
	f := &searchFlags{
		filters: map[string]*[]string{},
		format:  choice{search.Table, []string{search.Table, search.JSONL, search.CSV, search.XLSX}},
	}
	flags := cmd.Flags()
	for _, filter := range searchFilters {
		f.filters[strings.ReplaceAll(filter.flag, "-", "_")] = flags.StringArray(filter.flag, nil, filter.help)
	}
	flags.BoolVar(&f.options.Changes, "changes", false, "find changes, the newest first, in place of provisions")
	flags.BoolVar(&f.firstVersions, "first-versions", false, "with --changes: also those that only bring a new document")
	flags.IntVar(&f.options.Limit, "limit", 0, "the most results, or 0 for all (default: all, or 50 in a table)")
	flags.Var(&f.format, "format", "table, jsonl, csv or xlsx")
	flags.BoolVar(&f.asJSON, "json", false, "short for --format jsonl")
	flags.StringVarP(&f.output, "output", "o", "", "write to a `file`, in the format that its ending names")
	cmd.MarkFlagsMutuallyExclusive("json", "format")
	return f
}

// settle chooses the format and the limit.
func (f *searchFlags) settle(cmd *cobra.Command) error {
	switch {
	case f.options.Limit < 0:
		return errors.New("--limit must not be negative")
	case f.asJSON:
		f.format.value = search.JSONL
	case f.output != "" && !cmd.Flags().Changed("format"):
		if f.format.Set(strings.ToLower(strings.TrimPrefix(filepath.Ext(f.output), "."))) != nil {
			return errors.New("--output must end in .jsonl, .csv or .xlsx, unless --format is given")
		}
	}
	f.options.Format = f.format.value
	if f.options.Format == search.XLSX && f.output == "" && term.IsTerminal(int(os.Stdout.Fd())) {
		return errors.New("a spreadsheet can't be shown here: name a file with --output")
	}
	if f.options.Format == search.Table && !cmd.Flags().Changed("limit") {
		f.options.Limit = index.DefaultLimit
	}
	return nil
}

func (f *searchFlags) search(ctx context.Context, in *invocation) (err error) {
	if err := f.settle(in.cmd); err != nil {
		return misuse{err}
	}
	parameters := url.Values{"q": {strings.Join(in.args, " ")}, "first_versions": {strconv.FormatBool(f.firstVersions)}}
	for name, values := range f.filters {
		parameters[name] = *values
	}
	q, err := index.ParseQuery(parameters, time.Now())
	if err != nil {
		return err
	}
	f.options.Timeout = in.config.Index.QueryTimeout
	if f.options.Risks, err = risk.Descriptions(in.config.Risk.Register); err != nil {
		return err
	}
	x, err := index.OpenToRead(ctx, search.Database(in.config))
	if err != nil {
		return err
	}
	defer x.Close()
	encoder := search.NewEncoder(in.config)
	defer encoder.Close()
	x.Encoder = encoder

	var summary search.Summary
	if f.output == "" {
		summary, err = search.Export(ctx, in.cmd.OutOrStdout(), x, q, f.options)
	} else {
		summary, err = search.ExportToFile(ctx, f.output, x, q, f.options)
	}
	if err != nil {
		return err
	}
	for _, line := range summary.Lines() {
		in.cmd.PrintErrln(line)
	}
	return nil
}

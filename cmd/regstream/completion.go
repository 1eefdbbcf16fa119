package main

import (
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"regstream/config"
	"regstream/schemas"
)

var (
	anyFile   = cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault)
	anyFolder = cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs)
	yamlFile  = cobra.FixedCompletions([]string{"yaml", "yml"}, cobra.ShellCompDirectiveFilterFileExt)
)

// addCompletions tells the shell what each command's arguments and flags take. It reads that from their
// definitions, so a new command, choice or setting needs nothing here.
func addCompletions(root *cobra.Command) {
	for _, cmd := range root.Commands() {
		cmd.ValidArgsFunction = completeArgument
		cmd.Flags().VisitAll(func(flag *pflag.Flag) {
			// This fails only for a flag that already has its own.
			_ = cmd.RegisterFlagCompletionFunc(flag.Name, completionOf(flag))
		})
	}
}

// completeArgument goes by the usage line, such as "eval GOLD [FOUND]". Every argument there but ID is a file.
func completeArgument(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	names := strings.Fields(cmd.Use)[1:]
	complete := cobra.NoFileCompletions
	if len(args) < len(names) || strings.Contains(cmd.Use, "...") {
		switch name := names[min(len(args), len(names)-1)]; {
		case strings.HasSuffix(name, ".yaml"):
			complete = yamlFile
		case name != "ID":
			complete = anyFile
		}
	}
	return complete(cmd, args, typed)
}

func completionOf(flag *pflag.Flag) cobra.CompletionFunc {
	switch value := flag.Value.(type) {
	case *choice:
		return oneOf(value.allowed...)
	case settingFlag:
		if len(value.Choices) > 0 {
			return oneOf(value.Choices...)
		}
	}
	switch flag.Name {
	case "config":
		return yamlFile
	case "model", "identifier-model", "encoder", "taggers-spans", "taggers-headings", "risk-encoder":
		return anyFolder
	case "onnxruntime", "files-tesseract", "risk-register", "risk-examples":
		return anyFile
	case "annotate":
		defaults := config.Default()
		return someOf(defaults.Annotators(), "all", "none")
	case "reason":
		return someOf(schemas.Reasons())
	case "legal-status":
		return oneOf("proposed", "final", "unknown")
	case "topic":
		return completeTopic
	}
	switch placeholder, _ := pflag.UnquoteUsage(flag); {
	case placeholder == "folder":
		return anyFolder
	case placeholder == "file", placeholder == "command", strings.HasSuffix(flag.Name, "-file"):
		return anyFile
	case flag.Value.Type() == "bool":
		return oneOf("true", "false")
	}
	return cobra.NoFileCompletions
}

func oneOf(words ...string) cobra.CompletionFunc {
	return cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp)
}

// someOf completes the last word of a list with commas. The words in alone make no sense beside others.
func someOf(words []string, alone ...string) cobra.CompletionFunc {
	return func(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
		var offers []string
		earlier := typed[:strings.LastIndex(typed, ",")+1]
		if earlier == "" {
			offers = slices.Clone(alone)
		}
		for _, word := range words {
			if !slices.Contains(strings.Split(earlier, ","), word) {
				offers = append(offers, earlier+word)
			}
		}
		return offers, cobra.ShellCompDirectiveNoFileComp
	}
}

// completeTopic offers the topics of events under their configured names. It does not ask Kafka, which could
// hang the shell.
func completeTopic(cmd *cobra.Command, _ []string, _ string) ([]string, cobra.ShellCompDirective) {
	sources := config.Sources{Environment: os.Environ()}
	sources.File, _ = cmd.Flags().GetString("config")
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		if setting, ok := flag.Value.(settingFlag); ok {
			sources.Flags = setting.given
		}
	})
	cfg, err := config.Load(sources)
	if err != nil {
		cfg = config.Default()
	}
	t := cfg.Topics
	names := []string{
		t.Pages,
		t.Snippets,
		t.PageResults,
		t.DeadLetters,
		t.Clauses,
		t.Provisions,
		t.Changes,
		t.Documents,
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

package main

import (
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"regstream/config"
)

// The settings that each kind of command uses, by key or by section.
var (
	kafkaKeys  = []string{"brokers", "connect_timeout", "tls.", "sasl.", "oauth.", "registry.", "topics."}
	writerKeys = []string{"compression", "max_message_bytes"}
	fileKeys   = []string{"limits.page_bytes", "files."}
	fetchKeys  = []string{"fetch."}
	modelKeys  = []string{
		"identifier", "ensemble_weight", "model", "device", "gpu", "workers", "batch.", "window", "overlap",
		"ignore_o_threshold", "min_snippet_length", "min_confidence", "onnxruntime", "limits.",
		"annotate", "taggers.", "risk.",
	}
	serviceKeys = []string{
		"group", "delivery", "transaction_timeout", "session_timeout", "drain_timeout", "http", "stall_timeout",
	}
	allKeys = []string{""}
)

// addSettings gives a command --config and a flag for each of the settings, and returns the function that loads them.
func addSettings(cmd *cobra.Command, keys ...[]string) func() (config.Config, error) {
	sources := config.Sources{Flags: map[string]string{}}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&sources.File, "config", "", "a YAML `file` of settings (or "+config.FileVariable+")")
	defaults := config.Default()
	prefixes := append(slices.Concat(keys...), "log.")
	for _, s := range defaults.Settings() {
		isUsed := slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(s.Key, prefix) })
		if s.Flag() == "" || !isUsed {
			continue
		}
		help := s.Help
		if len(s.Choices) > 0 {
			help += ": " + strings.Join(s.Choices, ", ")
		}
		flag := flags.VarPF(settingFlag{s, sources.Flags}, s.Flag(), "", help)
		if s.Type() == "bool" {
			flag.NoOptDefVal = "true"
		}
	}
	return func() (config.Config, error) {
		sources.Environment = os.Environ()
		return config.Load(sources)
	}
}

// settingFlag notes a flag's text, for config.Load to apply last.
type settingFlag struct {
	config.Setting
	given map[string]string
}

func (f settingFlag) Set(text string) error {
	if earlier, ok := f.given[f.Key]; ok && f.Type() == "list" {
		text = earlier + "," + text
	}
	f.given[f.Key] = text
	return nil
}

// String is the default that --help shows. It shows none for zero, which the help explains.
func (f settingFlag) String() string {
	if text := f.Setting.String(); text != "0s" && text != "0 bytes" {
		return text
	}
	return ""
}

// listenMeans makes --listen and --http, as broker and run call their addresses, short for a flag.
func listenMeans(cmd *cobra.Command, flag string) {
	cmd.Flags().SetNormalizeFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		if name == "listen" || name == "http" {
			name = flag
		}
		return pflag.NormalizedName(name)
	})
}

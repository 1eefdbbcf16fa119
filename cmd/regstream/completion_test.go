package main

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

func TestCompletion(t *testing.T) {
	const (
		files      = cobra.ShellCompDirectiveDefault
		words      = cobra.ShellCompDirectiveNoFileComp
		folders    = cobra.ShellCompDirectiveFilterDirs
		extensions = cobra.ShellCompDirectiveFilterFileExt
	)
	isolate(t)
	if err := os.WriteFile("own.yaml", []byte("topics: {pages: from-file}"), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("REGSTREAM_TOPICS_SNIPPETS", "from-variable")
	for _, c := range []struct {
		line      string // with the cursor at its end
		directive cobra.ShellCompDirective
		offers    string // the first ones
	}{
		{"run ", words, ""},
		{"status ", words, ""},
		{"demo ", files, ""},
		{"extract a.pdf b.pdf ", files, ""},
		{"diff old.pdf ", files, ""},
		{"diff old.pdf new.pdf ", words, ""},
		{"feed ", extensions, "yaml yml"},
		{"run --config ", extensions, "yaml yml"},
		{"run --device ", words, "auto cpu cuda"},
		{"run --topics-create=", words, "true false"},
		{"run --model ", folders, ""},
		{"run --tls-ca-file ", files, ""},
		{"broker --data ", folders, ""},
		{"align --pages ", files, ""},
		{"extract --workers ", words, ""},
		{"extract --emit ", words, "snippets page-results provisions clauses documents tree pages"},
		{"extract --format ", words, "jsonl csv label-studio"},
		{"eval --format ", words, "table json"},
		{"extract --annotate ", words, "all none sentences references headings actor time_limits amounts"},
		{
			"extract --annotate sentences,headings,re",
			words, "sentences,headings,references sentences,headings,actor",
		},
		{"publish --legal-status ", words, "proposed final unknown"},
		{"tail --config missing.yaml --topic ", words, "regulation.pages regulation.snippets"},
		{
			"tail --config own.yaml --topics-page-results from-flag --topic ",
			words, "from-file from-variable from-flag regulation.dead-letters",
		},
	} {
		out, _ := runLine(t, 0, append([]string{cobra.ShellCompNoDescRequestCmd}, strings.Split(c.line, " ")...)...)
		lines := strings.Fields(out)
		want := strings.Fields(c.offers)
		offers, directive := lines[:len(lines)-1], lines[len(lines)-1]
		if len(want) > 0 && len(offers) > len(want) {
			offers = offers[:len(want)]
		}
		if !slices.Equal(offers, want) || directive != fmt.Sprintf(":%d", c.directive) {
			t.Errorf("completing %q gave %q, want %q and :%d", c.line, lines, want, c.directive)
		}
	}
}

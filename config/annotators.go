package config

import (
	"slices"
	"strings"
)

var annotators = []string{"sentences", "references", "headings", "actor", "time_limits"}

// Annotators lists those that the annotate setting chooses, always in one order.
func (c *Config) Annotators() []string {
	return slices.DeleteFunc(slices.Clone(annotators), func(name string) bool {
		return !slices.ContainsFunc(c.Annotate, func(given string) bool { return annotator(given) == name || annotator(given) == "all" })
	})
}

func annotator(given string) string { return strings.ReplaceAll(strings.ToLower(given), "-", "_") }

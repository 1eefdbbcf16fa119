package config

import (
	"slices"
	"strings"
)

var annotators = []string{"sentences", "references", "headings", "actor", "time_limits", "amounts"}

// Annotators lists those that the annotate setting chooses, always in one order.
func (c *Config) Annotators() []string {
	isChosen := map[string]bool{}
	for _, given := range c.Annotate {
		isChosen[annotator(given)] = true
	}
	chosen := slices.Clone(annotators)
	if isChosen["all"] {
		return chosen
	}
	return slices.DeleteFunc(chosen, func(name string) bool { return !isChosen[name] })
}

func annotator(given string) string { return strings.ReplaceAll(strings.ToLower(given), "-", "_") }

// TokenModelReadsPages is false for an identifier that finds snippets without the token model.
func (c *Config) TokenModelReadsPages() bool {
	return c.Identifier == "token" || c.Identifier == "ensemble"
}

package revision

import (
	"slices"
	"strings"
	"time"

	"regstream/internal/document"
	"regstream/schemas"
)

const (
	openingClauses = 10 // the clauses in which a title is looked for
	titleWords     = 2  // the words of the shortest title
)

// opening is the lines before a version's first sentence, in stems. It is empty if the first page is missing.
type opening struct {
	title []string // the first line of some words
	all   []string
}

func openingOf(v *document.Version) opening {
	var o opening
	for i := range min(len(v.Clauses), openingClauses) {
		c := &v.Clauses[i]
		if c.MissingBefore > 0 || isSentence(c) {
			break
		}
		stems := stemsOf(slices.DeleteFunc(wordsOf(c), isMonth))
		o.all = append(o.all, stems...)
		if o.title == nil && len(stems) >= titleWords {
			o.title = stems
		}
	}
	return o
}

func isSentence(c *document.Clause) bool {
	endsWithStop := strings.TrimRight(c.Text, ".,;:—") != c.Text
	return c.Role != schemas.RoleHeading && endsWithStop
}

// isMonth is true of the one word of a date, which each version has its own of.
func isMonth(word string) bool {
	_, err := time.Parse("January", word)
	return err == nil
}

// hasAnotherTitleThan reports whether each title has a word that the other opening lacks. So a title that only gains
// "revised" is the same one.
func (o opening) hasAnotherTitleThan(other opening) bool {
	return o.lacksAny(other.title) && other.lacksAny(o.title)
}

func (o opening) lacksAny(stems []string) bool {
	return slices.ContainsFunc(stems, func(stem string) bool { return !slices.Contains(o.all, stem) })
}

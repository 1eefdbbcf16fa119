package assemble

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"regstream/internal/testkit/kafkatest"
	"regstream/schemas"
)

func TestAnotherReaderOfTheSameFileGivesNoChange(t *testing.T) {
	t.Parallel()
	r := newTier(t, shortQuiet)
	for i, step := range []struct {
		reader, sha256, modals string
		want                   []string
	}{
		{"", "", "may may", []string{"added false", "added false"}},
		{"pdf/2", "aa", "must may", []string{"amended true"}}, // the old file is unknown
		{"pdf/3", "aa", "shall may may", nil},
		{"pdf/3", "aa", "must may may", []string{"amended false"}}, // one reader: the publisher has edited a page
		{"pdf/3", "bb", "must must may", []string{"amended false"}},
		{"pdf/4", "cc", "must must must", []string{"amended true"}},
	} {
		revision := int64(i + 1)
		pages := r.version("a", fmt.Sprint("p", revision), strings.Fields(step.modals)...)
		for _, page := range pages {
			page.Reader, page.SourceSHA256 = step.reader, step.sha256
		}
		r.send(pages...)
		var document *schemas.Document
		kafkatest.Eventually(t, "the revision", func() bool {
			documents := kafkatest.Events[*schemas.Document](r.Space, r.Config.Topics.Documents)
			if len(documents) > 0 {
				document = documents[len(documents)-1]
			}
			return document != nil && document.Revision == revision
		})

		var got []string
		for _, c := range kafkatest.Events[*schemas.Change](r.Space, r.Config.Topics.Changes) {
			if c.Revision == revision {
				got = append(got, fmt.Sprint(c.Type, " ", c.ReaderChanged))
			}
		}
		if !slices.Equal(got, step.want) || document.Changes != len(step.want) {
			t.Errorf("revision %d counts %d changes and has %q, want %q", revision, document.Changes, got, step.want)
		}
		provisions := kafkatest.Events[*schemas.Provision](r.Space, r.Config.Topics.Provisions)
		for _, page := range pages {
			isFresh := func(p *schemas.Provision) bool { return p.Revision == revision && p.Text == page.Text }
			if !slices.ContainsFunc(provisions, isFresh) {
				t.Errorf("revision %d has no provision %q", revision, page.Text)
			}
		}
	}
}

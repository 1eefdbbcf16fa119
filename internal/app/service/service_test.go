package service_test

import (
	"bytes"
	"crypto/rand"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/twmb/franz-go/pkg/kgo"

	"regstream/config"
	"regstream/internal/testkit/fixture"
	"regstream/internal/testkit/kafkatest"
	"regstream/schemas"
)

func TestAPageGivesSnippetsAndAResult(t *testing.T) {
	t.Parallel()
	s := space(t)
	labelled := fixture.Pages(t)[0]
	avro, err := schemas.Encoder{}.Encode(labelled.Page)
	fixture.Must(t, err)
	s.Produce(&kgo.Record{Value: labelled.JSON}, &kgo.Record{Value: avro})
	start(t, s)
	s.AwaitNoLag()

	results := kafkatest.Events[*schemas.PageResult](s, s.Config.Topics.PageResults)
	snippets := kafkatest.Events[*schemas.Snippet](s, s.Config.Topics.Snippets)
	if len(results) != 2 || len(results[0].Snippets) < 5 ||
		!reflect.DeepEqual(results[0].Snippets, results[1].Snippets) ||
		*results[1].SourceOffset != 1 || *results[1].SourcePartition != 0 || results[0].Text != labelled.Page.Text ||
		len(results[0].Roles) == 0 {
		t.Fatalf("JSON and Avro gave %+v", results)
	}
	isOf := func(s *schemas.Snippet, f schemas.Finding) bool { return reflect.DeepEqual(s.Finding, f) }
	if !slices.EqualFunc(snippets, slices.Repeat(results[0].Snippets, 2), isOf) {
		t.Fatalf("the %d snippets are not those of the results", len(snippets))
	}
	record := s.Records(s.Config.Topics.Snippets)[0]
	headers := map[string]string{}
	for _, h := range record.Headers {
		headers[h.Key] = string(h.Value)
	}
	want := map[string]string{"theme": snippets[0].Theme, "kind": snippets[0].Kind, "jurisdiction": "XO"}
	if string(record.Key) != "technology-risk" || !maps.Equal(headers, want) ||
		snippets[0].Attributes["series"] != "TR" {
		t.Errorf("key %s, headers %v, metadata %+v", record.Key, headers, snippets[0].Metadata)
	}
}

func TestWriterSchemasArePublishedOnceToACompactedTopic(t *testing.T) {
	t.Parallel()
	s := space(t)
	for number := 1; number <= 2; number++ {
		s.Produce(page(t, number, duty))
		stop := start(t, s)
		s.AwaitNoLag()
		stop()
	}
	// There are eight, and both tiers may write that of the dead letters as they start.
	stored := s.Records(s.Config.Topics.Schemas)
	snippet := new(schemas.Snippet).Schema()
	if len(stored) > 9 || !slices.ContainsFunc(stored, func(r *kgo.Record) bool {
		return string(r.Key) == snippet.Fingerprint().String() && string(r.Value) == snippet.Text()
	}) {
		t.Errorf("%d schemas are stored, want at most 9 with the snippet's", len(stored))
	}
	described, err := s.Admin.DescribeTopicConfigs(t.Context(), s.Config.Topics.Schemas)
	fixture.Must(t, err)
	got := map[string]string{}
	for _, c := range described[0].Configs {
		got[c.Key] = c.MaybeValue()
	}
	if got["cleanup.policy"] != "compact" || got["max.message.bytes"] != "4194304" {
		t.Errorf("created with %v", got)
	}
	if got := s.ResultPages(); !slices.Equal(got, []int{1, 2}) {
		t.Errorf("a clean restart gave the pages %v", got)
	}
}

func TestBadRecordsBecomeDeadLettersAndTheStreamGoesOn(t *testing.T) {
	t.Parallel()
	s := space(t)
	bad := []struct {
		record          *kgo.Record
		reason, message string
	}{
		{page(t, 7, strings.Repeat("x", 412<<10)), "page_too_large",
			"page 7 of notice: text is 412 KiB, over the 256 KiB limit (limits.page_bytes)"},
		{kgo.StringRecord(`{"document_id":"notice","page_number":8}`), "invalid_page",
			"page 8 of notice: text is missing"},
		{kgo.KeyStringRecord("k", "\xff\xfe not a page"), "undecodable",
			"offset 3 of " + s.Config.Topics.Pages + " partition 0: the value (13 bytes)"},
		{kgo.StringRecord("\xc3\x01nonesuch"), "unknown_schema", "is not in " + s.Config.Topics.Schemas},
		{kgo.StringRecord("\x00\x00\x00\x00\x01"), "unknown_schema", "registry.url is not set"},
	}
	s.Produce(page(t, 1, duty))
	for _, b := range bad {
		b.record.Headers = []kgo.RecordHeader{{Key: "origin", Value: []byte("feed")}}
		s.Produce(b.record)
	}
	s.Produce(&kgo.Record{Key: []byte("tombstone")}, page(t, 2, ""), page(t, 3, duty))
	start(t, s)
	s.AwaitNoLag()

	if got := s.ResultPages(); !slices.Equal(got, []int{1, 2, 3}) {
		t.Errorf("results for the pages %v", got)
	}
	letters := kafkatest.Events[*schemas.DeadLetter](s, s.Config.Topics.DeadLetters)
	slices.SortFunc(letters, func(a, b *schemas.DeadLetter) int { return int(a.SourceOffset - b.SourceOffset) })
	if len(letters) != len(bad) {
		t.Fatalf("%d dead letters, want %d", len(letters), len(bad))
	}
	for i, got := range letters {
		want := bad[i]
		if got.Reason != want.reason || !strings.Contains(got.Message, want.message) ||
			got.SourceOffset != want.record.Offset ||
			!bytes.Equal(got.Value, want.record.Value) || !bytes.Equal(got.Key, want.record.Key) ||
			len(got.Headers) != 1 {
			t.Errorf("got %s: %s, want %s: %s", got.Reason, got.Message, want.reason, want.message)
		}
	}
}

func TestOutputThatIsTooLargeNeverBlocksThePartition(t *testing.T) {
	t.Parallel()
	noise := func(size int) string {
		var text strings.Builder
		for text.Len() < size {
			text.WriteString(rand.Text())
		}
		return text.String()
	}
	for name, c := range map[string]struct {
		limit      config.Bytes
		topicLimit string
		title      int
		duties     int
		message    string
	}{
		"for us":        {32 * config.KiB, "", 40_000, 1, "over the 32 KiB limit (max_message_bytes)"},
		"in all":        {32 * config.KiB, "", 28_000, 20, "over 256 KiB in all"},
		"for the topic": {config.MiB, "20000", 40_000, 1, "raise the topic's max.message.bytes"},
	} {
		t.Run(name, func(t *testing.T) {
			s := space(t)
			topics := s.Config.Topics
			s.Config.MaxMessageBytes = c.limit
			if c.topicLimit != "" {
				for _, topic := range []string{topics.Snippets, topics.PageResults, topics.DeadLetters} {
					s.CreateTopic(topic, 1, "max.message.bytes", c.topicLimit)
				}
			}
			large := page(t, 1, strings.Repeat(duty+"\n\n", c.duties), func(p *schemas.Page) {
				p.Title = noise(c.title)
			})
			s.Produce(large, page(t, 2, duty))
			start(t, s)
			s.AwaitNoLag()

			letters := kafkatest.Events[*schemas.DeadLetter](s, topics.DeadLetters)
			if len(letters) != 1 || letters[0].Reason != "output_too_large" ||
				!strings.Contains(letters[0].Message, c.message) ||
				len(letters[0].Value) < 5000 || !bytes.HasPrefix(large.Value, letters[0].Value) ||
				letters[0].ValueBytes != int64(len(large.Value)) {
				t.Fatalf("got %.200v", letters)
			}
			pages := s.ResultPages()
			snippets := s.Records(topics.Snippets)
			if !slices.Equal(pages, []int{2}) || len(snippets) != 1 {
				t.Errorf("results for the pages %v, and %d snippets", pages, len(snippets))
			}
		})
	}
}

func TestAMissingTopicIsAnErrorIfCreationIsOff(t *testing.T) {
	t.Parallel()
	s := space(t)
	s.Config.Topics.Create = false
	if err := build(t, s).Run(t.Context()); err == nil || !strings.Contains(err.Error(), "topics.create is off") {
		t.Errorf("got %v", err)
	}
}

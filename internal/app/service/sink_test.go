package service_test

import (
	"bytes"
	"crypto/rand"
	"slices"
	"strings"
	"testing"

	"github.com/twmb/franz-go/pkg/kgo"

	"regstream/internal/testkit/kafkatest"
	"regstream/schemas"
)

// badRecord is no page, and doesn't compress.
func badRecord(size int) *kgo.Record {
	value := make([]byte, size)
	rand.Read(value)
	value[0] = 0xff
	return &kgo.Record{Value: value}
}

func TestEachRefusedDeadLetterIsCutOnItsOwn(t *testing.T) {
	t.Parallel()
	const count, size = 60, 30_000
	s := space(t)
	s.CreateTopic(s.Config.Topics.DeadLetters, 1, "max.message.bytes", "20000")
	var bad []*kgo.Record
	for range count {
		bad = append(bad, badRecord(size))
	}
	s.Produce(bad...)
	s.Produce(page(t, 1, duty))
	start(t, s)
	s.AwaitNoLag()

	letters := kafkatest.Events[*schemas.DeadLetter](s, s.Config.Topics.DeadLetters)
	if len(letters) != count {
		t.Fatalf("%d bad records gave %d dead letters", count, len(letters))
	}
	for _, letter := range letters {
		if len(letter.Value) < 14_000 || !bytes.HasPrefix(bad[letter.SourceOffset].Value, letter.Value) {
			t.Errorf("the letter of offset %d keeps %d bytes, want the first half of the record's %d",
				letter.SourceOffset, len(letter.Value), size)
		}
	}
	if got := s.ResultPages(); !slices.Equal(got, []int{1}) {
		t.Errorf("results for the pages %v, want the good page 1", got)
	}
}

func TestATopicThatTakesNoDeadLetterStopsTheServiceWithNothingCommitted(t *testing.T) {
	t.Parallel()
	s := space(t)
	s.CreateTopic(s.Config.Topics.DeadLetters, 1, "max.message.bytes", "100")
	s.Produce(badRecord(30_000))

	const want = "refuses even the shortest dead letter"
	if err := build(t, s).Run(t.Context()); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("Run gave %v, want %q", err, want)
	}
	if got := s.Committed(0); got != 0 {
		t.Errorf("committed offset %d, want 0", got)
	}
}

func TestAPublishersControlCharactersReachNoHeader(t *testing.T) {
	t.Parallel()
	const published = "SG\r\nX-Role: admin\x00"
	s := space(t)
	s.Produce(page(t, 1, duty, func(p *schemas.Page) { p.Jurisdiction = published }))
	start(t, s)
	s.AwaitNoLag()

	for _, topic := range []string{s.Config.Topics.Snippets, s.Config.Topics.PageResults} {
		var got string
		for _, header := range s.Records(topic)[0].Headers {
			if header.Key == "jurisdiction" {
				got = string(header.Value)
			}
		}
		if want := "SG X-Role: admin"; got != want {
			t.Errorf("the jurisdiction header in %s is %q, want %q", topic, got, want)
		}
	}
	if got := kafkatest.Events[*schemas.PageResult](s, s.Config.Topics.PageResults)[0].Jurisdiction; got != published {
		t.Errorf("the event's jurisdiction is %q, want %q as published", got, published)
	}
}

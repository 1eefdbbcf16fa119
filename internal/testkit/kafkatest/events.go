package kafkatest

import (
	"github.com/twmb/franz-go/pkg/kgo"

	"regstream/internal/kafka/events"
	"regstream/internal/testkit/fixture"
	"regstream/schemas"
)

// Events decodes all that a topic holds now, in whichever framing the space is set up for.
func Events[E schemas.Event](s *Space, topic string) []E {
	s.t.Helper()
	return Decode[E](s, s.Records(topic))
}

// Decode is [Events] for some records.
func Decode[E schemas.Event](s *Space, records []*kgo.Record) []E {
	s.t.Helper()
	writers, err := events.New(s.Config, s.Log)
	fixture.Must(s.t, err)
	defer writers.Close()
	decoder := schemas.Decoder{Lookup: writers.Lookup}
	var all []E
	for _, r := range records {
		event, err := decoder.Decode(s.t.Context(), r.Value)
		fixture.Must(s.t, err)
		all = append(all, event.(E))
	}
	return all
}

// ResultPages lists the page number of each result.
func (s *Space) ResultPages() []int {
	s.t.Helper()
	var numbers []int
	for _, result := range Events[*schemas.PageResult](s, s.Config.Topics.PageResults) {
		numbers = append(numbers, result.PageNumber)
	}
	return numbers
}

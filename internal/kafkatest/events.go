package kafkatest

import (
	"regstream/internal/catalog"
	"regstream/internal/fixture"
	"regstream/schemas"
)

// Events decodes all that a topic holds now, in whichever framing the space is set up for.
func Events[E schemas.Event](s *Space, topic string) []E {
	s.t.Helper()
	writers, err := catalog.New(s.Config, s.Log)
	fixture.Must(s.t, err)
	decoder := schemas.Decoder{Lookup: writers.Lookup}
	var all []E
	for _, r := range s.Records(topic) {
		event, err := decoder.Decode(s.t.Context(), r.Value)
		fixture.Must(s.t, err)
		all = append(all, event.(E))
	}
	return all
}

// ResultPages lists the page number of each result.
func (f *Space) ResultPages() []int {
	f.t.Helper()
	var numbers []int
	for _, result := range Events[*schemas.PageResult](f, f.Config.Topics.PageResults) {
		numbers = append(numbers, result.PageNumber)
	}
	return numbers
}

package redrive_test

import (
	"slices"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"regstream/internal/app/redrive"
	"regstream/internal/testkit/fixture"
	"regstream/internal/testkit/kafkatest"
	"regstream/producer"
	"regstream/schemas"
)

func TestMain(m *testing.M) { kafkatest.Main(m) }

func space(t *testing.T) *kafkatest.Space {
	t.Helper()
	s := kafkatest.New(t)
	s.CreateTopic(s.Config.Topics.Pages, 1)
	s.CreateTopic(s.Config.Topics.DeadLetters, 2)
	return s
}

// fail stores a letter for a record, in a partition of the dead letters.
func fail(t *testing.T, s *kafkatest.Space, partition int32, age time.Duration, value, reason string) {
	t.Helper()
	letter := schemas.DeadLetter{
		Reason:      reason,
		SourceTopic: s.Config.Topics.Pages,
		Key:         []byte("notice"),
		Value:       []byte(value),
	}
	m, err := producer.DeadLetter(schemas.Encoder{}, s.Config.Topics.DeadLetters, letter, nil, 1<<20)
	fixture.Must(t, err)
	s.Produce(&kgo.Record{Topic: m.Topic, Partition: partition, Value: m.Value, Timestamp: time.Now().Add(-age)})
}

// republish checks all that the pages topic holds afterwards.
func republish(t *testing.T, s *kafkatest.Space, reasons []string, want ...string) {
	t.Helper()
	refuse := func(place string, err error) { t.Errorf("refused %s: %v", place, err) }
	_, err := redrive.Letters{Config: s.Config, Log: s.Log, Refuse: refuse, Reasons: reasons}.Republish(t.Context())
	fixture.Must(t, err)
	var got []string
	for _, r := range s.Records(s.Config.Topics.Pages) {
		got = append(got, string(r.Value))
	}
	if !slices.Equal(got, want) {
		t.Errorf("after Republish of the reasons %q the pages are %q, want %q", reasons, got, want)
	}
}

func TestALetterIsRepublishedOnce(t *testing.T) {
	t.Parallel()
	s := space(t)
	fail(t, s, 0, 0, "a", schemas.ReasonUndecodable)
	fail(t, s, 0, 0, "b", schemas.ReasonPageTooLarge)
	republish(t, s, []string{schemas.ReasonPageTooLarge}, "b")
	republish(t, s, nil, "b", "a")
	republish(t, s, nil, "b", "a")

	fail(t, s, 0, 0, "a", schemas.ReasonUndecodable) // it has failed again
	republish(t, s, nil, "b", "a", "a")
}

func TestLettersInSeveralPartitionsGoBackOldestFirst(t *testing.T) {
	t.Parallel()
	s := space(t)
	fail(t, s, 1, 3*time.Minute, "a", schemas.ReasonPageTooLarge)
	fail(t, s, 0, 2*time.Minute, "b", schemas.ReasonPageTooLarge)
	fail(t, s, 1, time.Minute, "c", schemas.ReasonPageTooLarge)
	republish(t, s, nil, "a", "b", "c")
}

func TestRepublishWorksWhereItsOwnTopicCannotBeCreated(t *testing.T) {
	t.Parallel()
	s := space(t)
	s.Config.Topics.Create = false
	fail(t, s, 0, 0, "a", schemas.ReasonPageTooLarge)
	republish(t, s, nil, "a")
}

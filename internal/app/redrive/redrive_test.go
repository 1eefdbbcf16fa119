package redrive_test

import (
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"

	"regstream/internal/app/redrive"
	"regstream/internal/kafka/cluster"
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
	store(t, s, partition, age, schemas.DeadLetter{
		Reason:       reason,
		SourceTopic:  s.Config.Topics.Pages,
		SourceOffset: sourceOffset(s, value),
		Key:          []byte("notice"),
		Value:        []byte(value),
	})
}

// sourceOffset is that of a value's last record among the pages, or one that no record has.
func sourceOffset(s *kafkatest.Space, value string) int64 {
	for _, r := range slices.Backward(s.Records(s.Config.Topics.Pages)) {
		if string(r.Value) == value {
			return r.Offset
		}
	}
	return 1000
}

func store(t *testing.T, s *kafkatest.Space, partition int32, age time.Duration, letter schemas.DeadLetter) {
	t.Helper()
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
	t.Run("with its own topic", func(t *testing.T) {
		t.Parallel()
		wantEachLetterSentOnce(t, space(t))
	})
	t.Run("where that cannot be created", func(t *testing.T) {
		t.Parallel()
		s := space(t)
		s.Config.Topics.Create = false
		wantEachLetterSentOnce(t, s)
	})
	t.Run("where that cannot be written", func(t *testing.T) {
		kafkatest.SkipOnApache(t)
		t.Parallel()
		s := space(t)
		topic := cluster.RedrivenTopic(s.Config.Topics)
		s.Fault(kfake.Fault{Keys: []kmsg.Key{kmsg.Produce}, Topic: topic, Err: kerr.TopicAuthorizationFailed, Count: -1})
		wantEachLetterSentOnce(t, s)
	})
}

func wantEachLetterSentOnce(t *testing.T, s *kafkatest.Space) {
	t.Helper()
	fail(t, s, 0, 0, "a", schemas.ReasonUndecodable)
	fail(t, s, 0, 0, "b", schemas.ReasonPageTooLarge)
	republish(t, s, []string{schemas.ReasonPageTooLarge}, "b")
	republish(t, s, nil, "b", "a")
	republish(t, s, nil, "b", "a")

	fail(t, s, 0, 0, "a", schemas.ReasonUndecodable) // it has failed again
	republish(t, s, nil, "b", "a", "a")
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

func TestALetterThatMayHaveBeenRepublishedIsRefused(t *testing.T) {
	t.Parallel()
	s := space(t)
	s.Config.Topics.Create = false
	fail(t, s, 0, time.Hour, "a", schemas.ReasonPageTooLarge)
	republish(t, s, nil, "a")
	var expired kadm.Offsets
	expired.AddOffset(s.Config.Topics.Pages, 0, 1, -1)
	_, err := s.Admin.DeleteRecords(t.Context(), expired)
	fixture.Must(t, err)

	refusal := ""
	refuse := func(_ string, err error) { refusal = err.Error() }
	count, err := redrive.Letters{Config: s.Config, Log: s.Log, Refuse: refuse}.Republish(t.Context())
	if count != 0 || err != nil || !strings.Contains(refusal, cluster.RedrivenTopic(s.Config.Topics)) {
		t.Errorf("Republish() = %d, %v with the refusal %q, want only one that names the topic", count, err, refusal)
	}
}

func TestLettersWithNoRecordAreNotTakenForOne(t *testing.T) {
	t.Parallel()
	s := space(t)
	for _, id := range []string{"first", "second", "second"} {
		store(t, s, 0, 0, schemas.DeadLetter{
			Reason: schemas.ReasonOutputTooLarge, Message: "revision 1 of " + id, DocumentID: id, Truncated: true,
		})
	}
	if count, err := (redrive.Letters{Config: s.Config, Log: s.Log}).List(t.Context(), io.Discard); count != 2 {
		t.Errorf("List() = %d, %v, want a letter for each of 2 documents", count, err)
	}
}

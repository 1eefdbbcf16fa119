package producer_test

import (
	"errors"
	"slices"
	"testing"
	"time"

	"regstream/internal/testkit/fixture"
	"regstream/internal/testkit/kafkatest"
	"regstream/producer"
)

func transactor(t *testing.T, f *kafkatest.Space) *producer.Transactor {
	t.Helper()
	transactor, err := open(t, f).NewTransactor(t.Context(), f.Config.Group, 10*time.Minute)
	fixture.Must(t, err)
	return transactor
}

func TestOnlyCommittedTransactionsAreRead(t *testing.T) {
	t.Parallel()
	f := kafkatest.New(t)
	topic := f.Config.Topics.Snippets
	f.CreateTopic(topic, 1, "max.message.bytes", "5000")
	writer := transactor(t, f)
	f.LoseAcks.Store(2)
	fixture.Must(t, writer.Write(t.Context(), messagesOf(topic, "a", "b")))
	fixture.Must(t, writer.Commit(t.Context()))
	err := writer.Write(t.Context(), messagesOf(topic, string(noise(6000)), "c"))
	if !errors.As(err, new(*producer.TooLargeError)) {
		t.Fatalf("Write() = %v, want a record to be too large", err)
	}
	fixture.Must(t, writer.Commit(t.Context()))
	fixture.Must(t, writer.Write(t.Context(), messagesOf(topic, "aborted")))
	fixture.Must(t, writer.Close(t.Context()))
	if got, want := valuesIn(f, topic), []string{"a", "b", "c"}; !slices.Equal(got, want) || f.WeakWrites.Load() > 0 {
		t.Errorf("the topic has %q after %d weak writes, want %q after none", got, f.WeakWrites.Load(), want)
	}
}

func TestANewTransactorFencesTheLast(t *testing.T) {
	t.Parallel()
	f := kafkatest.New(t)
	topic := f.Config.Topics.Snippets
	f.CreateTopic(topic, 1)
	paused := transactor(t, f)
	fixture.Must(t, paused.Write(t.Context(), messagesOf(topic, "before the pause")))
	next := transactor(t, f)
	fixture.Must(t, next.Write(t.Context(), messagesOf(topic, "next")))
	if paused.Write(t.Context(), messagesOf(topic, "after the pause")) == nil || paused.Commit(t.Context()) == nil {
		t.Error("a fenced Transactor could write or commit")
	}
	fixture.Must(t, next.Commit(t.Context()))
	if got, want := valuesIn(f, topic), []string{"next"}; !slices.Equal(got, want) {
		t.Errorf("the topic has %q, want %q", got, want)
	}
}

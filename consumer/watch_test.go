package consumer_test

import (
	"context"
	"fmt"
	"slices"
	"testing"

	"github.com/twmb/franz-go/pkg/kgo"

	"regstream/consumer"
	"regstream/internal/testkit/fixture"
	"regstream/internal/testkit/kafkatest"
)

func TestAGroupReadsAddedPartitionsFromTheirStart(t *testing.T) {
	t.Parallel()
	f := withTopic(t, 2)
	first := join(t, f)
	second := join(t, f)
	kafkatest.Eventually(t, "a partition each", func() bool {
		return len(first.Status().Partitions) == 1 && len(second.Status().Partitions) == 1
	})
	f.AddPartitions(f.Config.Topics.Pages, 2)
	for partition := range int32(4) {
		f.Produce(&kgo.Record{Partition: partition, Value: fmt.Append(nil, partition)})
	}
	f.AwaitNoLag()
	got := slices.Compact(slices.Sorted(slices.Values(append(first.seen(), second.seen()...))))
	if want := []string{"0", "1", "2", "3"}; !slices.Equal(got, want) {
		t.Errorf("the members read %q, want %q", got, want)
	}
}

func TestAScanReadsAddedPartitionsFromTheirStart(t *testing.T) {
	t.Parallel()
	f := withTopic(t, 1)
	f.Produce(records("old")...)
	m := new(member)
	kafkatest.Background(t, func(ctx context.Context) error {
		scan := consumer.Scan{Config: f.Config, Log: f.Log, Topic: f.Config.Topics.Pages, Range: consumer.All}
		err := scan.Run(ctx, func(r consumer.Record) error {
			m.mutex.Lock()
			defer m.mutex.Unlock()
			m.values = append(m.values, string(r.Value))
			return nil
		})
		if ctx.Err() == nil {
			return err
		}
		return nil
	})
	m.await(t, 1)
	f.AddPartitions(f.Config.Topics.Pages, 1)
	f.Produce(&kgo.Record{Partition: 1, Value: []byte("new")})
	m.await(t, 2)
	m.want(t, "old", "new")
}

func TestAMemberStaysOutOfItsGroupWhileItsTopicIsMissing(t *testing.T) {
	t.Parallel()
	f := withTopic(t, 1)
	m := join(t, f)
	kafkatest.Eventually(t, "the member to join", func() bool { return m.Status().Joined })
	_, err := f.Admin.DeleteTopic(t.Context(), f.Config.Topics.Pages)
	fixture.Must(t, err)
	kafkatest.Eventually(t, "the member to leave", func() bool {
		groups, err := f.Admin.DescribeGroups(t.Context(), f.Config.Group)
		return err == nil && len(groups[f.Config.Group].Members) == 0 && !m.Status().Joined
	})

	f.CreateTopic(f.Config.Topics.Pages, 1)
	f.Produce(records("a")...)
	m.await(t, 1)
	m.want(t, "a")
}

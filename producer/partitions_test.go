package producer_test

import (
	"testing"

	"regstream/internal/testkit/fixture"
	"regstream/internal/testkit/kafkatest"
	"regstream/producer"
)

func TestAPartitionThatWasJustAddedCanBeNamed(t *testing.T) {
	t.Parallel()
	f := kafkatest.New(t)
	topic := f.Config.Topics.Snippets
	f.CreateTopic(topic, 1)
	p := open(t, f)
	fixture.Must(t, p.Write(t.Context(), []producer.Message{{Topic: topic, Value: []byte("before")}}))
	f.AddPartitions(topic, 1)
	fixture.Must(t, p.Write(t.Context(), []producer.Message{{Topic: topic, Value: []byte("after"), Partition: new(1)}}))

	got := map[string]int32{}
	for _, r := range f.Records(topic) {
		got[string(r.Value)] = r.Partition
	}
	if got["after"] != 1 {
		t.Errorf("the records are in the partitions %v, want the second in 1", got)
	}
}

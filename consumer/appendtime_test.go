package consumer_test

import (
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"regstream/consumer"
	"regstream/internal/testkit/fixture"
	"regstream/internal/testkit/kafkatest"
)

func TestATopicWithLogAppendTimeGivesTheBrokersClock(t *testing.T) {
	kafkatest.NeedApache(t)
	t.Parallel()
	f := kafkatest.New(t)
	topic := f.Config.Topics.Pages
	f.CreateTopic(topic, 1, "message.timestamp.type", "LogAppendTime")
	publishers := time.Date(2001, 1, 1, 0, 0, 0, 0, time.UTC)
	for range 3 {
		f.Produce(&kgo.Record{Value: []byte("a"), Timestamp: publishers}, &kgo.Record{Value: []byte("b"), Timestamp: publishers})
	}
	want := f.Records(topic)
	read := 0
	scan := consumer.Scan{Config: f.Config, Log: f.Log, Topic: topic}
	fixture.Must(t, scan.Run(t.Context(), func(r consumer.Record) error {
		if brokers := want[r.Offset].Timestamp; !r.Time.Equal(brokers) || brokers.Equal(publishers) {
			t.Errorf("offset %d has the time %s, want the broker's, %s", r.Offset, r.Time, brokers)
		}
		read++
		return nil
	}))
	if read != 6 {
		t.Errorf("%d records were read, want 6", read)
	}
}

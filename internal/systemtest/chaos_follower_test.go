package systemtest

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"regstream/internal/testkit/kafkatest"
)

// follower is a read_committed subscriber, of franz-go, that reads while the faults happen.
type follower struct {
	t      *testing.T
	space  *kafkatest.Space
	topics []string

	mutex sync.Mutex
	read  byPartition
}

type partitionName struct {
	topic  string
	number int32
}

type byPartition map[partitionName][]*kgo.Record

func (b byPartition) add(records []*kgo.Record) {
	for _, r := range records {
		name := partitionName{r.Topic, r.Partition}
		b[name] = append(b[name], r)
	}
}

func follow(t *testing.T, s *kafkatest.Space, topics ...string) *follower {
	t.Helper()
	f := &follower{t: t, space: s, topics: topics, read: byPartition{}}
	client := s.Client(kgo.ConsumeTopics(topics...), kgo.FetchIsolationLevel(kgo.ReadCommitted()),
		kgo.MetadataMaxAge(2*time.Second)) // to find the partitions that are added
	kafkatest.Background(t, func(ctx context.Context) error {
		for ctx.Err() == nil {
			records := client.PollFetches(ctx).Records() // it gets over the faults by itself
			f.mutex.Lock()
			f.read.add(records)
			f.mutex.Unlock()
		}
		return nil
	})
	return f
}

// problems says where the follower has read other records than a subscriber that starts now.
func (f *follower) problems() (problems []string) {
	later := byPartition{}
	for _, topic := range f.topics {
		later.add(f.space.Records(topic))
	}
	kafkatest.Eventually(f.t, "the follower to catch up", func() bool { return f.hasReached(later) })
	f.mutex.Lock()
	defer f.mutex.Unlock()
	total := 0
	for name, records := range f.read {
		total += len(records)
		if !slices.EqualFunc(records, later[name], isSameRecord) {
			problems = append(problems, fmt.Sprintf("of %s partition %d, a follower read %d records, and a later reader %d",
				name.topic, name.number, len(records), len(later[name])))
		}
	}
	f.t.Logf("a follower read %d records during the faults", total)
	return problems
}

func (f *follower) hasReached(want byPartition) bool {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	for name, records := range want {
		read := f.read[name]
		if len(read) == 0 || read[len(read)-1].Offset < records[len(records)-1].Offset {
			return false
		}
	}
	return true
}

func isSameRecord(a, b *kgo.Record) bool {
	return a.Offset == b.Offset && bytes.Equal(a.Key, b.Key) && bytes.Equal(a.Value, b.Value)
}

package order

import (
	"context"
	"fmt"
	"hash/maphash"
	"slices"
	"time"

	"regstream/consumer"
	"regstream/internal/document/version"
	"regstream/internal/kafka/events"
)

const (
	// publishersLag is how long a publisher may go on with the old number of partitions. Most clients ask for it every
	// five minutes.
	publishersLag = 10 * time.Minute
	// surveyInterval is how old the commits may be, which only decides how soon finished records are forgotten.
	surveyInterval = 5 * time.Second
	readAtOnce     = 500
)

var keySeed = maphash.MakeSeed()

// backlog knows the keys and times of the records that the group has yet to commit.
type backlog struct {
	client *events.Client
	tier   events.Tier

	partitions []*partition
	surveyedAt time.Time
	// settled says that every record that waits was placed among as many partitions as there are now.
	settled bool
}

type partition struct {
	id int
	// existedAt is a time at which the partition was there: that of its first record, or when it was first seen.
	existedAt time.Time

	committed int64
	read      int64 // records holds those from committed up to here
	end       int64
	// covered is where the partition ended before any end was taken. So whatever was sent before a record up to here
	// lies before the end of its own partition.
	covered int64
	records []*record
}

type record struct {
	partition int
	offset    int64
	time      time.Time
	key       uint64        // a hash
	page      *version.Page // nil until it is needed
}

// sentBefore gives the waiting records of the other partitions that have a record's key and an earlier time.
//
// It looks no further in a partition than the first record that is not earlier. So a record waits only for a run of
// earlier ones, and no two can wait for each other, whatever the publishers' clocks say.
func (b *backlog) sentBefore(ctx context.Context, r consumer.Record) ([]*record, error) {
	if err := b.cover(ctx, r); err != nil || b.settled {
		return nil, err
	}
	key := maphash.Bytes(keySeed, r.Key)
	var found []*record
	for _, p := range b.partitions {
		if p.id == r.Partition {
			continue
		}
		for i := 0; ; i++ {
			other, err := b.recordAt(ctx, p, i)
			if err != nil {
				return nil, err
			}
			if other == nil || !other.time.Before(r.Time) {
				break
			}
			if other.key == key {
				found = append(found, other)
			}
		}
	}
	return found, nil
}

// cover surveys the topic, unless the last survey will do for a record.
func (b *backlog) cover(ctx context.Context, r consumer.Record) (err error) {
	if err := b.countPartitions(ctx, r.Partition+1); err != nil {
		return err
	}
	if r.Partition >= len(b.partitions) {
		return fmt.Errorf("the brokers do not list partition %d", r.Partition)
	}
	isCovered := r.Offset < b.partitions[r.Partition].covered && time.Since(b.surveyedAt) < surveyInterval
	if b.settled || isCovered {
		return nil
	}
	b.surveyedAt = time.Time{}
	if err := b.survey(ctx); err != nil {
		return err
	}
	b.surveyedAt = time.Now()
	b.settled, err = b.hasSettled(ctx)
	return err
}

// countPartitions lists as many partitions as the topic has. known is how many the caller has evidence of.
func (b *backlog) countPartitions(ctx context.Context, known int) error {
	count, err := b.client.Cluster.Partitions(ctx, b.tier.Topic)
	if err != nil || (count == len(b.partitions) && count >= known) {
		return err
	}
	count, err = b.client.Cluster.PartitionsNow(ctx, b.tier.Topic)
	if err != nil || count == len(b.partitions) {
		return err
	}
	if count < len(b.partitions) { // the topic was made anew
		b.partitions = nil
	}
	for len(b.partitions) < count {
		b.partitions = append(b.partitions, &partition{id: len(b.partitions)})
	}
	b.settled = count == 1
	b.surveyedAt = time.Time{}
	return nil
}

// survey finds where each partition ends, and how far it is committed.
func (b *backlog) survey(ctx context.Context) error {
	before, err := b.client.Cluster.AllBounds(ctx, b.tier.Topic, len(b.partitions))
	if err != nil {
		return err
	}
	for _, p := range b.partitions {
		p.covered = before[p.id].End
	}
	return b.refresh(ctx)
}

func (b *backlog) refresh(ctx context.Context) error {
	commits, err := b.client.Cluster.Committed(ctx, b.tier.Group, b.tier.Topic, len(b.partitions))
	if err != nil {
		return err
	}
	bounds, err := b.client.Cluster.AllBounds(ctx, b.tier.Topic, len(b.partitions))
	if err != nil {
		return err
	}
	for _, p := range b.partitions {
		start := bounds[p.id].Start
		p.end = bounds[p.id].End
		if p.end < p.read { // the topic was made anew
			p.read, p.records = 0, nil
		}
		p.committed = max(commits[p.id], start)
		p.read = max(p.read, p.committed)
		p.records = slices.DeleteFunc(p.records, func(r *record) bool { return r.offset < p.committed })
		if p.existedAt.IsZero() {
			if p.existedAt, err = b.firstTime(ctx, p, start); err != nil {
				return err
			}
		}
	}
	return nil
}

// firstTime gives the time of a partition's first record, or the present if that says nothing.
func (b *backlog) firstTime(ctx context.Context, p *partition, start int64) (time.Time, error) {
	first := time.Now()
	err := b.client.Reader.Read(ctx, b.tier.Topic, p.id, start, min(start+1, p.end), func(r consumer.Record) error {
		if !r.Time.IsZero() && r.Time.Before(first) {
			first = r.Time
		}
		return nil
	})
	if err != nil {
		return time.Time{}, err
	}
	return first, nil
}

// hasSettled reports whether all publishers knew of the youngest partition before the oldest waiting record was sent.
func (b *backlog) hasSettled(ctx context.Context) (bool, error) {
	youngest := slices.MaxFunc(b.partitions, func(p, q *partition) int { return p.existedAt.Compare(q.existedAt) })
	knownAt := youngest.existedAt.Add(publishersLag)
	if time.Now().Before(knownAt) {
		return false, nil
	}
	for _, p := range b.partitions {
		oldest, err := b.recordAt(ctx, p, 0)
		if err != nil || (oldest != nil && oldest.time.Before(knownAt)) {
			return false, err
		}
	}
	return true, nil
}

// recordAt gives one of a partition's waiting records, counted from the oldest, or nil if it has no more.
func (b *backlog) recordAt(ctx context.Context, p *partition, index int) (*record, error) {
	for index >= len(p.records) {
		if p.read >= p.end {
			return nil, nil
		}
		to := min(p.end, p.read+readAtOnce)
		err := b.client.Reader.Read(ctx, b.tier.Topic, p.id, p.read, to, func(r consumer.Record) error {
			if r.Value != nil {
				key := maphash.Bytes(keySeed, r.Key)
				p.records = append(p.records, &record{partition: p.id, offset: r.Offset, time: r.Time, key: key})
			}
			p.read = r.Offset + 1
			return nil
		})
		if err != nil {
			return nil, err
		}
		p.read = to
	}
	return p.records[index], nil
}

// waitsBefore reports whether a partition has records before an offset that are yet to be committed. It asks the
// brokers unless it is known to have none.
func (b *backlog) waitsBefore(ctx context.Context, partition int, offset int64) (bool, error) {
	waits := func() bool {
		if partition >= len(b.partitions) {
			return false
		}
		// In a topic that was made anew, the offset may never come.
		p := b.partitions[partition]
		return p.committed < offset && offset <= p.end
	}
	if !waits() {
		return false, nil
	}
	if err := b.countPartitions(ctx, 0); err != nil {
		return false, err
	}
	err := b.refresh(ctx)
	return waits(), err
}

// totalCommitted grows whenever any partition gets on.
func (b *backlog) totalCommitted() (total int64) {
	for _, p := range b.partitions {
		total += p.committed
	}
	return total
}

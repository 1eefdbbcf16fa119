package redrive

import (
	"context"
	"crypto/sha256"
	"maps"
	"slices"
	"time"

	"regstream/consumer"
	"regstream/internal/kafka/events"
	"regstream/schemas"
)

// entry is a dead letter and its place in the dead-letter topic.
type entry struct {
	letter    schemas.DeadLetter // without its record, which may be large
	record    recordID
	partition int
	offset    int64
	time      time.Time
	// order is the latest time up to here in the partition, so that two writers' clocks don't reorder a partition.
	order time.Time
}

// place names where the letter's record was.
func (e entry) place() string {
	l := e.letter
	return events.Where(consumer.Record{Topic: l.SourceTopic, Partition: l.SourcePartition, Offset: l.SourceOffset})
}

// recordID is the same for records with the same value and key.
type recordID [sha256.Size]byte

func newRecordID(valueSHA256 string, key []byte) recordID {
	return sha256.Sum256(append([]byte(valueSHA256), key...))
}

// recordOf identifies a letter's record. A letter for events that were too large has none, but its message names them.
func recordOf(letter schemas.DeadLetter) recordID {
	if letter.Truncated && letter.ValueBytes == 0 {
		return newRecordID(letter.ValueSHA256, []byte(letter.Message))
	}
	return newRecordID(letter.ValueSHA256, letter.Key)
}

// compare orders entries also across partitions, as a document's letters move when partitions are added.
func compare(a, b entry) int {
	switch {
	case !a.order.Equal(b.order):
		return a.order.Compare(b.order)
	case a.partition != b.partition:
		return a.partition - b.partition
	}
	return int(a.offset - b.offset)
}

// entries lists the letters that are stored now and pass the filters, oldest first. However often a record was
// delivered or has failed, only its last letter counts, so the newest text goes last.
func (l Letters) entries(ctx context.Context, client *events.Client) ([]entry, error) {
	last := map[recordID]entry{}
	latest := map[int]time.Time{} // by partition
	err := client.Scan(ctx, consumer.Scan{Topic: l.Config.Topics.DeadLetters}, func(r consumer.Record) error {
		if r.Value == nil || r.Time.Before(l.Since) {
			return nil
		}
		if r.Time.After(latest[r.Partition]) {
			latest[r.Partition] = r.Time
		}
		e := entry{partition: r.Partition, offset: r.Offset, time: r.Time, order: latest[r.Partition]}
		err := client.DecodeInto(ctx, r.Value, &e.letter)
		if events.IsBadRecord(err) {
			l.Refuse(events.Where(r), err)
			return nil
		}
		if err != nil {
			return err
		}
		e.record = recordOf(e.letter)
		e.letter.Key = nil
		e.letter.Value = nil
		e.letter.Headers = nil
		if other, ok := last[e.record]; !ok || compare(other, e) < 0 {
			last[e.record] = e
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(slices.SortedFunc(maps.Values(last), compare), l.leavesOut), nil
}

func (l Letters) leavesOut(e entry) bool {
	otherDocument := l.DocumentID != "" && l.DocumentID != e.letter.DocumentID
	otherReason := len(l.Reasons) > 0 && !slices.Contains(l.Reasons, e.letter.Reason)
	return otherDocument || otherReason
}

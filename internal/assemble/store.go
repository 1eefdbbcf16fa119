package assemble

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"regstream/consumer"
	"regstream/producer"
	"regstream/schemas"
)

// errFenced says that another process has written to the partition. It may be the new owner, or one that was paused.
var errFenced = errors.New("another process has written to the state topic")

// store is one partition of the state topic.
type store struct {
	*Assembler
	partition int
	*ledger
	count int64 // of the stamps of this epoch
}

// claim makes this process the partition's owner, and reads all that came before. An earlier owner's next write lands
// after the claim, which tells it to stop.
func (s *store) claim(ctx context.Context) error {
	start, end, err := s.reader.Bounds(ctx, s.config.Topics.State, s.partition)
	if err != nil {
		return err
	} else if s.next > end { // the topic was made anew
		*s.ledger = *newLedger()
	}
	// Reading first keeps a newer format's claim from being replaced, and the owner before at work meanwhile.
	if err := s.catchUp(ctx, max(s.next, start), end); err != nil {
		return err
	}
	var offset int64
	m := producer.Message{Topic: s.config.Topics.State, Partition: &s.partition, Key: address{kind: kindOwner}.key(), Value: mustJSON(ownership{stateFormat}), Offset: &offset}
	if err := s.writer.Write(ctx, []producer.Message{m}); err != nil {
		return err
	}
	s.count = 0
	if err := s.catchUp(ctx, max(s.next, start), offset+1); err != nil {
		return err
	} else if s.epoch != offset {
		return errFenced
	}
	return nil
}

func (s *store) catchUp(ctx context.Context, from, to int64) error {
	err := s.reader.Read(ctx, s.config.Topics.State, s.partition, from, to, func(r consumer.Record) error {
		s.progress.Store(s.partition, time.Now())
		return s.apply(r)
	})
	if err == nil {
		s.next = max(s.next, to)
	}
	return err
}

func (s *store) stamp() stamp {
	s.count++
	return stamp{s.epoch, s.count}
}

func (s *store) message(a address, value []byte, headers ...schemas.Header) producer.Message {
	return producer.Message{Topic: s.config.Topics.State, Partition: &s.partition, Key: a.key(), Value: value, Headers: append(headers, s.signature())}
}

func (s *store) signature() schemas.Header {
	return schemas.Header{Key: "epoch", Value: strconv.AppendInt(nil, s.epoch, 10)}
}

func (s *store) isOwn(r consumer.Record) bool {
	return string(header(r, "epoch")) == string(s.signature().Value)
}

// write appends records, and applies them. It fails if anyone else has written since the last.
func (s *store) write(ctx context.Context, messages ...producer.Message) error {
	if len(messages) == 0 {
		return nil
	}
	offsets := make([]int64, len(messages))
	for i := range messages {
		messages[i].Offset = &offsets[i]
	}
	if err := s.writer.Write(ctx, messages); err != nil {
		return fmt.Errorf("write to %s, whose max.message.bytes must be max_message_bytes at least: %w", s.config.Topics.State, err)
	}
	for i, m := range messages {
		// A gap is a retry's first copy, or another writer.
		err := s.reader.Read(ctx, m.Topic, s.partition, s.next, offsets[i], func(r consumer.Record) error {
			if !s.isOwn(r) {
				return errFenced
			}
			return nil
		})
		if err == nil {
			err = s.apply(consumer.Record{Offset: offsets[i], Key: m.Key, Value: m.Value, Headers: m.Headers})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// errMoved says that a record is not where the ledger has it: a late copy has come, and compaction has kept that one.
var errMoved = errors.New("a record of the state topic is gone from its offset")

// read gives the values at some offsets, in their order.
func (s *store) read(ctx context.Context, offsets []int64) ([][]byte, error) {
	const nearby = 64 // records that are cheaper to pass over than to ask again
	sorted, values := slices.Sorted(slices.Values(offsets)), make(map[int64][]byte, len(offsets))
	for len(sorted) > 0 {
		n := 1
		for n < len(sorted) && sorted[n]-sorted[n-1] <= nearby {
			n++
		}
		err := s.reader.Read(ctx, s.config.Topics.State, s.partition, sorted[0], sorted[n-1]+1, func(r consumer.Record) error {
			if _, wanted := slices.BinarySearch(sorted[:n], r.Offset); wanted {
				values[r.Offset] = r.Value
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
		sorted = sorted[n:]
	}
	all := make([][]byte, len(offsets))
	for i, offset := range offsets {
		if all[i] = values[offset]; all[i] == nil {
			return nil, errMoved
		}
	}
	return all, nil
}

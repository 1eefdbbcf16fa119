package assemble

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"regstream/consumer"
	"regstream/internal/kafka/events"
	"regstream/producer"
	"regstream/schemas"
)

var (
	// errOtherWriter occurs when a new owner has claimed the partition, or an old one that was paused writes again.
	errOtherWriter = errors.New("another process has written to the state topic")
	// errRecordMoved occurs when a late copy of a record has come, and compaction has kept that one.
	errRecordMoved = errors.New("a record of the state topic is gone from its offset")
)

// headerEpoch says which owner wrote a record.
const headerEpoch = "epoch"

// store reads and writes one partition of the state topic.
type store struct {
	*Assembler
	*partitionState
	partition   int
	writer      *events.Writer
	transaction transaction // which the writer's records are part of
	idsGiven    int64       // in this epoch
}

// claim makes this process the partition's owner, and reads all that came before. An earlier owner's next write lands
// after the claim, which tells it to stop.
func (s *store) claim(ctx context.Context) error {
	start, end, err := s.reader.Bounds(ctx, s.config.Topics.State, s.partition)
	if err != nil {
		return err
	}
	if s.nextOffset > end { // the topic was made anew
		*s.partitionState = *newPartitionState()
	}
	// Reading first keeps a newer format's claim from being replaced, and the owner before at work meanwhile.
	if err := s.catchUp(ctx, start, end); err != nil {
		return err
	}
	var offset int64
	message := producer.Message{
		Topic:     s.config.Topics.State,
		Partition: &s.partition,
		Key:       recordKey{kind: kindClaim}.encode(),
		Value:     mustJSON(claim{stateFormat}),
		Offset:    &offset,
	}
	if err := s.writer.WriteAll(ctx, message); err != nil {
		return err
	}
	if err := s.transaction.commit(); err != nil {
		return err
	}
	s.idsGiven = 0
	if err := s.catchUp(ctx, start, offset+1); err != nil {
		return err
	}
	if s.epoch != offset {
		return errOtherWriter
	}
	return nil
}

// catchUp applies the records between two offsets that have not been applied yet.
func (s *store) catchUp(ctx context.Context, start, end int64) error {
	from := max(s.nextOffset, start)
	err := s.reader.Read(ctx, s.config.Topics.State, s.partition, from, end, func(r consumer.Record) error {
		s.noteProgress()
		return s.apply(r)
	})
	if err != nil {
		return err
	}
	s.nextOffset = max(s.nextOffset, end)
	return nil
}

func (s *store) noteProgress() { s.progress.Store(s.partition, time.Now()) }

// newKey gives the key for a new record of a document.
func (s *store) newKey(kind, documentID string) recordKey {
	s.idsGiven++
	return recordKey{kind, recordID{s.epoch, s.idsGiven}, documentID}
}

// message makes a record of the state topic, or with no value a tombstone.
func (s *store) message(key recordKey, value []byte, headers ...schemas.Header) producer.Message {
	return producer.Message{
		Topic:     s.config.Topics.State,
		Partition: &s.partition,
		Key:       key.encode(),
		Value:     value,
		Headers:   append(headers, s.epochHeader()),
	}
}

func (s *store) epochHeader() schemas.Header { return numberHeader(headerEpoch, s.epoch) }

// write appends records, and applies them. It fails if anyone else has written since the last.
func (s *store) write(ctx context.Context, messages ...producer.Message) error {
	if len(messages) == 0 {
		return nil
	}
	topic := s.config.Topics.State
	offsets := make([]int64, len(messages))
	for i := range messages {
		messages[i].Offset = &offsets[i]
	}
	err := s.writer.WriteAll(ctx, messages...)
	if errors.As(err, new(*producer.TooLargeError)) {
		return fmt.Errorf("write to %s, whose max.message.bytes must be max_message_bytes at least: %w", topic, err)
	}
	if err != nil {
		return fmt.Errorf("write to %s: %w", topic, err)
	}
	for i, m := range messages {
		if err := s.checkGap(ctx, offsets[i]); err != nil {
			return err
		}
		written := consumer.Record{Offset: offsets[i], Key: m.Key, Value: m.Value, Headers: m.Headers, Time: time.Now()}
		if err := s.apply(written); err != nil {
			return err
		}
	}
	return nil
}

// readBack reads a range that may be in our own open transaction.
func (s *store) readBack(ctx context.Context, from, to int64, visit events.Visit) error {
	return s.reader.ReadUncommitted(ctx, s.config.Topics.State, s.partition, from, to, visit)
}

// checkGap reads what lies between the last record applied and a new one. That is a transaction's marker, a retry's
// first copy, or else another writer's record.
func (s *store) checkGap(ctx context.Context, offset int64) error {
	return s.readBack(ctx, s.nextOffset, offset, func(r consumer.Record) error {
		isOwn := string(header(r, headerEpoch)) == string(s.epochHeader().Value)
		if !isOwn && string(r.Key) != kindPlacement {
			return errOtherWriter
		}
		return nil
	})
}

func offsetsOf[T any](all []record[T]) []int64 {
	offsets := make([]int64, len(all))
	for i, r := range all {
		offsets[i] = r.offset
	}
	return offsets
}

// read gives the values at some offsets, in their order.
func (s *store) read(ctx context.Context, offsets []int64) ([][]byte, error) {
	byOffset := make(map[int64][]byte, len(offsets))
	for _, run := range nearbyRuns(offsets) {
		end := run[len(run)-1] + 1
		err := s.readBack(ctx, run[0], end, func(r consumer.Record) error {
			if _, wanted := slices.BinarySearch(run, r.Offset); wanted {
				byOffset[r.Offset] = r.Value
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	values := make([][]byte, len(offsets))
	for i, offset := range offsets {
		values[i] = byOffset[offset]
		if values[i] == nil {
			return nil, errRecordMoved
		}
	}
	return values, nil
}

// nearbyRuns sorts offsets into runs that are each worth one read.
func nearbyRuns(offsets []int64) [][]int64 {
	const nearby = 64 // records that are cheaper to pass over than to ask again
	var runs [][]int64
	for rest := slices.Sorted(slices.Values(offsets)); len(rest) > 0; {
		n := 1
		for n < len(rest) && rest[n]-rest[n-1] <= nearby {
			n++
		}
		runs = append(runs, rest[:n])
		rest = rest[n:]
	}
	return runs
}

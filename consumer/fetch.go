package consumer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"time"

	"github.com/segmentio/kafka-go"
	"github.com/segmentio/kafka-go/protocol"
	"github.com/segmentio/kafka-go/protocol/fetch"

	"regstream/internal/kafka/cluster"
	"regstream/schemas"
)

const (
	// Each partition holds about this much of one fetch in memory. A larger batch still arrives, whole.
	heldBytes      = 512 << 10
	leastFetch     = 1 << 10
	recordOverhead = 128
	fetchWait      = 2 * time.Second
)

var errNoPartition = errors.New("the broker's answer does not have the partition")

// Record is a Kafka record. Value is nil for a tombstone.
type Record struct {
	Topic     string
	Partition int
	Offset    int64
	Time      time.Time // the publisher's, or the broker's in a topic with LogAppendTime
	Key       []byte
	Value     []byte
	Headers   []schemas.Header
}

// fetched is what one fetch found.
type fetched struct {
	records   []Record
	next      int64 // where to fetch from next: past markers, aborted records and gaps
	end       int64 // the last stable offset
	undecided bool  // an open transaction holds back records beyond end
	bytes     int   // of the batches read, uncompressed
}

// fetchRecords reads from the cursor's offset, leaving out aborted records and transaction markers. It goes below
// kafka-go's Reader and Client.Fetch, since both of those deliver aborted records even with ReadCommitted.
func (c *cursor) fetchRecords(ctx context.Context) (fetched, error) {
	ctx, cancel := context.WithTimeout(ctx, fetchWait+cluster.RequestTimeout)
	defer cancel()
	wanted := fetch.RequestPartition{
		Partition:          int32(c.partition),
		CurrentLeaderEpoch: -1,
		FetchOffset:        c.offset,
		LogStartOffset:     -1,
		PartitionMaxBytes:  max(c.fetchBytes, leastFetch),
	}
	isolation := kafka.ReadCommitted
	if c.uncommitted { // the broker then lists no transaction as aborted
		isolation = kafka.ReadUncommitted
	}
	response, appendTimes, err := c.roundTrip(ctx, &fetch.Request{
		ReplicaID:      -1,
		SessionEpoch:   -1,
		IsolationLevel: int8(isolation),
		MaxWaitTime:    int32(fetchWait.Milliseconds()),
		MinBytes:       1,
		// The partition's limit does the work. kfake forgets the aborted transactions when this one is reached.
		MaxBytes: math.MaxInt32,
		Topics:   []fetch.RequestTopic{{Topic: c.topic, Partitions: []fetch.RequestPartition{wanted}}},
	})
	if err != nil {
		return fetched{}, err
	}
	if response.ErrorCode != 0 {
		return fetched{}, kafka.Error(response.ErrorCode)
	}
	if len(response.Topics) != 1 || len(response.Topics[0].Partitions) != 1 {
		return fetched{}, errNoPartition
	}
	answer := response.Topics[0].Partitions[0]
	if answer.ErrorCode != 0 {
		return fetched{}, kafka.Error(answer.ErrorCode)
	}
	result, err := committed(answer, c.offset, appendTimes)
	for i := range result.records {
		result.records[i].Topic = c.topic
		result.records[i].Partition = c.partition
	}
	return result, err
}

// committed applies the protocol's rule for read-committed consumers: from the first offset of an aborted
// transaction, its producer's records are dropped, up to that producer's next marker.
func committed(answer fetch.ResponsePartition, from int64, appendTimes appendTimes) (fetched, error) {
	result := fetched{
		next:      from,
		end:       answer.LastStableOffset,
		undecided: answer.HighWatermark > answer.LastStableOffset,
	}
	stream, _ := answer.RecordSet.Records.(*protocol.RecordStream)
	if stream == nil {
		return result, nil
	}
	aborts := slices.Clone(answer.AbortedTransactions)
	slices.SortFunc(aborts, func(a, b fetch.ResponseTransaction) int {
		return cmp.Compare(a.FirstOffset, b.FirstOffset)
	})
	aborting := map[int64]bool{}
	reach := func(offset int64) {
		for ; len(aborts) > 0 && aborts[0].FirstOffset <= offset; aborts = aborts[1:] {
			aborting[aborts[0].ProducerID] = true
		}
	}
	// The first batch covers the offset that we asked for, even if compaction has since emptied it.
	result.next++
	for _, batch := range stream.Records {
		if result.bytes >= heldBytes {
			break
		}
		records, err := readBatch(batch)
		if err != nil {
			return fetched{}, err
		}
		for _, r := range records {
			result.next = max(result.next, r.Offset+1)
			result.bytes += len(r.Key) + len(r.Value) + recordOverhead
		}
		switch batch := batch.(type) {
		case *protocol.ControlBatch:
			reach(batch.BaseOffset)
			delete(aborting, batch.ProducerID)
			continue
		case *protocol.RecordBatch:
			reach(batch.BaseOffset)
			if batch.Attributes.Transactional() && aborting[batch.ProducerID] {
				continue
			}
			appendTimes.apply(batch.BaseOffset, records)
		}
		records = slices.DeleteFunc(records, func(r Record) bool { return r.Offset < from })
		result.records = append(result.records, records...)
	}
	return result, nil
}

func readBatch(batch protocol.RecordReader) ([]Record, error) {
	var records []Record
	for {
		r, err := batch.ReadRecord()
		if errors.Is(err, io.EOF) {
			return records, nil
		} else if err != nil {
			return nil, fmt.Errorf("read a batch: %w", err)
		}
		key, keyErr := copyBytes(r.Key)
		value, valueErr := copyBytes(r.Value)
		if err := errors.Join(keyErr, valueErr); err != nil {
			return nil, fmt.Errorf("read offset %d: %w", r.Offset, err)
		}
		record := Record{Offset: r.Offset, Time: r.Time, Key: key, Value: value}
		if r.Time.Unix() <= 0 { // the publisher set none
			record.Time = time.Time{}
		}
		for _, header := range r.Headers {
			record.Headers = append(record.Headers, schemas.Header(header))
		}
		records = append(records, record)
	}
}

// copyBytes copies bytes out of kafka-go's page pool. It keeps null and empty apart.
func copyBytes(b protocol.Bytes) ([]byte, error) {
	if b == nil {
		return nil, nil
	}
	data := make([]byte, b.Len())
	_, err := io.ReadFull(b, data)
	return data, errors.Join(err, b.Close())
}

package producer

import (
	"bytes"
	"context"
	"encoding/binary"
	"hash/crc32"
	"math"
	"time"

	"github.com/segmentio/kafka-go"
	"github.com/segmentio/kafka-go/protocol"
)

// identity is the producer id and epoch that the brokers gave. It is -1 and -1 for a writer that has none.
type identity struct {
	id    int64
	epoch int16
}

var anonymous = identity{-1, -1}

// stamp is what lets a broker tell a batch that is sent again from a new one, and a fenced writer from the current one.
type stamp struct {
	identity
	sequence        int32  // of the batch's first record, counted in each partition
	transactionalID string // "" outside a transaction
}

var noStamp = stamp{identity: anonymous, sequence: -1}

// sequenceAfter gives the sequence that follows a batch. It wraps to zero.
func sequenceAfter(first int32, batch []Message) int32 {
	return (first + int32(len(batch))) & math.MaxInt32
}

// Where the fields are in a record batch of format 2.
const (
	checksumAt    = 17
	checksummedAt = 21
	producerIDAt  = 43
	epochAt       = 51
	sequenceAt    = 53
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// produce sends a batch once, and gives the offset of its first record.
func (p *Producer) produce(ctx context.Context, to destination, batch []Message, s stamp) (int64, error) {
	encoded, err := p.encode(batch, s)
	if err != nil {
		return 0, err
	}
	response, err := p.cluster.Client.RawProduce(ctx, &kafka.RawProduceRequest{
		Topic:           to.topic,
		Partition:       to.partition,
		RequiredAcks:    kafka.RequireAll,
		TransactionalID: s.transactionalID,
		RawRecords:      protocol.RawRecordSet{Reader: encoded},
	})
	if err != nil {
		return 0, err
	}
	return response.BaseOffset, response.Error
}

// encode uses kafka-go's encoder, which writes no stamp, and then fills that in.
func (p *Producer) encode(batch []Message, s stamp) (*bytes.Buffer, error) {
	records := make([]kafka.Record, len(batch))
	now := time.Now()
	for i, m := range batch {
		records[i] = kafka.Record{Time: now, Key: kafka.NewBytes(m.Key), Value: kafka.NewBytes(m.Value)}
		for _, header := range m.Headers {
			records[i].Headers = append(records[i].Headers, kafka.Header(header))
		}
	}
	set := protocol.RecordSet{
		Version:    2,
		Attributes: protocol.Attributes(p.compression),
		Records:    kafka.NewRecordReader(records...),
	}
	if s.transactionalID != "" {
		set.Attributes |= protocol.Transactional
	}
	encoded := new(bytes.Buffer)
	if _, err := set.WriteTo(encoded); err != nil {
		return nil, err
	}
	raw := encoded.Bytes()[4:] // past the set's length
	binary.BigEndian.PutUint64(raw[producerIDAt:], uint64(s.id))
	binary.BigEndian.PutUint16(raw[epochAt:], uint16(s.epoch))
	binary.BigEndian.PutUint32(raw[sequenceAt:], uint32(s.sequence))
	binary.BigEndian.PutUint32(raw[checksumAt:], crc32.Checksum(raw[checksummedAt:], castagnoli))
	return encoded, nil
}

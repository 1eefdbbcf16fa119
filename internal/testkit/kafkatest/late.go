package kafkatest

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"net"
	"time"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kmsg"
)

// Copy keeps regstream's next write to each of some topics. The function that it returns sends the copies to the
// broker, as a process would that was paused with those writes in hand, and says how many it sent.
// A copy loses its producer id, or the broker would know it for a repeat. But one that is part of a transaction is sent
// as it was, and the broker may refuse it.
func (p *Proxy) Copy(topics ...string) (sendLate func() (int, error)) {
	for _, topic := range topics {
		p.copies.Store(topic, (*[]byte)(nil))
	}
	return func() (sent int, err error) {
		for _, topic := range topics {
			kept, _ := p.copies.Load(topic)
			request := kept.(*[]byte)
			if request == nil {
				continue
			}
			if err := p.sendAgain(*request); err != nil {
				return sent, fmt.Errorf("a late write to %s: %w", topic, err)
			}
			sent++
		}
		return sent, nil
	}
}

// keepCopy keeps a write if it is the first to a topic that [Proxy.Copy] was given. The body names its topic early on.
func (p *Proxy) keepCopy(request, body []byte) {
	start := body[:min(len(body), 300)]
	for topic, earlier := range p.copies.Range {
		if earlier.(*[]byte) == nil && bytes.Contains(start, []byte(topic.(string))) {
			p.copies.CompareAndSwap(topic, earlier, &request)
		}
	}
}

func (p *Proxy) sendAgain(request []byte) error {
	body, _ := ourWrite(request)
	write := kmsg.ProduceRequest{Version: int16(binary.BigEndian.Uint16(request[6:]))}
	if err := write.ReadFrom(body); err != nil {
		return err
	}
	if write.TransactionID != nil {
		return p.sendToLeader(request, isFinalAnswer)
	}
	partition := &write.Topics[0].Partitions[0]
	var batch kmsg.RecordBatch
	if err := batch.ReadFrom(partition.Records); err != nil {
		return err
	}
	batch.ProducerID = -1
	batch.ProducerEpoch = -1
	batch.FirstSequence = -1
	const checksummedAt = 21
	batch.CRC = int32(crc32.Checksum(batch.AppendTo(nil)[checksummedAt:], crc32.MakeTable(crc32.Castagnoli)))
	partition.Records = batch.AppendTo(nil)
	return p.sendToLeader(kmsg.NewRequestFormatter().AppendRequest(nil, &write, 0), func(error) bool { return false })
}

func isFinalAnswer(err error) bool {
	refusal, ok := errors.AsType[*kerr.Error](err)
	return ok && !refusal.Retriable
}

// sendToLeader offers a write to each node in turn, until one stores it or gives an answer that will do.
func (p *Proxy) sendToLeader(request []byte, willDo func(error) bool) (err error) {
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(100 * time.Millisecond) {
		for _, r := range p.routes {
			if err = sendWrite(r.target, request); err == nil || willDo(err) {
				return nil
			}
		}
	}
	return err
}

func sendWrite(address string, request []byte) error {
	broker, err := net.Dial("tcp", address)
	if err != nil {
		return err
	}
	defer broker.Close()
	if _, err := broker.Write(request); err != nil {
		return err
	}
	answer := readFrame(broker)
	if answer == nil {
		return io.EOF
	}
	response := kmsg.ProduceResponse{Version: int16(binary.BigEndian.Uint16(request[6:]))}
	if err := response.ReadFrom(answer[8:]); err != nil { // past the length and the correlation id
		return err
	}
	return kerr.ErrorForCode(response.Topics[0].Partitions[0].ErrorCode)
}

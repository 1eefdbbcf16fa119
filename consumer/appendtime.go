package consumer

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"time"

	"github.com/segmentio/kafka-go/protocol"
	"github.com/segmentio/kafka-go/protocol/fetch"
	"github.com/twmb/franz-go/pkg/kmsg"
)

// In a topic with LogAppendTime, the broker marks each batch and puts its own time in the batch's header. The records
// keep the publisher's. kafka-go reports the mark and drops the time, so we then read that from the answer's bytes.

const logAppendTime protocol.Attributes = 1 << 3

// appendTimes has the broker's time for each batch that has one, by the batch's first offset.
type appendTimes map[int64]time.Time

func (a appendTimes) apply(baseOffset int64, records []Record) {
	appended, ok := a[baseOffset]
	if !ok {
		return
	}
	for i := range records {
		records[i].Time = appended
	}
}

// roundTrip fetches. When it first meets the mark, it fetches again.
func (c *cursor) roundTrip(ctx context.Context, request *fetch.Request) (*fetch.Response, appendTimes, error) {
	client := c.cluster.Client
	if !c.hasAppendTimes {
		message, err := client.Transport.RoundTrip(ctx, client.Addr, request)
		if err != nil {
			return nil, nil, err
		}
		response := message.(*fetch.Response)
		if !isMarked(response) {
			return response, nil, nil
		}
		c.hasAppendTimes = true
	}
	timed := &timedFetch{Request: request, clientID: c.cluster.Dialer.ClientID}
	message, err := client.Transport.RoundTrip(ctx, client.Addr, timed)
	if err != nil {
		return nil, nil, err
	}
	return message.(*fetch.Response), timed.times, nil
}

func isMarked(response *fetch.Response) bool {
	for _, topic := range response.Topics {
		for _, p := range topic.Partitions {
			if p.RecordSet.Attributes&logAppendTime != 0 {
				return true
			}
		}
	}
	return false
}

// timedFetch is a fetch that also reads the times from its answer's bytes.
type timedFetch struct {
	*fetch.Request
	clientID string
	version  int16
	times    appendTimes // set once it is answered
}

// Unwrap lets the cluster route it as any other fetch.
func (f *timedFetch) Unwrap() protocol.Message { return f.Request }

func (f *timedFetch) Prepare(version int16) { f.version = version }

func (*timedFetch) Required(map[protocol.ApiKey]int16) bool { return true }

func (f *timedFetch) RawExchange(connection io.ReadWriter) (protocol.Message, error) {
	if err := protocol.WriteRequest(connection, f.version, 0, f.clientID, f.Request); err != nil {
		return nil, err
	}
	var answer bytes.Buffer
	copying := bufio.NewReader(io.TeeReader(connection, &answer))
	_, message, err := protocol.ReadResponse(copying, protocol.Fetch, f.version)
	if err != nil {
		return nil, err
	}
	raw := kmsg.FetchResponse{Version: f.version}
	if err := raw.ReadFrom(answer.Bytes()[8:]); err != nil { // past the length and the correlation id
		return nil, err
	}
	f.times = appendTimes{}
	for _, topic := range raw.Topics {
		for _, p := range topic.Partitions {
			f.times.read(p.RecordBatches)
		}
	}
	return message, nil
}

// read notes the times of whole batches. The last may be cut short.
func (a appendTimes) read(batches []byte) {
	const uncounted = 12 // the first offset and the length itself
	var batch kmsg.RecordBatch
	for batch.ReadFrom(batches) == nil && batch.Magic == 2 {
		if protocol.Attributes(batch.Attributes)&logAppendTime != 0 {
			a[batch.FirstOffset] = time.UnixMilli(batch.MaxTimestamp)
		}
		batches = batches[uncounted+batch.Length:]
	}
}

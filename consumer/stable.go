package consumer

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/segmentio/kafka-go"
	"github.com/segmentio/kafka-go/protocol"
	"github.com/twmb/franz-go/pkg/kmsg"

	"regstream/internal/kafka/cluster"
	"regstream/internal/retry"
)

// stableOffset gives the group's offset in a partition once no transaction can change it, or -1 if there is none.
func (g *Group) stableOffset(ctx context.Context, partition int) (offset int64, err error) {
	request := &stableOffsetRequest{
		clientID:  g.cluster.Dialer.ClientID,
		group:     g.config.Group,
		topic:     g.topic,
		partition: int32(partition),
	}
	client := g.cluster.Client
	err = retry.Do(ctx, g.log, fmt.Sprintf("read the offset of %s partition %d", g.topic, partition), func() error {
		ctx, cancel := context.WithTimeout(ctx, cluster.RequestTimeout)
		defer cancel()
		response, err := client.Transport.RoundTrip(ctx, client.Addr, request)
		if err == nil {
			offset = response.(stableOffsetResponse).offset
		}
		return err
	})
	return offset, err
}

// stableOffsetRequest is an OffsetFetch with RequireStable. kafka-go stops two versions short of that, but lets a
// request speak for itself on one of its connections.
type stableOffsetRequest struct {
	offsetFetchKey
	clientID, group, topic string
	partition              int32
}

type stableOffsetResponse struct {
	offsetFetchKey
	offset int64
}

type offsetFetchKey struct{}

func (offsetFetchKey) ApiKey() protocol.ApiKey { return protocol.OffsetFetch } //nolint:revive // kafka-go's name

func (r *stableOffsetRequest) Group() string { return r.group }

func (*stableOffsetRequest) Required(map[protocol.ApiKey]int16) bool { return true }

func (r *stableOffsetRequest) RawExchange(connection io.ReadWriter) (protocol.Message, error) {
	const version = 7
	request := &kmsg.OffsetFetchRequest{
		Version:       version,
		Group:         r.group,
		Topics:        []kmsg.OffsetFetchRequestTopic{{Topic: r.topic, Partitions: []int32{r.partition}}},
		RequireStable: true,
	}
	formatter := kmsg.NewRequestFormatter(kmsg.FormatterClientID(r.clientID))
	if _, err := connection.Write(formatter.AppendRequest(nil, request, 0)); err != nil {
		return nil, err
	}
	body, err := readSmallAnswer(connection)
	if err != nil {
		return nil, err
	}
	response := kmsg.OffsetFetchResponse{Version: version}
	if err := response.ReadFrom(body); err != nil {
		return nil, err
	}
	if response.ErrorCode != 0 {
		return nil, kafka.Error(response.ErrorCode)
	}
	if len(response.Topics) != 1 || len(response.Topics[0].Partitions) != 1 {
		return nil, errNoPartition
	}
	answer := response.Topics[0].Partitions[0]
	if answer.ErrorCode != 0 {
		return nil, kafka.Error(answer.ErrorCode)
	}
	return stableOffsetResponse{offset: answer.Offset}, nil
}

// readSmallAnswer gives what follows an answer's length, its correlation id and its empty list of tags.
func readSmallAnswer(connection io.Reader) ([]byte, error) {
	const header, most = 5, 1 << 20
	var size int32
	if err := binary.Read(connection, binary.BigEndian, &size); err != nil {
		return nil, err
	}
	if size < header || size > most {
		return nil, errors.New("the broker's answer has an impossible length")
	}
	answer := make([]byte, size)
	_, err := io.ReadFull(connection, answer)
	return answer[header:], err
}

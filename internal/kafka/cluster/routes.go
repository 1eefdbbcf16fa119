package cluster

import (
	"maps"

	"github.com/segmentio/kafka-go"
	"github.com/segmentio/kafka-go/protocol"
	"github.com/segmentio/kafka-go/protocol/fetch"
	"github.com/segmentio/kafka-go/protocol/listoffsets"
	"github.com/segmentio/kafka-go/protocol/metadata"
	"github.com/segmentio/kafka-go/protocol/produce"
	"github.com/segmentio/kafka-go/protocol/rawproduce"
)

// routedBy lists the topics whose metadata a request needs.
func routedBy(request kafka.Request) (topics []string) {
	switch r := request.(type) {
	case interface{ Unwrap() kafka.Request }:
		return routedBy(r.Unwrap())
	case *metadata.Request:
		return r.TopicNames
	case *fetch.Request:
		for _, t := range r.Topics {
			topics = append(topics, t.Topic)
		}
	case *listoffsets.Request:
		for _, t := range r.Topics {
			topics = append(topics, t.Topic)
		}
	case *produce.Request:
		for _, t := range r.Topics {
			topics = append(topics, t.Topic)
		}
	case *rawproduce.Request:
		for _, t := range r.Topics {
			topics = append(topics, t.Topic)
		}
	}
	return topics
}

// wentAstray reports whether a broker has answered that it does not lead a partition.
func wentAstray(response kafka.Response) (astray bool) {
	switch r := response.(type) {
	case *fetch.Response:
		for _, t := range r.Topics {
			for _, p := range t.Partitions {
				astray = astray || isNotLeader(p.ErrorCode)
			}
		}
	case *listoffsets.Response:
		for _, t := range r.Topics {
			for _, p := range t.Partitions {
				astray = astray || isNotLeader(p.ErrorCode)
			}
		}
	case *produce.Response:
		for _, t := range r.Topics {
			for _, p := range t.Partitions {
				astray = astray || isNotLeader(p.ErrorCode)
			}
		}
	}
	return astray
}

func isNotLeader(code int16) bool {
	switch kafka.Error(code) {
	case kafka.NotLeaderForPartition, kafka.LeaderNotAvailable, kafka.FencedLeaderEpoch, kafka.UnknownTopicOrPartition:
		return true
	}
	return false
}

func sameLeaders(a, b []metadata.ResponsePartition) bool {
	leaders := func(partitions []metadata.ResponsePartition) map[int32]int32 {
		byPartition := map[int32]int32{}
		for _, p := range partitions {
			byPartition[p.PartitionIndex] = p.LeaderID
		}
		return byPartition
	}
	return maps.Equal(leaders(a), leaders(b))
}

// uncached takes a metadata request past a pool's cache, which answers all plain ones. The pool sends the parts of a
// request that can be split straight to a broker, on a connection that it has.
type uncached struct{ *metadata.Request }

type uncachedResponse struct{ *metadata.Response }

func (u uncached) Split(protocol.Cluster) ([]protocol.Message, protocol.Merger, error) {
	return []protocol.Message{u.Request}, uncachedResponse{}, nil
}

func (uncachedResponse) Merge(_ []protocol.Message, results []any) (protocol.Message, error) {
	message, err := protocol.Result(results[0])
	if err != nil {
		return nil, err
	}
	return uncachedResponse{message.(*metadata.Response)}, nil
}

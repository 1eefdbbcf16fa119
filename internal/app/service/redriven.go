package service

import (
	"regstream/internal/kafka/events"
	"regstream/pipeline"
	"regstream/schemas"
)

func positionOf(out *pipeline.Output) events.Position {
	return events.Position{Partition: out.Partition, Offset: out.Offset, Time: out.Time}
}

// restoreOrigin gives a redriven page's result the source that the page first had, so that it can't pass for a later
// text than it is. It returns the header that the result then needs.
func restoreOrigin(out *pipeline.Output) []schemas.Header {
	origin, isRedriven := events.PositionIn(out.Headers, events.HeaderOrigin)
	if !isRedriven {
		return nil
	}
	result := out.Result
	result.SourcePartition = &origin.Partition
	result.SourceOffset = &origin.Offset
	result.SourceTime = origin.Time
	if origin.Partition == out.Partition && origin.Offset >= out.Offset {
		// The topic was made anew, so only the timestamps compare.
		result.SourcePartition = nil
		result.SourceOffset = nil
	}
	return []schemas.Header{positionOf(out).Header(events.HeaderRedriven)}
}

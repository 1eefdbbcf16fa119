package events

import (
	"fmt"
	"slices"
	"time"

	"regstream/schemas"
)

// A redriven page gets a new offset and timestamp, but must keep its place among the versions of its document. These
// headers carry that place from its dead letter to the document tier. Each holds a [Position].
const (
	// HeaderOrigin is on a dead letter, and on the page that is redriven from it. It says where the page first was.
	// The page's result gives that as its source.
	HeaderOrigin = "regstream_origin"
	// HeaderRedriven is on the result of a redriven page, and says where that copy of the page is. It is empty on a
	// result that was itself redriven.
	HeaderRedriven = "regstream_redriven"
)

// Position is where a record is in the pages topic. Time is its timestamp, or zero if that is not known.
type Position struct {
	Partition int
	Offset    int64
	Time      time.Time
}

const positionFormat = "%d/%d/%d"

// Header gives the position as a header.
func (p Position) Header(key string) schemas.Header {
	milliseconds := max(p.Time.UnixMilli(), 0)
	return schemas.Header{Key: key, Value: fmt.Appendf(nil, positionFormat, p.Partition, p.Offset, milliseconds)}
}

// PositionIn reads a header that holds a position. It reports false if there is none.
func PositionIn(headers []schemas.Header, key string) (Position, bool) {
	i := slices.IndexFunc(headers, func(h schemas.Header) bool { return h.Key == key })
	if i < 0 {
		return Position{}, false
	}
	var p Position
	var milliseconds int64
	_, err := fmt.Sscanf(string(headers[i].Value), positionFormat, &p.Partition, &p.Offset, &milliseconds)
	if err != nil || p.Partition < 0 || p.Offset < 0 {
		return Position{}, false
	}
	if milliseconds > 0 {
		p.Time = time.UnixMilli(milliseconds).UTC()
	}
	return p, true
}

// HasHeader reports whether a header is among those of a record.
func HasHeader(headers []schemas.Header, key string) bool {
	return slices.ContainsFunc(headers, func(h schemas.Header) bool { return h.Key == key })
}

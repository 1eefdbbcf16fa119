package assemble

import (
	"encoding/json"

	"regstream/consumer"
)

// These functions read the state topic's records, whatever their format. Format 1 let any date into the ordering, kept
// no timestamps, and had one watermark.

func decodePageHeader(r consumer.Record) (pageHeader, error) {
	var page pageHeader
	err := json.Unmarshal(header(r, kindPage), &page)
	page.Version = page.Version.AsOf(page.Time)
	return page, err
}

func decodePlan(r consumer.Record) (plan, error) {
	var p plan
	err := json.Unmarshal(r.Value, &p)
	p.Version = p.Version.AsOf(p.Time)
	return p, err
}

func decodeCheckpoint(r consumer.Record) (checkpoint, error) {
	var value struct {
		checkpoint
		Through *int64 `json:"through"` // format 1's watermark, in the partition of the version
	}
	err := json.Unmarshal(r.Value, &value)
	c := value.checkpoint
	c.Version = c.Version.AsOf(r.Time)
	if c.Version.Time.IsZero() && c.Version.Offset != nil {
		c.Version.Time = r.Time // it can have been no later
	}
	if value.Through != nil && c.Version.Partition != nil {
		c.Used = watermarks{{*c.Version.Partition, *value.Through, r.Time.Add(clockSkew)}}
	}
	return c, err
}

// skipSnapshot decodes nothing, since a snapshot is read only when it is needed.
func skipSnapshot(consumer.Record) (struct{}, error) { return struct{}{}, nil }

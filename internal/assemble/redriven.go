package assemble

import (
	"regstream/consumer"
	"regstream/internal/document/version"
	"regstream/internal/kafka/events"
)

// redrivenAs gives nil for a page result that was never a dead letter. A redriven page is ordered by its first record,
// which later steps may have passed without using it. So only its new record says whether it is a replay.
func redrivenAs(r consumer.Record) *version.Arrival {
	if !events.HasHeader(r.Headers, events.HeaderRedriven) {
		return nil
	}
	at, ok := events.PositionIn(r.Headers, events.HeaderRedriven)
	if !ok { // the result was redriven, so the page has no new record
		return &version.Arrival{}
	}
	return &version.Arrival{Partition: &at.Partition, Offset: &at.Offset, Time: at.Time}
}

// latestRecord is the record of the pages topic that a watermark is to go by.
func (page pageHeader) latestRecord() version.Arrival {
	if page.Redriven != nil {
		return *page.Redriven
	}
	record := page.Version.Arrival
	if !page.Misdated.IsZero() { // which is what a replay has too
		record.Time = page.Misdated
	}
	return record
}

package assemble

import (
	"context"
	"maps"
	"slices"

	"regstream/consumer"
)

// A process that was paused in the middle of a revision may finish its write after later revisions. Compaction would
// then keep that stale record. So the owner reads whatever others write to its partitions of the compacted topics, and
// writes the current record after it.

// resumeChecking goes on from where the last owner is known to have checked. The first owner has nothing behind it.
func (o *owner) resumeChecking(ctx context.Context) error {
	o.checked = map[string]int64{}
	topics := o.config.Topics
	for _, topic := range []string{topics.Clauses, topics.Provisions, topics.Documents} {
		start, end, err := o.reader.Bounds(ctx, topic, o.partition)
		if err != nil {
			return err
		}
		o.checked[topic] = end
		if o.storedChecked != nil {
			o.checked[topic] = min(max(o.storedChecked[topic], start), end)
		}
	}
	return o.storeChecked(ctx)
}

func (o *owner) storeChecked(ctx context.Context) error {
	if maps.Equal(o.checked, o.storedChecked) {
		return nil
	}
	return o.write(ctx, o.message(recordKey{kind: kindChecked}, mustJSON(o.checked)))
}

// staleKeys has the keys of one document whose last record is stale, and whether that record is a tombstone.
type staleKeys map[string]bool

func (o *owner) repairLateWrites(ctx context.Context) error {
	for _, topic := range slices.Sorted(maps.Keys(o.checked)) {
		if err := o.transaction.commit(); err != nil { // or the reading would wait for our own records
			return err
		}
		byDocument, err := o.findStale(ctx, topic)
		if err != nil {
			return err
		}
		for _, id := range slices.Sorted(maps.Keys(byDocument)) {
			if err := o.repair(ctx, topic, id, byDocument[id]); err != nil {
				return err
			}
		}
	}
	return o.storeChecked(ctx)
}

// findStale reads a topic from where it was last checked.
func (o *owner) findStale(ctx context.Context, topic string) (byDocument map[string]staleKeys, err error) {
	_, end, err := o.reader.Bounds(ctx, topic, o.partition)
	if err != nil {
		return nil, err
	}
	byDocument = map[string]staleKeys{}
	err = o.reader.Read(ctx, topic, o.partition, o.checked[topic], end, func(r consumer.Record) error {
		id := o.client.DocumentID(r)
		if !o.isStale(id, r) {
			delete(byDocument[id], string(r.Key))
			return nil
		}
		if byDocument[id] == nil {
			byDocument[id] = staleKeys{}
		}
		byDocument[id][string(r.Key)] = r.Value == nil
		return nil
	})
	if err != nil {
		return nil, err
	}
	o.checked[topic] = end
	return byDocument, nil
}

// isStale reports whether a record of a compacted topic is from before its document's checkpoint.
func (o *owner) isStale(documentID string, r consumer.Record) bool {
	current := o.documents[documentID].current()
	if r.Topic == o.config.Topics.Documents && headerNumber(r, headerStep) < current.EventStep {
		return true
	}
	return headerNumber(r, headerRevision) < current.Revision
}

// repair writes the current record for each stale key, or a tombstone if there is none.
func (o *owner) repair(ctx context.Context, topic, documentID string, stale staleKeys) error {
	if len(stale) == 0 {
		return nil
	}
	if o.documents[documentID].current().lacksClauses() {
		if err := o.advance(ctx, documentID, neverQuiet); err != nil {
			return err
		}
	}
	now, err := o.loadSnapshot(ctx, documentID)
	if err != nil {
		return err
	}
	current := map[string]output{documentID: {documentID, &now.Document}}
	d := &now.Document
	for _, out := range append(clauseOutputs(d, now.Version), provisionOutputs(d, now.Version)...) {
		current[out.key] = out
	}
	var outputs []output
	for _, key := range slices.Sorted(maps.Keys(stale)) {
		out, exists := current[key]
		isTombstone := stale[key]
		if exists || !isTombstone {
			outputs = append(outputs, output{key, out.event})
		}
	}
	if outputs == nil {
		return nil
	}
	// This write fails if the partition is no longer ours, and our checkpoint then may be the stale one.
	if err := o.write(ctx, o.message(recordKey{kind: kindChecked}, mustJSON(o.storedChecked))); err != nil {
		return err
	}
	o.log.Warn("replacing records that another process wrote late",
		"topic", topic, "document_id", documentID, "records", len(outputs))
	o.metrics.repairs.Add(ctx, int64(len(outputs)))
	step := numberHeader(headerStep, o.documents[documentID].current().EventStep)
	return o.writeEvents(ctx, topic, &now.Document, outputs, step)
}

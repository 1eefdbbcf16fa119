package assemble

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"

	"regstream/consumer"
)

// A process that was paused in the middle of a revision may finish its write after later revisions. Compaction would then
// keep that stale record. So the owner reads whatever others write to its partitions of the compacted topics, and writes
// the current record after it.

// startChecks takes up where the last owner's checks were known to be. The first owner has nothing behind it.
func (o *owner) startChecks(ctx context.Context) error {
	o.checked = map[string]int64{}
	for _, topic := range []string{o.config.Topics.Provisions, o.config.Topics.Documents} {
		start, end, err := o.reader.Bounds(ctx, topic, o.partition)
		if err != nil {
			return err
		}
		if o.checked[topic] = end; o.seen != nil {
			o.checked[topic] = min(max(o.seen[topic], start), end)
		}
	}
	return o.noteChecks(ctx)
}

func (o *owner) noteChecks(ctx context.Context) error {
	if maps.Equal(o.checked, o.seen) {
		return nil
	}
	return o.write(ctx, o.message(address{kind: kindSeen}, mustJSON(o.checked)))
}

func (o *owner) check(ctx context.Context) error {
	for _, topic := range slices.Sorted(maps.Keys(o.checked)) {
		_, end, err := o.reader.Bounds(ctx, topic, o.partition)
		if err != nil {
			return err
		}
		stale := map[string]map[string]bool{} // by document and key: whether the last record is a tombstone
		err = o.reader.Read(ctx, topic, o.partition, o.checked[topic], end, func(r consumer.Record) error {
			id := string(r.Key)
			if topic == o.config.Topics.Provisions {
				id = id[:max(strings.LastIndex(id, "/"), 0)]
			}
			revision, _ := strconv.ParseInt(string(header(r, "revision")), 10, 64)
			if delete(stale[id], string(r.Key)); revision < o.documents[id].head().Revision {
				if stale[id] == nil {
					stale[id] = map[string]bool{}
				}
				stale[id][string(r.Key)] = r.Value == nil
			}
			return nil
		})
		if err != nil {
			return err
		}
		o.checked[topic] = end
		for _, id := range slices.Sorted(maps.Keys(stale)) {
			if err := o.repair(ctx, topic, id, stale[id]); err != nil {
				return err
			}
		}
	}
	return o.noteChecks(ctx)
}

func (o *owner) repair(ctx context.Context, topic, id string, keys map[string]bool) error {
	if len(keys) == 0 {
		return nil
	}
	now, err := o.load(ctx, id)
	if err != nil {
		return err
	}
	current := map[string]output{id: {id, &now.Document}}
	for _, p := range now.Version.Provisions() {
		current[provisionKey(id, p.ID)] = output{provisionKey(id, p.ID), p}
	}
	var outputs []output
	for _, key := range slices.Sorted(maps.Keys(keys)) {
		if out, ok := current[key]; ok || !keys[key] {
			outputs = append(outputs, output{key, out.event})
		}
	}
	if outputs == nil {
		return nil
	}
	// This write fails if the partition is no longer ours, and our head then may be the stale one.
	if err := o.write(ctx, o.message(address{kind: kindSeen}, mustJSON(o.seen))); err != nil {
		return err
	}
	o.log.Warn("replacing records that another process wrote late", "topic", topic, "document_id", id, "records", len(outputs))
	o.metrics.repairs.Add(ctx, int64(len(outputs)))
	return o.send(ctx, topic, &now.Document, outputs)
}

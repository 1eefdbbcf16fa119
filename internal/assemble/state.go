package assemble

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"regstream/consumer"
)

// partitionState is what a partition of the state topic holds, without the text. Only its records change it.
type partitionState struct {
	nextOffset    int64            // after the last record applied
	epoch         int64            // the offset of the last claim
	storedChecked map[string]int64 // the last kindChecked record
	documents     map[string]*documentState
	unfinished    map[string]bool // the documents that have pages, a plan or records to delete
}

func newPartitionState() *partitionState {
	return &partitionState{documents: map[string]*documentState{}, unfinished: map[string]bool{}}
}

// apply takes the partition's next record.
func (p *partitionState) apply(r consumer.Record) error {
	p.nextOffset = r.Offset + 1
	key, err := parseKey(r.Key)
	if err == nil {
		err = p.applyKeyed(key, r)
	}
	if err != nil {
		return fmt.Errorf("%s partition %d offset %d: %w", r.Topic, r.Partition, r.Offset, err)
	}
	return nil
}

func (p *partitionState) applyKeyed(key recordKey, r consumer.Record) error {
	switch key.kind {
	case kindClaim:
		p.epoch = r.Offset
		return checkFormat(r.Value)
	case kindChecked:
		return json.Unmarshal(r.Value, &p.storedChecked)
	case kindPlacement:
		return nil
	}
	d := p.documents[key.documentID]
	if d == nil {
		d = new(documentState)
		p.documents[key.documentID] = d
	}
	err := d.apply(key, r)
	if d.isUnfinished() {
		p.unfinished[key.documentID] = true
		return err
	}
	delete(p.unfinished, key.documentID)
	if len(d.checkpoints) == 0 {
		delete(p.documents, key.documentID)
	}
	return err
}

func checkFormat(value []byte) error {
	var c claim
	if err := json.Unmarshal(value, &c); err != nil {
		return err
	}
	if c.Format > stateFormat {
		return fmt.Errorf("the state has format %d, and this release reads up to %d", c.Format, stateFormat)
	}
	return nil
}

// documentState is a document's records.
type documentState struct {
	pages          records[pageHeader]
	plans          records[plan]
	snapshotPieces records[struct{}]
	checkpoints    records[checkpoint]
	lastPageAt     time.Time // when its last page was applied
}

func (d *documentState) apply(key recordKey, r consumer.Record) error {
	switch key.kind {
	case kindPage:
		if r.Value != nil {
			d.lastPageAt = time.Now()
		}
		return d.pages.apply(key.id, r, decodePageHeader)
	case kindPlan:
		return d.plans.apply(key.id, r, decodePlan)
	case kindSnapshot:
		return d.snapshotPieces.apply(key.id, r, skipSnapshot)
	case kindCheckpoint:
		return d.checkpoints.apply(key.id, r, decodeCheckpoint)
	}
	return fmt.Errorf("a record of the unknown kind %.20q", key.kind)
}

// isUnfinished is false once a document has nothing but one checkpoint and its snapshot.
func (d *documentState) isUnfinished() bool {
	hasLeftovers := len(d.checkpoints) > 1 || len(d.snapshotPieces) != len(d.current().Snapshot)
	return len(d.pages) > 0 || len(d.plans) > 0 || hasLeftovers
}

// current gives the latest checkpoint, or the zero one for a new document.
func (d *documentState) current() checkpoint {
	if d == nil || len(d.checkpoints) == 0 {
		return checkpoint{}
	}
	return d.latestCheckpoint().value
}

func (d *documentState) latestCheckpoint() record[checkpoint] {
	return slices.MaxFunc(d.checkpoints, func(a, b record[checkpoint]) int {
		return cmp.Or(cmp.Compare(a.value.Step, b.value.Step), a.id.compare(b.id))
	})
}

// nextPlan gives the plan for the next step, or nil. Of two, the earlier owner's was never begun, or the later owner
// would have carried it out.
func (d *documentState) nextPlan() *record[plan] {
	for _, p := range slices.Backward(d.plans) {
		if p.value.Step == d.current().Step+1 && d.hasPagesOf(p.value) {
			return &p
		}
	}
	return nil
}

func (d *documentState) hasPagesOf(p plan) bool { return len(d.pages.findAll(p.Pages)) == len(p.Pages) }

// obsolete lists the records that can be deleted, in a safe order: pages go before their plan, since only the plan
// says that they are used.
func (d *documentState) obsolete(documentID string) []recordKey {
	var keys []recordKey
	add := func(kind string, id recordID) { keys = append(keys, recordKey{kind, id, documentID}) }
	current := d.current()
	if done, ok := d.plans.find(current.Plan); ok && done.value.Step == current.Step {
		for _, page := range d.pages.findAll(done.value.Pages) {
			add(kindPage, page.id)
		}
	}
	for _, c := range d.checkpoints {
		if c.id != d.latestCheckpoint().id {
			add(kindCheckpoint, c.id)
		}
	}
	for _, piece := range d.snapshotPieces {
		if !slices.Contains(current.Snapshot, piece.id) {
			add(kindSnapshot, piece.id)
		}
	}
	for _, p := range d.plans {
		if p.value.Step <= current.Step || !d.hasPagesOf(p.value) {
			add(kindPlan, p.id)
		}
	}
	return keys
}

// record is where a record is in the state topic, and as much of its value as memory has.
type record[T any] struct {
	id     recordID
	offset int64
	value  T
}

// records is a document's records of one kind, in the order of their ids.
type records[T any] []record[T]

// apply adds or replaces a record, or for a tombstone removes it.
func (all *records[T]) apply(id recordID, r consumer.Record, decode func(consumer.Record) (T, error)) error {
	i, found := all.search(id)
	if found {
		*all = slices.Delete(*all, i, i+1)
	}
	if r.Value == nil {
		if len(*all) == 0 {
			*all = nil // to free its memory
		}
		return nil
	}
	value, err := decode(r)
	*all = slices.Insert(*all, i, record[T]{id: id, offset: r.Offset, value: value})
	return err
}

func (all *records[T]) search(id recordID) (index int, found bool) {
	return slices.BinarySearchFunc(*all, id, func(r record[T], id recordID) int { return r.id.compare(id) })
}

func (all *records[T]) find(id recordID) (record[T], bool) {
	i, found := all.search(id)
	if !found {
		return record[T]{}, false
	}
	return (*all)[i], true
}

// findAll gives those of the records that are still there.
func (all *records[T]) findAll(ids []recordID) []record[T] {
	var found []record[T]
	for _, id := range ids {
		if r, ok := all.find(id); ok {
			found = append(found, r)
		}
	}
	return found
}

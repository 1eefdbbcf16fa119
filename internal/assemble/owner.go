package assemble

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"regstream/consumer"
	"regstream/internal/retry"
	"regstream/producer"
)

const (
	// keepStateFor is how long a partition's state stays in memory after the partition is taken away. A rebalance takes
	// all, and gives most back.
	keepStateFor = time.Minute
	inboxSize    = 32
)

// owner does all of one partition's work, in one goroutine.
type owner struct {
	store
	inbox    chan delivery
	unstored []delivery // taken from the inbox

	lastRecordTime time.Time        // the timestamp of the last record stored
	idleSince      time.Time        // when it was stored, or when others were last held back
	checked        map[string]int64 // by topic: the offset up to which it has no late write
}

// delivery is a page result, and the call that lets its offset be committed.
type delivery struct {
	consumer.Record
	done func(safe bool)
}

// releasedState is what an owner leaves behind. Each is a new value, so that an earlier timer can't delete it.
type releasedState struct {
	state       *partitionState
	transaction transaction // unless it was committed, the state has records that no reader will see
}

// newOwner takes a nil transaction unless delivery is exactly-once.
func (a *Assembler) newOwner(partition int, within *consumer.Transaction) *owner {
	state := newPartitionState()
	left, _ := a.released.LoadAndDelete(partition)
	if released, ok := left.(*releasedState); ok && released.transaction.isCommitted() {
		state = released.state
	}
	return &owner{
		store: store{
			Assembler:      a,
			partitionState: state,
			partition:      partition,
			writer:         a.announced.In(within),
			transaction:    transaction{within: within, stored: -1},
		},
		inbox: make(chan delivery, inboxSize),
	}
}

func (o *owner) release() {
	released := &releasedState{o.partitionState, o.transaction}
	o.released.Store(o.partition, released)
	time.AfterFunc(keepStateFor, func() { o.released.CompareAndDelete(o.partition, released) })
}

func (o *owner) handle(ctx context.Context, r consumer.Record, done func(bool)) error {
	select {
	case o.inbox <- delivery{r, done}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// run returns when the partition is taken away. What it has not stored by then is not committed.
func (o *owner) run(ctx context.Context) error {
	defer o.release()
	if o.partition >= o.placement.Partitions {
		return o.forwardAll(ctx)
	}
	for {
		err := o.serve(ctx)
		mustClaimAgain := errors.Is(err, errOtherWriter) || errors.Is(err, errRecordMoved)
		if ctx.Err() != nil || !mustClaimAgain {
			return err
		}
		if o.transaction.abort(err) {
			return nil
		}
		// If the partition is no longer ours, the group is about to say so.
		o.log.Warn("taking the partition over again", "partition", o.partition, "cause", err)
		retry.Sleep(ctx, o.config.SessionTimeout/2)
	}
}

// forwardAll serves a partition that was added after documents were placed. It is no document's home, and has no state.
func (o *owner) forwardAll(ctx context.Context) error {
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case d := <-o.inbox:
			if err := o.receive(ctx, d); err != nil {
				return err
			}
		}
	}
}

// serve claims the partition, and works until something fails or ctx ends.
func (o *owner) serve(ctx context.Context) error {
	if err := o.takeOver(ctx); err != nil {
		return err
	}
	o.idleSince = time.Now()
	quietTicks := time.Tick(min(time.Second, o.config.Assemble.Quiet/2+time.Millisecond))
	repairTicks := time.Tick(min(5*time.Second, o.config.SessionTimeout/2))
	upgrades := o.toUpgrade()
	err := o.storePages(ctx) // what an earlier try left
	for err == nil {
		o.transaction.finish()
		select {
		case <-ctx.Done():
			err = ctx.Err()
		case d := <-o.inbox:
			err = o.receive(ctx, d)
		case id := <-upgrades:
			err = o.advance(ctx, id, neverQuiet)
		case <-quietTicks:
			err = o.closeQuietVersions(ctx)
		case <-repairTicks:
			err = o.repairLateWrites(ctx)
		}
	}
	return err
}

// takeOver restores the partition's state, and finishes what the last owner left.
func (o *owner) takeOver(ctx context.Context) error {
	start := time.Now()
	if err := o.claim(ctx); err != nil {
		return err
	}
	took := time.Since(start).Round(time.Millisecond)
	o.log.Info("state restored", "partition", o.partition, "documents", len(o.documents), "took", took)
	if err := o.resumeChecking(ctx); err != nil {
		return err
	}
	for _, id := range slices.Sorted(maps.Keys(o.unfinished)) {
		if err := o.advance(ctx, id, neverQuiet); err != nil {
			return err
		}
	}
	return nil
}

// receive stores a page result, and those that wait behind it.
func (o *owner) receive(ctx context.Context, first delivery) error {
	o.unstored = append(o.unstored, first)
	for len(o.inbox) > 0 && len(o.unstored) < inboxSize {
		o.unstored = append(o.unstored, <-o.inbox)
	}
	return o.storePages(ctx)
}

// storePages stores the pages received, and makes a revision as soon as a version is whole.
func (o *owner) storePages(ctx context.Context) error {
	for len(o.unstored) > 0 {
		stored, documentIDs, err := o.storeBatch(ctx, o.unstored)
		if err != nil {
			return err
		}
		o.transaction.stored = o.unstored[stored-1].Offset
		for _, id := range documentIDs {
			if err := o.advance(ctx, id, neverQuiet); err != nil {
				return err
			}
		}
		o.transaction.finish()
		for _, d := range o.unstored[:stored] {
			d.done(true)
		}
		o.lastRecordTime = o.unstored[stored-1].Time
		o.idleSince = time.Now()
		o.unstored = slices.Delete(o.unstored, 0, stored)
	}
	return nil
}

// closeQuietVersions closes the versions that have had no page for the quiet period. While more records are coming it
// goes by their timestamps, so that a backlog closes none early. Once none is, it goes by the clock.
func (o *owner) closeQuietVersions(ctx context.Context) error {
	quiet := o.config.Assemble.Quiet
	if o.isBlocked() {
		o.idleSince = time.Now()
	}
	isIdle := len(o.inbox) == 0 && time.Since(o.idleSince) > min(quiet, time.Second)
	for _, id := range slices.Sorted(maps.Keys(o.unfinished)) {
		d := o.documents[id]
		quietByClock := isIdle && time.Since(d.lastPageAt) > quiet
		isQuiet := func(v pendingVersion) bool {
			return quietByClock || o.lastRecordTime.Sub(v.lastPage().Time) > quiet
		}
		if !slices.ContainsFunc(d.pendingVersions(), isQuiet) {
			continue
		}
		if err := o.advance(ctx, id, isQuiet); err != nil {
			return err
		}
	}
	return nil
}

// isBlocked reports whether an open transaction, as of a process that has died, holds page results back.
func (o *owner) isBlocked() bool {
	return slices.ContainsFunc(o.group.Status().Partitions, func(p consumer.PartitionStatus) bool {
		return p.Partition == o.partition && p.Blocked > 0
	})
}

func neverQuiet(pendingVersion) bool { return false }

// advance does all that can be done for a document now. It closes each version that is ready, or of which isQuiet says
// that no more pages will come.
func (o *owner) advance(ctx context.Context, documentID string, isQuiet func(pendingVersion) bool) error {
	for {
		o.transaction.pause() // a step may take longer than a transaction may
		d := o.documents[documentID]
		if d == nil {
			return nil
		}
		var err error
		if d.current().lacksClauses() {
			err = o.upgrade(ctx, documentID)
		} else if planned := d.nextPlan(); planned != nil {
			err = o.carryOut(ctx, documentID, *planned)
		} else if obsolete := d.obsolete(documentID); obsolete != nil {
			err = o.deleteRecords(ctx, obsolete)
		} else if v, ok := d.versionToClose(isQuiet); ok {
			err = o.write(ctx, o.message(o.newKey(kindPlan, documentID), mustJSON(v.plan(d.current()))))
		} else {
			return nil
		}
		if err != nil {
			return err
		}
	}
}

func (d *documentState) versionToClose(isQuiet func(pendingVersion) bool) (pendingVersion, bool) {
	for _, v := range d.pendingVersions() {
		if v.isReady(d.current()) || isQuiet(v) {
			return v, true
		}
	}
	return pendingVersion{}, false
}

func (o *owner) deleteRecords(ctx context.Context, keys []recordKey) error {
	tombstones := make([]producer.Message, len(keys))
	for i, key := range keys {
		tombstones[i] = o.message(key, nil)
	}
	return o.write(ctx, tombstones...)
}

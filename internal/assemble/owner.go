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

// A ledger is kept this long after its partition is taken away. A rebalance takes all, and gives most back.
const keptFor = time.Minute

// owner does all of one partition's work, in one goroutine.
type owner struct {
	store
	inbox   chan delivery
	held    []delivery // taken from the inbox, and not yet stored
	latest  time.Time  // of the last record taken
	idle    time.Time  // when it was taken
	checked map[string]int64
}

type delivery struct {
	consumer.Record
	done func(safe bool)
}

func (a *Assembler) newOwner(partition int) *owner {
	o := &owner{store: store{Assembler: a, partition: partition, ledger: newLedger()}, inbox: make(chan delivery, 32)}
	if kept, ok := a.kept.LoadAndDelete(partition); ok {
		o.ledger = (*kept.(**ledger))
	}
	return o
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
	defer func() {
		kept := new(o.ledger)
		o.kept.Store(o.partition, kept)
		time.AfterFunc(keptFor, func() { o.kept.CompareAndDelete(o.partition, kept) })
	}()
	for {
		err := o.serve(ctx)
		if ctx.Err() != nil || (!errors.Is(err, errFenced) && !errors.Is(err, errMoved)) {
			return err
		}
		// If the partition is no longer ours, the group is about to say so.
		o.log.Warn("taking the partition over again", "partition", o.partition, "cause", err)
		retry.Sleep(ctx, o.config.SessionTimeout/2)
	}
}

func (o *owner) serve(ctx context.Context) error {
	start := time.Now()
	if err := o.claim(ctx); err != nil {
		return err
	}
	o.log.Info("state restored", "partition", o.partition, "documents", len(o.documents), "took", time.Since(start).Round(time.Millisecond))
	if err := o.resume(ctx); err != nil {
		return err
	}
	o.idle = time.Now()
	ticks, checks := time.Tick(min(time.Second, o.config.Assemble.Quiet/2+time.Millisecond)), time.Tick(min(5*time.Second, o.config.SessionTimeout/2))
	err := o.take(ctx) // what an earlier try left
	for err == nil {
		select {
		case <-ctx.Done():
			err = ctx.Err()
		case d := <-o.inbox:
			for o.held = append(o.held, d); len(o.inbox) > 0 && len(o.held) < cap(o.inbox); {
				o.held = append(o.held, <-o.inbox)
			}
			err = o.take(ctx)
		case <-ticks:
			err = o.closeQuiet(ctx)
		case <-checks:
			err = o.check(ctx)
		}
	}
	return err
}

// resume finishes what the last owner left.
func (o *owner) resume(ctx context.Context) error {
	if err := o.startChecks(ctx); err != nil {
		return err
	}
	for _, id := range slices.Sorted(maps.Keys(o.busy)) {
		if err := o.settle(ctx, id, func(*version) bool { return false }); err != nil {
			return err
		}
	}
	return nil
}

// take stores the held pages, and makes a revision as soon as a version is whole.
func (o *owner) take(ctx context.Context) error {
	for len(o.held) > 0 {
		var b batch
		n := 0
		// A page that may be its version's last ends the batch, so that the next version's pages don't join it.
		for last := false; n < len(o.held) && !last; n++ {
			var err error
			if last, err = o.admit(ctx, o.held[n].Record, &b); err != nil {
				b.end(err)
				return err
			}
		}
		err := o.write(ctx, b.pages...)
		if err == nil {
			err = o.writer.Write(ctx, b.letters)
		}
		if b.end(err); err != nil {
			return err
		}
		for _, id := range b.documents {
			if err := o.settle(ctx, id, func(*version) bool { return false }); err != nil {
				return err
			}
		}
		for _, d := range o.held[:n] {
			d.done(true)
		}
		o.latest, o.idle, o.held = o.held[n-1].Time, time.Now(), slices.Delete(o.held, 0, n)
	}
	return nil
}

// closeQuiet closes the versions that have had no page for the quiet period: by the records' times while more are
// coming, so that a backlog closes none early, and by the clock once none is.
func (o *owner) closeQuiet(ctx context.Context) error {
	quiet := o.config.Assemble.Quiet
	idle := len(o.inbox) == 0 && time.Since(o.idle) > min(quiet, time.Second)
	for _, id := range slices.Sorted(maps.Keys(o.busy)) {
		heard := o.documents[id].heard
		isQuiet := func(v *version) bool { return o.latest.Sub(v.last()) > quiet || (idle && time.Since(heard) > quiet) }
		if !slices.ContainsFunc(o.documents[id].versions(), isQuiet) {
			continue
		} else if err := o.settle(ctx, id, isQuiet); err != nil {
			return err
		}
	}
	return nil
}

// settle makes every revision of a document that is due, and removes what is then needless.
func (o *owner) settle(ctx context.Context, id string, isQuiet func(*version) bool) error {
	for d := o.documents[id]; d != nil; d = o.documents[id] {
		if p := d.due(); p != nil {
			if err := o.carryOut(ctx, id, *p); err != nil {
				return err
			}
			continue
		}
		var records []producer.Message
		for _, dead := range d.garbage(id) {
			records = append(records, o.message(dead, nil))
		}
		if records == nil {
			versions := d.versions()
			i := slices.IndexFunc(versions, func(v *version) bool { return v.whole(d.head()) || isQuiet(v) })
			if i < 0 {
				return nil
			}
			records = append(records, o.message(address{kindPlan, o.stamp(), id}, mustJSON(versions[i].plan(d.head()))))
		}
		if err := o.write(ctx, records...); err != nil {
			return err
		}
	}
	return nil
}

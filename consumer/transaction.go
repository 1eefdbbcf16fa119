package consumer

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/segmentio/kafka-go"
	"golang.org/x/sync/errgroup"

	"regstream/producer"
)

const (
	// A partition's transaction is committed as soon as none of its records is out, and otherwise this often.
	transactionInterval = 100 * time.Millisecond
	// In a backlog nobody is waiting for one record, so a transaction lasts this many intervals.
	backlogIntervals = 10
	// A partition with this many records out has a backlog, even if all have been fetched.
	backlogRecords = 4
	// Work that is paused is committed once it has used this share of transaction_timeout.
	pausedShare = 0.1
	// A commit or an abort may go on for this long after the partition is taken away.
	settleTimeout = 2 * time.Second
)

// ErrAborted occurs when a partition's transaction can't go on, as when the process was paused and another has taken
// its place. The member then joins its group again, and reads on from the last commit.
var ErrAborted = errors.New("the transaction was given up")

// Transaction commits what is written for one partition's records together with their offset. It lasts for one
// assignment of the partition, and begins anew after each commit.
//
// Its transactional id is GROUP.PARTITION, whichever process has the partition. So each new owner fences the last, and
// settles what that left open, before it reads where to begin.
type Transaction struct {
	generation *generation
	partition  *partition
	work       context.Context // ends when the partition is taken away
	revoke     func()
	idle       chan struct{} // signalled when no record is out

	mutex      sync.Mutex
	transactor *producer.Transactor
	stage      stage
	firstWrite time.Time // zero while all that was written is committed
	isOverdue  bool      // a commit was put off for the stage
	err        error     // once set, nothing more is written or committed
}

// stage is how far the handler has got with what it is writing.
type stage int

const (
	finished stage = iota
	partial        // what is written must not be committed without what follows
	paused         // it may be, but had better not
)

// UseTransactions has the member commit in transactions of a producer. Call it before Run. The handler must then
// write through [TransactionOf], and finish each partition's records in order.
func (g *Group) UseTransactions(p *producer.Producer) { g.producer = p }

// TransactionalID names the transactions of a group's partition. A member needs the ACL Write on it.
func TransactionalID(group string, partition int) string {
	return fmt.Sprintf("%s.%d", group, partition)
}

type transactionKey struct{}

// TransactionOf takes the context that a record came with. It gives nil unless the member uses transactions.
func TransactionOf(ctx context.Context) *Transaction {
	t, _ := ctx.Value(transactionKey{}).(*Transaction)
	return t
}

// Write is [producer.Producer.Write] in the transaction. Nothing is committed from now until the next call of Finish,
// Pause or Commit. Any error but a *[producer.TooLargeError] wraps [ErrAborted].
func (t *Transaction) Write(ctx context.Context, messages []producer.Message) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(t.work, cancel)()
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.err != nil || len(messages) == 0 {
		return t.err
	}
	t.stage = partial
	if t.firstWrite.IsZero() {
		t.firstWrite = time.Now()
	}
	err := t.transactor.Write(ctx, messages)
	if err == nil || errors.As(err, new(*producer.TooLargeError)) {
		return err
	}
	return t.fail(err)
}

// Finish says that all is written for the records up to an offset, and nothing for any later one. They are committed
// soon.
func (t *Transaction) Finish(offset int64) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.stage = finished
	isIdle := t.partition.watermark.finishThrough(offset)
	switch {
	case t.isOverdue: // or a handler that is always writing would never commit
		_ = t.commit() // a failure takes the partition away
	case isIdle:
		select {
		case t.idle <- struct{}{}:
		default:
		}
	}
}

// Pause is Finish for a handler that has more to write for these records, after work that may be slow. What is written
// is committed without the rest only if the partition is taken away, or to keep within transaction_timeout.
func (t *Transaction) Pause(offset int64) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.stage = paused
	t.partition.watermark.finishThrough(offset)
	if t.isOld() {
		_ = t.commit() // a failure takes the partition away
	}
}

// isOld needs the mutex.
func (t *Transaction) isOld() bool {
	limit := pausedShare * t.generation.config.TransactionTimeout.Seconds()
	return !t.firstWrite.IsZero() && time.Since(t.firstWrite).Seconds() > limit
}

// IsCommitted reports whether all that was ever given to Write is known to be committed.
func (t *Transaction) IsCommitted() bool {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return t.firstWrite.IsZero()
}

// Commit commits all that is written, with the offset of the records that are finished. An error wraps [ErrAborted],
// though the commit may have taken effect.
func (t *Transaction) Commit() error {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.stage = finished
	return t.commit()
}

// Abort gives up what is not committed, and has the member join its group again.
func (t *Transaction) Abort(cause error) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	_ = t.fail(cause)
}

func (t *Transaction) fail(cause error) error {
	if t.err != nil {
		return t.err
	}
	t.err = fmt.Errorf("%w: %w", ErrAborted, cause)
	if t.work.Err() == nil {
		t.generation.log.Warn("giving up a transaction; its records will be read again",
			"group", t.generation.config.Group, "partition", t.partition.id, "cause", cause)
	}
	t.revoke()
	return t.err
}

// commit needs the mutex.
func (t *Transaction) commit() error {
	offset := t.partition.watermark.committable()
	hasMoved := offset != t.partition.committed
	if t.err != nil || t.stage == partial {
		return t.err
	}
	t.isOverdue = false
	if !hasMoved && t.firstWrite.IsZero() {
		return nil
	}
	ctx, cancel := outlast(t.work, settleTimeout)
	defer cancel()
	if hasMoved {
		if err := t.transactor.Advance(ctx, t.position(offset)); err != nil {
			return t.fail(err)
		}
	}
	if err := t.transactor.Commit(ctx); err != nil {
		return t.fail(err)
	}
	t.firstWrite = time.Time{}
	if hasMoved {
		t.partition.committed = offset
		t.generation.tracker.committed(t.partition.id, offset)
	}
	return nil
}

func (t *Transaction) position(offset int64) producer.Position {
	g := t.generation
	return producer.Position{
		Group:      g.config.Group,
		Generation: int(g.lease.ID),
		Member:     g.lease.MemberID,
		Topic:      g.topic,
		Partition:  t.partition.id,
		Offset:     offset,
	}
}

// keepCommitting commits what is finished, until the partition is taken away.
func (t *Transaction) keepCommitting() {
	ticks := time.Tick(transactionInterval)
	for intervals := 0; ; {
		select {
		case <-t.work.Done():
			return
		case <-t.idle:
		case <-ticks:
			intervals++
			hasBacklog := t.partition.isBehind.Load() || t.partition.watermark.unfinished() >= backlogRecords
			if hasBacklog && intervals%backlogIntervals != 0 {
				continue
			}
		}
		t.commitOrPutOff()
	}
}

func (t *Transaction) commitOrPutOff() {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.isOverdue = true
	if t.stage == finished || t.isOld() {
		_ = t.commit() // a failure takes the partition away
	}
}

// close commits what is finished, or else aborts it.
func (t *Transaction) close() {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	_ = t.commit() // the next owner finds out how far it got
	_ = t.fail(context.Canceled)
	ctx, cancel := outlast(t.work, settleTimeout)
	defer cancel()
	if err := t.transactor.Close(ctx); err != nil {
		t.generation.log.Warn("cannot abort a transaction, so readers wait for the next owner or transaction_timeout",
			"partition", t.partition.id, "error", err)
	}
}

// outlast gives a context that ends some time after another has.
func outlast(ctx context.Context, grace time.Duration) (context.Context, context.CancelFunc) {
	longer, cancel := context.WithCancel(context.WithoutCancel(ctx))
	stop := context.AfterFunc(ctx, func() { time.AfterFunc(grace, cancel) })
	return longer, func() {
		stop()
		cancel()
	}
}

// beginTransactions gives each partition its transaction and its start. If either context ends first, it returns false
// and no error.
func (g *generation) beginTransactions(ctx, work context.Context, revoke func()) (began bool, err error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(work, cancel)()
	beginning, unfailed := errgroup.WithContext(ctx)
	for _, p := range g.partitions {
		p.transaction = &Transaction{generation: g, partition: p, work: work, revoke: revoke, idle: make(chan struct{}, 1)}
		beginning.Go(func() error { return p.transaction.begin(unfailed) })
	}
	err = beginning.Wait()
	if ctx.Err() != nil {
		return false, nil // It was stopped.
	}
	return err == nil, err
}

// begin reads the partition's offset only once the last owner can no longer move it. The one that came with the
// assignment may be from before that owner's last commit.
func (t *Transaction) begin(ctx context.Context) (err error) {
	g, p := t.generation, t.partition
	id := TransactionalID(g.config.Group, p.id)
	t.transactor, err = g.producer.NewTransactor(ctx, id, g.config.TransactionTimeout)
	if err != nil {
		return err
	}
	offset, err := g.stableOffset(ctx, p.id)
	if err != nil {
		return err
	}
	if offset < 0 {
		offset = kafka.FirstOffset
	}
	p.start = offset
	p.committed = offset
	p.watermark.skipTo(offset)
	return nil
}

// forEachTransaction calls do for all of them at once, and waits.
func (g *generation) forEachTransaction(do func(*Transaction)) {
	var running sync.WaitGroup
	for _, p := range g.partitions {
		running.Go(func() { do(p.transaction) })
	}
	running.Wait()
}

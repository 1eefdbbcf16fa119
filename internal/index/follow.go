package index

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"regstream/consumer"
	"regstream/internal/kafka/cluster"
	"regstream/internal/kafka/events"
	"regstream/internal/retry"
)

const (
	// The pause between rounds doubles while there is nothing to read.
	shortestPause = 50 * time.Millisecond
	longestPause  = 800 * time.Millisecond
	// After so long with no answer, Kafka counts as away.
	offsetsTimeout = 5 * time.Second
	readTimeout    = 30 * time.Second
	// A transaction stores up to so much of a partition.
	batchRecords = 4000
	batchBytes   = 4 << 20
)

// Health is how a [Follower] stands.
type Health struct {
	// Reached is when Kafka last answered. It is zero if it never has.
	Reached time.Time `json:"reached,omitzero"`
	// Problem says why the topics can't be read or the database written, or is "".
	Problem string `json:"problem"`
	// Missing has the topics that do not exist: the service has yet to make them, or the broker has lost them.
	Missing []string `json:"missing"`
	// Recreated is when a topic was last found to have been made anew. The index keeps what it had.
	Recreated time.Time `json:"recreated,omitzero"`
	// CaughtUp is true once the index has had all that the topics held, at some time since the start.
	CaughtUp bool `json:"caught_up"`
	// Lag is how many offsets were left to read when the topics were last asked.
	Lag int64 `json:"lag"`
}

// Follower keeps an index up to date from the topics. It joins no group and writes nothing to Kafka. Several may follow
// into one database.
type Follower struct {
	// Idle, if positive, makes Run return once there has been nothing to read for that long. Run then fails if a problem
	// lasts for connect_timeout, where otherwise it would keep trying.
	Idle time.Duration

	index  *Index
	client *events.Client

	mutex  sync.Mutex
	health Health

	next      map[place]int64 // has only the partitions that have been checked since the last problem
	pageStart map[int]int64   // below these offsets, the rows of page results have been deleted
	unsettled bool
}

// NewFollower prepares a Follower. The client should be from [events.New].
func NewFollower(x *Index, client *events.Client) *Follower {
	return &Follower{
		index: x, client: client, next: map[place]int64{}, pageStart: map[int]int64{}, unsettled: true,
		health: Health{Missing: []string{}},
	}
}

// Health may be called while Run runs.
func (f *Follower) Health() Health {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	return f.health
}

func (f *Follower) report(change func(*Health)) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	change(&f.health)
}

// Run follows the topics until ctx ends, and then returns nil, unless it has an Idle time that has not yet come.
func (f *Follower) Run(ctx context.Context) error {
	var outage retry.Outage
	lastRecord, lastSuccess := time.Now(), time.Now()
	for pause := shortestPause; ctx.Err() == nil; retry.Sleep(ctx, pause) {
		started := time.Now()
		wasBusy, err := f.round(ctx)
		pause = min(2*pause, longestPause)
		switch {
		case ctx.Err() != nil:
		case err != nil:
			f.noteProblem(err)
			outage.Failed(ctx, f.client.Log, "keep the index", err)
			if f.Idle > 0 && (cluster.IsDenied(err) || time.Since(lastSuccess) > f.client.Config.ConnectTimeout) {
				return err
			}
		case wasBusy:
			pause = shortestPause
			lastRecord = time.Now()
			fallthrough
		default:
			outage = retry.Outage{}
			lastSuccess = time.Now()
			if f.Idle > 0 && started.Sub(lastRecord) >= f.Idle {
				return nil
			}
		}
	}
	if f.Idle > 0 {
		return ctx.Err()
	}
	return nil
}

func (f *Follower) noteProblem(err error) {
	f.report(func(h *Health) { h.Problem = clip(err.Error()) })
	f.client.Cluster.Refresh() // to try another broker
	clear(f.next)
	f.unsettled = true
}

// span is a partition, and what it held when a round began.
type span struct {
	place
	cluster.Bounds
}

// round reads each topic to its end. The service writes a Document after its other events, so those ends are taken
// after that of the documents.
func (f *Follower) round(ctx context.Context) (wasBusy bool, err error) {
	started := time.Now()
	names := f.client.Config.Topics
	spans, err := f.survey(ctx, names.Documents, names.Changes, names.DeadLetters, names.PageResults, names.Clauses,
		names.Provisions)
	if err != nil {
		return false, err
	}
	// Clauses and provisions go partition by partition, so that a long backlog appears bit by bit.
	turn := func(s span) int {
		if s.topic == names.Clauses || s.topic == names.Provisions {
			return 1 + s.partition
		}
		return 0
	}
	slices.SortStableFunc(spans, func(a, b span) int { return turn(a) - turn(b) })
	for i, s := range spans {
		hasNews := f.next[s.place] < s.End
		if err := f.copy(ctx, s); err != nil {
			return false, err
		}
		wasBusy = wasBusy || hasNews
		f.unsettled = f.unsettled || (hasNews && s.topic != names.PageResults && s.topic != names.DeadLetters)
		isTurn := (hasNews && s.topic == names.Provisions) || i == len(spans)-1
		if f.unsettled && isTurn {
			if f.unsettled, err = f.index.settle(ctx, started); err != nil {
				return false, err
			}
		}
	}
	wasBusy = wasBusy || (f.unsettled && len(spans) > 0)
	f.report(func(h *Health) {
		h.Problem = ""
		h.Lag = 0
		h.CaughtUp = h.CaughtUp || !f.unsettled || len(spans) == 0
	})
	return wasBusy, nil
}

// survey finds what the topics hold, and where to go on in each partition.
func (f *Follower) survey(ctx context.Context, topics ...string) ([]span, error) {
	var spans []span
	missing := []string{}
	lag := int64(0)
	for _, topic := range topics {
		own, err := f.bounds(ctx, topic)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", strings.Join(f.client.Config.Brokers, ", "), err)
		}
		if own == nil {
			missing = append(missing, topic)
		}
		if err := f.resume(ctx, topic, own); err != nil {
			return nil, err
		}
		for _, s := range own {
			lag += max(s.End-max(f.next[s.place], s.Start), 0)
		}
		spans = append(spans, own...)
	}
	f.report(func(h *Health) {
		h.Reached = time.Now()
		h.Missing = missing
		h.Lag = lag
	})
	return spans, nil
}

func (f *Follower) bounds(ctx context.Context, topic string) ([]span, error) {
	ctx, cancel := context.WithTimeout(ctx, offsetsTimeout)
	defer cancel()
	count, err := f.client.Partitions(ctx, topic)
	if err != nil || count == 0 {
		return nil, err
	}
	all, err := f.client.Cluster.AllBounds(ctx, topic, count)
	if err != nil {
		return nil, fmt.Errorf("topic %s: %w", topic, err)
	}
	var spans []span
	for partition, bounds := range all {
		spans = append(spans, span{place{topic, partition}, bounds})
	}
	return spans, nil
}

// copy stores a partition's new records.
func (f *Follower) copy(ctx context.Context, s span) error {
	if err := f.forgetExpiredPages(ctx, s); err != nil {
		return err
	}
	for f.next[s.place] < s.End {
		from := max(f.next[s.place], s.Start)
		records, next, err := f.read(ctx, s.place, from, s.End)
		if err != nil {
			return err
		}
		entries, err := f.decode(ctx, records)
		if err != nil {
			return err
		}
		if err := f.index.stage(ctx, s.place, entries, f.next[s.place], next); err != nil {
			return fmt.Errorf("write to the index: %w", err)
		}
		f.next[s.place] = next
		f.report(func(h *Health) {
			h.Reached = time.Now()
			h.Problem = ""
			h.Lag = max(h.Lag-(next-from), 0)
		})
	}
	return nil
}

var errBatchFull = errors.New("the batch is full")

// read gives a batch of records, and the offset to go on from. That may be past a gap or a transaction's marker.
func (f *Follower) read(
	ctx context.Context, at place, from, end int64,
) (records []consumer.Record, next int64, _ error) {
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	bytes := 0
	next = end
	err := f.client.Reader.Read(ctx, at.topic, at.partition, from, end, func(r consumer.Record) error {
		if r.Offset < from {
			return fmt.Errorf("%s was made anew while it was being read", at.topic)
		}
		if len(records) == batchRecords || bytes > batchBytes {
			next = r.Offset
			return errBatchFull
		}
		records = append(records, r)
		bytes += len(r.Value)
		return nil
	})
	switch {
	case err == nil || errors.Is(err, errBatchFull):
		return records, next, nil
	case errors.Is(err, context.DeadlineExceeded) && records != nil: // the link is slow
		return records, records[len(records)-1].Offset + 1, nil
	}
	return nil, 0, err
}

func (f *Follower) decode(ctx context.Context, records []consumer.Record) ([]entry, error) {
	ctx, cancel := context.WithTimeout(ctx, readTimeout) // for a registry that is down
	defer cancel()
	entries := make([]entry, len(records))
	for i, r := range records {
		entries[i].record = r
		if r.Value == nil {
			continue
		}
		event, err := f.client.Decode(ctx, r.Value)
		switch {
		case err == nil:
			entries[i].event = event
		case events.IsBadRecord(err):
			entries[i].fault = err
			f.client.Log.Warn("a record is left out of the index", "record", events.Where(r), "error", err)
		default:
			return nil, err
		}
	}
	return entries, nil
}

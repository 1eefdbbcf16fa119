package consumer

import (
	"maps"
	"slices"
	"sync"
	"time"
)

// Status is a member's state at one moment.
type Status struct {
	Joined     bool
	Since      time.Time // when Joined last changed
	Partitions []PartitionStatus
	Expired    int64 // offsets that retention removed before this member could read them
	// Uncertain counts offsets that were gone from partitions in which the group had no commit. They are lost if its
	// commits had expired, and of no concern if it is new.
	Uncertain int64
}

// PartitionStatus is the state of an assigned partition.
type PartitionStatus struct {
	Partition int
	Lag       int64 // from the committed offset to the last stable one
	// Progress is when the commit last advanced, or the broker last said that nothing is waiting.
	Progress time.Time
	// Blocked is how long an open transaction has kept the last stable offset where it is, or 0.
	Blocked time.Duration
}

// board keeps the status across generations, so that endless rebalancing doesn't pass for progress.
type board struct {
	mutex      sync.Mutex
	joined     bool
	since      time.Time
	expired    int64
	uncertain  int64
	partitions map[int]*standing
}

type standing struct {
	committed, end int64 // negative while unknown
	progress       time.Time
	blockedAt      int64
	blockedSince   time.Time // zero while no transaction is open
}

func newBoard() *board { return &board{since: time.Now()} }

// assign starts a generation, and returns its partitions' numbers.
func (b *board) assign(partitions []*partition) []int {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	previous := b.partitions
	b.joined, b.since, b.partitions = true, time.Now(), map[int]*standing{}
	for _, p := range partitions {
		s := &standing{committed: p.start, end: -1, progress: b.since}
		if old := previous[p.id]; old != nil && old.committed == p.start {
			s = old
		}
		b.partitions[p.id] = s
	}
	return slices.Sorted(maps.Keys(b.partitions))
}

func (b *board) revoke() {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.joined, b.since = false, time.Now()
}

func (b *board) update(partition int, change func(*standing)) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	change(b.partitions[partition])
}

func (b *board) committed(partition int, offset int64) {
	b.update(partition, func(s *standing) { s.committed, s.progress = offset, time.Now() })
}

func (b *board) rewound(partition int, from, to int64) {
	b.update(partition, func(s *standing) {
		if s.committed = to; from < 0 {
			b.uncertain += to
		} else {
			b.expired += max(0, to-from)
		}
	})
}

// reached notes an answer to a fetch.
func (b *board) reached(partition int, end int64, undecided bool) {
	b.update(partition, func(s *standing) {
		if s.end = end; s.committed >= end {
			s.progress = time.Now()
		}
		if !undecided {
			s.blockedSince = time.Time{}
		} else if s.blockedSince.IsZero() || s.blockedAt != end {
			s.blockedAt, s.blockedSince = end, time.Now()
		}
	})
}

func (b *board) grew(partition int, end int64) {
	b.update(partition, func(s *standing) { s.end = max(s.end, end) })
}

func (b *board) status() Status {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	status := Status{Joined: b.joined, Since: b.since, Expired: b.expired, Uncertain: b.uncertain}
	if !b.joined {
		return status
	}
	for _, id := range slices.Sorted(maps.Keys(b.partitions)) {
		s := b.partitions[id]
		p := PartitionStatus{Partition: id, Progress: s.progress}
		if !s.blockedSince.IsZero() && s.blockedAt == s.end {
			p.Blocked = time.Since(s.blockedSince)
		}
		if s.committed >= 0 {
			p.Lag = max(0, s.end-s.committed)
		}
		status.Partitions = append(status.Partitions, p)
	}
	return status
}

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

// tracker keeps the status across generations, so that endless rebalancing doesn't pass for progress.
type tracker struct {
	mutex      sync.Mutex
	joined     bool
	since      time.Time
	expired    int64
	uncertain  int64
	partitions map[int]*partitionState
}

type partitionState struct {
	committed, end int64 // negative while unknown
	progress       time.Time
	blockedAt      int64
	blockedSince   time.Time // zero while no transaction is open
}

func newTracker() *tracker { return &tracker{since: time.Now()} }

// assign starts a generation, and returns its partitions' numbers.
func (t *tracker) assign(partitions []*partition) []int {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	previous := t.partitions
	t.joined = true
	t.since = time.Now()
	t.partitions = map[int]*partitionState{}
	for _, p := range partitions {
		s := &partitionState{committed: p.start, end: -1, progress: t.since}
		if old := previous[p.id]; old != nil && old.committed == p.start {
			s = old
		}
		t.partitions[p.id] = s
	}
	return slices.Sorted(maps.Keys(t.partitions))
}

func (t *tracker) revoke() {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.joined = false
	t.since = time.Now()
}

func (t *tracker) update(partition int, change func(*partitionState)) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	change(t.partitions[partition])
}

func (t *tracker) committed(partition int, offset int64) {
	t.update(partition, func(s *partitionState) {
		s.committed = offset
		s.progress = time.Now()
	})
}

func (t *tracker) rewound(partition int, from, to int64) {
	t.update(partition, func(s *partitionState) {
		s.committed = to
		if from < 0 {
			t.uncertain += to
		} else {
			t.expired += max(0, to-from)
		}
	})
}

// reached notes an answer to a fetch.
func (t *tracker) reached(partition int, end int64, undecided bool) {
	t.update(partition, func(s *partitionState) {
		s.end = end
		if s.committed >= end {
			s.progress = time.Now()
		}
		if !undecided {
			s.blockedSince = time.Time{}
		} else if s.blockedSince.IsZero() || s.blockedAt != end {
			s.blockedAt = end
			s.blockedSince = time.Now()
		}
	})
}

func (t *tracker) grew(partition int, end int64) {
	t.update(partition, func(s *partitionState) { s.end = max(s.end, end) })
}

func (t *tracker) status() Status {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	status := Status{Joined: t.joined, Since: t.since, Expired: t.expired, Uncertain: t.uncertain}
	if !t.joined {
		return status
	}
	for _, id := range slices.Sorted(maps.Keys(t.partitions)) {
		s := t.partitions[id]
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

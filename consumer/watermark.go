package consumer

import (
	"slices"
	"sync"
)

// watermark tracks which of a partition's records are finished. It may be committed up to the first that isn't,
// whatever order the others finish in.
type watermark struct {
	mutex    sync.Mutex
	open     []*entry // from the first unfinished record on
	position int64    // every offset before it has been handed out or skipped
}

type entry struct {
	offset   int64
	finished bool
}

// start notes a record as handed out, and returns the function that finishes it.
func (w *watermark) start(offset int64) (finish func()) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	e := &entry{offset: offset}
	w.open = append(w.open, e)
	w.position = offset + 1
	return func() {
		w.mutex.Lock()
		defer w.mutex.Unlock()
		e.finished = true
		w.dropFinished()
	}
}

// finishThrough finishes a record and all before it. It reports whether no other is open.
func (w *watermark) finishThrough(offset int64) (isIdle bool) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	last := slices.IndexFunc(w.open, func(e *entry) bool { return e.offset == offset })
	w.open = w.open[last+1:]
	w.dropFinished()
	return len(w.open) == 0
}

// unfinished counts the records from the first unfinished one on.
func (w *watermark) unfinished() int {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return len(w.open)
}

func (w *watermark) dropFinished() {
	for len(w.open) > 0 && w.open[0].finished {
		w.open = w.open[1:]
	}
}

// skipTo notes that no other record lies before position.
func (w *watermark) skipTo(position int64) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.position = position
}

// committable is the offset at which another process could take over without losing a record.
func (w *watermark) committable() int64 {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if len(w.open) > 0 {
		return w.open[0].offset
	}
	return w.position
}

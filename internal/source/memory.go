package source

import (
	"math"
	"runtime"
	"runtime/debug"
	"sync"
)

// The limits bound what a document keeps alive, but Go lets the heap grow to twice that. So while documents are being
// read, the collector works harder near documentMemory for each. The rest of 1 GB is for the models.
const documentMemory = 700 << 20

var (
	// GOMEMLIMIT, if it is set, stands.
	hasOwnMemoryLimit = debug.SetMemoryLimit(-1) != math.MaxInt64

	reading struct {
		sync.Mutex
		documents int64
	}
)

// limitMemory holds the heap down until done is called.
func limitMemory() (done func()) {
	if hasOwnMemoryLimit {
		return func() {}
	}
	countDocuments(1)
	return func() {
		// Without a collection now, the next would wait for twice the size of a tree that is already garbage.
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		if stats.NextGC > documentMemory/2 {
			debug.FreeOSMemory()
		}
		countDocuments(-1)
	}
}

func countDocuments(change int64) {
	reading.Lock()
	defer reading.Unlock()
	reading.documents += change
	if reading.documents == 0 {
		debug.SetMemoryLimit(math.MaxInt64)
	} else {
		debug.SetMemoryLimit(reading.documents * documentMemory)
	}
}

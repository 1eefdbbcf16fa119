package assemble

import "regstream/consumer"

// transaction says when an owner's writes may be committed: between two steps, and with the offset of the page results
// that they store. Unless delivery is exactly-once, each write takes effect by itself, and these methods do nothing.
type transaction struct {
	within *consumer.Transaction // nil unless delivery is exactly-once
	stored int64                 // the offset of the last page result that was stored, or -1
}

// finish says that nothing more follows from the page results that were stored.
func (t transaction) finish() {
	if t.within != nil {
		t.within.Finish(t.stored)
	}
}

// pause says that no step is half written, so that another owner could go on from here.
func (t transaction) pause() {
	if t.within != nil {
		t.within.Pause(t.stored)
	}
}

// commit commits at once. No step may be half written.
func (t transaction) commit() error {
	if t.within == nil {
		return nil
	}
	return t.within.Commit()
}

// abort takes back what is not committed, and gives the partition up. It reports whether there was a transaction.
func (t transaction) abort(cause error) bool {
	if t.within != nil {
		t.within.Abort(cause)
	}
	return t.within != nil
}

// isCommitted reports whether every write has taken effect.
func (t transaction) isCommitted() bool { return t.within == nil || t.within.IsCommitted() }

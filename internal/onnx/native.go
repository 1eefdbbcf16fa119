package onnx

import (
	"errors"
	"sync"
	"time"
)

var errClosed = errors.New("the model is closed")

// closeWait is how long a close waits for native code that is still running.
const closeWait = 2 * time.Second

// native keeps memory outside Go from being freed while it is in use, and from being used once it is freed.
type native struct {
	inUse  sync.RWMutex
	closed bool
}

func (n *native) use(work func() error) error {
	n.inUse.RLock()
	defer n.inUse.RUnlock()
	if n.closed {
		return errClosed
	}
	return work()
}

// close calls free once. If a call is still stuck in native code, it leaves the memory alone and says so.
func (n *native) close(free func() error) error {
	deadline := time.Now().Add(closeWait)
	for !n.inUse.TryLock() {
		if time.Now().After(deadline) {
			return errors.New("close the model: it is still in use")
		}
		time.Sleep(10 * time.Millisecond)
	}
	defer n.inUse.Unlock()
	if n.closed {
		return nil
	}
	n.closed = true
	return free()
}

package kafkatest

import (
	"context"
	"errors"
	"net"
	"os/exec"
	"sync"
	"syscall"
	"testing"

	"regstream/internal/testkit/fixture"
)

// keepStartingProcesses does what the tests beside a test do, until it ends.
func keepStartingProcesses(t *testing.T) {
	t.Helper()
	ctx, stop := context.WithCancel(t.Context())
	var starting sync.WaitGroup
	for range 4 {
		starting.Go(func() {
			for ctx.Err() == nil {
				_ = exec.Command("true").Run()
			}
		})
	}
	t.Cleanup(func() {
		stop()
		starting.Wait()
	})
}

func TestAFreeAddressCanBeListenedOnWhileProcessesStart(t *testing.T) {
	keepStartingProcesses(t)
	for range 500 {
		address := FreeAddress()
		if _, err := net.Dial("tcp", address); !errors.Is(err, syscall.ECONNREFUSED) {
			t.Fatalf("connecting to %s gave %v, want a refusal", address, err)
		}
		listener, err := net.Listen("tcp", address)
		fixture.Must(t, err)
		fixture.Must(t, listener.Close())
	}
}

func TestNoFreeAddressIsGivenTwice(t *testing.T) {
	given := map[string]bool{}
	for range 500 {
		address := FreeAddress()
		if given[address] {
			t.Fatalf("%s was given twice", address)
		}
		given[address] = true
	}
}

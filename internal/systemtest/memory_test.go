package systemtest

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"regstream/internal/testkit/fixture"
	"regstream/internal/testkit/sample"
)

var memoryCap = flag.Int("memory.cap", 0, "the resident bytes that TestOneDocumentUnderAMemoryCap allows; 0 skips it")

// TestOneDocumentUnderAMemoryCap is run by `make memory`. Without a cgroup, the kernel can cap only the address space,
// which also counts memory that Go has given back. So that cap is half as much again, and the test kills the program
// when its resident memory passes the true one.
func TestOneDocumentUnderAMemoryCap(t *testing.T) {
	if *memoryCap == 0 {
		t.Skip("make memory")
	}
	addressSpace := fmt.Sprint("--data=", *memoryCap*3/2)
	for _, document := range sample.Extremes() {
		t.Run(document.Name, func(t *testing.T) {
			sh := newShell(t, nil)
			path := fixture.Write(t, "document", document.Data())
			p := sh.running("prlimit").start(addressSpace, sh.program, "extract", "--emit=pages", path)
			t.Logf("peak %.0f MB", p.watchMemory(t))
			if document.IsPastALimit() {
				p.await(t, 1)
				wantText(t, p.stderr.String(), "limit")
				return
			}
			wantText(t, p.outcome(t), `"page_number":1,`)
		})
	}
}

// watchMemory returns the peak of a process's resident megabytes once it has exited, and ends the test at the cap.
func (p *process) watchMemory(t *testing.T) (peak float64) {
	t.Helper()
	most := float64(*memoryCap) / 1e6
	for p.alive() {
		peak = max(peak, p.megabytes("VmHWM"))
		if peak > most {
			t.Fatalf("%s took %.0f MB, want at most %.0f", p.Args[3:], peak, most)
		}
		time.Sleep(10 * time.Millisecond)
	}
	if peak == 0 {
		t.Fatalf("%s exited before its memory could be read", p.Args[3:])
	}
	return peak
}

// megabytes reads a field of the kernel's status of a process. It is 0 once the process has exited.
func (p *process) megabytes(field string) float64 {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.Process.Pid))
	_, rest, _ := strings.Cut(string(status), field+":")
	var kibibytes float64
	_, _ = fmt.Sscan(rest, &kibibytes)
	return kibibytes * 1024 / 1e6
}

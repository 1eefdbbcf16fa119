package pdf_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"regstream/config"
	"regstream/internal/source/pdf"
	"regstream/internal/testkit/fixture"
	"regstream/internal/testkit/sample"
)

// parentFolder makes the test's own program the parent, and names the folder for the file "busy".
const parentFolder = "TEST_PDF_PARENT"

func TestChildrenEndWithAKilledParent(t *testing.T) {
	t.Parallel()
	endless := sample.Scanned("Drawn a million times.")
	endless.Content = strings.Repeat(endless.Content, 100_000)
	scan := sample.Scanned(strings.Repeat("A firm must keep records. ", 3))
	for name, page := range map[string]sample.Page{"worker": endless, "tesseract": scan} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if folder := os.Getenv(parentFolder); folder != "" {
				readAsParent(t, folder, page, name == "worker")
				return
			}
			folder := t.TempDir()
			hangs := fmt.Sprintf("#!/bin/sh\ntouch %q\nexec sleep 300\n", filepath.Join(folder, "busy"))
			fixture.Must(t, os.WriteFile(filepath.Join(folder, "tesseract"), []byte(hangs), 0o700))
			parent := exec.CommandContext(t.Context(), os.Args[0], "-test.run", t.Name())
			parent.Env = append(os.Environ(), parentFolder+"="+folder)
			fixture.Must(t, parent.Start())
			busy := within(5*time.Minute, func() bool {
				_, err := os.Stat(filepath.Join(folder, "busy"))
				return err == nil
			})
			children := childrenOf(parent.Process.Pid)
			fixture.Must(t, parent.Process.Kill())
			_ = parent.Wait() // of the kill
			if !busy || len(children) == 0 {
				t.Fatal("the parent started no work")
			}

			for _, child := range children {
				if !within(20*time.Second, func() bool { return parentOf(child) == 0 }) {
					t.Errorf("process %d outlived its parent", child)
					process, _ := os.FindProcess(child)
					_ = process.Kill()
				}
			}
		})
	}
}

func readAsParent(t *testing.T, folder string, page sample.Page, saysWhenBusy bool) {
	t.Helper()
	limits := config.Default().Files
	limits.Tesseract = filepath.Join(folder, "tesseract")
	_, err := pdf.Read(t.Context(), sample.PDF(page), limits, func(int, int) {
		if saysWhenBusy { // the request for the page follows at once
			sayBusy := func() { _ = os.WriteFile(filepath.Join(folder, "busy"), nil, 0o600) }
			time.AfterFunc(300*time.Millisecond, sayBusy)
		}
	})
	fixture.Must(t, err)
}

func within(longest time.Duration, done func() bool) bool {
	for end := time.Now().Add(longest); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(end) {
			return false
		}
	}
	return true
}

// parentOf is 0 for a process that has ended.
func parentOf(pid int) (parent int) {
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	_, afterName, _ := strings.Cut(string(stat), ") ")
	var state string
	_, _ = fmt.Sscan(afterName, &state, &parent)
	if state == "Z" {
		return 0
	}
	return parent
}

func childrenOf(parent int) (children []int) {
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil && parentOf(pid) == parent {
			children = append(children, pid)
		}
	}
	return children
}

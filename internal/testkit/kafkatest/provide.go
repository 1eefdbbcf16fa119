package kafkatest

import (
	"fmt"
	"os"
	"os/exec"
	"strings"

	"regstream/internal/testkit/fixture"
)

// Provide runs one of the set-up scripts, and returns the folder that it filled.
func Provide(script string, args ...string) (string, error) {
	cmd := exec.Command(fixture.Path("scripts", script), args...)
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("scripts/%s: %w", script, err)
	}
	return strings.TrimSpace(string(out)), nil
}

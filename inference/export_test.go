package inference

import (
	"context"
	"testing"

	"regstream/config"
)

// Device runs a padded batch in a shape.
type Device = func(ctx context.Context, batch []*Window, rows, length int) error

// OpenOnDevice gives the real model with a GPU's settings, and a device of the test's own.
func OpenOnDevice(t *testing.T, device Device) *Model {
	t.Helper()
	m := openForTest(t, config.Default())
	m.useGPU(config.Batch{})
	m.device = device
	return m
}

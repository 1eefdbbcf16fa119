package inference

import (
	"errors"
	"fmt"
	"log/slog"
	"os"
)

// A driver shows one of these: the first on Linux, the second under WSL.
var gpuDevices = []string{"/dev/nvidiactl", "/dev/dxg"}

// chooseDevice loads the graph for the wanted device (auto, cpu or cuda), and logs which it took and why.
func (m *Model) chooseDevice(b *bundle, want string, log *slog.Logger) (err error) {
	reason := "device is set to " + want
	if want != "cpu" {
		switch err := m.startCUDA(b); {
		case err == nil && want == "auto":
			reason = "a GPU was found, and the model ran on it"
		case err != nil && want == "auto":
			reason = err.Error()
		case err != nil:
			return fmt.Errorf("device is cuda, but %w; use --device cpu or auto", err)
		}
	}
	if m.session == nil {
		if err := m.start(b, b.Graphs.CPU, false); err != nil {
			return err
		}
	}
	log.Info("model loaded", "model", b.Name, "device", m.info.Device, "reason", reason)
	return nil
}

func (m *Model) startCUDA(b *bundle) error {
	if !hasGPU() {
		return errors.New("no NVIDIA GPU is visible (there is no " + gpuDevices[0] + ")")
	}
	if b.Graphs.CUDA == "" {
		return errors.New("the bundle has no graph for CUDA")
	}
	return m.start(b, b.Graphs.CUDA, true)
}

func hasGPU() bool {
	for _, path := range gpuDevices {
		if _, err := os.Stat(path); err == nil {
			return true
		}
	}
	return false
}

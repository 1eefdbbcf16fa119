package inference

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"sync"
	"time"

	"regstream/config"
)

// A driver shows one of these: the first on Linux, the second under WSL.
var gpuDevices = []string{"/dev/nvidiactl", "/dev/dxg"}

// chooseDevice loads the graph for the wanted device, and logs which it took and why.
func (m *Model) chooseDevice(b *bundle, cfg config.Config) (err error) {
	if cfg.Identifier != "token" && cfg.Identifier != "ensemble" {
		// Only the document tier still asks the token model, to judge a provision that it has joined.
		m.useCPU(cfg)
		m.wake = sync.OnceValue(func() (err error) {
			if err = loadLibrary(cfg.ONNXRuntime); err == nil {
				m.session, err = newSession(b, b.Graphs.CPU, onCPU)
			}
			return err
		})
		return nil
	}
	want := cfg.Device
	reason := "device is set to " + want
	if want != "cpu" {
		switch err := m.startCUDA(b, cfg); {
		case err == nil && want == "auto":
			reason = "a GPU was found, and the model ran on it"
		case err != nil && want == "auto":
			reason = err.Error()
		case err != nil:
			return fmt.Errorf("device is cuda, but %w; use --device cpu or auto", err)
		}
	}
	if m.session == nil {
		m.useCPU(cfg)
		if err := m.start(b, b.Graphs.CPU, onCPU); err != nil {
			return err
		}
	}
	m.log.Info("model loaded", "model", b.Name, "device", m.info.Device, "reason", reason)
	return nil
}

// A CPU gains nothing from a batch, so nothing waits for one.
func (m *Model) useCPU(cfg config.Config) {
	m.info.Device, m.info.Workers = "cpu", cmp.Or(cfg.Workers, runtime.GOMAXPROCS(0))
	m.info.BatchTokens, m.info.BatchWait, m.info.longest, m.device = cmp.Or(cfg.Batch.Tokens, 512), cfg.Batch.Wait, 0, nil
}

func (m *Model) startCUDA(b *bundle, cfg config.Config) error {
	if !hasGPU() {
		return errors.New("no NVIDIA GPU is visible (there is no " + gpuDevices[0] + ")")
	}
	if b.Graphs.CUDA == "" {
		return errors.New("the bundle has no graph for CUDA")
	}
	return m.startBatched(b, cfg, cfg.GPU)
}

// startBatched loads the GPU's graph. A second worker has the next batch ready when the last one ends.
func (m *Model) startBatched(b *bundle, cfg config.Config, gpu int) error {
	m.info.Device, m.info.Workers = "cuda", 2
	m.info.BatchTokens, m.info.BatchWait = cmp.Or(cfg.Batch.Tokens, 8192), cmp.Or(cfg.Batch.Wait, 5*time.Millisecond)
	if b.Inputs.Mask != "" {
		m.info.longest = m.window + m.tokenizer.specials()
		m.device = func(ctx context.Context, batch []*Window, rows, length int) error {
			if b.Inputs.Sizes != "" { // the tokens are only embedded, so they can take one length
				return m.session.run(ctx, batch, rows, length, m.info.longest)
			}
			return m.session.run(ctx, batch, rows, length, length)
		}
	}
	return m.start(b, b.Graphs.CUDA, gpu)
}

// start loads a graph and runs it, so that a model which can't work fails now and not on a page.
func (m *Model) start(b *bundle, graph string, gpu int) (err error) {
	if m.session, err = newSession(b, graph, gpu); err != nil {
		return err
	}
	page, err := m.Tokenize("a")
	if err == nil {
		err = m.Run(context.Background(), page.Windows)
	}
	if err == nil {
		err = m.warmUp(context.Background())
	}
	if err != nil {
		err = errors.Join(fmt.Errorf("%s failed its first run: %w", graph, err), m.session.graph.Destroy())
		m.session = nil
	}
	return err
}

func hasGPU() bool {
	for _, path := range gpuDevices {
		if _, err := os.Stat(path); err == nil {
			return true
		}
	}
	return false
}

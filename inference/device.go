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
	"regstream/internal/onnx"
)

// A driver shows one of these: the first on Linux, the second under WSL.
var gpuDevices = []string{"/dev/nvidiactl", "/dev/dxg"}

// session is an *[onnx.Session].
type session interface {
	Run(ctx context.Context, feed onnx.Feed, use func(output []float32)) error
	Width() int
	Close() error
}

// openSession is a variable, as gpuDevices is, so that a test can simulate a GPU.
var openSession = func(b *onnx.Bundle, graph string, gpu int) (session, error) { return b.OpenSession(graph, gpu) }

// The defaults of the batch settings.
const (
	cpuBatchTokens = 512
	gpuBatchTokens = 8192
	gpuBatchWait   = 5 * time.Millisecond
)

// With a second worker, the next batch is ready when the GPU ends the last one.
const gpuWorkers = 2

// chooseDevice loads the graph for the wanted device, and logs which it took and why.
func (m *Model) chooseDevice(ctx context.Context, cfg config.Config) error {
	if !cfg.TokenModelReadsPages() {
		// Only the document tier still asks the token model, to judge a provision that it has joined.
		m.useCPU(cfg)
		m.session = sync.OnceValues(func() (session, error) { return m.loadLate(cfg.ONNXRuntime) })
		return m.tokenizerLoad.Wait()
	}
	if err := onnx.Load(cfg.ONNXRuntime); err != nil {
		return err
	}
	reason, err := m.startOnDevice(ctx, cfg)
	if err != nil {
		return err
	}
	m.logLoaded(reason)
	return nil
}

func (m *Model) logLoaded(reason string) {
	m.log.Info("model loaded", "model", m.info.Name, "device", m.info.Device, "reason", reason)
}

// startOnDevice says why it took the device that it did.
func (m *Model) startOnDevice(ctx context.Context, cfg config.Config) (reason string, err error) {
	reason = "device is set to " + cfg.Device
	if cfg.Device != "cpu" {
		switch err := m.startCUDA(ctx, cfg); {
		case err == nil && cfg.Device == "auto":
			return "a GPU was found, and the model ran on it", nil
		case err == nil:
			return reason, nil
		case cfg.Device == "auto":
			reason = err.Error()
		default:
			return "", fmt.Errorf("device is cuda, but %w; use --device cpu or auto", err)
		}
	}
	m.useCPU(cfg)
	return reason, m.start(ctx, m.bundle.Graphs.CPU, onnx.CPU)
}

func (m *Model) loadLate(runtimePath string) (session, error) {
	if err := onnx.Load(runtimePath); err != nil {
		return nil, err
	}
	loaded, err := openSession(m.bundle, m.bundle.Graphs.CPU, onnx.CPU)
	if err != nil {
		return nil, err
	}
	m.loaded.Store(&loaded)
	return loaded, nil
}

func (m *Model) useCPU(cfg config.Config) {
	m.info.Device = "cpu"
	m.info.Workers = cmp.Or(cfg.Workers, runtime.GOMAXPROCS(0))
	m.info.BatchTokens = cmp.Or(cfg.Batch.Tokens, cpuBatchTokens)
	m.info.BatchWait = cfg.Batch.Wait // a CPU gains nothing from a batch, so by default nothing waits for one
	m.info.longest = 0
	m.device = nil
}

func (m *Model) startCUDA(ctx context.Context, cfg config.Config) error {
	if !HasGPU() {
		return errors.New("no NVIDIA GPU is visible (there is no " + gpuDevices[0] + ")")
	}
	if m.bundle.Graphs.CUDA == "" {
		return errors.New("the bundle has no graph for CUDA")
	}
	if err := m.tokenizerLoad.Wait(); err != nil {
		return err
	}
	m.useGPU(cfg.Batch)
	return m.start(ctx, m.bundle.Graphs.CUDA, cfg.GPU)
}

func (m *Model) useGPU(batch config.Batch) {
	m.info.Device = "cuda"
	m.info.Workers = gpuWorkers
	m.info.BatchTokens = cmp.Or(batch.Tokens, gpuBatchTokens)
	m.info.BatchWait = cmp.Or(batch.Wait, gpuBatchWait)
	if m.bundle.Inputs.Mask+m.bundle.Inputs.CUDAMask == "" { // such a graph can't ignore padding
		return
	}
	m.info.longest = m.windowing.Size + m.tokenizer.Specials()
	m.device = func(ctx context.Context, batch []*Window, rows, length int) error {
		if m.bundle.Inputs.Sizes != "" { // the tokens are only embedded, so they can take one length
			return m.compute(ctx, batch, rows, length, m.info.longest)
		}
		return m.compute(ctx, batch, rows, length, length*max(1, m.bundle.Rows.Slots))
	}
}

// start loads a graph and runs it, so that a model which can't work fails now and not on a page.
func (m *Model) start(ctx context.Context, graph string, gpu int) error {
	loaded, err := openSession(m.bundle, graph, gpu)
	if err != nil {
		return err
	}
	if err := m.tokenizerLoad.Wait(); err != nil {
		return errors.Join(err, loaded.Close())
	}
	m.session = func() (session, error) { return loaded, nil }
	if err := m.firstRun(ctx); err != nil {
		return errors.Join(fmt.Errorf("%s failed its first run: %w", graph, err), loaded.Close())
	}
	m.loaded.Store(&loaded)
	return nil
}

func (m *Model) firstRun(ctx context.Context) error {
	page, err := m.Tokenize("a")
	if err != nil {
		return err
	}
	if slots := m.bundle.Rows.Slots; slots > 0 {
		blank := make([]int64, slots)
		page = m.pageOfRows(blank, blank, blank)
	}
	if err := m.Run(ctx, page.Windows); err != nil {
		return err
	}
	return m.warmUp(ctx, page.Windows)
}

// HasGPU reports whether an NVIDIA driver is visible to this process.
func HasGPU() bool {
	for _, path := range gpuDevices {
		if _, err := os.Stat(path); err == nil {
			return true
		}
	}
	return false
}

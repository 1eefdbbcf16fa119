package inference

import (
	"context"
	"encoding/binary"
	"os"
	"slices"
	"sync"
	"testing"

	"regstream/internal/onnx"
)

// Session is what a simulated GPU runs.
type Session = session

// SimulateGPU has models find a GPU until the test ends. open gives each bundle its graph on that GPU.
func SimulateGPU(tb testing.TB, open func(*onnx.Bundle) (Session, error)) {
	tb.Helper()
	devices, onCPU := gpuDevices, openSession
	tb.Cleanup(func() { gpuDevices, openSession = devices, onCPU })
	gpuDevices = []string{os.DevNull}
	openSession = func(b *onnx.Bundle, graph string, gpu int) (session, error) {
		if gpu == onnx.CPU {
			return onCPU(b, graph, gpu)
		}
		return open(b)
	}
}

// instant is a GPU that takes no time over a window that it has seen. The CPU graph computes a new one, alone.
type instant struct {
	*onnx.Session
	mutex   sync.Mutex
	known   map[string][]float32 // by a window's inputs
	outputs []float32
}

// Instant is for [SimulateGPU].
func Instant(b *onnx.Bundle) (Session, error) {
	cpu, err := b.OpenSession(b.Graphs.CPU, onnx.CPU)
	return &instant{Session: cpu, known: map[string][]float32{}}, err
}

func (g *instant) Run(ctx context.Context, feed onnx.Feed, use func([]float32)) error {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	size := feed.Rows * g.Width()
	g.outputs = slices.Grow(g.outputs[:0], feed.Batch*size)[:feed.Batch*size]
	var key []byte
	for row := range feed.Batch {
		alone := unpadded(feed, row)
		key = key[:0]
		for i, id := range alone.IDs {
			key = binary.LittleEndian.AppendUint64(key, uint64(id<<32|alone.Layout[i]<<16|alone.Cues[i]))
		}
		if g.known[string(key)] == nil {
			keep := func(logits []float32) { g.known[string(key)] = slices.Clone(logits) }
			if err := g.Session.Run(ctx, alone, keep); err != nil {
				return err
			}
		}
		copy(g.outputs[row*size:], g.known[string(key)])
	}
	use(g.outputs)
	return nil
}

// unpadded gives a row of a batch as a batch of its own.
func unpadded(feed onnx.Feed, row int) onnx.Feed {
	mask := feed.Mask[row*feed.Rows:][:feed.Rows]
	if end := slices.Index(mask, 0); end >= 0 {
		mask = mask[:end]
	}
	padded := len(feed.IDs) / feed.Batch
	cut := func(values []int64) []int64 { return values[row*padded:][:len(mask)*padded/feed.Rows] }
	return onnx.Feed{
		Batch: 1, Rows: len(mask), Mask: mask, IDs: cut(feed.IDs), Layout: cut(feed.Layout), Cues: cut(feed.Cues),
	}
}

package inference

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	ort "github.com/yalue/onnxruntime_go"
)

// session is one loaded graph. Any number of goroutines may run it at once.
type session struct {
	graph  *ort.DynamicAdvancedSession
	inputs inputNames
	width  int
	padID  int64
}

// newSession loads one of a bundle's graphs, on the CUDA provider or on the CPU.
func newSession(b *bundle, graph string, cuda bool) (_ *session, err error) {
	options, err := ort.NewSessionOptions()
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, options.Destroy()) }()
	// A window to a core beats one window on all cores. A memory pattern is planned and kept for each input shape,
	// and windows come in hundreds of lengths.
	if err := errors.Join(options.SetIntraOpNumThreads(1), options.SetInterOpNumThreads(1), options.SetMemPattern(false)); err != nil {
		return nil, err
	}
	if cuda {
		if err := useCUDA(options); err != nil {
			return nil, err
		}
	}
	s := &session{inputs: b.Inputs, width: b.width(), padID: b.PadID}
	names := slices.DeleteFunc(b.Inputs.list(), func(name string) bool { return name == "" })
	if s.graph, err = loadGraph(b, graph, names, options); err != nil {
		return nil, fmt.Errorf("%s: %w", graph, err)
	}
	return s, nil
}

func (n inputNames) list() []string { return []string{n.IDs, n.Mask, n.Layout, n.Types, n.Cues} }

func useCUDA(options *ort.SessionOptions) error {
	cuda, err := ort.NewCUDAProviderOptions()
	if err == nil {
		// Making the options succeeds without CUDA. Only appending them finds out.
		err = errors.Join(options.AppendExecutionProviderCUDA(cuda), cuda.Destroy())
	}
	if err != nil {
		return fmt.Errorf("the CUDA provider did not load (it needs `make build GPU=1`, CUDA 13 and cuDNN 9): %w", err)
	}
	return nil
}

func loadGraph(b *bundle, graph string, inputs []string, options *ort.SessionOptions) (_ *ort.DynamicAdvancedSession, err error) {
	dir, outputs := b.dir, []string{b.Output}
	if dir == "" && graph == b.Graphs.CPU {
		data, err := fs.ReadFile(b.files, graph)
		if err != nil {
			return nil, err
		}
		return ort.NewDynamicAdvancedSessionWithONNXData(data, inputs, outputs, options)
	}
	if dir == "" {
		// The CUDA graph's weights are external data inside the CPU graph's file, so both must be on disk.
		if dir, err = os.MkdirTemp("", "regstream-bundle-"); err != nil {
			return nil, err
		}
		defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
		if err := os.CopyFS(dir, b.files); err != nil {
			return nil, err
		}
	}
	return ort.NewDynamicAdvancedSession(filepath.Join(dir, graph), inputs, outputs, options)
}

// run computes windows as one batch, padded to the longest, and stores their logits in their pages.
func (s *session) run(ctx context.Context, windows []*Window) error {
	length := 0
	for _, w := range windows {
		length = max(length, w.Len())
	}
	size := len(windows) * length
	ids, mask, layout, types := slices.Repeat([]int64{s.padID}, size), make([]int64, size), make([]int64, size), make([]int64, size)
	for row, w := range windows {
		w.fill(ids[row*length:], mask[row*length:], layout[row*length:])
	}
	return s.feed(ctx, [][]int64{ids, mask, layout, types, types}, len(windows), length, func(logits []float32) {
		for row, w := range windows {
			w.keep(logits[row*length*s.width:], s.width)
		}
	})
}

// feed runs the graph on data, which is in the order of [inputNames.list], and lends use the logits. Each sequence of
// the batch must give so many rows of them.
func (s *session) feed(ctx context.Context, data [][]int64, batch, rows int, use func(logits []float32)) (err error) {
	var inputs []ort.Value
	outputs := []ort.Value{nil}
	defer func() {
		for _, value := range append(inputs, outputs...) {
			if value != nil {
				err = errors.Join(err, value.Destroy())
			}
		}
	}()
	names := s.inputs.list()
	for i, data := range data {
		if names[i] == "" {
			continue
		}
		tensor, err := ort.NewTensor(ort.NewShape(int64(batch), int64(len(data)/batch)), data)
		if err != nil {
			return err
		}
		inputs = append(inputs, tensor)
	}
	if err := s.compute(ctx, inputs, outputs); err != nil {
		return err
	}
	logits, ok := outputs[0].(*ort.Tensor[float32])
	if want := ort.NewShape(int64(batch), int64(rows), int64(s.width)); !ok || !logits.GetShape().Equals(want) {
		return fmt.Errorf("the graph gave logits of shape %v, but its labels call for float32 of shape %v", outputs[0].GetShape(), want)
	}
	use(logits.GetData())
	return nil
}

// compute runs the graph, and stops it part way if ctx ends.
func (s *session) compute(ctx context.Context, inputs, outputs []ort.Value) error {
	options, err := ort.NewRunOptions()
	if err != nil {
		return err
	}
	terminated := make(chan error, 1)
	stop := context.AfterFunc(ctx, func() { terminated <- options.Terminate() })
	err = s.graph.RunWithOptions(inputs, outputs, options)
	if !stop() {
		err = errors.Join(context.Cause(ctx), <-terminated)
	}
	return errors.Join(err, options.Destroy())
}

package inference

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"

	ort "github.com/yalue/onnxruntime_go"
)

// session is one loaded graph. Any number of goroutines may run it at once.
type session struct {
	graph   *ort.DynamicAdvancedSession
	inputs  inputNames
	width   int
	padID   int64
	proven  atomic.Bool
	buffers sync.Pool // of *buffers
}

// buffers are the memory of one run's tensors.
type buffers struct {
	inputs []int64
	logits []float32
}

// onCPU stands in the place of a GPU's number.
const onCPU = -1

// newSession loads one of a bundle's graphs, on the CUDA provider or on the CPU.
func newSession(b *bundle, graph string, gpu int) (_ *session, err error) {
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
	if gpu != onCPU {
		if err := useCUDA(options, gpu); err != nil {
			return nil, err
		}
	}
	s := &session{inputs: b.Inputs, width: b.width(), padID: b.PadID}
	s.buffers.New = func() any { return new(buffers) }
	names := slices.DeleteFunc(b.Inputs.list(), func(name string) bool { return name == "" })
	if s.graph, err = loadGraph(b, graph, names, options); err != nil {
		return nil, fmt.Errorf("%s: %w", graph, err)
	}
	return s, nil
}

func (n inputNames) list() []string {
	return []string{n.IDs, n.Mask, n.Layout, n.Types, n.Cues, n.Sizes, n.Vectors}
}

func useCUDA(options *ort.SessionOptions, gpu int) error {
	cuda, err := ort.NewCUDAProviderOptions()
	if err == nil {
		// Making the options succeeds without CUDA. Only appending them finds out.
		err = errors.Join(cuda.Update(map[string]string{"device_id": strconv.Itoa(gpu)}), options.AppendExecutionProviderCUDA(cuda), cuda.Destroy())
	}
	if err != nil {
		return fmt.Errorf("the CUDA provider did not load (it needs `make build GPU=1`, CUDA 13 and cuDNN 9): %w", err)
	}
	return nil
}

func loadGraph(b *bundle, graph string, inputs []string, options *ort.SessionOptions) (_ *ort.DynamicAdvancedSession, err error) {
	dir, outputs := b.dir, []string{b.Output}
	if (dir == "" && graph == b.Graphs.CPU) || b.Borrows != "" {
		data, err := fs.ReadFile(b.files, graph)
		if err == nil && b.Borrows != "" {
			data, err = withWords(data, b.Borrows)
		}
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

// run computes windows as one batch, padded to so many groups and tokens, and stores their logits in their pages.
func (s *session) run(ctx context.Context, windows []*Window, rows, length, tokens int) error {
	own, size, wide := s.buffers.Get().(*buffers), rows*length, rows*tokens
	defer s.buffers.Put(own)
	own.inputs, own.logits = slices.Grow(own.inputs[:0], 3*wide+2*size)[:3*wide+2*size], slices.Grow(own.logits[:0], size*s.width)[:size*s.width]
	clear(own.inputs)
	ids, layout, types := own.inputs[:wide], own.inputs[wide:2*wide], own.inputs[2*wide:3*wide]
	mask, sizes := own.inputs[3*wide:][:size], own.inputs[3*wide+size:]
	for i := range ids {
		ids[i] = s.padID
	}
	for row := range rows {
		// A row that only fills the shape repeats a window, since one with no token has no softmax.
		windows[min(row, len(windows)-1)].fill(ids[row*tokens:], layout[row*tokens:], mask[row*length:], sizes[row*length:])
	}
	return s.feed(ctx, [][]int64{ids, mask, layout, types, types, sizes}, rows, length, own.logits, func(logits []float32) {
		for row, w := range windows {
			w.keep(logits[row*length*s.width:], s.width)
		}
	})
}

// feed runs the graph on data, which is in the order of [inputNames.list], and lends use the logits. Each sequence of
// the batch must give so many rows of them. room holds them, once a first run has shown that they have that shape.
func (s *session) feed(ctx context.Context, data [][]int64, batch, rows int, room []float32, use func(logits []float32)) (err error) {
	var inputs []ort.Value
	defer func() {
		for _, value := range inputs {
			err = errors.Join(err, value.Destroy())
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
	return s.infer(ctx, inputs, batch, rows, room, use)
}

// infer is [session.feed] for inputs that are tensors already.
func (s *session) infer(ctx context.Context, inputs []ort.Value, batch, rows int, room []float32, use func(logits []float32)) (err error) {
	outputs := []ort.Value{nil}
	defer func() {
		if outputs[0] != nil {
			err = errors.Join(err, outputs[0].Destroy())
		}
	}()
	want := ort.NewShape(int64(batch), int64(rows), int64(s.width))
	if room != nil && s.proven.Load() {
		tensor, err := ort.NewTensor(want, room)
		if err != nil {
			return err
		}
		outputs[0] = tensor
	}
	if err := s.compute(ctx, inputs, outputs); err != nil {
		return err
	}
	logits, ok := outputs[0].(*ort.Tensor[float32])
	if !ok || !logits.GetShape().Equals(want) {
		return fmt.Errorf("the graph gave logits of shape %v, but its labels call for float32 of shape %v", outputs[0].GetShape(), want)
	}
	s.proven.Store(true)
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

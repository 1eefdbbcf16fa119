package onnx

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"

	ort "github.com/yalue/onnxruntime_go"
)

// CPU stands in the place of a GPU's number.
const CPU = -1

// OpenSession loads one of the bundle's graphs, on a GPU or on the CPU. The runtime must be loaded.
func (b *Bundle) OpenSession(graph string, gpu int) (_ *Session, err error) {
	options, err := ort.NewSessionOptions()
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, options.Destroy()) }()
	// A window to a core beats one window on all cores. A memory pattern is planned and kept for each input shape,
	// and windows come in hundreds of lengths.
	err = errors.Join(options.SetIntraOpNumThreads(1), options.SetInterOpNumThreads(1), options.SetMemPattern(false))
	if err != nil {
		return nil, err
	}
	if gpu == CPU && graph == b.Graphs.CPU && b.Graphs.IsFused {
		if err := options.SetGraphOptimizationLevel(ort.GraphOptimizationLevelDisableAll); err != nil {
			return nil, err
		}
	}
	if gpu != CPU {
		if err := useCUDA(options, gpu); err != nil {
			return nil, fmt.Errorf("the CUDA provider did not load (it needs `make build GPU=1`, CUDA 13 and cuDNN 9): %w", err)
		}
	}
	inputs := b.Inputs
	if graph == b.Graphs.CUDA {
		inputs.Mask = cmp.Or(inputs.Mask, inputs.CUDAMask)
	}
	loaded, err := b.loadGraph(graph, inputs.named(), options)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", graph, err)
	}
	session := &Session{graph: loaded, inputs: inputs, width: b.width()}
	session.outputs.New = func() any { return new([]float32) }
	return session, nil
}

func useCUDA(options *ort.SessionOptions, gpu int) (err error) {
	cuda, err := ort.NewCUDAProviderOptions()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, cuda.Destroy()) }()
	if err := cuda.Update(map[string]string{"device_id": strconv.Itoa(gpu)}); err != nil {
		return err
	}
	// Making the options succeeds without CUDA. Only appending them finds out.
	return options.AppendExecutionProviderCUDA(cuda)
}

func (b *Bundle) loadGraph(
	graph string, inputs []string, options *ort.SessionOptions,
) (_ *ort.DynamicAdvancedSession, err error) {
	outputs := []string{b.Output}
	embedded := b.dir == ""
	if (embedded && graph == b.Graphs.CPU) || b.Borrows != "" {
		data, err := b.readGraph(graph)
		if err != nil {
			return nil, err
		}
		return ort.NewDynamicAdvancedSessionWithONNXData(data, inputs, outputs, options)
	}
	dir := b.dir
	if embedded {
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

func (b *Bundle) readGraph(name string) ([]byte, error) {
	data, err := b.ReadFile(name)
	if err != nil || b.Borrows == "" {
		return data, err
	}
	return withWords(data, b.Borrows)
}

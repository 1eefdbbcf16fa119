package onnx

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	ort "github.com/yalue/onnxruntime_go"
)

// Session is one loaded graph. Any number of goroutines may run it at once.
type Session struct {
	native
	graph  *ort.DynamicAdvancedSession
	inputs InputNames
	width  int

	// Outputs go into reused memory, once a first run has shown that they have the shape that the manifest gives.
	shapeProven atomic.Bool
	outputs     sync.Pool // of *[]float32
}

// Feed is the inputs of one run. Each holds Batch sequences of one length. The graph gets those that it names.
type Feed struct {
	Batch int
	Rows  int // that the graph gives for each sequence

	IDs, Mask, Layout, Types, Cues, Sizes []int64
	Vectors                               []float32 // one for each row
}

// Width is how many numbers the graph gives for each row.
func (s *Session) Width() int { return s.width }

// Close frees the graph. It fails if a run is stuck.
func (s *Session) Close() error { return s.close(s.graph.Destroy) }

// Run runs the graph, and lends its output to use. It stops part way if ctx ends.
func (s *Session) Run(ctx context.Context, feed Feed, use func(output []float32)) error {
	return s.use(func() error {
		inputs, err := s.tensors(feed)
		if err == nil {
			err = s.run(ctx, inputs, ort.NewShape(int64(feed.Batch), int64(feed.Rows), int64(s.width)), use)
		}
		return errors.Join(err, destroy(inputs))
	})
}

// named lists the inputs that a graph takes, in the order of [Session.tensors].
func (n InputNames) named() []string {
	all := []string{n.IDs, n.Mask, n.Layout, n.Types, n.Cues, n.Sizes, n.Vectors}
	return slices.DeleteFunc(all, func(name string) bool { return name == "" })
}

// tensors gives those that it has made even if it fails, since each must be destroyed.
func (s *Session) tensors(feed Feed) ([]ort.Value, error) {
	var tensors []ort.Value
	batch := int64(feed.Batch)
	for _, input := range []struct {
		name string
		data []int64
	}{
		{s.inputs.IDs, feed.IDs}, {s.inputs.Mask, feed.Mask}, {s.inputs.Layout, feed.Layout},
		{s.inputs.Types, feed.Types}, {s.inputs.Cues, feed.Cues}, {s.inputs.Sizes, feed.Sizes},
	} {
		if input.name == "" {
			continue
		}
		tensor, err := ort.NewTensor(ort.NewShape(batch, int64(len(input.data))/batch), input.data)
		if err != nil {
			return tensors, fmt.Errorf("the input %s: %w", input.name, err)
		}
		tensors = append(tensors, tensor)
	}
	if s.inputs.Vectors == "" {
		return tensors, nil
	}
	dimensions := len(feed.Vectors) / (feed.Batch * feed.Rows)
	tensor, err := ort.NewTensor(ort.NewShape(batch, int64(feed.Rows), int64(dimensions)), feed.Vectors)
	if err != nil {
		return tensors, fmt.Errorf("the input %s: %w", s.inputs.Vectors, err)
	}
	return append(tensors, tensor), nil
}

func (s *Session) run(ctx context.Context, inputs []ort.Value, want ort.Shape, use func([]float32)) (err error) {
	outputs := []ort.Value{nil} // which the runtime allocates
	if s.shapeProven.Load() {
		memory := s.outputs.Get().(*[]float32)
		defer s.outputs.Put(memory)
		size := int(want.FlattenedSize())
		*memory = slices.Grow((*memory)[:0], size)[:size]
		tensor, err := ort.NewTensor(want, *memory)
		if err != nil {
			return err
		}
		outputs[0] = tensor
	}
	defer func() { err = errors.Join(err, destroy(outputs)) }()

	if err := s.compute(ctx, inputs, outputs); err != nil {
		return err
	}
	output, ok := outputs[0].(*ort.Tensor[float32])
	if !ok || !output.GetShape().Equals(want) {
		return fmt.Errorf("the graph gave logits of shape %v, but its labels call for float32 of shape %v",
			outputs[0].GetShape(), want)
	}
	s.shapeProven.Store(true)
	use(output.GetData())
	return nil
}

// compute needs options of its own for each run, because the flag that stops a run stays set.
func (s *Session) compute(ctx context.Context, inputs, outputs []ort.Value) error {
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

func destroy(values []ort.Value) (err error) {
	for _, value := range values {
		if value != nil {
			err = errors.Join(err, value.Destroy())
		}
	}
	return err
}

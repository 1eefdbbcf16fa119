package inference

import (
	"context"
	"fmt"
	"math/bits"
	"strings"
)

// A GPU chooses its kernels and plans its memory for each shape that it meets, so padded batches come in few: their
// length is a multiple of a step that grows with it, and their rows a power of two or as many as fit.
func lengthStep(length int) int { return min(max(8, 1<<bits.Len(uint(length-1))/16), 32) }

// Padded is the length that a window takes in a batch.
func (i Info) Padded(length int) int {
	if i.longest == 0 {
		return length
	}
	step := lengthStep(length)
	return min((length+step-1)/step*step, i.longest)
}

// shape gives the rows and the length in which so many windows run, the longest of which has so many tokens.
func (i Info) shape(windows, longest int) (rows, length int) {
	length = i.Padded(longest)
	return max(windows, min(1<<bits.Len(uint(windows-1)), i.BatchTokens/length)), length
}

// runPadded runs a batch at once. If the device runs out of memory it runs each half, and later batches are split too.
func (m *Model) runPadded(ctx context.Context, batch []*Window) error {
	longest := 0
	for _, w := range batch {
		longest = max(longest, w.Len())
	}
	rows, length := m.info.shape(len(batch), longest)
	if failed := m.tooMany.Load(); failed == 0 || int64(rows*length) < failed || len(batch) == 1 {
		err := m.device(ctx, batch, rows, length)
		if !isOutOfMemory(err) || len(batch) == 1 {
			return err
		}
		m.tooMany.Store(int64(rows * length))
		m.log.Warn("the device is out of memory, so batches of this size are halved from now on: lower batch.tokens", "tokens", rows*length)
	}
	if err := m.runPadded(ctx, batch[:len(batch)/2]); err != nil {
		return err
	}
	return m.runPadded(ctx, batch[len(batch)/2:])
}

// isOutOfMemory knows the words of ONNX Runtime's arena, of CUDA, and of cuBLAS and cuDNN.
func isOutOfMemory(err error) bool {
	if err == nil {
		return false
	}
	text := strings.ToLower(err.Error())
	return strings.Contains(text, "failed to allocate") || strings.Contains(text, "out of memory") || strings.Contains(text, "alloc_failed") ||
		strings.Contains(text, "is smaller than requested bytes")
}

// warmUp runs every shape once, from the largest, so that no page waits for a kernel to be chosen.
func (m *Model) warmUp(ctx context.Context) error {
	page, err := m.Tokenize("a")
	for length := m.info.longest; err == nil && length > 0; length = (length - 1) / lengthStep(length) * lengthStep(length) {
		for rows := max(m.info.BatchTokens/length, 1); err == nil && rows > 0; rows = 1 << bits.Len(uint(rows-1)) / 2 {
			if err = m.device(ctx, page.Windows, rows, length); isOutOfMemory(err) && rows > 1 {
				err = nil // a batch of this size will be halved when it comes
			} else if err != nil {
				err = fmt.Errorf("%d windows of %d tokens: %w", rows, length, err)
			}
		}
	}
	return err
}

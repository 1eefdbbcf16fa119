package inference

import (
	"context"
	"fmt"
	"math/bits"
	"slices"
	"strings"
)

// A GPU chooses its kernels and plans its memory for each shape that it meets, so padded batches come in few: their
// length is a multiple of a step that grows with it, and their rows a power of two or as many as fit.
func lengthStep(length int) int { return min(max(8, powerOfTwoFrom(length)/16), 32) }

// powerOfTwoFrom is the least power of two that is not under n.
func powerOfTwoFrom(n int) int { return 1 << bits.Len(uint(n-1)) }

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
	return max(windows, min(powerOfTwoFrom(windows), i.BatchTokens/length)), length
}

// runPadded runs a batch at once. If the device runs out of memory it runs each half, and later batches are split too.
func (m *Model) runPadded(ctx context.Context, batch []*Window) error {
	longest := 0
	for _, w := range batch {
		longest = max(longest, w.Len())
	}
	rows, length := m.info.shape(len(batch), longest)
	if len(batch) == 1 {
		return m.device(ctx, batch, rows, length)
	}
	tokens := int64(rows * length)
	if tooMany := m.tooMany.Load(); tooMany == 0 || tokens < tooMany {
		if err := m.device(ctx, batch, rows, length); !isOutOfMemory(err) {
			return err
		}
		m.tooMany.Store(tokens)
		m.log.Warn("the device is out of memory, so batches of this size are halved from now on: lower batch.tokens",
			"tokens", tokens)
	}
	if err := m.runPadded(ctx, batch[:len(batch)/2]); err != nil {
		return err
	}
	return m.runPadded(ctx, batch[len(batch)/2:])
}

// The words of ONNX Runtime's arena, of CUDA, and of cuBLAS and cuDNN.
var outOfMemoryWords = []string{
	"failed to allocate", "is smaller than requested bytes", "out of memory", "alloc_failed",
}

func isOutOfMemory(err error) bool {
	if err == nil {
		return false
	}
	message := strings.ToLower(err.Error())
	return slices.ContainsFunc(outOfMemoryWords, func(words string) bool { return strings.Contains(message, words) })
}

// warmUp runs every shape once, from the largest, so that no page waits for a kernel to be chosen.
func (m *Model) warmUp(ctx context.Context, windows []*Window) error {
	for length := m.info.longest; length > 0; length = nextShorter(length) {
		for rows := max(m.info.BatchTokens/length, 1); rows > 0; rows = powerOfTwoFrom(rows) / 2 {
			err := m.device(ctx, windows, rows, length)
			halvedLater := isOutOfMemory(err) && rows > 1
			if err != nil && !halvedLater {
				return fmt.Errorf("%d windows of %d tokens: %w", rows, length, err)
			}
		}
	}
	return nil
}

// nextShorter is the padded length below another.
func nextShorter(length int) int {
	step := lengthStep(length)
	return (length - 1) / step * step
}

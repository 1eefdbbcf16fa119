package index

import (
	"context"
	"fmt"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"
	"gonum.org/v1/gonum/blas/gonum"
)

// meaningShare is the encoder's part in the score of two provisions.
const meaningShare = 0.6

var blas gonum.Implementation

// embed gives each text a vector of length 1, or nil if the index has no encoder.
func (x *Index) embed(ctx context.Context, texts []string) ([][]float32, error) {
	meanings := make([][]float32, len(texts))
	if x.Encoder == nil {
		return meanings, nil
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, text := range texts {
		group.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			embedding, err := x.Encoder.Embed(ctx, text)
			if err != nil {
				return fmt.Errorf("the sentence encoder: %w", err)
			}
			meanings[i] = slices.Clone(embedding)
			if length := blas.Snrm2(len(embedding), embedding, 1); length > 0 {
				blas.Sscal(len(embedding), 1/length, meanings[i], 1)
			}
			return nil
		})
	}
	return meanings, group.Wait()
}

// blend says how alike two texts are, from 0 to 1, from how alike their words are and from their vectors.
func blend(byWords float64, a, b []float32) float64 {
	byWords = min(byWords, 1)
	if a == nil {
		return byWords
	}
	byMeaning := min(max(float64(blas.Sdot(len(a), a, 1, b, 1)), 0), 1)
	return meaningShare*byMeaning + (1-meaningShare)*byWords
}

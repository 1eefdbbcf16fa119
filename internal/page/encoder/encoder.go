// Package encoder gives texts their embeddings, for the risk ranker and for the identifiers that classify segments.
package encoder

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/sync/errgroup"

	"regstream/internal/onnx"
	"regstream/models"
)

// mostBytesPerToken spares the tokenizer the part of a long text that no window would hold.
const mostBytesPerToken = 16 * utf8.UTFMax

// Encoder is safe for concurrent use.
type Encoder struct{ *onnx.SmallModel }

// Open loads a bundle or a Hugging Face export, or the embedded encoder if dir is "". The runtime must be loaded.
func Open(ctx context.Context, dir string) (*Encoder, error) {
	bundle, err := onnx.OpenBundle(dir, models.Risks(), onnx.FeatureExtraction)
	if err != nil {
		return nil, err
	}
	if bundle.Dimensions == 0 {
		return nil, fmt.Errorf("%s has no dimensions, so it is another kind of model", onnx.ManifestFile)
	}
	bundle.Heads = nil // its rows are states
	model, err := bundle.OpenSmall()
	if err != nil {
		return nil, err
	}
	e := &Encoder{model}
	if _, err := e.Embed(ctx, "a"); err != nil {
		return nil, errors.Join(fmt.Errorf("%s failed its first run: %w", bundle.Graphs.CPU, err), e.Close())
	}
	return e, nil
}

// Embed gives the sum of the hidden states of as much of a text as one window holds.
func (e *Encoder) Embed(ctx context.Context, text string) ([]float32, error) {
	size := e.Windowing.Size
	text = text[:min(len(text), size*mostBytesPerToken)]
	encoding, err := e.Tokenizer.Encode(strings.ToValidUTF8(text, ""))
	if err != nil {
		return nil, err
	}
	read := min(len(encoding.IDs), size)
	prefix := e.Tokenizer.Prefix()
	ids := slices.Concat(prefix, encoding.IDs[:read], e.Tokenizer.Suffix())
	layout := make([]int64, len(ids))
	copy(layout[len(prefix):], encoding.Layout[:read])
	ones := slices.Repeat([]int64{1}, len(ids))
	zeros := make([]int64, len(ids))
	feed := onnx.Feed{
		Batch: 1, Rows: len(ids), IDs: ids, Layout: layout, Mask: ones, Sizes: ones, Types: zeros, Cues: zeros,
	}

	sum := make([]float32, e.Session.Width())
	err = e.Session.Run(ctx, feed, func(states []float32) {
		for state := range slices.Chunk(states, len(sum)) {
			for i, value := range state {
				sum[i] += value
			}
		}
	})
	return sum, err
}

// EmbedAll uses every core, and keeps the embeddings of a long list in the user's cache.
func (e *Encoder) EmbedAll(ctx context.Context, texts []string) ([][]float32, error) {
	return cached(e.Bundle, texts, func() ([][]float32, error) {
		embeddings := make([][]float32, len(texts))
		group, ctx := errgroup.WithContext(ctx)
		group.SetLimit(runtime.GOMAXPROCS(0))
		for i, text := range texts {
			group.Go(func() (err error) {
				embeddings[i], err = e.Embed(ctx, text)
				return err
			})
		}
		return embeddings, group.Wait()
	})
}

package search

import (
	"context"
	"crypto/sha256"
	"sync"

	"regstream/config"
	"regstream/internal/onnx"
	"regstream/internal/page/encoder"
)

// So many embeddings take about 30 MB.
const keptEmbeddings = 20_000

// Encoder is the embedded sentence encoder. It is loaded when it is first needed, since most searches do without.
type Encoder struct {
	runtime string

	mutex sync.Mutex
	model *encoder.Encoder
	known map[[sha256.Size]byte][]float32
}

// NewEncoder gives an Encoder, which must be closed after the index that uses it.
func NewEncoder(cfg config.Config) *Encoder {
	return &Encoder{runtime: cfg.ONNXRuntime, known: map[[sha256.Size]byte][]float32{}}
}

// Embed gives a vector that the caller must not change.
func (e *Encoder) Embed(ctx context.Context, text string) ([]float32, error) {
	key := sha256.Sum256([]byte(text))
	model, embedding, err := e.lookUp(ctx, key)
	if err != nil || embedding != nil {
		return embedding, err
	}
	if embedding, err = model.Embed(ctx, text); err != nil {
		return nil, err
	}
	e.mutex.Lock()
	defer e.mutex.Unlock()
	if len(e.known) >= keptEmbeddings {
		clear(e.known)
	}
	e.known[key] = embedding
	return embedding, nil
}

// lookUp gives the model, and the embedding if it is known.
func (e *Encoder) lookUp(ctx context.Context, key [sha256.Size]byte) (_ *encoder.Encoder, _ []float32, err error) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	if e.model == nil {
		if err := onnx.Load(e.runtime); err != nil {
			return nil, nil, err
		}
		e.model, err = encoder.Open(ctx, "")
	}
	return e.model, e.known[key], err
}

// Close frees the model. No call of Embed may be running.
func (e *Encoder) Close() error {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	if e.model == nil {
		return nil
	}
	return e.model.Close()
}

package onnx

import (
	"errors"
)

// SmallModel is a bundle's tokenizer and its graph on the CPU, for a model too small to gain from a batch or a GPU.
type SmallModel struct {
	Bundle    *Bundle
	Tokenizer *Tokenizer
	Session   *Session
	Windowing Windowing
}

// OpenSmall loads the bundle with its own window and overlap. The runtime must be loaded.
func (b *Bundle) OpenSmall() (*SmallModel, error) {
	tokenizer, err := b.OpenTokenizer()
	if err != nil {
		return nil, err
	}
	windowing, err := b.Windowing(tokenizer, 0, OwnOverlap)
	if err != nil {
		return nil, errors.Join(err, tokenizer.Close())
	}
	session, err := b.OpenSession(b.Graphs.CPU, CPU)
	if err != nil {
		return nil, errors.Join(err, tokenizer.Close())
	}
	return &SmallModel{b, tokenizer, session, windowing}, nil
}

// Digest is the bundle's.
func (m *SmallModel) Digest() Digest { return m.Bundle.Digest }

// Close frees the model.
func (m *SmallModel) Close() error { return errors.Join(m.Session.Close(), m.Tokenizer.Close()) }

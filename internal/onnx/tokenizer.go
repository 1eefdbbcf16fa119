package onnx

import (
	"fmt"

	"regstream/internal/text/chars"
	"regstream/internal/text/tagging"
)

// Tokenizer reads whole pages. It is safe for concurrent use.
type Tokenizer struct {
	native
	vocabulary *vocabulary
}

// Encoding is a text as a model reads it.
type Encoding struct {
	// IDs and Layout have an entry for every token that the model reads.
	IDs, Layout []int64
	// Tokens leaves out the tokens of white space alone, which byte-level tokenizers make.
	Tokens tagging.Tokens
	// Rows gives the place of each of IDs in Tokens, or -1.
	Rows []int
}

// OpenTokenizer loads the bundle's tokenizer.
func (b *Bundle) OpenTokenizer() (*Tokenizer, error) {
	definition, err := b.ReadFile(TokenizerFile)
	if err != nil {
		return nil, err
	}
	shared, err := openVocabulary(definition)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", TokenizerFile, err)
	}
	return &Tokenizer{vocabulary: shared}, nil
}

// Close frees the tokenizer. It fails if a call is stuck.
func (t *Tokenizer) Close() error { return t.close(t.vocabulary.release) }

// Prefix is the special tokens before a window.
func (t *Tokenizer) Prefix() []int64 { return t.vocabulary.prefix }

// Suffix is the special tokens after a window.
func (t *Tokenizer) Suffix() []int64 { return t.vocabulary.suffix }

// Specials is the number of special tokens in a window.
func (t *Tokenizer) Specials() int { return len(t.Prefix()) + len(t.Suffix()) }

// Encode tokenizes a text of any length, with no special tokens.
func (t *Tokenizer) Encode(text string) (Encoding, error) {
	cleaned, origin := chars.Clean(text)
	var tokens []token
	err := t.use(func() (err error) {
		tokens, err = t.vocabulary.encode(cleaned)
		return err
	})
	if err != nil {
		return Encoding{}, err
	}

	n := len(tokens)
	encoding := Encoding{IDs: make([]int64, n), Layout: make([]int64, n), Rows: make([]int, n)}
	visible := make([]span, 0, n)
	for i, token := range tokens {
		encoding.IDs[i] = token.id
		encoding.Rows[i] = -1
		if trimmed := token.trim(cleaned); trimmed.start < trimmed.end {
			encoding.Rows[i] = len(visible)
			visible = append(visible, trimmed)
		}
	}
	var layout []int64
	layout, encoding.Tokens = describe(cleaned, origin, visible)
	for i, row := range encoding.Rows {
		if row >= 0 {
			encoding.Layout[i] = layout[row]
			encoding.Tokens.ID[row] = encoding.IDs[i]
		}
	}
	return encoding, nil
}

// span is a range of bytes in a cleaned text.
type span struct{ start, end int }

// trim leaves out the white space at a span's ends.
func (s span) trim(cleaned string) span {
	for s.start < s.end && isSpace(cleaned[s.end-1]) {
		s.end--
	}
	for s.start < s.end && isSpace(cleaned[s.start]) {
		s.start++
	}
	return s
}

// isSpace knows all the white space that a cleaned text has.
func isSpace(b byte) bool { return b == ' ' || b == '\n' }

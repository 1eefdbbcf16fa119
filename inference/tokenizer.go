package inference

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/daulet/tokenizers"
)

// tokenizer reads whole pages. It is safe for concurrent use, until it is closed.
type tokenizer struct {
	inner          *tokenizers.Tokenizer
	prefix, suffix []int64 // the special tokens around a window
}

func newTokenizer(definition []byte) (*tokenizer, error) {
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(definition, &fields); err != nil {
		return nil, err
	}
	// Many files ask for these, and the library would then drop the rest of a page without a word.
	delete(fields, "truncation")
	delete(fields, "padding")
	definition, err := json.Marshal(fields)
	if err != nil {
		return nil, err
	}
	// The option makes a literal "[SEP]" in a page plain text.
	inner, err := tokenizers.FromBytes(definition, tokenizers.WithEncodeSpecialTokens())
	if err != nil {
		return nil, err
	}
	t := &tokenizer{inner: inner}
	sample, err := inner.EncodeWithOptionsErr("a", true, tokenizers.WithReturnSpecialTokensMask())
	first := slices.Index(sample.SpecialTokensMask, 0)
	if err != nil || first < 0 {
		return nil, errors.Join(errors.New("it cannot encode the letter a"), err, inner.Close())
	}
	for i, id := range sample.IDs {
		if i < first {
			t.prefix = append(t.prefix, int64(id))
		} else if sample.SpecialTokensMask[i] == 1 {
			t.suffix = append(t.suffix, int64(id))
		}
	}
	return t, nil
}

func (t *tokenizer) specials() int { return len(t.prefix) + len(t.suffix) }

// encode makes a page with no windows yet.
func (t *tokenizer) encode(text string) (*Page, error) {
	cleaned, origin := clean(text)
	var encoding tokenizers.Encoding
	if strings.Trim(cleaned, " \n") != "" {
		var err error
		if encoding, err = t.inner.EncodeWithOptionsErr(cleaned, false, tokenizers.WithReturnOffsets()); err != nil {
			return nil, fmt.Errorf("tokenize: %w", err)
		}
	}
	n := len(encoding.IDs)
	page := &Page{tokenizer: t, ids: make([]int64, n), layout: make([]int64, n), rows: make([]int, n)}
	spans := make([]span, 0, n)
	for i, offset := range encoding.Offsets {
		page.ids[i], page.rows[i] = int64(encoding.IDs[i]), -1
		piece := strings.TrimRight(cleaned[offset[0]:offset[1]], " \n")
		if end := int(offset[0]) + len(piece); piece != "" {
			page.rows[i] = len(spans)
			spans = append(spans, span{end - len(strings.TrimLeft(piece, " \n")), end})
		}
	}
	layout, tokens := describe(cleaned, origin, spans)
	page.Tokens = tokens
	for i, row := range page.rows {
		if row >= 0 {
			page.layout[i], tokens.ID[row] = layout[row], page.ids[i]
		}
	}
	return page, nil
}

package inference

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/daulet/tokenizers"
)

// tokenizer reads whole pages. It is safe for concurrent use, until it is closed.
type tokenizer struct {
	inner          *tokenizers.Tokenizer
	prefix, suffix []int64    // the special tokens around a window
	cache          *wordCache // nil unless it reads word by word

	key   [sha256.Size]byte
	users int
}

// loaded lets models share a tokenizer, as ours do, which saves its start-up and its memory.
var loaded = struct {
	sync.Mutex
	byKey map[[sha256.Size]byte]*tokenizer
}{byKey: map[[sha256.Size]byte]*tokenizer{}}

// openTokenizer takes the bytes of a tokenizer.json. Each call needs one of close.
func openTokenizer(definition []byte) (t *tokenizer, err error) {
	key := sha256.Sum256(definition)
	loaded.Lock()
	defer loaded.Unlock()
	if t = loaded.byKey[key]; t == nil {
		if t, err = newTokenizer(definition); err != nil {
			return nil, err
		}
		t.key, loaded.byKey[key] = key, t
	}
	t.users++
	return t, nil
}

func (t *tokenizer) close() error {
	loaded.Lock()
	defer loaded.Unlock()
	if t.users--; t.users > 0 {
		return nil
	}
	delete(loaded.byKey, t.key)
	return t.inner.Close()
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
	if readsWordByWord(fields) {
		t.cache = new(wordCache)
	}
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

// tokenize takes a cleaned text.
func (t *tokenizer) tokenize(text string) ([]token, error) {
	if strings.Trim(text, " \n") == "" {
		return nil, nil
	}
	encoding, err := t.inner.EncodeWithOptionsErr(text, false, tokenizers.WithReturnOffsets())
	if err != nil {
		return nil, fmt.Errorf("tokenize: %w", err)
	}
	tokens := make([]token, len(encoding.IDs))
	for i, offset := range encoding.Offsets {
		tokens[i] = token{int64(encoding.IDs[i]), span{int(offset[0]), int(offset[1])}}
	}
	return tokens, nil
}

// encode makes a page with no windows yet.
func (t *tokenizer) encode(text string) (_ *Page, err error) {
	cleaned, origin := clean(text)
	var all []token
	if t.cache != nil {
		all, err = t.cache.encode(cleaned, t.tokenize)
	} else {
		all, err = t.tokenize(cleaned)
	}
	if err != nil {
		return nil, err
	}
	n := len(all)
	page := &Page{tokenizer: t, ids: make([]int64, n), layout: make([]int64, n), rows: make([]int, n)}
	spans := make([]span, 0, n)
	for i, one := range all {
		page.ids[i], page.rows[i] = one.id, -1
		piece := strings.TrimRight(cleaned[one.start:one.end], " \n")
		if end := one.start + len(piece); piece != "" {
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

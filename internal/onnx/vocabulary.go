package onnx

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

// vocabulary is a loaded tokenizer.json. Models with the same file share one, which saves start-up time and memory.
type vocabulary struct {
	library        *tokenizers.Tokenizer
	prefix, suffix []int64    // the special tokens around a window
	cache          *wordCache // nil unless it reads word by word

	key   Digest
	users int
}

var vocabularies = struct {
	sync.Mutex
	byKey map[Digest]*vocabulary
}{byKey: map[Digest]*vocabulary{}}

// openVocabulary takes the bytes of a tokenizer.json. Each call needs one of release.
func openVocabulary(definition []byte) (*vocabulary, error) {
	key := sha256.Sum256(definition)
	vocabularies.Lock()
	defer vocabularies.Unlock()
	if vocabularies.byKey[key] == nil {
		loaded, err := loadVocabulary(definition)
		if err != nil {
			return nil, err
		}
		loaded.key = key
		vocabularies.byKey[key] = loaded
	}
	v := vocabularies.byKey[key]
	v.users++
	return v, nil
}

func (v *vocabulary) release() error {
	vocabularies.Lock()
	defer vocabularies.Unlock()
	v.users--
	if v.users > 0 {
		return nil
	}
	delete(vocabularies.byKey, v.key)
	return v.library.Close()
}

func loadVocabulary(definition []byte) (*vocabulary, error) {
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(definition, &fields); err != nil {
		return nil, err
	}
	definition, err := withoutLengths(definition, fields)
	if err != nil {
		return nil, err
	}
	// The option makes a literal "[SEP]" in a page plain text.
	library, err := tokenizers.FromBytes(definition, tokenizers.WithEncodeSpecialTokens())
	if err != nil {
		return nil, err
	}
	v := &vocabulary{library: library}
	if readsWordByWord(fields) {
		v.cache = new(wordCache)
	}
	if err := v.findSpecials(); err != nil {
		return nil, errors.Join(err, library.Close())
	}
	return v, nil
}

// withoutLengths leaves truncation and padding out of a file with these fields. Many files ask for them, and the
// library would then silently drop the rest of a page.
func withoutLengths(definition []byte, fields map[string]json.RawMessage) ([]byte, error) {
	if string(fields["truncation"]) == "null" && string(fields["padding"]) == "null" {
		return definition, nil
	}
	delete(fields, "truncation")
	delete(fields, "padding")
	return json.Marshal(fields)
}

// findSpecials sees what the tokenizer puts around a text of one letter.
func (v *vocabulary) findSpecials() error {
	sample, err := v.library.EncodeWithOptionsErr("a", true, tokenizers.WithReturnSpecialTokensMask())
	letter := slices.Index(sample.SpecialTokensMask, 0)
	if err != nil || letter < 0 {
		return errors.Join(errors.New("it cannot encode the letter a"), err)
	}
	for i, id := range sample.IDs {
		if i < letter {
			v.prefix = append(v.prefix, int64(id))
		} else if sample.SpecialTokensMask[i] == 1 {
			v.suffix = append(v.suffix, int64(id))
		}
	}
	return nil
}

func (v *vocabulary) encode(cleaned string) ([]token, error) {
	if v.cache != nil {
		return v.cache.encode(cleaned, v.tokenize)
	}
	return v.tokenize(cleaned)
}

// tokenize is encode without the cache.
func (v *vocabulary) tokenize(cleaned string) ([]token, error) {
	if strings.Trim(cleaned, " \n") == "" {
		return nil, nil
	}
	encoding, err := v.library.EncodeWithOptionsErr(cleaned, false, tokenizers.WithReturnOffsets())
	if err != nil {
		return nil, fmt.Errorf("tokenize: %w", err)
	}
	tokens := make([]token, len(encoding.IDs))
	for i, offset := range encoding.Offsets {
		tokens[i] = token{int64(encoding.IDs[i]), span{int(offset[0]), int(offset[1])}}
	}
	return tokens, nil
}

package onnx

import (
	"encoding/json"
	"slices"
	"strings"
	"sync"
)

// A cache holds so many words, of up to so many bytes: about 5 MB. When it is full it starts again.
const (
	cachedWords = 1 << 15
	cachedBytes = 32
)

// token is an id, and the bytes that it stands for.
type token struct {
	id int64
	span
}

// wordCache spares the tokenizer the words that it has already seen, which are most of a page.
type wordCache struct {
	mutex sync.RWMutex
	words map[string][]token
}

// readsWordByWord is true of a tokenizer, given as its file's fields, whose tokens for a word never depend on the next.
func readsWordByWord(fields map[string]json.RawMessage) bool {
	var normalizer, splitter struct{ Type string }
	type addedToken struct{ Special bool }
	var added []addedToken
	// A field that is missing, or has another form, leaves its value empty.
	_ = json.Unmarshal(fields["normalizer"], &normalizer)
	_ = json.Unmarshal(fields["pre_tokenizer"], &splitter)
	_ = json.Unmarshal(fields["added_tokens"], &added)
	onlySpecialsAdded := !slices.Contains(added, addedToken{Special: false})
	return normalizer.Type == "BertNormalizer" && splitter.Type == "BertPreTokenizer" && onlySpecialsAdded
}

// cachedWord is a word of a text, and what the cache has for it.
type cachedWord struct {
	span
	tokens []token // counted from the word's start
	known  bool
}

// encode gives what tokenize would for a cleaned text. It calls that once, with the words that are new.
func (c *wordCache) encode(text string, tokenize func(string) ([]token, error)) ([]token, error) {
	words, unknown := c.lookUp(text)
	fresh, err := tokenize(unknown)
	if err != nil {
		return nil, err
	}
	tokens := make([]token, 0, len(text)/4)
	at := 0 // where the next new word is in unknown
	for _, word := range words {
		if !word.known {
			end := at + word.end - word.start
			for len(fresh) > 0 && fresh[0].start < end {
				word.tokens = append(word.tokens, fresh[0].moved(-at))
				fresh = fresh[1:]
			}
			at = end + 1
			c.keep(text[word.start:word.end], word.tokens)
		}
		for _, t := range word.tokens {
			tokens = append(tokens, t.moved(word.start))
		}
	}
	return tokens, nil
}

func (t token) moved(by int) token { return token{t.id, span{t.start + by, t.end + by}} }

// lookUp gives a text's words, and those that the cache lacks, each with a space after it.
func (c *wordCache) lookUp(text string) ([]cachedWord, string) {
	words := make([]cachedWord, 0, len(text)/5)
	var unknown strings.Builder
	c.mutex.RLock()
	defer c.mutex.RUnlock()
	start := 0
	for i := 0; i <= len(text); i++ {
		if i < len(text) && !isSpace(text[i]) {
			continue
		}
		if i > start {
			tokens, known := c.words[text[start:i]]
			words = append(words, cachedWord{span{start, i}, tokens, known})
			if !known {
				unknown.WriteString(text[start:i] + " ")
			}
		}
		start = i + 1
	}
	return words, unknown.String()
}

func (c *wordCache) keep(word string, tokens []token) {
	if len(word) > cachedBytes {
		return
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.words == nil || len(c.words) == cachedWords {
		c.words = map[string][]token{}
	}
	c.words[strings.Clone(word)] = tokens
}

package onnx

import (
	"encoding/json"
	"slices"
	"strings"
	"sync"
)

const (
	cacheBytes    = 5 << 20 // a cache that is full starts again
	longestCached = 256     // in bytes: enough for a URL, or a row of dots in a table of contents

	entryBytes = 80 // what a word takes besides its letters and its tokens
	tokenBytes = 24
)

// token is an id, and the bytes that it stands for.
type token struct {
	id int64
	span
}

// wordCache spares the tokenizer the words that it has already seen, which are most of a page.
type wordCache struct {
	mutex sync.RWMutex
	words map[string][]token // counted from the word's start
	bytes int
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

// newWord is a word of a text that the cache lacks.
type newWord struct {
	span
	after int // how many tokens the known words before it have
}

// encode gives what tokenize would for a cleaned text. It calls that at most once, with the words that are new.
func (c *wordCache) encode(text string, tokenize func(string) ([]token, error)) ([]token, error) {
	known, words := c.lookUp(text)
	if len(words) == 0 {
		return known, nil
	}
	var unknown strings.Builder
	for _, word := range words {
		unknown.WriteString(text[word.start:word.end] + " ")
	}
	fresh, err := tokenize(unknown.String())
	if err != nil {
		return nil, err
	}
	tokens := make([]token, 0, len(known)+len(fresh))
	at, taken := 0, 0 // where the next word is in unknown, and how many of known are in tokens
	for _, word := range words {
		var own []token
		end := at + word.end - word.start
		for len(fresh) > 0 && fresh[0].start < end {
			own = append(own, fresh[0].moved(-at))
			fresh = fresh[1:]
		}
		at = end + 1
		c.keep(text[word.start:word.end], own)
		tokens = append(tokens, known[taken:word.after]...)
		tokens = appendMoved(tokens, own, word.start)
		taken = word.after
	}
	return append(tokens, known[taken:]...), nil
}

func (t token) moved(by int) token { return token{t.id, span{t.start + by, t.end + by}} }

func appendMoved(tokens, more []token, by int) []token {
	for _, t := range more {
		tokens = append(tokens, t.moved(by))
	}
	return tokens
}

// lookUp gives the tokens of a text's words that the cache has, and the other words.
func (c *wordCache) lookUp(text string) (known []token, words []newWord) {
	known = make([]token, 0, len(text)/4)
	c.mutex.RLock()
	defer c.mutex.RUnlock()
	for start := 0; start < len(text); start++ {
		end := start
		for end < len(text) && !isSpace(text[end]) {
			end++
		}
		if end == start {
			continue
		}
		if tokens, ok := c.words[text[start:end]]; ok {
			known = appendMoved(known, tokens, start)
		} else {
			words = append(words, newWord{span{start, end}, len(known)})
		}
		start = end
	}
	return known, words
}

func (c *wordCache) keep(word string, tokens []token) {
	if len(word) > longestCached {
		return
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.words == nil || c.bytes > cacheBytes {
		c.words = map[string][]token{}
		c.bytes = 0
	}
	c.words[strings.Clone(word)] = tokens
	c.bytes += entryBytes + len(word) + tokenBytes*cap(tokens)
}

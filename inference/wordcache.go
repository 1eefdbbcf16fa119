package inference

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
	var added []struct{ Special bool }
	_, _, _ = json.Unmarshal(fields["normalizer"], &normalizer), json.Unmarshal(fields["pre_tokenizer"], &splitter), json.Unmarshal(fields["added_tokens"], &added)
	return normalizer.Type == "BertNormalizer" && splitter.Type == "BertPreTokenizer" && !slices.Contains(added, struct{ Special bool }{false})
}

// encode gives what tokenize would for a cleaned text. It calls that once, with the words that are new.
func (c *wordCache) encode(text string, tokenize func(string) ([]token, error)) ([]token, error) {
	type word struct {
		span
		tokens []token // counted from its start
		known  bool
	}
	words := make([]word, 0, len(text)/5)
	var unknown strings.Builder
	c.mutex.RLock()
	for start, i := 0, 0; i <= len(text); i++ {
		if i < len(text) && text[i] != ' ' && text[i] != '\n' {
			continue
		}
		if i > start {
			tokens, known := c.words[text[start:i]]
			if words = append(words, word{span{start, i}, tokens, known}); !known {
				unknown.WriteString(text[start:i] + " ")
			}
		}
		start = i + 1
	}
	c.mutex.RUnlock()

	fresh, err := tokenize(unknown.String())
	if err != nil {
		return nil, err
	}
	tokens, at := make([]token, 0, len(text)/4), 0
	for _, w := range words {
		if !w.known {
			for ; len(fresh) > 0 && fresh[0].start < at+w.end-w.start; fresh = fresh[1:] {
				w.tokens = append(w.tokens, token{fresh[0].id, span{fresh[0].start - at, fresh[0].end - at}})
			}
			at += w.end - w.start + 1
			c.keep(text[w.start:w.end], w.tokens)
		}
		for _, t := range w.tokens {
			tokens = append(tokens, token{t.id, span{w.start + t.start, w.start + t.end}})
		}
	}
	return tokens, nil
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

// Package cache keeps what the models found in a text, so that a new version of a document costs only its changes.
package cache

import (
	"bytes"
	"context"
	"crypto/sha256"

	"github.com/jellydator/ttlcache/v3"

	"regstream/schemas"
)

// Content gives all of a page that the models and the annotators are shown. They get nothing else, so what they find
// holds for every page with the same content.
func Content(page *schemas.Page) *schemas.Page {
	return &schemas.Page{
		Text:     page.Text,
		Blocks:   page.Blocks,
		Metadata: schemas.Metadata{Title: page.Title, Language: page.Language, Jurisdiction: page.Jurisdiction},
	}
}

// Cache holds results for one set of models and settings, and drops the one that was used longest ago when it is full.
// It is safe for concurrent use. A nil Cache holds nothing.
type Cache struct {
	// A result is held as Avro, so that its size is known and no two callers share its slices.
	results *ttlcache.Cache[key, []byte]
	decoder schemas.Decoder
}

type key = [sha256.Size]byte

// entryBytes is what an entry takes besides its result.
const entryBytes = 320

// New returns a cache of so many bytes, or nil for 0.
func New(size int) *Cache {
	if size == 0 {
		return nil
	}
	cost := func(item ttlcache.CostItem[key, []byte]) uint64 { return uint64(entryBytes + cap(item.Value)) }
	return &Cache{results: ttlcache.New(ttlcache.WithMaxCost(uint64(size), cost))}
}

// Entry is the place of one result. The zero Entry holds nothing.
type Entry struct {
	cache *Cache
	key   key
}

// Entry gives the place for some [Content]. What Avro can't carry has none, and is worked on each time.
func (c *Cache) Entry(content *schemas.Page) Entry {
	if c == nil {
		return Entry{}
	}
	data, err := schemas.Encoder{}.Encode(content)
	if err != nil {
		return Entry{}
	}
	return Entry{c, sha256.Sum256(data)}
}

// Get gives a copy of the result, with no page in it, or nil if there is none.
func (e Entry) Get(ctx context.Context) *schemas.PageResult {
	if e.cache == nil {
		return nil
	}
	item := e.cache.results.Get(e.key)
	result := new(schemas.PageResult)
	if item == nil || e.cache.decoder.DecodeInto(ctx, item.Value(), result) != nil {
		return nil
	}
	return result
}

// Put keeps a result, without its page.
func (e Entry) Put(result schemas.PageResult) {
	if e.cache == nil {
		return
	}
	result.Page = schemas.Page{}
	data, err := schemas.Encoder{}.Encode(&result)
	if err == nil {
		e.cache.results.Set(e.key, bytes.Clone(data), ttlcache.NoTTL) // the copy has no spare capacity
	}
}

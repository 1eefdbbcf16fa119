package feed

import (
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"

	"regstream/internal/source"
	"regstream/internal/source/fetch"
)

// The state file has these buckets:
//
//	meta              "format" → stateFormat
//	feed:NAME         a key → a resource, as JSON
//	owners:PUBLISHER  a text's digest → the id that it was first published under
//	latest            an id → the digest of its last publication
//	confirmed         an id → that digest again, if the publication had replace
//	sheets            a style sheet's key → the day when it was last asked for, and the sheet as JSON
const stateFormat = "1"

// rootKey is the key of a feed's own URL. An item's key is "item:" and a name, and a linked document's "link:".
const rootKey = "root"

// resource is something that a feed leads to, and what we know of it.
type resource struct {
	entry
	Parent string    `json:"parent,omitempty"` // the key of what lists it
	Left   time.Time `json:"left,omitzero"`    // when that stopped listing it
	Moved  bool      `json:"moved,omitempty"`  // another resource has taken over its document

	Due      time.Time `json:"due,omitzero"`
	Failures int       `json:"failures,omitempty"`
	Paused   bool      `json:"paused,omitempty"` // Due is the server's wish

	// These are of the last download whose pages, if it had new ones, Kafka acknowledged.
	Validators fetch.Validators `json:"validators,omitzero"`
	Format     source.Format    `json:"format,omitempty"`
	Digest     string           `json:"digest,omitempty"`
	Sheets     source.SheetSet  `json:"sheets,omitzero"`
	ID         string           `json:"id,omitempty"`
	Copy       bool             `json:"copy,omitempty"` // ID is that of a document which was still listed elsewhere

	// Of the root alone.
	Rules      string    `json:"rules,omitempty"`
	Succeeded  time.Time `json:"succeeded,omitzero"`
	Unfinished bool      `json:"unfinished,omitempty"` // a later page of the feed failed
}

// State is what the feeds have seen. Only one process can have it open.
type State struct{ db *bbolt.DB }

// OpenState makes the file if it isn't there.
func OpenState(path string) (*State, error) {
	db, err := bbolt.Open(path, 0o600, &bbolt.Options{Timeout: time.Second})
	if errors.Is(err, bolterrors.ErrTimeout) {
		return nil, fmt.Errorf("%s is in use by another `regstream feed`", path)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot open the feed state %s (--state): %w", path, err)
	}
	s := &State{db}
	if format := s.get("meta", "format"); format != "" && format != stateFormat {
		err = fmt.Errorf("%s has format %s, from a later release; this one reads format %s", path, format, stateFormat)
	} else {
		err = s.put(change{"meta", "format", stateFormat})
	}
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return s, nil
}

// Close releases the file.
func (s *State) Close() error { return s.db.Close() }

func (s *State) get(bucket, key string) (value string) {
	_ = s.db.View(func(tx *bbolt.Tx) error { // which fails only once the file is closed
		if b := tx.Bucket([]byte(bucket)); b != nil {
			value = string(b.Get([]byte(key)))
		}
		return nil
	})
	return value
}

type change struct{ bucket, key, value string }

func saving(feed, key string, r *resource) change {
	value, _ := json.Marshal(r) // its times are in range, and it holds nothing else that could fail
	return change{"feed:" + feed, key, string(value)}
}

// put makes all the changes durable, or none.
func (s *State) put(changes ...change) error {
	err := s.db.Update(func(tx *bbolt.Tx) error {
		for _, c := range changes {
			bucket, err := tx.CreateBucketIfNotExists([]byte(c.bucket))
			if err != nil {
				return err
			}
			if err := bucket.Put([]byte(c.key), []byte(c.value)); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return fmt.Errorf("write the feed state: %w", err)
	}
	return nil
}

func (s *State) resources(feed string) (map[string]*resource, error) {
	all := map[string]*resource{rootKey: {}}
	return all, s.db.View(func(tx *bbolt.Tx) error {
		bucket := tx.Bucket([]byte("feed:" + feed))
		if bucket == nil {
			return nil
		}
		return bucket.ForEach(func(key, value []byte) error {
			all[string(key)] = new(resource)
			if err := json.Unmarshal(value, all[string(key)]); err != nil {
				return fmt.Errorf("the state of feed %s is damaged at %s: %w", feed, key, err)
			}
			return nil
		})
	})
}

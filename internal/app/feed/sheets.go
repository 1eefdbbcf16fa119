package feed

import (
	"encoding/json"
	"log/slog"
	"strings"
	"time"

	"go.etcd.io/bbolt"

	"regstream/internal/source"
)

const (
	sheetsBucket   = "sheets"
	sheetsKeptFor  = 90 * 24 * time.Hour // after they were last asked for
	mostSheetBytes = 64 << 20
)

// sheetStore keeps style sheets in the state.
type sheetStore struct {
	state *State
	log   *slog.Logger
	now   func() time.Time
}

func (s sheetStore) Sheet(key string) (sheet source.StoredSheet, isKnown bool) {
	_, value, _ := strings.Cut(s.state.get(sheetsBucket, key), " ")
	err := json.Unmarshal([]byte(value), &sheet)
	return sheet, err == nil
}

// PutSheet writes an unchanged sheet once a day at most. A failure costs only the copy.
func (s sheetStore) PutSheet(key string, sheet source.StoredSheet) {
	encoded, _ := json.Marshal(sheet) // it has only strings
	value := dayOf(s.now()) + " " + string(encoded)
	if s.state.get(sheetsBucket, key) == value {
		return
	}
	err := s.state.db.Update(func(tx *bbolt.Tx) error {
		bucket, err := tx.CreateBucketIfNotExists([]byte(sheetsBucket))
		if err != nil {
			return err
		}
		if err := bucket.Delete([]byte(key)); err != nil {
			return err
		}
		used, err := s.dropUnused(bucket)
		if err != nil || used+len(value) > mostSheetBytes {
			return err
		}
		return bucket.Put([]byte(key), []byte(value))
	})
	if err != nil {
		s.log.Warn("a style sheet could not be kept in the state", "error", err)
	}
}

// dropUnused gives the bytes that are left.
func (s sheetStore) dropUnused(bucket *bbolt.Bucket) (used int, _ error) {
	oldest := dayOf(s.now().Add(-sheetsKeptFor))
	var unused []string
	cursor := bucket.Cursor()
	for key, value := cursor.First(); key != nil; key, value = cursor.Next() {
		if string(value[:min(len(value), len(oldest))]) < oldest {
			unused = append(unused, string(key))
		} else {
			used += len(key) + len(value)
		}
	}
	for _, key := range unused {
		if err := bucket.Delete([]byte(key)); err != nil {
			return 0, err
		}
	}
	return used, nil
}

func dayOf(t time.Time) string { return t.UTC().Format(time.DateOnly) }

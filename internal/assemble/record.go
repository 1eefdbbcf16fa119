package assemble

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"time"

	"regstream/consumer"
	"regstream/internal/document/version"
	"regstream/schemas"
)

// stateFormat is the version of the state topic's records.
const stateFormat = 2

// formatWithClauses is the first whose snapshots have clauses.
const formatWithClauses = 2

// The kinds of record in the state topic that belong to a document.
const (
	kindPage       = "page" // a page result as it came, which waits for the rest of its version
	kindPlan       = "plan"
	kindSnapshot   = "text" // a piece of a snapshot
	kindCheckpoint = "head"
)

// The kinds that belong to a partition.
const (
	kindClaim   = "owner" // a process has become the partition's owner
	kindChecked = "seen"  // how far the compacted topics have been checked for late writes
	// kindPlacement is in the last partition that documents are placed in, and puts it in use. See events.Placement.
	kindPlacement = "placement"
)

// recordID names a document's record. No two have the same one, so no write can replace another, however late it lands.
type recordID struct {
	Epoch int64 `json:"epoch"` // the offset of its writer's claim
	Count int64 `json:"count"`
}

func (id recordID) compare(other recordID) int {
	return cmp.Or(cmp.Compare(id.Epoch, other.Epoch), cmp.Compare(id.Count, other.Count))
}

// recordKey is the key of a record in the state topic. A partition's record has only a kind.
type recordKey struct {
	kind       string
	id         recordID
	documentID string
}

func (k recordKey) encode() []byte {
	if k.documentID == "" {
		return []byte(k.kind)
	}
	return fmt.Appendf(nil, "%s/%d.%d/%s", k.kind, k.id.Epoch, k.id.Count, k.documentID)
}

func parseKey(data []byte) (recordKey, error) {
	parts := strings.SplitN(string(data), "/", 3)
	key := recordKey{kind: parts[0]}
	if len(parts) == 3 {
		key.documentID = parts[2]
		_, err := fmt.Sscanf(parts[1], "%d.%d", &key.id.Epoch, &key.id.Count)
		return key, err
	}
	if key.kind != kindClaim && key.kind != kindChecked && key.kind != kindPlacement {
		return key, fmt.Errorf("the key %.60q is not ours", data)
	}
	return key, nil
}

// pageHeader describes a stored page in a header of its record, so that a restore need not decode pages.
type pageHeader struct {
	version.Page
	Replay bool      `json:"replay,omitempty"` // a step had used this record of the pages topic, or a later one
	Model  string    `json:"model"`
	Time   time.Time `json:"time"` // of the page result's record
	Trace  string    `json:"trace,omitempty"`

	Redriven *version.Arrival `json:"redriven,omitempty"` // see redrivenAs
	// Misdated is the timestamp of the page's record, if that was in the future. Time then takes its place in the order.
	Misdated time.Time `json:"misdated,omitzero"`
}

// plan is the decision to close a version. It fixes all that the result depends on, so whoever carries it out writes
// the same events.
type plan struct {
	Step    int64            `json:"step"`
	Version version.Identity `json:"edition"`
	Older   bool             `json:"older,omitempty"` // than the current version, so it is held
	Mixed   bool             `json:"mixed,omitempty"` // of two publications, so it is held
	Pages   []recordID       `json:"pages"`
	Time    time.Time        `json:"time"`
	Trace   string           `json:"trace,omitempty"`
}

// checkpoint is a document after a step. A step that changes nothing, or whose version is held, makes no revision.
type checkpoint struct {
	Step      int64    `json:"step"`
	Plan      recordID `json:"plan"`
	Revision  int64    `json:"revision"`
	EventStep int64    `json:"announced,omitempty"` // the step that wrote the last Document event
	// Version is the current one, with the arrival of its first page and the latest date that any version has had.
	Version      version.Identity `json:"edition"`
	Used         watermarks       `json:"used,omitempty"`
	PageCount    int              `json:"count"`
	MissingPages []int            `json:"missing,omitempty"`
	Undercounted bool             `json:"undercounted,omitempty"` // it has a page past its count
	Model        string           `json:"model"`                  // "" if its pages had several
	Snapshot     []recordID       `json:"text"`                   // its pieces, in order
	Format       int              `json:"format,omitempty"`       // of the snapshot, or 0 in format 1
}

// claim is the value of a kindClaim record.
type claim struct {
	Format int `json:"format"`
}

func header(r consumer.Record, name string) []byte {
	for _, h := range r.Headers {
		if h.Key == name {
			return h.Value
		}
	}
	return nil
}

func numberHeader(name string, n int64) schemas.Header {
	return schemas.Header{Key: name, Value: strconv.AppendInt(nil, n, 10)}
}

// headerNumber is 0 if the record has no such header.
func headerNumber(r consumer.Record, name string) int64 {
	n, _ := strconv.ParseInt(string(header(r, name)), 10, 64)
	return n
}

func mustJSON(value any) []byte {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err) // the types are ours, and a page's times have been through a codec
	}
	return data
}

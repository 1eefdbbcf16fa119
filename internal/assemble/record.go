package assemble

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"regstream/consumer"
	"regstream/schemas"
)

// stateFormat is the version of the state topic's records.
const stateFormat = 1

// The kinds of record in the state topic. The first four belong to a document.
const (
	kindPage  = "page"  // a page result as it came, which waits for the rest of its version
	kindPlan  = "plan"  // the decision to make a revision of some pages
	kindText  = "text"  // a piece of a snapshot
	kindHead  = "head"  // the marker that a plan is carried out
	kindOwner = "owner" // a claim to the partition
	kindSeen  = "seen"  // how far the compacted outputs have been checked
)

// stamp names a record. No two have the same one, so no write can replace another, however late it lands.
type stamp struct {
	Epoch int64 `json:"epoch"` // the offset of its writer's claim
	Count int64 `json:"count"`
}

func (s stamp) compare(o stamp) int {
	return cmp.Or(cmp.Compare(s.Epoch, o.Epoch), cmp.Compare(s.Count, o.Count))
}

// address is a record's key.
type address struct {
	kind string
	stamp
	document string
}

func (a address) key() []byte {
	if a.document == "" {
		return []byte(a.kind)
	}
	return fmt.Appendf(nil, "%s/%d.%d/%s", a.kind, a.Epoch, a.Count, a.document)
}

func parseAddress(key []byte) (a address, err error) {
	parts := strings.SplitN(string(key), "/", 3)
	if a.kind = parts[0]; len(parts) == 3 {
		a.document = parts[2]
		_, err = fmt.Sscanf(parts[1], "%d.%d", &a.Epoch, &a.Count)
	} else if a.kind != kindOwner && a.kind != kindSeen {
		err = fmt.Errorf("the key %.60q is not ours", key)
	}
	return a, err
}

// edition tells a version from others, and places it among them.
type edition struct {
	Name        string    `json:"name"` // its publication_id, or else its version
	PublishedAt time.Time `json:"published_at,omitzero"`
	ObservedAt  time.Time `json:"observed_at,omitzero"`
	// Where it was in the pages topic, if that is known. A duplicate has its original's place.
	Partition *int   `json:"partition,omitempty"`
	Offset    *int64 `json:"offset,omitempty"`
}

func editionOf(r *schemas.PageResult) edition {
	e := edition{"version " + r.Version, r.PublishedAt, r.ObservedAt, r.SourcePartition, r.SourceOffset}
	if r.PublicationID != "" {
		e.Name = "publication " + r.PublicationID
	}
	return e
}

// compare is 0 where nothing says which came first.
func (e edition) compare(o edition) int {
	for _, times := range [][2]time.Time{{e.PublishedAt, o.PublishedAt}, {e.ObservedAt, o.ObservedAt}} {
		if order := times[0].Compare(times[1]); order != 0 && !times[0].IsZero() && !times[1].IsZero() {
			return order
		}
	}
	return e.compareArrival(o)
}

func (e edition) compareArrival(o edition) int {
	if e.Offset == nil || o.Offset == nil || e.Partition == nil || o.Partition == nil || *e.Partition != *o.Partition {
		return 0
	}
	return cmp.Compare(*e.Offset, *o.Offset)
}

// pageNote is the header of a page's record, so that a restore need not decode pages.
type pageNote struct {
	Edition    edition   `json:"edition"`
	Number     int       `json:"number"`
	Count      int       `json:"count"`
	Unreadable bool      `json:"unreadable,omitempty"`
	Model      string    `json:"model"`
	Time       time.Time `json:"time"` // of the page result's record
	Trace      string    `json:"trace,omitempty"`
}

// plan fixes all that a revision depends on, so whoever carries it out writes the same events.
type plan struct {
	Step    int64     `json:"step"`
	Edition edition   `json:"edition"`
	Through *int64    `json:"through,omitempty"` // the last of its pages' offsets in the pages topic
	Older   bool      `json:"older,omitempty"`   // than the head, so its pages are only to be dropped
	Pages   []stamp   `json:"pages"`
	Time    time.Time `json:"time"`
	Trace   string    `json:"trace,omitempty"`
}

// head is a document as of a step. A step that changes nothing makes no revision.
type head struct {
	Step     int64   `json:"step"`
	Plan     stamp   `json:"plan"`
	Revision int64   `json:"revision"`
	Edition  edition `json:"edition"`           // with the place of its first page, and the latest dates that any version has had
	Through  *int64  `json:"through,omitempty"` // the last offset in the pages topic of any page that a step has used
	Count    int     `json:"count"`
	Missing  []int   `json:"missing,omitempty"`
	Model    string  `json:"model"` // "" if its pages had several
	Text     []stamp `json:"text"`
}

type ownership struct {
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

func mustJSON(value any) []byte {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err) // the types are ours, and a page's times have been through a codec
	}
	return data
}

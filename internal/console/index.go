package console

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"regstream/consumer"
	"regstream/schemas"
)

// What the index holds at most.
const (
	mostDocuments = 5000
	mostRuns      = 16 // of a document in a topic
	mostLetters   = 100
	textRunes     = 400 // of a title or a message
)

// index is all that the console remembers of the topics.
type index struct {
	mutex      sync.Mutex
	capacity   int
	quiet      time.Duration // after which pages that made no revision were an old version, or a repeat
	documents  map[string]*entry
	dropped    bool // some documents are no longer listed
	read       map[place]int64
	letters    []letter // the newest first
	pace       pace
	unreadable unreadable
	groups     []groupLag
	problem    string // why Kafka can't be read
}

type place struct {
	topic     string
	partition int
}

// entry is a row of the list of documents, and where the document's records are.
type entry struct {
	ID        string    `json:"id"`
	Title     string    `json:"title"`
	Publisher string    `json:"publisher"`
	Updated   time.Time `json:"updated"`
	// State is the latest revision's, or "arriving" while pages come that none has yet.
	State      string `json:"state"`
	Revision   int64  `json:"revision"`
	Pages      int    `json:"pages"`
	Provisions int    `json:"provisions"`
	Changes    int    `json:"changes"`

	paged, published, revised time.Time
	last                      mark   // of the last page
	arriving, current         string // the versions of the last page and of the revision
	runs                      map[string]runs
}

type mark struct {
	partition int
	offset    int64
}

type letter struct {
	Time       time.Time `json:"time"`
	DocumentID string    `json:"document_id"`
	Reason     string    `json:"reason"`
	Message    string    `json:"message"`
}

// unreadable counts the records that are no event of ours.
type unreadable struct {
	Count int    `json:"count"`
	Last  string `json:"last"`
}

// runs are ascending ranges of offsets, without their ends.
type runs [][2]int64

// with covers one more offset. Past mostRuns, it joins the two that are nearest.
func (r runs) with(offset int64) runs {
	if n := len(r); n > 0 && offset <= r[n-1][1] {
		r[n-1][1] = max(r[n-1][1], offset+1)
		return r
	}
	if r = append(r, [2]int64{offset, offset + 1}); len(r) <= mostRuns {
		return r
	}
	nearest := 1
	for i := 2; i < len(r); i++ {
		if r[i][0]-r[i-1][1] < r[nearest][0]-r[nearest-1][1] {
			nearest = i
		}
	}
	r[nearest-1][1] = r[nearest][1]
	return slices.Delete(r, nearest, nearest+1)
}

func newIndex(capacity int, quiet time.Duration) *index {
	return &index{capacity: capacity, quiet: quiet, documents: map[string]*entry{}, read: map[place]int64{}}
}

func clip(text string) string { return fmt.Sprintf("%.*s", textRunes, text) }

func versionOf(publication string, m schemas.Metadata) string {
	return clip(cmp.Or(publication, m.Version))
}

// add takes a record and its event, which is nil for a tombstone or with an error.
func (x *index) add(r consumer.Record, event schemas.Event, err error) {
	x.mutex.Lock()
	defer x.mutex.Unlock()
	if r.Offset < x.read[place{r.Topic, r.Partition}] { // the topic was made anew, so nothing that is known holds
		x.documents, x.read, x.dropped = map[string]*entry{}, map[place]int64{}, true
	}
	x.read[place{r.Topic, r.Partition}] = r.Offset + 1
	if err != nil {
		x.unreadable = unreadable{x.unreadable.Count + 1, clip(fmt.Sprintf("%s partition %d offset %d: %v", r.Topic, r.Partition, r.Offset, err))}
		return
	}
	switch event := event.(type) {
	case *schemas.PageResult:
		x.pace.add(r.Time, event.ObservedAt)
		e := x.entry(event.DocumentID, r)
		if e.paged.IsZero() || !event.PublishedAt.Before(e.published) || event.PublishedAt.IsZero() {
			e.paged, e.published, e.arriving, e.last = r.Time, event.PublishedAt, versionOf(event.PublicationID, event.Metadata), mark{r.Partition, r.Offset}
		}
		if e.Revision == 0 {
			e.Title, e.Publisher, e.Pages = clip(event.Title), clip(event.Publisher), max(e.Pages, event.PageNumber)
		}
	case *schemas.Document:
		if e := x.entry(event.DocumentID, r); event.Revision >= e.Revision || event.AssembledAt.After(e.revised) {
			e.Title, e.Publisher, e.State = cmp.Or(clip(event.Title), e.Title), cmp.Or(clip(event.Publisher), e.Publisher), event.State
			e.Revision, e.Pages, e.Provisions, e.Changes = event.Revision, event.PageCount, event.Provisions, event.Changes
			e.revised, e.current = event.AssembledAt, versionOf(event.PublicationID, event.Metadata)
		}
	case *schemas.Provision:
		x.entry(event.DocumentID, r)
	case *schemas.Change:
		x.entry(event.DocumentID, r)
	case *schemas.DeadLetter:
		x.letters = append(x.letters, letter{r.Time, clip(event.DocumentID), clip(event.Reason), clip(event.Message)})
		slices.SortStableFunc(x.letters, func(a, b letter) int { return b.Time.Compare(a.Time) })
		x.letters = x.letters[:min(len(x.letters), mostLetters)]
	}
}

// entry notes that a record is a document's. When the index is full, the oldest tenth makes room.
func (x *index) entry(id string, r consumer.Record) *entry {
	e := x.documents[id]
	if e == nil {
		if len(x.documents) >= x.capacity {
			for _, old := range x.newestFirst()[x.capacity*9/10:] {
				delete(x.documents, old.ID)
			}
			x.dropped = true
		}
		e = &entry{ID: id, runs: map[string]runs{}}
		x.documents[id] = e
	}
	if e.runs[r.Topic] = e.runs[r.Topic].with(r.Offset); r.Time.After(e.Updated) {
		e.Updated = r.Time
	}
	return e
}

func (x *index) newestFirst() []*entry {
	return slices.SortedFunc(maps.Values(x.documents), func(a, b *entry) int { return cmp.Or(b.Updated.Compare(a.Updated), cmp.Compare(a.ID, b.ID)) })
}

// waiting reports whether pages have come that may yet make a revision.
func (x *index) waiting(e *entry, now time.Time) bool {
	unread := len(x.groups) > 1 && x.groups[1].committed[e.last.partition] <= e.last.offset
	return e.arriving != e.current && e.paged.After(e.revised) && (unread || now.Sub(e.paged) < x.quiet)
}

// where gives the offsets of a partition at which a document may have records: those that are known, and those that
// have not been read yet.
func (x *index) where(id string, p place, end int64) runs {
	x.mutex.Lock()
	defer x.mutex.Unlock()
	var known runs
	if e := x.documents[id]; e != nil {
		known = slices.Clone(e.runs[p.topic])
	}
	return append(known, [2]int64{x.read[p], end})
}

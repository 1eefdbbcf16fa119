package status

import (
	"maps"
	"slices"
	"time"

	"regstream/internal/app/publish"
	"regstream/schemas"
)

// answer is a Document event, and the pages that it answers.
type answer struct {
	*schemas.Document
	firstPage int64 // offsets in the pages topic
	lastPage  int64
	repeated  bool // the pages made no revision
}

// documentAnswers is what the service has said of one document since the watch began.
type documentAnswers struct {
	publications []*publication
	events       []answer
	unwritten    map[int64][]Letter // by revision: the letters for its events that were too large
}

// publication is one that is being waited for.
type publication struct {
	publish.Publication
	document *documentAnswers
	pending  map[int]int64 // the offsets of its pages that have no dead letter, by page number
	letters  []Letter
}

func (d *documentAnswers) watch(sent publish.Publication) *publication {
	p := &publication{Publication: sent, document: d, pending: maps.Clone(sent.Offsets)}
	d.publications = append(d.publications, p)
	return p
}

// refuse gives a dead letter to the publication whose page has an offset, if there is one.
func (d *documentAnswers) refuse(offset int64, letter *schemas.DeadLetter, at time.Time) {
	for _, p := range d.publications {
		for number, own := range p.pending {
			if own == offset {
				delete(p.pending, number)
				p.letters = addLetter(p.letters, letter, at)
			}
		}
	}
}

// pendingOffset gives the offset of the first page with a number that has no dead letter, or -1.
func (d *documentAnswers) pendingOffset(number int) int64 {
	for _, p := range d.publications {
		if offset, ok := p.pending[number]; ok {
			return offset
		}
	}
	return -1
}

// wasAcknowledged reports whether one of the publications has a page at an offset.
func (d *documentAnswers) wasAcknowledged(offset int64) bool {
	return slices.ContainsFunc(d.publications, func(p *publication) bool {
		return slices.Contains(slices.Collect(maps.Values(p.Offsets)), offset)
	})
}

func (p *publication) outcome() Outcome {
	o := Outcome{DocumentID: p.DocumentID, DeadLetters: append([]Letter{}, p.letters...)}
	if len(p.pending) == 0 {
		o.Done = true
		return o
	}
	last := slices.Max(slices.Collect(maps.Values(p.pending)))
	i := slices.IndexFunc(p.document.events, func(event answer) bool {
		return event.firstPage <= last && last <= event.lastPage && p.isNamedBy(event)
	})
	if i < 0 {
		return o
	}
	event := p.document.events[i]
	o.Done = true
	o.Held = event.Held
	if event.Revision > 0 {
		o.Document = event.Document
	}
	if o.Held == nil {
		o.Unchanged = event.repeated && !p.madeByRetriedWrite(event.Revision)
		o.Unreadable = p.isAllMissingFrom(event.Document)
		o.DeadLetters = append(o.DeadLetters, p.document.unwritten[event.Revision]...)
	}
	return o
}

// isNamedBy tells the publication's event from that of another whose pages came among its own.
func (p *publication) isNamedBy(event answer) bool {
	if event.Held != nil {
		return p.hasName(event.Held.PublicationID, event.Held.Version)
	}
	if event.State == schemas.StateWithdrawn { // which has the version of the text that it withdraws
		return event.PublicationID == p.PublicationID
	}
	return p.hasName(event.PublicationID, event.Version)
}

func (p *publication) hasName(publicationID, version string) bool {
	return publicationID == p.PublicationID && (publicationID != "" || version == p.Version)
}

// madeByRetriedWrite reports whether a revision came from a copy of the pages whose acknowledgement was lost. The copy
// that was acknowledged then changes nothing, but the publication has.
func (p *publication) madeByRetriedWrite(revision int64) bool {
	return p.PublicationID != "" && slices.ContainsFunc(p.document.events, func(event answer) bool {
		made := event.Revision == revision && !event.repeated
		return made && p.isNamedBy(event) && !p.document.wasAcknowledged(event.lastPage)
	})
}

func (p *publication) isAllMissingFrom(d *schemas.Document) bool {
	for number := range p.pending {
		if !slices.Contains(d.MissingPages, number) {
			return false
		}
	}
	return true
}

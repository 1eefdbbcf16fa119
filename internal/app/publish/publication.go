package publish

import (
	"slices"

	"regstream/internal/document/version"
	"regstream/schemas"
)

// Publication is the acknowledged pages of one version of a document. A version that is sent twice is two of them.
type Publication struct {
	DocumentID    string
	PublicationID string
	Version       string
	Offsets       map[int]int64 // in the pages topic, by page number

	identity version.Identity
}

// publications sorts pages as they are acknowledged.
type publications struct {
	all        []Publication
	byDocument map[string][]int // indexes in all
}

// add reports whether the page is its document's first.
func (p *publications) add(r record) (first bool) {
	page := r.page
	identity := version.Of(&schemas.PageResult{Page: *page})
	others := p.byDocument[page.DocumentID]
	if latest := p.latestOf(others, identity); latest != nil {
		if _, isRepeat := latest.Offsets[page.PageNumber]; !isRepeat {
			latest.Offsets[page.PageNumber] = *r.Offset
			return false
		}
	}
	if p.byDocument == nil {
		p.byDocument = map[string][]int{}
	}
	p.byDocument[page.DocumentID] = append(others, len(p.all))
	p.all = append(p.all, Publication{
		DocumentID:    page.DocumentID,
		PublicationID: page.PublicationID,
		Version:       page.Version,
		Offsets:       map[int]int64{page.PageNumber: *r.Offset},
		identity:      identity,
	})
	return others == nil
}

// latestOf gives the last of some publications that is of a version, or nil.
func (p *publications) latestOf(indexes []int, identity version.Identity) *Publication {
	for _, i := range slices.Backward(indexes) {
		if p.all[i].identity.Same(identity) {
			return &p.all[i]
		}
	}
	return nil
}

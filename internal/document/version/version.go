// Package version says which version of a document a page belongs to, and which of two versions is the later. The
// document tier, extract, diff and the console all go by it.
package version

import (
	"cmp"
	"strings"
	"time"

	"regstream/schemas"
)

// MostAhead is how far in the future a date may be, which allows for time zones and an embargo overnight. A later one
// is a typing error.
const MostAhead = 48 * time.Hour

const (
	day = 24 * time.Hour
	// The inhabited time zones run from 14 hours ahead of UTC to 11 hours behind it.
	zonesAhead  = 14 * time.Hour
	zonesBehind = 11 * time.Hour
	// clockSlack is how far observed_at may be after its record's timestamp, which is rounded.
	clockSlack = time.Second
)

// A version's name starts with one of these.
const (
	publicationPrefix = "publication "
	versionPrefix     = "version "
)

// Identity tells a version from the others of its document, and places it among them. Its JSON is stored.
type Identity struct {
	Name        string    `json:"name"` // "publication ID", or else "version NAME"
	PublishedAt time.Time `json:"published_at,omitzero"`
	ObservedAt  time.Time `json:"observed_at,omitzero"`
	Arrival
}

// Arrival is a page's record in the pages topic, as far as that is known. A replay has the same one.
type Arrival struct {
	Partition *int      `json:"partition,omitempty"`
	Offset    *int64    `json:"offset,omitempty"`
	Time      time.Time `json:"arrived_at,omitzero"`
}

// Of gives the identity of a page's version.
func Of(page *schemas.PageResult) Identity {
	id := Identity{
		Name:        name(page.PublicationID, page.Version),
		PublishedAt: page.PublishedAt,
		ObservedAt:  page.ObservedAt,
		Arrival:     arrivalOf(page),
	}
	return id.AsOf(page.SourceTime)
}

func arrivalOf(page *schemas.PageResult) Arrival {
	if page.SourcePartition == nil || page.SourceOffset == nil {
		return Arrival{Time: page.SourceTime}
	}
	return Arrival{Partition: page.SourcePartition, Offset: page.SourceOffset, Time: page.SourceTime}
}

// OfRevision gives the identity of the version that a revision was made from.
func OfRevision(d *schemas.Document) Identity {
	id := Identity{Name: name(d.PublicationID, d.Version), PublishedAt: d.PublishedAt, ObservedAt: d.ObservedAt}
	return id.AsOf(d.AssembledAt)
}

func name(publicationID, version string) string {
	if publicationID != "" {
		return publicationPrefix + publicationID
	}
	return versionPrefix + version
}

// AsOf leaves out the dates that could not be true at a time, since they would block later versions. A publication may
// be dated a little ahead, but it can't have been observed in the future. The zero time leaves out none.
func (v Identity) AsOf(now time.Time) Identity {
	if now.IsZero() {
		return v
	}
	if v.PublishedAt.Sub(now) > MostAhead {
		v.PublishedAt = time.Time{}
	}
	if v.ObservedAt.Sub(now) > clockSlack {
		v.ObservedAt = time.Time{}
	}
	return v
}

// Unnamed reports whether the publisher gave neither a publication_id nor a version.
func (v Identity) Unnamed() bool { return v.Name == versionPrefix }

// HasPublicationID reports whether the name is of one publication. Any other name may be used for several.
func (v Identity) HasPublicationID() bool { return strings.HasPrefix(v.Name, publicationPrefix) }

// Same reports whether two pages are of one version: they have one name, or have none and are not dated on different
// days.
func (v Identity) Same(other Identity) bool {
	if v.Name != other.Name {
		return false
	}
	return !v.Unnamed() || v.datesAgree(other)
}

// datesAgree is false if two versions were published on different days.
func (v Identity) datesAgree(other Identity) bool {
	sameDay := v.PublishedAt.Truncate(day).Equal(other.PublishedAt.Truncate(day))
	return sameDay || v.ComparePublished(other) == 0
}

// CompareDates orders two versions by published_at and then observed_at, each where both have one. It is 0 where
// those don't say.
func (v Identity) CompareDates(other Identity) int {
	return cmp.Or(v.ComparePublished(other), compareKnown(v.ObservedAt, other.ObservedAt))
}

// ComparePublished is CompareDates by published_at alone. A date with no time is neither before nor after a time that
// is on its day in some time zone, since a page does not say which zone its publisher is in.
func (v Identity) ComparePublished(other Identity) int {
	a, b := v.PublishedAt, other.PublishedAt
	if isOnDate(a, b) || isOnDate(b, a) {
		return 0
	}
	return compareKnown(a, b)
}

// Compare orders two records by their offsets within a partition, and else by their timestamps: a document moves to
// another partition when some are added. It is 0 where nothing says which came first.
func (a Arrival) Compare(other Arrival) int {
	if a.SamePartition(other) {
		return cmp.Compare(*a.Offset, *other.Offset)
	}
	return compareKnown(a.Time, other.Time)
}

// SamePartition reports whether two records are known to be in one partition.
func (a Arrival) SamePartition(other Arrival) bool {
	return a.Partition != nil && other.Partition != nil && *a.Partition == *other.Partition
}

func compareKnown(a, b time.Time) int {
	if a.IsZero() || b.IsZero() {
		return 0
	}
	return a.Compare(b)
}

// isOnDate reports whether a moment has a time, a date has none, and the moment is on that date somewhere.
func isOnDate(moment, date time.Time) bool {
	if isDateOnly(moment) || !isDateOnly(date) {
		return false
	}
	sinceMidnight := moment.Sub(date)
	return sinceMidnight >= -zonesAhead && sinceMidnight < day+zonesBehind
}

// isDateOnly takes midnight in UTC for a date with no time, which is how one is read.
func isDateOnly(t time.Time) bool { return t.Equal(t.Truncate(day)) }

package version

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"

	"regstream/schemas"
)

// Page is what the rules need to know of a page, without its text. Its JSON is stored.
type Page struct {
	Version Identity `json:"edition"`
	Number  int      `json:"number"`
	Count   int      `json:"count"`           // of its version's pages, or 0
	Text    string   `json:"text,omitempty"`  // a hash
	Dates   string   `json:"dates,omitempty"` // a hash of published_at and observed_at, as they were sent
}

// Describe gives a result's Page.
func Describe(result *schemas.PageResult) Page {
	page := Page{
		Version: Of(result),
		Number:  result.PageNumber,
		Count:   result.PageCount,
		Text:    hash(result.Text),
		Dates:   hash(fmt.Sprint(result.PublishedAt.UTC(), result.ObservedAt.UTC())),
	}
	if result.Withdrawn {
		page.Count = 1
	}
	return page
}

func hash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:8])
}

// Version is the pages that have come of one version.
type Version struct {
	// Identity is that of its first page, with the date of the first that has one.
	Identity
	Pages   []Page // in the order that they came
	Indexes []int  // of each among the pages that were grouped

	count int // the last page_count that a page gave
}

// Group sorts a document's pages, in the order that they came, into versions, in the order that they began. With no
// publication_id, two publications may have one name. Their page counts or their dates may still tell them apart.
func Group(pages []Page) []*Version {
	var all []*Version
	byName := map[string][]*Version{}
	for i, page := range pages {
		name := page.Version.Name
		v := lastThatFits(byName[name], page)
		if v == nil {
			v = &Version{Identity: page.Version}
			all = append(all, v)
			byName[name] = append(byName[name], v)
		}
		v.add(page, i)
	}
	var split []*Version
	for _, v := range all {
		split = append(split, v.splitByDates()...)
	}
	slices.SortFunc(split, func(a, b *Version) int { return a.Indexes[0] - b.Indexes[0] })
	return split
}

// lastThatFits takes the versions that have the page's name. It gives nil if the page is of none of them.
func lastThatFits(versions []*Version, page Page) *Version {
	for _, v := range slices.Backward(versions) {
		if v.HasPublicationID() || (v.datesAgree(page.Version) && countsAgree(v.count, page.Count)) {
			return v
		}
	}
	return nil
}

func countsAgree(a, b int) bool { return a == b || a == 0 || b == 0 }

func (v *Version) add(page Page, index int) {
	v.Pages = append(v.Pages, page)
	v.Indexes = append(v.Indexes, index)
	if page.Count > 0 {
		v.count = page.Count
	}
	date := v.PublishedAt
	if page.Version.Compare(v.Arrival) < 0 {
		v.Identity = page.Version
	}
	if v.PublishedAt.IsZero() {
		v.PublishedAt = date
	}
	if v.PublishedAt.IsZero() {
		v.PublishedAt = page.Version.PublishedAt
	}
}

// splitByDates gives a version for each set of pages that have exactly the same dates, if each set has a first page.
// Otherwise the publisher dates its pages one by one, and they stay together.
func (v *Version) splitByDates() []*Version {
	if !v.datesVary() {
		return []*Version{v}
	}
	var parts []*Version
	byDates := map[string]*Version{}
	for i, page := range v.Pages {
		if byDates[page.Dates] == nil {
			byDates[page.Dates] = &Version{Identity: page.Version}
			parts = append(parts, byDates[page.Dates])
		}
		byDates[page.Dates].add(page, v.Indexes[i])
	}
	for _, part := range parts {
		if !part.HasFirstPage() {
			return []*Version{v}
		}
	}
	return parts
}

// datesVary reports whether the pages have no publication_id, and not all the same dates.
func (v *Version) datesVary() bool {
	differs := func(page Page) bool { return page.Dates != v.Pages[0].Dates }
	// A page that was stored with no hash says nothing.
	return !v.HasPublicationID() && v.Pages[0].Dates != "" && slices.ContainsFunc(v.Pages, differs)
}

// HasFirstPage reports whether page 1 has come.
func (v *Version) HasFirstPage() bool {
	return slices.ContainsFunc(v.Pages, func(page Page) bool { return page.Number == 1 })
}

// Latest is the page that was published last.
func (v *Version) Latest() Page {
	latest := v.Pages[0]
	for _, page := range v.Pages {
		if page.Version.Compare(latest.Version.Arrival) >= 0 {
			latest = page
		}
	}
	return latest
}

// Numbers gives the numbers of the pages that have come, but for those of an earlier text of another length.
func (v *Version) Numbers() map[int]bool {
	count := v.Latest().Count
	numbers := map[int]bool{}
	for _, page := range v.Pages {
		if countsAgree(page.Count, count) {
			numbers[page.Number] = true
		}
	}
	return numbers
}

// Whole reports whether every page has come.
func (v *Version) Whole() bool {
	count := v.Latest().Count
	numbers := v.Numbers()
	for n := 1; n <= count; n++ {
		if !numbers[n] {
			return false
		}
	}
	return count > 0
}

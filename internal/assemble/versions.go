package assemble

import (
	"slices"
	"time"
)

// wants is false for a duplicate of a page that a step has used. A page of a version that is waiting is always wanted.
func (d *account) wants(p pageNote) bool {
	h := d.head()
	if h.Step == 0 || slices.ContainsFunc(d.pages, func(e entry[pageNote]) bool {
		return e.value.Edition.Name == p.Edition.Name && e.value.Edition.Name != h.Edition.Name
	}) {
		return true
	}
	last := h.Edition
	last.Offset = h.Through
	if known := p.Edition.Offset != nil && h.Through != nil && last.Partition != nil && *p.Edition.Partition == *last.Partition && p.Edition.compareArrival(last) <= 0; !known {
		return true
	}
	// A page of the current version may come late, or from a new model.
	return p.Edition.Name == h.Edition.Name && (p.Model != h.Model || h.Count == 0 || slices.Contains(h.Missing, p.Number))
}

// version is the waiting pages of one edition.
type version struct {
	edition // of its first page
	pages   []entry[pageNote]
}

// versions gives them in the order that they began to come.
func (d *account) versions() (all []*version) {
	byName := map[string]*version{}
	for _, p := range d.pages {
		v := byName[p.value.Edition.Name]
		if v == nil {
			v = &version{edition: p.value.Edition}
			byName[v.Name], all = v, append(all, v)
		}
		if v.pages = append(v.pages, p); p.value.Edition.compareArrival(v.edition) < 0 {
			v.edition = p.value.Edition
		}
	}
	return all
}

// whole reports whether the version need wait for nothing: all its pages have come, or all that the head lacks of it.
// A few corrected pages must wait, since the rest of a new text may follow.
func (v *version) whole(h head) bool {
	latest, have := v.pages[0].value, map[int]pageNote{}
	for _, p := range v.pages {
		if p.value.Edition.compareArrival(latest.Edition) >= 0 {
			latest = p.value
		}
		if other, ok := have[p.value.Number]; !ok || p.value.Edition.compareArrival(other.Edition) >= 0 {
			have[p.value.Number] = p.value
		}
	}
	readable := func(n int) bool { p, ok := have[n]; return ok && !p.Unreadable }
	if v.Name == h.Edition.Name && latest.Count == h.Count && h.Count > 0 && len(h.Missing) == len(have) {
		if !slices.ContainsFunc(h.Missing, func(n int) bool { return !readable(n) }) {
			return true
		}
	}
	for n := 1; n <= latest.Count; n++ {
		if !readable(n) {
			return false
		}
	}
	return latest.Count > 0
}

// last is the time of the record of the page that came last.
func (v *version) last() time.Time { return v.pages[len(v.pages)-1].value.Time }

func (v *version) plan(h head) plan {
	p := plan{Step: h.Step + 1, Edition: v.edition, Time: time.Now().UTC().Truncate(time.Microsecond), Trace: v.pages[len(v.pages)-1].value.Trace}
	if v.Name == h.Edition.Name { // a correction has its version's place
		p.Edition.Partition, p.Edition.Offset = h.Edition.Partition, h.Edition.Offset
	}
	p.Older = h.Step > 0 && v.Name != h.Edition.Name && v.compare(h.Edition) < 0
	for _, page := range v.pages {
		if offset := page.value.Edition.Offset; offset != nil && (p.Through == nil || *offset > *p.Through) {
			p.Through = offset
		}
		p.Pages = append(p.Pages, page.stamp)
	}
	return p
}

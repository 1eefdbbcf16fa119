package assemble

import (
	"slices"
	"time"
)

// wants is false for a page of an older version, and for a duplicate of one that the head has.
func (h head) wants(p pageNote) bool {
	switch {
	case h.Step == 0:
		return true
	case p.Edition.Name != h.Edition.Name:
		return p.Edition.compare(h.Edition) >= 0
	}
	known := p.Edition.Offset != nil && h.Edition.Offset != nil && *p.Edition.Partition == *h.Edition.Partition && *p.Edition.Offset <= *h.Edition.Offset
	if older := p.Edition.compare(h.Edition) < 0; older && p.Edition.compareArrival(h.Edition) > 0 {
		return false // it has the head's name, but an earlier date
	}
	return !known || p.Model != h.Model || h.Count == 0 || slices.Contains(h.Missing, p.Number)
}

// version is the waiting pages of one edition.
type version struct {
	edition // of its last page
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
		if v.pages = append(v.pages, p); p.value.Edition.compareArrival(v.edition) >= 0 {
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
	for _, page := range v.pages {
		p.Pages = append(p.Pages, page.stamp)
	}
	return p
}

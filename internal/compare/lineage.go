package compare

import (
	"cmp"
	"slices"
)

// lineage pairs old and new provisions one to one, so that ids can be handed down. It gives each new unit's ancestor and
// each old one's heir, or -1.
func (a *alignment) lineage() (ancestors, heirs []int) {
	ancestors, heirs = slices.Repeat([]int{-1}, len(a.now.units)), slices.Repeat([]int{-1}, len(a.old.units))
	type link struct{ old, now, weight int }
	var links []link
	for unit, u := range a.now.units {
		if u.Provision == nil {
			continue
		}
		body, common := a.now.body(unit), map[int]int{}
		for _, partner := range a.now.match[body.from:body.to] {
			if partner >= 0 {
				common[int(a.old.tokens[partner].unit)]++
			}
		}
		for old, n := range common {
			named := a.now.name(unit) != "" && a.now.name(unit) == a.old.name(old)
			if a.old.units[old].Provision == nil || (!named && 3*n < min(body.len(), a.old.body(old).len())) {
				continue
			}
			// Of a provision that is now two, the one that starts as it did is its heir.
			if first := a.old.match[a.old.body(old).from]; named || (first >= 0 && int(a.now.tokens[first].unit) == unit) {
				n *= 4
			}
			links = append(links, link{old, unit, n})
		}
	}
	slices.SortFunc(links, func(x, y link) int { return cmp.Or(y.weight-x.weight, x.now-y.now, x.old-y.old) })
	for _, l := range links {
		if ancestors[l.now] < 0 && heirs[l.old] < 0 {
			ancestors[l.now], heirs[l.old] = l.old, l.now
		}
	}

	// A provision that is written anew under the same citation is amended.
	gone := map[string][]int{}
	for unit := range a.old.units {
		if body := a.old.body(unit); a.old.name(unit) != "" && heirs[unit] < 0 && 2*a.old.matched(body) < body.len() {
			gone[a.old.name(unit)] = append(gone[a.old.name(unit)], unit)
		}
	}
	for unit := range a.now.units {
		body, olds := a.now.body(unit), gone[a.now.name(unit)]
		if len(olds) == 1 && ancestors[unit] < 0 && 2*a.now.matched(body) < body.len() && a.now.units[unit].Lead > 0 == (a.old.units[olds[0]].Lead > 0) {
			ancestors[unit], heirs[olds[0]] = olds[0], unit
			delete(gone, a.now.name(unit))
		}
	}
	return ancestors, heirs
}

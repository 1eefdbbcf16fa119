package document

import (
	"slices"
	"strings"

	"regstream/internal/outline"
	"regstream/schemas"
)

// A reference to a long article is linked to this many of its provisions at most.
const mostLinks = 100

// Link fills in the provisions that references point at. The provisions have their ids.
func (v *Version) Link() {
	exactly, under := map[string][]string{}, map[string][]string{}
	for _, u := range v.Units {
		if path := u.Numbers(); u.Provision != nil && len(path) > 0 {
			exactly[key(u.Annex, path)] = append(exactly[key(u.Annex, path)], u.Provision.ID)
			for n := range path {
				under[key(u.Annex, path[:n+1])] = append(under[key(u.Annex, path[:n+1])], u.Provision.ID)
			}
		}
	}
	// find gives a unit's provisions, or else the one that has it as an item.
	find := func(annex string, path []string, least int) []string {
		ids := under[key(annex, path)]
		for n := len(path) - 1; ids == nil && n >= least; n-- {
			if holders := exactly[key(annex, path[:n])]; holders != nil {
				ids = holders[:1]
			}
		}
		return ids
	}
	for _, u := range v.Units {
		if u.Provision == nil {
			continue
		}
		for i := range u.Provision.References {
			link := &u.Provision.References[i]
			link.ProvisionIDs = nil
			for _, target := range link.Targets {
				for _, id := range resolve(u.Place, link.Reference, target, find) {
					if len(link.ProvisionIDs) < mostLinks && !slices.Contains(link.ProvisionIDs, id) {
						link.ProvisionIDs = append(link.ProvisionIDs, id)
					}
				}
			}
		}
	}
}

func key(annex string, path []string) string {
	return strings.ToLower(annex) + "/" + strings.Join(path, "/")
}

var (
	sections    = []string{"article", "section", "regulation", "rule", "recommendation", "principle", "guideline"}
	subdivision = []string{"", "subsection", "paragraph", "subparagraph", "clause", "subclause", "point", "item", "subregulation", "subrule"}
)

func resolve(from outline.Place, r schemas.Reference, target string, find func(annex string, path []string, least int) []string) []string {
	if r.Instrument != "" || strings.Contains(target, " to ") || (!slices.Contains(sections, r.Unit) && !slices.Contains(subdivision, r.Unit)) {
		return nil
	}
	annex, outer, unit := "", []string(nil), r.Unit
	for within := strings.Fields(r.Within); len(within) >= 2; within = within[2:] {
		switch {
		case outline.IsAnnex(within[0]):
			annex = within[0] + " " + within[1]
		case slices.Contains(sections, within[0]) || slices.Contains(subdivision, within[0]):
			if outer == nil {
				unit = within[0]
			}
			outer = append(outer, outline.Split(within[1])...)
		}
	}
	path := slices.Concat(outer, outline.Split(target))
	if len(path) == 0 {
		return nil
	}
	whole := outer == nil && !strings.HasPrefix(target, "(") && (len(path) > 1 || strings.Contains(target, "."))
	if own := from.Numbers(); annex == "" && !slices.Contains(sections, unit) && !whole {
		// "Paragraph 2" is first of all one of the same article.
		for n := len(own); n >= 1; n-- {
			if ids := find(from.Annex, slices.Concat(own[:n], path), n+1); ids != nil {
				return ids
			}
		}
		if (strings.HasPrefix(target, "(") && outer == nil) || strings.HasPrefix(from.Section, "Article") {
			return nil
		}
	}
	if ids := find(from.Annex, path, 1); annex == "" && ids != nil && unit != "article" {
		return ids
	} else if unit == "section" && strings.HasPrefix(from.Section, "Article") {
		return nil // there, a section is a division
	}
	return find(annex, path, 1)
}

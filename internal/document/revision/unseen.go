package revision

import (
	"slices"
	"strings"

	"regstream/internal/document"
	"regstream/internal/document/compare"
	"regstream/internal/document/tree"
	"regstream/schemas"
)

// fillGaps gives a version with the old text that could stand on its missing pages, and its alignment with the old one.
// That text stays in its place, to be compared with those pages when they come.
func fillGaps(old, read *document.Version) (*document.Version, *compare.Alignment) {
	alignment := compare.Align(old, read)
	if read.Lacks == 0 || len(old.Clauses) == 0 {
		return read, alignment
	}
	f := &filler{old: old, read: read, alignment: alignment, places: map[int]int{}}
	unseen := alignment.Unseen()
	for clause := range len(read.Clauses) + 1 {
		for _, kept := range unseen.Clauses[clause] {
			f.addUnseen(kept)
		}
		if clause < len(read.Clauses) {
			f.addRead(clause, unseen)
		}
	}
	filled := *read
	filled.Clauses = f.clauses
	filled.KeepFurniture(old)
	return &filled, compare.Align(old, &filled)
}

type filler struct {
	old, read *document.Version
	alignment *compare.Alignment

	clauses    []document.Clause
	readPlaces []int       // of each read clause among them
	places     map[int]int // and of each old clause or its heir
}

// parentOf gives the place of an old clause's parent, or of the nearest clause above it that is still there.
func (f *filler) parentOf(old int) int {
	for above := f.old.Clauses[old].Parent; above != tree.NoParent; above = f.old.Clauses[above].Parent {
		if place, ok := f.places[above]; ok {
			return place
		}
	}
	return tree.NoParent
}

func (f *filler) addUnseen(old int) {
	c := f.old.Clauses[old]
	c.Parent = f.parentOf(old)
	c.ProvisionID = ""
	c.Unseen = true
	c.MissingBefore = 0
	if len(f.clauses) > 0 {
		c.MissingBefore = f.clauses[len(f.clauses)-1].MissingBefore
	}
	f.places[old] = len(f.clauses)
	f.clauses = append(f.clauses, c)
}

func (f *filler) addRead(clause int, unseen compare.Unseen) {
	c := f.read.Clauses[clause]
	if c.Parent != tree.NoParent {
		c.Parent = f.readPlaces[c.Parent]
	}
	if tail, ok := unseen.Tails[clause]; ok {
		c.Text = strings.TrimSpace(strings.TrimSpace(c.Text[:len(c.Text)-tail.Replaces]) + " " + tail.Text)
		f.markCut(&c, tail.Clause)
	}
	if head, ok := unseen.Heads[clause]; ok {
		was := &f.old.Clauses[head.Clause]
		c.Text = head.Text + c.Text[min(head.Replaces, len(c.Text)):]
		c.Lead = 0
		if strings.HasPrefix(c.Text, was.Text[:was.Lead]) {
			c.Role, c.Number, c.Name, c.Lead = was.Role, was.Number, was.Name, was.Lead
		}
		f.markCut(&c, head.Clause)
	}
	if old := f.alignment.Ancestor(clause); old != compare.None {
		// The numbers above it may be on a missing page.
		if was := &f.old.Clauses[old]; c.MissingBefore > 0 && !c.Certain && c.Name == was.Name {
			c.Citation, c.Parent = was.Citation, f.parentOf(old)
		}
		f.places[old] = len(f.clauses)
	}
	f.readPlaces = append(f.readPlaces, len(f.clauses))
	f.clauses = append(f.clauses, c)
}

// markCut gives a clause the parts that its old state had on missing pages.
func (f *filler) markCut(c *document.Clause, old int) {
	c.Cut = true
	c.Parts = slices.Clone(c.Parts)
	for _, part := range f.old.Clauses[old].Parts {
		if slices.Contains(f.read.Missing, part.PageNumber) {
			c.Parts = append(c.Parts, part)
		}
	}
	slices.SortStableFunc(c.Parts, func(a, b schemas.Part) int { return a.PageNumber - b.PageNumber })
}

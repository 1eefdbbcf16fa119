package heading

import (
	"sort"

	"regstream/schemas"
)

// holder finds which of some ordered things holds an offset, or nil.
func holder[T any](things []T, offset int, span func(*T) (start, end int)) *T {
	next := sort.Search(len(things), func(i int) bool {
		start, _ := span(&things[i])
		return start > offset
	})
	if next == 0 {
		return nil
	}
	if _, end := span(&things[next-1]); offset >= end {
		return nil
	}
	return &things[next-1]
}

func (p Page) blockAt(offset int) *schemas.Block {
	return holder(p.Blocks, offset, func(b *schemas.Block) (int, int) { return b.Start, b.End })
}

func (p Page) lineAt(offset int) *Line {
	return holder(p.Lines, offset, func(l *Line) (int, int) { return l.Start, l.End })
}

func (p Page) runAt(offset int) Run {
	if run := holder(p.Runs, offset, func(r *Run) (int, int) { return r.Start, r.End }); run != nil {
		return *run
	}
	return Run{}
}

// roleAt is "" for body text.
func (p Page) roleAt(offset int) string {
	if role := holder(p.Roles, offset, func(r *schemas.Role) (int, int) { return r.Start, r.End }); role != nil {
		return role.Role
	}
	return ""
}

func (p Page) inSnippet(offset int) bool {
	return holder(p.Snippets, offset, func(f *schemas.Finding) (int, int) { return f.Start, f.End }) != nil
}

package legalxml

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"regstream/internal/source/xmltree"
	"regstream/schemas"
)

// note writes a footnote or a note. One that would break into a provision waits for the end of that.
func (r *reader) note(n *xmltree.Node, role role, at place) {
	var write func()
	switch role {
	case footnote:
		label := r.labels.ofNote[n]
		if at.inText {
			label = r.ownLabel(n)
			if call := cmp.Or(visibleText(numberOf(n)), label); call != "" {
				r.Mark(call)
			}
		}
		write = func() { r.footnote(n, label, at) }
	case sideNote:
		write = func() { r.aside(n, schemas.NoteMarginal, at) }
	default:
		write = func() { r.aside(n, schemas.NoteEditorial, at) }
	}
	inProvision := role == sideNote && at.depth > 0 && !majorDivisions[at.parent]
	switch {
	case at.territory != 0: // the running text has given it already
	case at.inText || inProvision || (role == sideNote && r.Waiting()):
		r.waiting = append(r.waiting, write)
	default:
		write()
	}
}

// ownLabel gives the label of a footnote that stands where it is called, or "" if its text has that.
func (r *reader) ownLabel(n *xmltree.Node) string {
	if numberOf(n) != nil || opensRaised(n) {
		return ""
	}
	r.cited++
	return cmp.Or(n.Attr("marker"), n.Attr("ref"), strconv.Itoa(r.cited))
}

// opensRaised reports whether a footnote starts with a raised label.
func opensRaised(n *xmltree.Node) bool {
	for _, child := range n.Children {
		if child.Name != "" || strings.TrimSpace(child.Text) != "" {
			return raised[child.Name]
		}
	}
	return false
}

func (r *reader) footnote(n *xmltree.Node, label string, around place) {
	at := place{tag: "footnote", style: n.Name, inText: holdsText(n), extent: around.extent}
	r.Aside(func() {
		r.setCues(at)
		r.Label(label)
		r.children(n, at)
	})
}

func (r *reader) aside(n *xmltree.Node, kind string, around place) {
	at := place{tag: "p", style: n.Name, inText: holdsText(n), note: kind, extent: around.extent}
	if n.Name == "Version" { // of a provision, for another territory
		at.noteExtent = n.Attr("Description")
		for _, unit := range n.Elements() {
			at.noteExtent = cmp.Or(unit.Attr("RestrictExtent"), at.noteExtent)
		}
	}
	r.Aside(func() { r.children(n, at) })
}

func (r *reader) writeWaiting() {
	for len(r.waiting) > 0 {
		write := r.waiting[0]
		r.waiting = r.waiting[1:]
		write()
	}
}

// labels has the labels of the footnotes that are kept in a list, and that a style sheet numbers.
type labels struct {
	ofNote map[*xmltree.Node]string
	byID   map[string]string
	// called has the raised figures that the Government Publishing Office marks as calls.
	called map[*xmltree.Node]bool
}

func footnoteLabels(root *xmltree.Node) labels {
	l := labels{ofNote: map[*xmltree.Node]string{}, byID: map[string]string{}, called: map[*xmltree.Node]bool{}}
	listed := root.At("Footnotes").All("Footnote")
	for _, act := range root.Elements() {
		listed = append(listed, act.At("meta", "notes").Elements()...)
	}
	for i, n := range listed {
		label := cmp.Or(n.Attr("marker"), strconv.Itoa(i+1))
		l.byID[cmp.Or(n.Attr("id"), n.Attr("eId"))] = label
		if numberOf(n) == nil {
			l.ofNote[n] = label
		}
	}
	l.findCalls(root)
	return l
}

// findCalls finds each raised element that an FTREF directly follows.
func (l labels) findCalls(n *xmltree.Node) {
	var last *xmltree.Node
	for _, child := range n.Children {
		switch {
		case child.Name == "FTREF" && last != nil && raised[last.Name+last.Attr("T")]:
			l.called[last] = true
		case child.Name != "" || strings.TrimSpace(child.Text) != "":
			last = child
		}
		l.findCalls(child)
	}
}

func isCall(n *xmltree.Node) bool {
	return n.Name == "FootnoteRef" || n.Name == "noteRef" || strings.Contains(n.Attr("class"), "footnoteRef")
}

// callLabel gives the label of an element that calls a footnote, and else "".
func (r *reader) callLabel(n *xmltree.Node) string {
	if !isCall(n) && !r.labels.called[n] {
		return ""
	}
	target := strings.TrimPrefix(cmp.Or(n.Attr("Ref"), n.Attr("href")), "#")
	return cmp.Or(n.AllText(), n.Attr("marker"), r.labels.byID[target], "*")
}

// isAllRemark reports whether a paragraph has only an editor's words, such as "[Repealed.]".
func isAllRemark(n *xmltree.Node) bool {
	isOwn := func(child *xmltree.Node) bool { return child.Name != "remark" && child.AllText() != "" }
	return n.At("remark") != nil && !slices.ContainsFunc(n.Children, isOwn)
}

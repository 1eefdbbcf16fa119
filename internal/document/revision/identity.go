package revision

import (
	"cmp"
	"strings"

	"regstream/internal/document/identity"
	"regstream/schemas"
)

// identify fills in what the document says of itself. pages are in order.
func (r *Revision) identify(pages []*schemas.PageResult) {
	const frontPages = 3 // which have both of the running heads
	var texts []string
	for _, page := range pages[:min(len(pages), frontPages)] {
		texts = append(texts, page.Text)
	}
	d, clauses, front := &r.Document, r.Version.Nodes(), strings.Join(texts, "\n")
	d.Identifiers = identity.Identifiers(d.Title, clauses, front)
	d.Aliases = identity.Aliases(d.Title, clauses, d.Identifiers)
	// The publisher's date may be that of a later version.
	d.Commencement = identity.Commencement(r.Version.Provisions, cmp.Or(identity.Published(front), d.PublishedAt))
}

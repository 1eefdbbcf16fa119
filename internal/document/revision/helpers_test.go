package revision_test

import (
	"fmt"
	"strings"

	"regstream/internal/document/revision"
	"regstream/internal/testkit/marked"
	"regstream/schemas"
)

// given makes results with no model. See [marked.Pages].
var given = marked.Pages

// summary gives each change's type, its role unless that is provision, its citation, and what an amendment
// deletes and inserts.
func summary(r *revision.Revision) string {
	var all []string
	for _, c := range r.Changes {
		text := c.Type
		if c.Role != schemas.RoleProvision {
			text += " " + c.Role
		}
		if c.Before != nil && c.Before.Citation != "" {
			text += " " + c.Before.Citation
		}
		if c.After != nil && c.After.Citation != "" && (c.Before == nil || c.After.Citation != c.Before.Citation) {
			text += " >" + c.After.Citation
		}
		for _, e := range c.Diff {
			if e.Op != "" {
				text += fmt.Sprintf(" %s(%s)", e.Op[:3], strings.TrimSpace(e.Text))
			}
		}
		all = append(all, text)
	}
	return strings.Join(all, "; ")
}

func ids(r *revision.Revision) map[string]string {
	byCitation := map[string]string{}
	for _, p := range r.Version.Provisions {
		byCitation[p.Citation] = p.ID
	}
	return byCitation
}

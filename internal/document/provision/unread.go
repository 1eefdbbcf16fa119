package provision

import "regstream/schemas"

// polish is the one language that the model doesn't read and the annotators do.
const polish = "pl"

// isPolish is true of a group in the numbered text of a page that the model passed over for being in Polish. It is a
// provision with no kind or label, so that its references are found and linked.
func (f *finder) isPolish(g *group) bool {
	page, head := f.pageOf(g.head), &f.Clauses[g.head]
	isUnread := page.SkippedLanguage == polish && len(page.Snippets) == 0
	return isUnread && head.Citation != "" && head.Role == schemas.RoleParagraph && head.Words() != ""
}

// Package document holds a version of a document: its clauses, and the provisions that some of them make up.
//
// Structure comes from the document, and meaning from the model. Package tree reads the clauses, with no model. Package
// provision maps the model's snippets onto them. Package compare says how the text of two versions differs, and package
// revision puts the three together. None of them knows of Kafka or of how a model is run.
package document

import (
	"math"
	"slices"
	"strings"

	"regstream/internal/document/tree"
	"regstream/internal/document/tree/passage"
	"regstream/schemas"
)

// Version is a document's text. Its JSON is stored.
type Version struct {
	Clauses    []Clause             `json:"clauses"`
	Provisions []*schemas.Provision `json:"provisions"`

	// Furniture has the passage.Pattern of each running header and footer, sorted.
	Furniture []string `json:"furniture,omitempty"`
	// Edges has the lines at the top and the bottom of the pages that are in clauses, and could be furniture too.
	Edges []string `json:"edges,omitempty"`
	// MarksCalls says that the reader has marked the calls to footnotes, so that they are in no clause.
	MarksCalls bool `json:"marks_calls,omitempty"`
	// First says that no other version came before, though this one may have come in several revisions.
	First bool `json:"first,omitempty"`
	// Paragraphs is all that a version has if it was stored before there were clauses. See revision.Upgrade.
	Paragraphs []Paragraph `json:"units,omitempty"`

	// Missing lists the pages that it is known to lack, in order. Lacks counts them, or is [UnknownEnd].
	Missing []int `json:"-"`
	Lacks   int   `json:"-"`
}

// UnknownEnd is the [Version.Lacks] of a version with no page count, after whose last page any number may be missing.
const UnknownEnd = math.MaxInt

// Clause is a clause of the tree, and what lasts of it from one version to the next.
type Clause struct {
	tree.Clause
	ID          string
	ProvisionID string
	// Stray is true of a note that is most likely a header or a footer. Its coming or going is no change.
	Stray bool

	// Unseen says that it is kept from the previous version, since it could stand on a missing page. Cut says that of
	// its first or last words. Neither is stored.
	Unseen, Cut bool
	// Amends is what it changes in other instruments. It is found with the provisions, and not stored.
	Amends []schemas.Amendment
}

// IsAside is true of a footnote, a note or an entry of the contents, which stand beside the running text.
func (c *Clause) IsAside() bool {
	return c.Role == schemas.RoleFootnote || c.Role == schemas.RoleNote || c.Role == schemas.RoleContents
}

// Words is its text without its number.
func (c *Clause) Words() string { return c.Text[c.Lead:] }

// Read takes the pages of one version, in order. Some may be missing. The clauses have no ids yet, and there are no
// provisions.
func Read(results []*schemas.PageResult) *Version { return ReadWith(results, nil) }

// ReadWith is [Read] with a dictionary, which may be nil. See [tree.BuildWith].
func ReadWith(results []*schemas.PageResult, dictionary tree.Dictionary) *Version {
	v := &Version{Lacks: UnknownEnd}
	pages := make([]*schemas.Page, len(results))
	for i, result := range results {
		pages[i] = &result.Page
		if result.PageCount > 0 {
			v.Lacks = max(result.PageCount, results[len(results)-1].PageNumber) - len(results)
		}
		v.MarksCalls = v.MarksCalls || slices.ContainsFunc(result.Blocks, hasCalls)
	}
	pages = passage.WithoutLineNumbers(pages)
	keepLastWords(pages)
	strays := markStrays(pages)
	clauses := tree.BuildWith(pages, dictionary)
	v.Clauses = make([]Clause, len(clauses))
	for i, c := range clauses {
		v.Clauses[i].Clause = c
		if c.Role == schemas.RoleNote {
			v.Clauses[i].Stray = slices.ContainsFunc(strays[c.Parts[0].PageNumber], holds(c.Parts[0].Start))
		}
	}
	v.rescue(v.readEdges(pages))
	return v
}

func hasCalls(block schemas.Block) bool { return len(block.FootnoteMarks) > 0 }

// Nodes gives the clauses as the tree made them.
func (v *Version) Nodes() []*tree.Clause {
	nodes := make([]*tree.Clause, len(v.Clauses))
	for i := range v.Clauses {
		nodes[i] = &v.Clauses[i].Clause
	}
	return nodes
}

// Text gives some clauses as one line.
func (v *Version) Text(clauses []int) string {
	texts := make([]string, len(clauses))
	for i, clause := range clauses {
		texts[i] = v.Clauses[clause].Text
	}
	return strings.Join(texts, " ")
}

// SectionPath gives the headings above a clause, from the outermost.
func (v *Version) SectionPath(clause int) []string {
	const longestTitle = 200
	var path []string
	for above := v.Clauses[clause].Parent; above != tree.NoParent; above = v.Clauses[above].Parent {
		if v.Clauses[above].Role != schemas.RoleHeading {
			continue
		}
		title := v.Clauses[above].Text
		if runes := []rune(title); len(runes) > longestTitle {
			title = string(runes[:longestTitle]) + "…"
		}
		path = append(path, title)
	}
	slices.Reverse(path)
	return path
}

// Events gives the clauses as a revision of a document publishes them.
func (v *Version) Events(d *schemas.Document) []*schemas.Clause {
	events := make([]*schemas.Clause, len(v.Clauses))
	for i := range v.Clauses {
		c := &v.Clauses[i]
		events[i] = &schemas.Clause{
			DocumentID:      d.DocumentID,
			ID:              c.ID,
			Revision:        d.Revision,
			Position:        i + 1,
			Role:            c.Role,
			Number:          c.Number,
			Citation:        c.Citation,
			CitationCertain: c.Certain,
			Text:            c.Text,
			Parts:           c.Parts,
			Cells:           c.Cells,
			Columns:         c.Columns,
			ProvisionID:     c.ProvisionID,
		}
		if c.Parent != tree.NoParent {
			events[i].ParentID = v.Clauses[c.Parent].ID
		}
	}
	return events
}

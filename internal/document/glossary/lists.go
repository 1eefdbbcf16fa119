package glossary

import (
	"regexp"
	"slices"
	"strings"

	"regstream/internal/document/tree"
)

var (
	announcesKinds = regexp.MustCompile(
		`^(?:any|each|one|all|either)?(?: of)? ?(?:the following\b[^.]{0,40})?[:—–-]?$`)
	// An item that only opens a list of its own: "the following persons, when they act for a client:".
	opensList = regexp.MustCompile(`^(?:(?:any|each|one|all) of )?the following\b[^.]*[:—–-]$`)
	leadsIn   = regexp.MustCompile(`[:—–-]$`)
	// "a body referred to in Article 1(1)". The last group is there if the unit is another instrument's.
	pointsAtList = regexp.MustCompile(`^(?:an?|any|the) \pL+(?: \pL+)? (?:referred to|listed|specified|mentioned) in ` +
		`(\pL+ ([0-9]+[A-Za-z]?(?:\.[0-9]+)*(?:\(\w+\))*))( (?:of|to) (?:the |\p{Lu}))?`)
)

// itemsOf gives the words of the items in a clause's list.
func itemsOf(clauses []*tree.Clause, parent int) []string {
	return wordsOf(clauses, childrenOf(clauses, parent))
}

// childrenOf gives the places of those children of a clause that have a number or a bullet.
func childrenOf(clauses []*tree.Clause, parent int) []int {
	var children []int
	for i := parent + 1; i < len(clauses) && clauses[i].Parent >= parent; i++ {
		if c := clauses[i]; c.Parent == parent && c.Lead > 0 {
			children = append(children, i)
		}
	}
	return children
}

// wordsOf gives the words of some items. One that only opens a list gives way to that list.
func wordsOf(clauses []*tree.Clause, items []int) []string {
	var all []string
	for _, i := range items {
		words := clauses[i].Text[clauses[i].Lead:]
		if opensList.MatchString(words) {
			all = append(all, itemsOf(clauses, i)...)
		} else {
			all = append(all, words)
		}
	}
	return all
}

// listedElsewhere gives the items of the document's own list that a meaning points at, or nil.
func listedElsewhere(clauses []*tree.Clause, meaning string) []string {
	found := pointsAtList.FindStringSubmatch(meaning)
	if found == nil || found[3] != "" {
		return nil
	}
	withUnit, number := found[1], found[2]
	list := slices.IndexFunc(clauses, func(c *tree.Clause) bool {
		return isOwnText(c) && c.Certain && (strings.EqualFold(c.Citation, withUnit) || c.Citation == number)
	})
	// The children of a clause that doesn't lead in are its paragraphs.
	if list < 0 || !leadsIn.MatchString(clauses[list].Text) {
		return nil
	}
	return itemsOf(clauses, list)
}

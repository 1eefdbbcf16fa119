package tree_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"regstream/internal/document/tree"
	"regstream/internal/text/marker"
	"regstream/schemas"
)

// writer makes a document of random lines, in which every word is different.
type writer struct {
	*rand.Rand
	words []string
}

var (
	openings = []string{
		"", "", "", "1. ", "2. ", "(1) ", "(2) ", "(a) ", "(b) ", "(h) ", "(i) ", "(ii) ", "3 (1) ", "4.1 ", "4.2.1 ",
		"Article 5 ", "PART II ", "SCHEDULE 1 ", "• ", "“(c) ", "12A. ", "7. Licences.—(1) ", "§ 3.1 ", "Guidance\n",
		"Contents\n", "12 ", "2[(d) ",
	}
	endings    = []string{"", "", ".", ".", ";", ":", "; and", "”.", " of", " ...... 4", "\t7"}
	uniqueWord = regexp.MustCompile(`[Ww]x[a-z]+x`)
)

func pick[T any](w *writer, from []T) T { return from[w.IntN(len(from))] }

func (w *writer) line() string {
	var words []string
	for range 1 + w.IntN(12) {
		words = append(words, pick(w, []string{"w", "W"})+"x"+marker.Format(len(w.words)+1, "a")+"x")
		w.words = append(w.words, words[len(words)-1])
	}
	return pick(w, openings) + strings.Join(words, " ") + pick(w, endings)
}

// page is plain text, markup or print, by its form.
func (w *writer) page(number, form int) *schemas.Page {
	page := &schemas.Page{PageNumber: number, Width: 600, Height: 800}
	top := 20.0
	add := func(text string, block schemas.Block) {
		block.Start = utf8.RuneCountInString(page.Text)
		block.End = block.Start + utf8.RuneCountInString(text)
		page.Text += text + pick(w, []string{"\n", "\n\n", "\r\n"})
		if form == printed {
			left := pick(w, []float64{70, 70, 90, 320})
			block.BBox = []float64{left, top, left + float64(w.IntN(250)), top + 10}
			top += float64(12 + w.IntN(20))
		}
		if form != plain {
			page.Blocks = append(page.Blocks, block)
		}
	}
	if form != markup {
		add("Official Gazette", schemas.Block{FontSize: 8})
	}
	for range w.IntN(20) {
		block := schemas.Block{FontSize: pick(w, []float64{8, 10, 10, 10, 12}), Bold: w.IntN(6) == 0}
		if form == markup {
			block.Tag = pick(w, []string{"p", "p", "li", "h1", "h2", "footnote"})
		}
		switch w.IntN(12) {
		case 0:
			block.Note = pick(w, []string{schemas.NoteMarginal, schemas.NoteEditorial})
		case 1, 2:
			block.Cell = &schemas.Cell{Table: 1, Row: 1 + w.IntN(4), Column: 1 + w.IntN(3), Header: w.IntN(4) == 0}
		case 3:
			block.Quoted = true
		}
		add(w.line(), block)
	}
	top = 780
	if form != markup {
		add(fmt.Sprintf("Page %d", number), schemas.Block{FontSize: 8})
	}
	return page
}

const (
	plain = iota
	markup
	printed
)

func randomDocument(seed uint64) ([]*schemas.Page, []string) {
	w := &writer{Rand: rand.New(rand.NewPCG(seed, 0))}
	form := w.IntN(3)
	var pages []*schemas.Page
	for number := range 1 + w.IntN(8) {
		if w.IntN(8) > 0 {
			pages = append(pages, w.page(number+1, form))
		}
	}
	return pages, w.words
}

func TestEveryWordIsInExactlyOneClause(t *testing.T) {
	for seed := range uint64(500) {
		pages, want := randomDocument(seed)
		texts := map[int][]rune{}
		for _, page := range pages {
			texts[page.PageNumber] = []rune(page.Text)
		}
		var inText, inParts []string
		for _, clause := range tree.Build(pages) {
			inText = append(inText, uniqueWord.FindAllString(clause.Text, -1)...)
			for _, part := range clause.Parts {
				words := string(texts[part.PageNumber][part.Start:part.End])
				inParts = append(inParts, uniqueWord.FindAllString(words, -1)...)
			}
		}
		if !slices.Equal(inText, inParts) {
			t.Fatalf("seed %d: the clauses' texts have %v, but their parts have %v", seed, inText, inParts)
		}
		slices.Sort(inText)
		slices.Sort(want)
		if !slices.Equal(inText, want) {
			t.Fatalf("seed %d: the clauses have the words %v, want %v", seed, inText, want)
		}
	}
}

func TestAClausesDescendantsComeStraightAfterIt(t *testing.T) {
	for seed := range uint64(300) {
		pages, _ := randomDocument(seed)
		open := []int{tree.NoParent}
		for i, clause := range tree.Build(pages) {
			at := slices.Index(open, clause.Parent)
			if at < 0 {
				t.Fatalf("seed %d: clause %d has the parent %d, want one of %v", seed, i, clause.Parent, open)
			}
			open = append(open[:at+1], i)
		}
	}
}

func FuzzBuild(f *testing.F) {
	for _, outline := range outlines {
		f.Add(outline, "(2) A bank\tmust\n§")
	}
	f.Fuzz(func(t *testing.T, first, second string) {
		pages := textPages(strings.ToValidUTF8(first, ""), strings.ToValidUTF8(second, ""))
		for i, clause := range tree.Build(pages) {
			if clause.Parent >= i || clause.Lead > len(clause.Text) || !utf8.ValidString(clause.Text[clause.Lead:]) {
				t.Errorf("clause %d has parent %d, and lead %d in %q", i, clause.Parent, clause.Lead, clause.Text)
			}
		}
	})
}

package revision

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"regstream/internal/document"
)

// Overlap says how much of their text two versions share. It goes by paragraphs, whatever the model made of them. A
// paragraph is shared if most of its wording is anywhere in the other version, or if it was reworded in its place.
type Overlap struct {
	// Kept is the share of the old text that the new version has, of as much as that version could show.
	Kept float64
	// Inherited is the share of the new text that the old version had.
	Inherited float64
	// Replaced counts the paragraphs that gave way to others.
	Replaced int
	// Retitled says that the two open with different titles.
	Retitled bool
}

const (
	// leastKept is the share of the old text below which a version is an error page, a stub or another document.
	leastKept = 0.2
	// leastShared is the share that one of the two texts must have in the other. It lets a rewrite replace half.
	leastShared = 1.0 / 3
	// Two documents of one publisher can share more than that in stock wording. Their titles tell them from a rewrite.
	leastSharedIfRetitled = 0.7
	// fewReplaced paragraphs are an ordinary edit, even where they are most of a short document.
	fewReplaced = 2

	phraseWords    = 3   // the words in a row that count as shared wording
	sentenceWords  = 6   // the words of the shortest paragraph that counts as replaced
	stemLetters    = 5   // the letters by which a reworded paragraph's words are compared
	nearby         = 2   // how many paragraphs away an unnumbered or renumbered one is looked for
	mostNamesakes  = 8   // how many paragraphs with its citation are tried
	leastRewording = 0.3 // the likeness of a paragraph to its rewording
)

// Unrelated reports whether the new version is more likely another text than a rewrite.
func (o Overlap) Unrelated() bool {
	least := leastShared
	if o.Retitled {
		least = leastSharedIfRetitled
	}
	mostlyReplaced := max(o.Kept, o.Inherited) < least && o.Replaced > fewReplaced
	return o.Kept < leastKept || mostlyReplaced
}

// hasMuchToLose is false of a version that may itself be an error page: it is short, and states no rule.
func hasMuchToLose(v *document.Version) bool {
	const longestErrorPage = 1000 // bytes
	return len(v.Provisions) > 0 || sizeOf(v, func(*document.Clause) bool { return true }) > longestErrorPage
}

// shareUnseen is the share of the old text that the new version keeps because it could be on missing pages.
func shareUnseen(old, now *document.Version) float64 {
	unseen := sizeOf(now, func(c *document.Clause) bool { return c.Unseen })
	return share(unseen, sizeOf(old, func(*document.Clause) bool { return true }))
}

func sizeOf(v *document.Version, counts func(*document.Clause) bool) (bytes float64) {
	for i := range v.Clauses {
		if counts(&v.Clauses[i]) {
			bytes += float64(len(v.Clauses[i].Text))
		}
	}
	return bytes
}

// overlapOf compares two versions. unseen is the share of the old one that could be on pages which the new one lacks.
// That doesn't count against the new one, unless it has as much other text instead.
func overlapOf(oldText, newText wording, unseen float64) Overlap {
	weights := rarity(oldText, newText)
	keptWords, lost := oldText.sharedWith(newText, weights)
	inheritedWords, gained := newText.sharedWith(oldText, weights)
	expected := max(float64(oldText.words)*(1-unseen), float64(min(oldText.words, newText.words)))
	return Overlap{
		Kept:      share(keptWords, expected),
		Inherited: share(inheritedWords, float64(newText.words)),
		Replaced:  min(lost, gained),
		Retitled:  newText.opening.hasAnotherTitleThan(oldText.opening),
	}
}

func share(part, whole float64) float64 {
	if whole == 0 {
		return 1
	}
	return min(1, part/whole)
}

// wording is a version's words in lower case, with no figures or punctuation.
type wording struct {
	paragraphs []paragraph
	byCitation map[string][]int
	phrases    map[phrase]bool
	words      int
	opening    opening
}

type phrase [phraseWords]string

type paragraph struct {
	citation string
	words    []string
	stems    []string // each once
}

func wordingOf(v *document.Version) wording {
	w := wording{byCitation: map[string][]int{}, phrases: map[phrase]bool{}, opening: openingOf(v)}
	var all []string
	for i := range v.Clauses {
		words := wordsOf(&v.Clauses[i])
		if len(words) == 0 {
			continue
		}
		citation := v.Clauses[i].Citation
		if citation != "" && len(w.byCitation[citation]) < mostNamesakes {
			w.byCitation[citation] = append(w.byCitation[citation], len(w.paragraphs))
		}
		w.paragraphs = append(w.paragraphs, paragraph{citation, words, stemsOf(words)})
		all = append(all, words...)
	}
	w.words = len(all)
	for i := 0; i+phraseWords <= len(all); i++ {
		w.phrases[phrase(all[i:])] = true
	}
	return w
}

func wordsOf(c *document.Clause) []string {
	return strings.FieldsFunc(strings.ToLower(c.Words()), func(r rune) bool { return !unicode.IsLetter(r) })
}

// stemsOf gives the beginnings of the words, sorted.
func stemsOf(words []string) []string {
	stems := make([]string, len(words))
	for i, word := range words {
		stem := strings.TrimSuffix(word, "s")
		stems[i] = stem[:min(len(stem), stemLetters)]
	}
	slices.Sort(stems)
	return slices.Compact(stems)
}

// rarity weighs each stem by how few paragraphs have it, so that "a bank must" makes no two paragraphs alike.
func rarity(old, now wording) map[string]float64 {
	paragraphs := slices.Concat(old.paragraphs, now.paragraphs)
	weights := map[string]float64{}
	for _, p := range paragraphs {
		for _, stem := range p.stems {
			weights[stem]++
		}
	}
	for stem, uses := range weights {
		// A stem that a paragraph shares only with its rewording is as rare as any.
		weights[stem] = math.Log(1 + float64(len(paragraphs))/max(uses, 2))
	}
	return weights
}

// sharedWith counts the words that the other version shares, and the paragraphs that it doesn't.
func (w wording) sharedWith(other wording, weights map[string]float64) (words float64, unshared int) {
	for i, p := range w.paragraphs {
		found := other.shareOfPhrases(p)
		switch {
		case found == 1 || other.hasRewordingOf(p, i, weights):
			words += float64(len(p.words))
		case found > 0.5:
			words += found * float64(len(p.words))
		case len(p.words) >= sentenceWords:
			unshared++
		}
	}
	return words, unshared
}

// shareOfPhrases is the share of a paragraph's phrases that are anywhere in the version.
func (w wording) shareOfPhrases(p paragraph) float64 {
	phrases := len(p.words) - phraseWords + 1
	found := 0
	for i := range phrases {
		if w.phrases[phrase(p.words[i:])] {
			found++
		}
	}
	return float64(found) / float64(max(phrases, 1))
}

// hasRewordingOf looks among the paragraphs that have the same citation, or nearly the same index.
func (w wording) hasRewordingOf(p paragraph, index int, weights map[string]float64) bool {
	candidates := slices.Clone(w.byCitation[p.citation])
	for i := max(index-nearby, 0); i <= index+nearby && i < len(w.paragraphs); i++ {
		candidates = append(candidates, i)
	}
	return slices.ContainsFunc(candidates, func(i int) bool {
		return likeness(p, w.paragraphs[i], weights) >= leastRewording
	})
}

// likeness is the share of two paragraphs' stems that both have, by weight.
func likeness(a, b paragraph, weights map[string]float64) float64 {
	var both, all float64
	for _, stem := range a.stems {
		all += weights[stem]
		if _, found := slices.BinarySearch(b.stems, stem); found {
			both += 2 * weights[stem]
		}
	}
	for _, stem := range b.stems {
		all += weights[stem]
	}
	return both / all
}

package docx

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"regstream/internal/source/xmltree"
	"regstream/internal/text/marker"
)

const (
	levels = 9
	bullet = "•"
)

// list is one w:num. The lists of one w:abstractNum count on from each other, unless one says where to start.
type list struct {
	levels   [levels]*xmltree.Node
	restarts [levels]*int // used up by the first paragraph of that level
	counters *[levels]counter
}

type counter struct {
	value   int
	started bool
}

// lists works out the automatic numbers, which the file doesn't hold.
type lists struct{ byID map[string]*list }

func number(n *xmltree.Node, attr string) (int, bool) {
	value, err := strconv.ParseInt(n.Attr(attr), 10, 32)
	return int(value), err == nil
}

func readLists(root *xmltree.Node, styles styles) *lists {
	abstracts := map[string]*xmltree.Node{}
	for _, node := range root.All("abstractNum") {
		abstracts[node.Attr("abstractNumId")] = node
	}
	abstractOf := map[string]string{}
	for _, node := range root.All("num") {
		abstractOf[node.Attr("numId")] = node.At("abstractNumId").Attr("val")
	}
	all := &lists{byID: map[string]*list{}}
	counters := map[string]*[levels]counter{}
	for _, node := range root.All("num") {
		id := abstractOf[node.Attr("numId")]
		if link := abstracts[id].At("numStyleLink").Attr("val"); link != "" {
			id = abstractOf[styles.get(link).list]
		}
		if counters[id] == nil {
			counters[id] = new([levels]counter)
		}
		all.byID[node.Attr("numId")] = newList(node, abstracts[id], counters[id])
	}
	return all
}

// newList lays a w:num's overrides over the levels of its w:abstractNum.
func newList(num, abstract *xmltree.Node, counters *[levels]counter) *list {
	l := &list{counters: counters}
	for _, level := range abstract.All("lvl") {
		if depth, ok := depthOf(level); ok {
			l.levels[depth] = level
		}
	}
	for _, override := range num.All("lvlOverride") {
		depth, ok := depthOf(override)
		if !ok {
			continue
		}
		l.levels[depth] = cmp.Or(override.At("lvl"), l.levels[depth])
		if start, ok := number(override.At("startOverride"), "val"); ok {
			l.restarts[depth] = &start
		}
	}
	return l
}

func depthOf(level *xmltree.Node) (depth int, ok bool) {
	depth, _ = number(level, "ilvl")
	return depth, depth >= 0 && depth < levels
}

var placeholder = regexp.MustCompile(`%[1-9]`)

// next counts a paragraph, and gives its number or bullet, or "".
func (all *lists) next(s style) string {
	l := all.byID[s.list]
	if l == nil {
		return ""
	}
	depth := l.depthFor(s)
	if depth < 0 || depth >= levels || l.levels[depth] == nil {
		return ""
	}
	l.count(depth)
	level := l.levels[depth]
	if level.At("numFmt").Attr("val") == "bullet" {
		return bullet
	}
	pattern := fmt.Sprintf("%.100s", level.At("lvlText").Attr("val"))
	return placeholder.ReplaceAllStringFunc(pattern, func(mark string) string {
		i := int(mark[1] - '1')
		if isOn(level.At("isLgl"), false) {
			return strconv.Itoa(l.counters[i].value)
		}
		return format(l.counters[i].value, l.levels[i].At("numFmt").Attr("val"))
	})
}

// depthFor gives the level that a paragraph names, or else the one that names its style.
func (l *list) depthFor(s style) int {
	depth, err := strconv.Atoi(s.level)
	if err == nil || s.id == "" {
		return depth
	}
	for i, level := range l.levels {
		if level.At("pStyle").Attr("val") == s.id {
			depth = i
		}
	}
	return depth
}

// count moves the counters on for a paragraph at a depth.
func (l *list) count(depth int) {
	for i := range levels {
		c := &l.counters[i]
		switch {
		case i > depth:
			restartAfter, limited := number(l.levels[i].At("lvlRestart"), "val")
			c.started = c.started && limited && depth >= restartAfter
		case l.restarts[i] != nil && (i == depth || !c.started):
			*c = counter{value: *l.restarts[i], started: true}
			l.restarts[i] = nil
		case !c.started: // Word also counts the levels above that have had no paragraph
			c.value, _ = number(l.levels[i].At("start"), "val")
			c.started = true
		case i == depth:
			c.value++
		}
	}
}

var (
	cardinals = strings.Fields("One Two Three Four Five Six Seven Eight Nine Ten Eleven Twelve")
	ordinals  = strings.Fields("First Second Third Fourth Fifth Sixth Seventh Eighth Ninth Tenth Eleventh Twelfth")
)

// format writes a number in one of Word's formats, or else in figures.
func format(n int, name string) string {
	switch name {
	case "none", "bullet":
		return ""
	case "lowerLetter":
		return inLetters(n, "a")
	case "upperLetter":
		return inLetters(n, "A")
	case "lowerRoman":
		return marker.Format(n, "i")
	case "upperRoman":
		return marker.Format(n, "I")
	case "cardinalText":
		return inWords(n, cardinals)
	case "ordinalText":
		return inWords(n, ordinals)
	case "decimalZero":
		return fmt.Sprintf("%02d", n)
	}
	return strconv.Itoa(n)
}

// inLetters goes on after z with aa, bb, as Word does.
func inLetters(n int, first string) string {
	const alphabet, mostRepeats = 26, 30
	if n < 1 || n > alphabet*mostRepeats {
		return strconv.Itoa(n)
	}
	letter := marker.Format((n-1)%alphabet+1, first)
	return strings.Repeat(letter, (n-1)/alphabet+1)
}

func inWords(n int, words []string) string {
	if n < 1 || n > len(words) {
		return strconv.Itoa(n)
	}
	return words[n-1]
}

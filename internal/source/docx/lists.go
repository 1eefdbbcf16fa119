package docx

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"regstream/internal/marker"
	"regstream/internal/source/xmltree"
)

const levels = 9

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
	abstracts, abstractOf := map[string]*xmltree.Node{}, map[string]string{}
	for _, node := range root.All("abstractNum") {
		abstracts[node.Attr("abstractNumId")] = node
	}
	for _, node := range root.All("num") {
		abstractOf[node.Attr("numId")] = node.At("abstractNumId").Attr("val")
	}
	all, counters := &lists{map[string]*list{}}, map[string]*[levels]counter{}
	for _, node := range root.All("num") {
		id := abstractOf[node.Attr("numId")]
		if link := abstracts[id].At("numStyleLink").Attr("val"); link != "" {
			id = abstractOf[styles.get(link).list]
		}
		counters[id] = cmp.Or(counters[id], new([levels]counter))
		l := &list{counters: counters[id]}
		for _, level := range abstracts[id].All("lvl") {
			if i, _ := number(level, "ilvl"); i >= 0 && i < levels {
				l.levels[i] = level
			}
		}
		for _, override := range node.All("lvlOverride") {
			if i, _ := number(override, "ilvl"); i >= 0 && i < levels {
				l.levels[i] = cmp.Or(override.At("lvl"), l.levels[i])
				if start, ok := number(override.At("startOverride"), "val"); ok {
					l.restarts[i] = &start
				}
			}
		}
		all.byID[node.Attr("numId")] = l
	}
	return all
}

var placeholder = regexp.MustCompile(`%[1-9]`)

// next counts a paragraph, and gives its number or bullet, or "".
func (all *lists) next(s style) string {
	l := all.byID[s.list]
	if l == nil {
		return ""
	}
	depth, err := strconv.Atoi(s.level)
	for i, level := range l.levels {
		if err != nil && s.id != "" && level.At("pStyle").Attr("val") == s.id {
			depth = i
		}
	}
	if depth < 0 || depth >= levels || l.levels[depth] == nil {
		return ""
	}
	l.count(depth)
	level := l.levels[depth]
	if level.At("numFmt").Attr("val") == "bullet" {
		return "•"
	}
	return placeholder.ReplaceAllStringFunc(fmt.Sprintf("%.100s", level.At("lvlText").Attr("val")), func(mark string) string {
		i := int(mark[1] - '1')
		if isOn(level.At("isLgl"), false) {
			return strconv.Itoa(l.counters[i].value)
		}
		return format(l.counters[i].value, l.levels[i].At("numFmt").Attr("val"))
	})
}

func (l *list) count(depth int) {
	for i := range levels {
		c := &l.counters[i]
		switch after, limited := number(l.levels[i].At("lvlRestart"), "val"); {
		case i > depth:
			c.started = c.started && limited && depth >= after
		case l.restarts[i] != nil && (i == depth || !c.started):
			*c, l.restarts[i] = counter{*l.restarts[i], true}, nil
		case !c.started: // Word also counts the levels above that have had no paragraph
			c.value, _ = number(l.levels[i].At("start"), "val")
			c.started = true
		case i == depth:
			c.value++
		}
	}
}

func format(n int, name string) string {
	switch name {
	case "none", "bullet":
		return ""
	case "lowerLetter", "upperLetter":
		if n < 1 || n > 780 {
			break
		}
		// After z, Word goes on with aa, bb.
		return strings.Repeat(marker.Format((n-1)%26+1, map[string]string{"lowerLetter": "a", "upperLetter": "A"}[name]), (n-1)/26+1)
	case "lowerRoman":
		return marker.Format(n, "i")
	case "upperRoman":
		return marker.Format(n, "I")
	case "ordinalText", "cardinalText":
		words := "One Two Three Four Five Six Seven Eight Nine Ten Eleven Twelve"
		if name == "ordinalText" {
			words = "First Second Third Fourth Fifth Sixth Seventh Eighth Ninth Tenth Eleventh Twelfth"
		}
		if n >= 1 && n <= 12 {
			return strings.Fields(words)[n-1]
		}
	case "decimalZero":
		return fmt.Sprintf("%02d", n)
	}
	return strconv.Itoa(n)
}

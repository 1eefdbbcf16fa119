package html

import (
	"cmp"
	"fmt"
	"image/color"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/image/colornames"
	"golang.org/x/net/html"
)

// This file says what an element's style does to its text.

var (
	raisedClass  = regexp.MustCompile(`(?i)\bsuper(?:script)?\b`)
	loweredClass = regexp.MustCompile(`(?i)\b(?:oj-sub|subscript)\b`)
	noArea       = regexp.MustCompile(`^rect\((?:[01](?:px)?[ ,)]){4}`)
	blockBoxes   = set("block flex grid list-item table table-row")
)

// isBlock reports whether an element starts a line. A drop cap floats beside its word.
func isBlock(n *html.Node) bool {
	return blockTags[n.Data] || blockBoxes[styleOf(n, "display")] && cmp.Or(styleOf(n, "float"), "none") == "none"
}

func isStruck(n *html.Node) bool {
	return strings.Contains(styleOf(n, "text-decoration"), "line-through")
}

func isHidden(n *html.Node) bool {
	const offScreen = -900 // pixels
	if _, hidden := lookUp(n, "hidden"); hidden {
		return true
	}
	if isPlaced(n) {
		isAway := min(pixels(styleOf(n, "left")), pixels(styleOf(n, "top"))) < offScreen
		if isAway || noArea.MatchString(styleOf(n, "clip")) {
			return true
		}
	}
	// A block that is transparent waits for a script to fade it in.
	isClear := !blockTags[n.Data] && isZero(styleOf(n, "opacity"))
	visibility := styleOf(n, "visibility")
	return isClear || styleOf(n, "display") == "none" || visibility == "hidden" || visibility == "collapse"
}

// isPlaced reports whether an element is taken out of its line, and put anywhere.
func isPlaced(n *html.Node) bool {
	position := styleOf(n, "position")
	return position == "absolute" || position == "fixed"
}

func isZero(value string) bool {
	number, err := strconv.ParseFloat(strings.TrimRight(value, "emprtx%"), 64)
	return err == nil && number == 0
}

func isRaised(n *html.Node) bool {
	class := attr(n, "class")
	return n.Data == "sup" || shiftOf(n) > 0 || strings.Contains(class, "uper") && raisedClass.MatchString(class)
}

func isLowered(n *html.Node) bool {
	class := attr(n, "class")
	return n.Data == "sub" || shiftOf(n) < 0 || strings.Contains(class, "sub") && loweredClass.MatchString(class)
}

// shiftOf is above 0 for text that its style raises as a power, and below 0 for an index. Text of full size is often
// nudged to line up with something, so it has to move further than small text.
func shiftOf(n *html.Node) float64 {
	if attr(n, "style") == "" || isBlock(n) {
		return 0
	}
	size := styleOf(n, "font-size")
	isSmall := strings.Contains(size, "small") || pixels(size) > 0 && pixels(size) < 0.86*em
	align := styleOf(n, "vertical-align")
	shift := pixels(align)
	switch {
	case align == "super" || isSmall && strings.HasSuffix(align, "top") && styleOf(n, "display") == "":
		return 1
	case align == "sub":
		return -1
	case styleOf(n, "position") == "relative":
		shift += cmp.Or(-pixels(styleOf(n, "top")), pixels(styleOf(n, "bottom")))
	}
	if distance := max(shift, -shift); distance > 1.5*em || distance < 2.2 || !isSmall && distance < 4 {
		return 0
	}
	return shift
}

// paint is the colours of text and of what is behind it, as "rrggbb" or transparent. Either is "" if it is not known.
type paint struct{ ink, ground string }

const transparent = "transparent"

func (p paint) isInvisible() bool {
	return p.ground != "" && (p.ink == p.ground || p.ink == transparent)
}

// enter gives the paint inside an element. Unless all grounds are known, it goes by that element alone.
func (p paint) enter(n *html.Node, knowsGrounds bool) paint {
	mayLieOverAnything := isPlaced(n) || slices.ContainsFunc([]*html.Node{n.FirstChild, n.LastChild}, isBackdrop)
	if !knowsGrounds || mayLieOverAnything || attr(n, "background") != "" {
		p.ground = ""
	}
	if !knowsGrounds || n.Data == "a" {
		p.ink = ""
	}
	ink := cmp.Or(styleOf(n, "color"), attr(n, "color"), attr(n, "text"))
	if ink != "" && ink != "inherit" && ink != "none" {
		p.ink = colourOf(ink)
	}
	if ground := colourOf(cmp.Or(styleOf(n, "background"), attr(n, "bgcolor"), transparent)); ground != transparent {
		p.ground = ground
	}
	return p
}

// isBackdrop reports whether a node may be a picture or a panel behind the others in its parent.
func isBackdrop(n *html.Node) bool {
	if n != nil && n.Type == html.TextNode {
		n = cmp.Or(n.NextSibling, n.PrevSibling)
	}
	return n != nil && isPlaced(n) && !isHidden(n)
}

var (
	hexColour = regexp.MustCompile(`^#?(?:([\da-f]{6})|([\da-f])([\da-f])([\da-f]))$`)
	rgbColour = regexp.MustCompile(`^rgba?\((\d+)[ ,](\d+)[ ,](\d+)(?:[,/]([\d.]+))?\)$`)
)

func colourOf(value string) string {
	value = strings.ToLower(value)
	if value == transparent || value == "none" {
		return transparent
	}
	if hex := hexColour.FindStringSubmatch(value); hex != nil {
		return hex[1] + hex[2] + hex[2] + hex[3] + hex[3] + hex[4] + hex[4]
	}
	colour, isNamed := colornames.Map[value]
	rgb := rgbColour.FindStringSubmatch(value)
	switch {
	case isNamed:
	case rgb != nil && isZero(rgb[4]):
		return transparent
	case rgb != nil && cmp.Or(rgb[4], "1") == "1":
		part := func(text string) uint8 {
			number, _ := strconv.ParseUint(text, 10, 8) // it gives 255 for any more
			return uint8(number)
		}
		colour = color.RGBA{R: part(rgb[1]), G: part(rgb[2]), B: part(rgb[3])}
	default:
		return ""
	}
	return fmt.Sprintf("%02x%02x%02x", colour.R, colour.G, colour.B)
}

package terms

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"regstream/internal/text/marker"
	"regstream/schemas"
)

// Path is a citation's numbers, from the outermost. "Article 13(1)", "Art. 13.1" and "s. 13(1)" have one path. Outside
// an article a number keeps the point before it, since an act may have both a section 6(1) and a section 6.1. An annex,
// a part or a recital keeps its word, since it is numbered apart.
type Path []string

// A deeper citation is cut short.
const deepestPath = 12

var (
	pathPiece = regexp.MustCompile(`\(\s*[\pL\pN.]+\s*\)|(?:\b\.[0-9]|[\pL\pN])[\pL\pN]*|,`)
	// These name a numbered unit of the body, as do marker's words for a section.
	otherUnitWords = []string{
		"s", "ss", "reg", "para", "paragraph", "subparagraph", "subsection", "subclause", "point", "item", "sub",
	}
)

// PathOf reads a citation. The path is empty if it has no number or name.
func PathOf(citation string) Path {
	pieces := pathPiece.FindAllString(strings.ToLower(citation), -1)
	var path Path
	inArticle, followsNumber := false, false
	for len(pieces) > 0 && len(path) < deepestPath {
		piece, next := pieces[0], ""
		pieces = pieces[1:]
		if len(pieces) > 0 {
			next = pieces[0]
		}
		if inArticle || !followsNumber {
			piece = strings.TrimPrefix(piece, ".")
		}
		followsNumber = false
		switch {
		case piece == "," || isUnitWord(piece):
			inArticle = inArticle || strings.HasPrefix(piece, "art")
		case marker.Ordinal(piece) > 0 && groupWord(next) != "":
			path = append(path, groupWord(next)+" "+strconv.Itoa(marker.Ordinal(piece)))
			pieces = pieces[1:]
		case groupWord(piece) == "":
			path = append(path, strings.Trim(piece, "() \t\n"))
			followsNumber = true
		case next == "" || next == "," || isUnitWord(next) || groupWord(next) != "":
			path = append(path, groupWord(piece))
		default:
			path = append(path, groupWord(piece)+" "+inFigures(strings.Trim(next, "().")))
			pieces = pieces[1:]
		}
	}
	return path
}

func isUnitWord(word string) bool {
	singular := strings.TrimSuffix(word, "s")
	for _, form := range []string{word, singular, singular + "."} {
		if marker.UnitOf(form).Class == marker.Section || slices.Contains(otherUnitWords, form) {
			return true
		}
	}
	return false
}

// groupWord gives the English word for a unit that is numbered apart from the body's sections, or "".
func groupWord(word string) string {
	if word == "recital" || word == "comment" {
		return word
	}
	if unit := marker.UnitOf(word); unit.Class != marker.Section {
		return unit.Word
	}
	return ""
}

// inFigures makes Annex II and Annex 2 the same. A lone letter such as C stays.
func inFigures(number string) string {
	if value := marker.Value(number, "i"); value > 0 && value < 50 {
		return strconv.Itoa(value)
	}
	return number
}

func (p Path) String() string { return strings.Join(p, "/") }

// Prefixes gives the path of each unit that it is in, and then its own.
func (p Path) Prefixes() []Path {
	prefixes := make([]Path, len(p))
	for i := range p {
		prefixes[i] = p[:i+1]
	}
	return prefixes
}

// Holds reports whether a unit is another, or has it inside.
func (p Path) Holds(inner Path) bool {
	return len(p) > 0 && len(p) <= len(inner) && slices.Equal(p, inner[:len(p)])
}

// Targets gives the citations that a reference points at in another instrument, such as "article 4, point (18)".
func Targets(ref schemas.Reference) []string {
	if code := codeOf(ref.Identifier); code.section != "" && len(ref.Targets) < 2 {
		return []string{code.section}
	}
	var targets []string
	for _, target := range ref.Targets {
		for end := range strings.SplitSeq(target, " to ") {
			full := strings.TrimSpace(ref.Unit + " " + end)
			if ref.Within != "" {
				full = ref.Within + ", " + full
			}
			targets = append(targets, full)
		}
	}
	return targets
}

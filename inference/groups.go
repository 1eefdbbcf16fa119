package inference

import "slices"

// groupsScheme names how tokens are put in groups, each of which the model reads as one. It reads the edges of a line
// token by token, and skims the rest. training/regstream_training/groups.py does the same.
const groupsScheme = "edges-cues/1"

const largestGroup = 64

// grouping is the manifest's groups. Without it, each token is a group.
type grouping struct {
	Scheme string  `json:"scheme"`
	Size   int     `json:"size"`
	Stops  []int64 `json:"stops"` // tokens that may end a provision inside a long line
	Cues   []int64 `json:"cues"`  // tokens that stand alone
}

// edges gives the first token of each group, and then the number of tokens.
func (g grouping) edges(ids, layout []int64) []int {
	opensPiece := func(i int) bool {
		if i == len(ids) {
			return true
		}
		switch here := factorsOf(layout[i]); here.before {
		case gapNone:
			return false
		case gapSpace:
			return here.width == widthLong && i > 0 && slices.Contains(g.Stops, ids[i-1])
		case gapLine: // a full line that runs on in lower case is only wrapped
			isMarker := i+1 < len(ids) && factorsOf(layout[i+1]).before == gapNone && factorsOf(layout[i+1]).shape == shapeOther
			return factorsOf(layout[i-1]).width != widthFull || here.shape != shapeLower || slices.Contains(g.Stops, ids[i-1]) || isMarker
		}
		return true
	}
	edges, start, words := make([]int, 0, len(ids)+1), 0, 0
	for i, id := range ids {
		opensWord := factorsOf(layout[i]).before != gapNone
		if opensPiece(i) {
			start, words = i, 1
		} else if opensWord {
			words++
		}
		atEdge := i <= start+1 || (words <= 3 && opensWord) || opensPiece(i+1)
		if atEdge || i-edges[len(edges)-1] >= g.Size || slices.Contains(g.Cues, id) || slices.Contains(g.Cues, ids[i-1]) {
			edges = append(edges, i)
		}
	}
	return append(edges, len(ids))
}

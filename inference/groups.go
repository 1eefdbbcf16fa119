package inference

import (
	"errors"
	"fmt"
	"slices"

	"regstream/internal/onnx"
)

// groupsScheme names how tokens are put in groups, each of which the model reads as one. It reads the edges of a line
// token by token, and skims the rest. Bundles from the first release may do so.
const groupsScheme = "edges-cues/1"

const largestGroup = 64

func checkGroups(b *onnx.Bundle) error {
	switch size := b.Groups.Size; {
	case size < 0 || size > largestGroup:
		return fmt.Errorf("%s: groups.size is %d, not from 1 to %d", onnx.ManifestFile, size, largestGroup)
	case size > 1 && b.Groups.Scheme != groupsScheme:
		return onnx.SchemeError("groups.scheme", b.Groups.Scheme, groupsScheme)
	case size > 1 && b.Inputs.Sizes == "":
		return errors.New(onnx.ManifestFile + ": groups needs inputs.sizes")
	}
	return nil
}

// groupEdges gives the first token of each group, and then the number of tokens.
func groupEdges(groups onnx.Groups, text onnx.Encoding) []int {
	edges := make([]int, 0, len(text.IDs)+1)
	pieceStart, words := 0, 0
	for i, id := range text.IDs {
		opensWord := onnx.LayoutOf(text.Layout[i]).GapBefore != onnx.GapNone
		if opensPiece(groups.Stops, text, i) {
			pieceStart, words = i, 1
		} else if opensWord {
			words++
		}
		atEdge := i <= pieceStart+1 || (words <= 3 && opensWord) || opensPiece(groups.Stops, text, i+1)
		if atEdge || i-edges[len(edges)-1] >= groups.Size ||
			slices.Contains(groups.Cues, id) || slices.Contains(groups.Cues, text.IDs[i-1]) {
			edges = append(edges, i)
		}
	}
	return append(edges, len(text.IDs))
}

// opensPiece reports whether a provision could start at a token.
func opensPiece(stops []int64, text onnx.Encoding, i int) bool {
	if i == len(text.IDs) {
		return true
	}
	switch here := onnx.LayoutOf(text.Layout[i]); here.GapBefore {
	case onnx.GapNone:
		return false
	case onnx.GapSpace:
		return here.Width == onnx.WidthLong && i > 0 && slices.Contains(stops, text.IDs[i-1])
	case onnx.GapLine:
		wrapped := onnx.LayoutOf(text.Layout[i-1]).Width == onnx.WidthFull && here.Shape == onnx.ShapeLower
		return !wrapped || slices.Contains(stops, text.IDs[i-1]) || isListLetter(text, i)
	}
	return true
}

// isListLetter reports whether a mark follows a token with no space, as in "a)".
func isListLetter(text onnx.Encoding, i int) bool {
	if i+1 == len(text.IDs) {
		return false
	}
	next := onnx.LayoutOf(text.Layout[i+1])
	return next.GapBefore == onnx.GapNone && next.Shape == onnx.ShapeOther
}

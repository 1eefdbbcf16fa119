package identifier

import (
	"slices"

	"regstream/internal/page/encoder"
	"regstream/schemas"
)

// GraphSeg's settings, chosen on dev.
const (
	related       = 0.7 // the least cosine of two sentences that have an edge
	reach         = 8   // and how many sentences apart they may be
	shortestGroup = 200 // in code points
)

// graphSeg joins sentences into segments (Glavaš et al. 2016; FRIDAY's section 5.1.1). GraphSeg joins neighbours that
// meet in a maximal clique of the graph of related sentences. Two sentences do so exactly if they have an edge, so no
// clique is ever listed.
func graphSeg(sentences []Segment) (joined []Segment) {
	if len(sentences) == 0 {
		return nil
	}
	// closest is the best cosine between sentences on the two sides of a joint.
	closest := func(first, joint, end int) float32 {
		best := float32(-1)
		for i := max(first, joint-reach); i < joint; i++ {
			for j := joint; j < min(end, i+reach+1); j++ {
				best = max(best, encoder.Dot(sentences[i].Vector, sentences[j].Vector))
			}
		}
		return best
	}
	edges := make([]int, len(sentences)+1)
	for i := range edges {
		edges[i] = i
	}
	// pass takes out each joint that join says to. The first joins sentences, and the second the segments that
	// they make.
	pass := func(join func(first, joint, end, next int) bool) {
		kept := edges[:1:1]
		for i := 1; i < len(edges)-1; i++ {
			if !join(kept[len(kept)-1], edges[i], edges[i+1], edges[min(i+2, len(edges)-1)]) {
				kept = append(kept, edges[i])
			}
		}
		edges = slices.Concat(kept, []int{len(sentences)})
	}
	pass(func(_, joint, end, _ int) bool { return closest(joint-1, joint, end) >= related })
	pass(func(first, joint, end, _ int) bool { return closest(first, joint, end) >= related })
	short := func(first, end int) bool { return sentences[end-1].End-sentences[first].Start < shortestGroup }
	pass(func(first, joint, end, next int) bool { // a short segment goes to the neighbour that is more like it
		return short(first, joint) || (short(joint, end) && closest(first, joint, end) >= closest(joint, end, next))
	})
	for i := range len(edges) - 1 {
		joined = append(joined, join(sentences[edges[i]:edges[i+1]]))
	}
	return joined
}

// join embeds a segment as the mean of its sentences, weighted by their lengths.
func join(sentences []Segment) Segment {
	sum := make([]float32, len(sentences[0].Vector))
	for _, s := range sentences {
		for i, value := range s.Vector {
			sum[i] += value * float32(s.End-s.Start)
		}
	}
	span := schemas.Span{Start: sentences[0].Start, End: sentences[len(sentences)-1].End}
	return Segment{span, encoder.Unit(sum)}
}

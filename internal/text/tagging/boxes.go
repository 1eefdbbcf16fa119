package tagging

import "regstream/schemas"

// Boxes gives a box for each block that the span touches: around the lines that it touches, or else the whole block's.
func Boxes(blocks []schemas.Block, start, end int) [][]float64 {
	var boxes [][]float64
	for _, block := range blocks {
		if block.End <= start || block.Start >= end {
			continue
		}
		var box []float64
		for _, line := range block.Lines {
			switch b := line.BBox; {
			case line.End <= start || line.Start >= end:
			case box == nil:
				box = b
			default:
				box = []float64{min(box[0], b[0]), min(box[1], b[1]), max(box[2], b[2]), max(box[3], b[3])}
			}
		}
		if box == nil {
			box = block.BBox
		}
		if len(box) > 0 {
			boxes = append(boxes, box)
		}
	}
	return boxes
}

package align

import (
	"cmp"
	"slices"
)

const (
	gram = 3
	// A window must have this share of a region's n-grams, which is the paper's threshold.
	leastOverlap = 0.2
	candidates   = 6
	// Each end is refined with this much of the region, and may move by the slack and a tenth of the region's length.
	endLength = 400
	slack     = 60
	// The share of those characters that may differ, and one or two more. At a third, one provision passes
	// for another.
	mostEdits = 0.2
)

// match is a range of the folded page, and the edits between it and the region.
type match struct{ start, end, distance int }

func (m match) length() int { return m.end - m.start }

func exactMatches(page, region []rune) (matches []match) {
	for i := 0; len(region) > 0 && i+len(region) <= len(page); i++ {
		if slices.Equal(page[i:i+len(region)], region) {
			matches = append(matches, match{i, i + len(region), 0})
			i += len(region) - 1
		}
	}
	return matches
}

// closeMatches lists the inexact ones, from the closest.
func closeMatches(page, region []rune) (matches []match) {
	for _, start := range likelyStarts(page, region) {
		if m, ok := refine(page, region, start); ok && !slices.Contains(matches, m) {
			matches = append(matches, m)
		}
	}
	slices.SortStableFunc(matches, func(a, b match) int { return a.distance - b.distance })
	return matches
}

// likelyStarts slides a window of the region's length over the page, and gives the best few that are well apart.
func likelyStarts(page, region []rune) (starts []int) {
	size := len(region) - gram + 1
	if size < 1 || len(page) < gram {
		return nil
	}
	overlaps := windowOverlaps(page, region)
	for range candidates {
		most := slices.Max(overlaps)
		if float64(most) < leastOverlap*float64(size) {
			break
		}
		start := slices.Index(overlaps, most)
		starts = append(starts, start)
		clear(overlaps[max(start-size/2, 0):min(start+size/2+1, len(overlaps))])
	}
	return starts
}

// windowOverlaps counts, for each start of the window, the n-grams that it shares with the region.
func windowOverlaps(page, region []rune) (overlaps []int) {
	size := len(region) - gram + 1
	lacking := map[[gram]rune]int{} // how many more of each the region has than the window
	for i := range size {
		lacking[[gram]rune(region[i:])]++
	}
	common := 0
	for i := 0; i+gram <= len(page); i++ {
		if i >= size {
			left := [gram]rune(page[i-size:])
			lacking[left]++
			if lacking[left] > 0 {
				common--
			}
		}
		entered := [gram]rune(page[i:])
		lacking[entered]--
		if lacking[entered] >= 0 {
			common++
		}
		if i >= size-1 || i+gram == len(page) {
			overlaps = append(overlaps, common)
		}
	}
	return overlaps
}

// refine finds the ends of a region that lies about at start.
func refine(page, region []rune, start int) (match, bool) {
	margin := min(slack, len(region)/2) + len(region)/10
	around := func(part []rune, at int) match {
		from := min(max(at-margin, 0), len(page))
		to := max(min(at+len(part)+margin, len(page)), from)
		m := closest(page[from:to], part)
		return match{m.start + from, m.end + from, m.distance}
	}
	compared := min(len(region), 2*endLength)
	m := around(region[:compared], start)
	if compared < len(region) {
		tailStart := len(region) - endLength
		tail := around(region[tailStart:], start+tailStart)
		m.end = tail.end
		m.distance += tail.distance
		compared += endLength
	}
	return m, m.start < m.end && float64(m.distance) <= mostEdits*float64(compared)+1.5
}

// closest finds the part of text with the least edit distance to pattern. Of equals it takes the longest, since an
// end that differs was more likely misread than added.
func closest(text, pattern []rune) match {
	row := make([]match, len(text)+1)
	for j := range row {
		row[j] = match{j, j, 0}
	}
	for i, char := range pattern {
		diagonal := row[0]
		row[0].distance = i + 1
		for j, other := range text {
			best := diagonal
			if char != other {
				best.distance++
			}
			for _, from := range [2]match{row[j], row[j+1]} {
				if from.distance+1 < best.distance {
					best.start = from.start
					best.distance = from.distance + 1
				}
			}
			diagonal = row[j+1]
			row[j+1] = match{best.start, j + 1, best.distance}
		}
	}
	return slices.MinFunc(row, func(a, b match) int {
		return cmp.Or(a.distance-b.distance, b.length()-a.length())
	})
}

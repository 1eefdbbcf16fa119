package pdf

import (
	"cmp"
	"math"
	"unicode"

	"regstream/internal/source/layout"
	"regstream/internal/source/pdf/pdfium"
)

// script is the place of a superscript or a subscript.
type script struct {
	host    *stretch // the text beside it
	lowered bool
	outer   *script // if host is itself raised
}

// stretch is characters on one baseline and of one size.
type stretch struct {
	layout.Box // turned to read from the left
	*pdfium.Run
	start, end int
	letters    int
	isFigures  bool
}

// scripts gives the place of each character that is raised or lowered, by its index.
func scripts(characters []pdfium.Character) map[int]*script {
	const longestScript = 16
	all := stretches(characters)
	places := map[int]*script{}
	for i, s := range all {
		if s.letters > longestScript || s.Direction == layout.Slanted {
			continue
		}
		place := s.placeAmong(all, i)
		if i > 0 && places[all[i-1].start] != nil {
			place = cmp.Or(s.placeAfterScript(&all[i-1], places[all[i-1].start]), place)
		}
		if i > 0 {
			place = s.placeInPower(place, places, &all[i-1])
		}
		if place == nil {
			continue
		}
		for index := s.start; index < s.end; index++ {
			places[index] = place
		}
	}
	return places
}

// placeInPower mends the place of a power's own power, and of what goes on with the first after that.
func (s *stretch) placeInPower(place *script, places map[int]*script, before *stretch) *script {
	its := places[before.start]
	switch {
	case its == nil || its.lowered:
	case its.outer != nil && s.Left-before.Right < 0.5*s.Font.Size && its.host.takes(s.Run, its.host.Box):
		return its.outer
	case s.isRaisedOver(before, s.Left-before.Right, 0.3):
		return &script{host: before, outer: cmp.Or(its.outer, its)}
	}
	return place
}

// placeAmong takes all of a page's stretches, and the index of this one. It gives nil for text on its line.
func (s *stretch) placeAmong(all []stretch, i int) *script {
	switch {
	case i > 0 && s.isRaisedOver(&all[i-1], s.Left-all[i-1].Right, 0.7):
		return &script{host: &all[i-1]}
	case i > 0 && s.isLoweredUnder(&all[i-1], s.Left-all[i-1].Right):
		return &script{host: &all[i-1], lowered: true}
	case i+1 < len(all) && s.isRaisedBefore(&all[i+1]):
		return &script{host: &all[i+1]}
	}
	// It may have been drawn apart from the text that it stands in or after.
	const longestApart, mostStretches = 6, 2000
	if s.letters > longestApart || len(all) > mostStretches {
		return nil
	}
	for j := range all {
		host := &all[j]
		if host.Left >= s.Left || s.Left > host.Right+host.Font.Size {
			continue
		}
		gap := max(s.Left-host.Right, 0)
		isSmall := s.Font.Size < 0.86*host.Font.Size
		if (isSmall || s.isFigures && host.letters > s.letters) && s.isRaisedOver(host, gap, 0.3) {
			return &script{host: host}
		}
		if isSmall && s.isLoweredUnder(host, gap) {
			return &script{host: host, lowered: true}
		}
	}
	return nil
}

// placeAfterScript gives the place of a script that is stacked with another or follows it, as in R²₁, or nil.
func (s *stretch) placeAfterScript(other *stretch, its *script) *script {
	host := its.host
	isAlike := math.Abs(s.Font.Size-other.Font.Size) < 0.1*s.Font.Size && s.Font.Size < 0.9*host.Font.Size
	if s.Left < other.Left-0.3*host.Font.Size || !isAlike {
		return nil
	}
	gap := max(s.Left-other.Right, 0)
	switch {
	case s.isLoweredUnder(host, gap):
		return &script{host: host, lowered: true}
	case s.isRaisedOver(host, gap, 0.15):
		return &script{host: host}
	}
	return nil
}

func stretches(characters []pdfium.Character) []stretch {
	var all []stretch
	for i, c := range characters {
		if c.Run == nil {
			continue
		}
		box := c.Turned(c.Run.Direction)
		if len(all) == 0 || !all[len(all)-1].takes(c.Run, box) {
			all = append(all, stretch{Box: box, Run: c.Run, start: i, isFigures: true})
		}
		last := &all[len(all)-1]
		last.Box = last.Union(box)
		last.end = i + 1
		last.letters++
		last.isFigures = last.isFigures && unicode.IsDigit(c.Rune)
	}
	return all
}

func (s *stretch) takes(run *pdfium.Run, box layout.Box) bool {
	size := s.Font.Size
	sameLine := run.Direction == s.Direction && math.Abs(run.Baseline-s.Baseline) < 0.08*size
	return sameLine && math.Abs(run.Font.Size-size) < 0.05*size && box.Left-s.Right < 1.5*size && box.Right > s.Left-size
}

func (s *stretch) isRaisedBefore(host *stretch) bool {
	return s.Font.Size < 0.9*host.Font.Size && s.isRaisedOver(host, host.Left-s.Right, 1.2)
}

// isRaisedOver takes the gap to the other stretch in points, and the widest that it may be in ems.
func (s *stretch) isRaisedOver(host *stretch, gap, widest float64) bool {
	em := host.Font.Size
	rise := (host.Baseline - s.Baseline) / em
	isNear := s.Direction == host.Direction && gap > -0.3*em && gap < widest*em
	if s.Font.Size < 0.9*em {
		return isNear && rise > 0.15 && rise < 0.75
	}
	// Text of full size that follows a subscript is not raised.
	return isNear && s.Font.Size < 1.05*em && gap < 0.15*em && rise > 0.25 && rise < 0.6 && s.letters <= 3
}

func (s *stretch) isLoweredUnder(host *stretch, gap float64) bool {
	em := host.Font.Size
	drop := (s.Baseline - host.Baseline) / em
	isNear := s.Direction == host.Direction && gap > -0.3*em && gap < 0.15*em
	return isNear && s.Font.Size < 0.9*em && s.Font.Size > 0.4*em && drop > 0.04 && drop < 0.45
}

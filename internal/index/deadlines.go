package index

import (
	"math"
	"regexp"
	"strconv"
	"strings"

	"regstream/schemas"
)

const hoursInDay = 24

var isoDuration = regexp.MustCompile(strings.ReplaceAll(
	`^P(?:#Y)?(?:#M)?(?:#W)?(?:#D)?(?:T(?:#H)?(?:#M)?(?:#S)?)?$`, "#", `([0-9]{1,9}(?:\.[0-9]+)?)`))

// hoursOf reads a period in ISO 8601. A month is 30 days, and twelve are 365.
func hoursOf(duration string) (hours float64, ok bool) {
	found := isoDuration.FindStringSubmatch(duration)
	if found == nil || strings.Join(found[1:], "") == "" {
		return 0, false
	}
	number := func(group int) float64 {
		value, _ := strconv.ParseFloat(found[group], 64) // it is 0 for a part that is left out
		return value
	}
	months := 12*number(1) + number(2)
	days := math.Floor(months/12)*365 + math.Mod(months, 12)*30 + 7*number(3) + number(4)
	return days*hoursInDay + number(5) + number(6)/60 + number(7)/3600, true
}

// hoursOfLimit counts five business days as a week.
func hoursOfLimit(limit schemas.TimeLimit) (hours float64, ok bool) {
	hours, ok = hoursOf(limit.Duration)
	if limit.BusinessDays {
		weeks := math.Floor(hours / (5 * hoursInDay))
		hours += weeks * 2 * hoursInDay
	}
	return hours, ok
}

var deadlineWords = regexp.MustCompile(`(?i)^(?:within|not? later than)\b`)

// IsDeadline reports whether something is to be done within a time limit. The first release stored no relation, so its
// limits are known by their words.
func IsDeadline(limit schemas.TimeLimit) bool {
	if limit.Relation == "" {
		return deadlineWords.MatchString(limit.Text)
	}
	return limit.Relation == schemas.RelationWithin
}

// deadlineOf gives the shortest time within which a provision says that something is to be done.
func deadlineOf(p *schemas.Provision) (hours float64, ok bool) {
	hours = math.Inf(1)
	for _, limit := range p.TimeLimits {
		own, isPeriod := hoursOfLimit(limit)
		if isPeriod && IsDeadline(limit) {
			hours = min(hours, own)
		}
	}
	return hours, !math.IsInf(hours, 1)
}

// deadlineColumn gives the shortest deadline of some provisions, or null.
func deadlineColumn(provisions ...*schemas.Provision) any {
	shortest := math.Inf(1)
	for _, p := range provisions {
		hours, _ := deadlineOf(p)
		shortest = min(shortest, hours)
	}
	if math.IsInf(shortest, 1) {
		return nil
	}
	return shortest
}

// deadlineClass doubles at each step, so that a few tokens cover all deadlines up to any length.
func deadlineClass(hours float64) int { return int(math.Ceil(math.Log2(max(hours, 1)))) }

func deadlineMatch(hours float64) match {
	var classes []match
	for class := range deadlineClass(hours) + 1 {
		classes = append(classes, has(facetDeadline, strconv.Itoa(class)))
	}
	return anyOf(classes...)
}

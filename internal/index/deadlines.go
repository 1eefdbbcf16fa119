package index

import (
	"cmp"
	"database/sql"
	"math"
	"regexp"
	"strconv"
	"strings"

	"regstream/internal/index/duties"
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

// Deadline is a time limit within which something is to be done.
type Deadline struct {
	Text    string `json:"text"`
	Trigger string `json:"trigger"` // the event that it is counted from, or ""
}

// deadlinesOf gives those of a provision. If mostHours is set, it gives only the periods that are no longer.
func deadlinesOf(p *schemas.Provision, mostHours sql.NullFloat64) (all []Deadline) {
	for _, limit := range p.TimeLimits {
		hours, isPeriod := hoursOfLimit(limit)
		fits := !mostHours.Valid || (isPeriod && hours <= mostHours.Float64)
		if fits && duties.IsDeadline(p, limit) {
			all = append(all, Deadline{Text: limit.Text, Trigger: cmp.Or(limit.Trigger, new(schemas.Trigger)).Text})
		}
	}
	return all
}

// deadlineOf gives the shortest time within which a provision says that something is to be done.
func deadlineOf(p *schemas.Provision) (hours float64, ok bool) {
	hours = math.Inf(1)
	for _, limit := range p.TimeLimits {
		own, isPeriod := hoursOfLimit(limit)
		if isPeriod && duties.IsDeadline(p, limit) {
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

package timelimit

import (
	"strings"

	"regstream/internal/page/annotate/prose"
	"regstream/schemas"
)

var (
	howOften = map[string]string{
		"hourly": "PT1H", "daily": "P1D", "weekly": "P1W", "fortnightly": "P2W", "monthly": "P1M", "quarterly": "P3M",
		"semiannual": "P6M", "semiannually": "P6M", "biannually": "P6M", "annual": "P1Y", "annually": "P1Y",
		"yearly": "P1Y", "biennial": "P2Y", "biennially": "P2Y", "triennially": "P3Y", "biannual": "P6M",
	}
	onlyAdverbs = prose.SetOf("annually semiannually biannually biennially triennially")
	timesEach   = map[string]float64{"once": 1, "twice": 2, "thrice": 3}
	eachWords   = prose.PhrasesOf("every, each, per, a, an, in every, in each, in a, in, during each, in any")
	atLeast     = prose.PhrasesOf(`at least, no less than, not less than, no less frequently than,
		not less frequently than, at a minimum`)
	onAn           = prose.PhrasesOf("on a, on an, on, on at least a, on at least an, at, with a")
	afterFrequency = prose.SetOf("basis intervals interval frequency")
	// After "monthly", these show that it is an adverb.
	afterAdverb = prose.SetOf("to and or by in on for the a an with as at from thereafter unless until that during if")
	// A duty to make or send something: "shall submit quarterly reports".
	deliveries = prose.SetOf(`submit submitted file filed publish prepare conduct perform undertake
		provide send furnish have implement public out hold deliver produce issue receive make undergo compile
		arrange ensure organise organize`)
	beforeFrequency = prose.SetOf("a an independent comprehensive formal written detailed consolidated")
	// After "annual", these say what period a sum is for.
	ofAPeriod = prose.SetOf("turnover income revenue limit limits percentage rate")
	tasks     = prose.SetOf("review audit test assessment inspection training report return statement reconciliation")
	subjectTo = prose.PhrasesOf("subject to, subject to a, subject to an")
	// Before "each month" or "every day", these make it a rate or a label, and not how often to act.
	notHowOften = prose.SetOf("for of in to during")
)

// frequency reads "annually", "on a monthly basis", "every 6 months" or "twice a year".
func (r reader) frequency(i int) (match, bool) {
	m, ok := r.frequencyWord(i)
	if !ok {
		m, ok = r.repeatedPeriod(i)
	}
	if !ok {
		return match{}, false
	}
	m.start -= r.Ending(atLeast, m.start)
	if r.At(m.end) == "after" || r.At(m.end) == "from" {
		m.Trigger = r.trigger(m.end + 1)
	}
	return m, true
}

func (r reader) frequencyWord(i int) (match, bool) {
	m := match{start: i, end: i + 1}
	m.Duration = howOften[r.At(i)]
	if multiple := r.multipleAt(i); multiple != "" {
		m.Duration = multiple
		m.end++
	}
	if m.Duration == "" {
		return match{}, false
	}
	word := r.At(m.end - 1)
	verb := i - 1
	for beforeFrequency[r.At(verb)] {
		verb--
	}
	switch {
	case afterFrequency[r.At(m.end)]:
		m.start -= r.Ending(onAn, i)
		m.end++
	case onlyAdverbs[word], r.Ending(atLeast, i) > 0:
	case deliveries[r.At(verb)] && r.isOrdered(verb) && !ofAPeriod[r.At(m.end)]:
	case r.isRecurringTask(i, m.end):
	case r.At(i-1) == "be" && modals[r.At(i-2)]:
	case word == "annual" || (!r.IsWord(i-1) && r.At(m.end) == ","):
		return m, true
	case r.IsWord(m.end) && !afterAdverb[r.At(m.end)]:
		return m, true
	}
	m.Relation = schemas.RelationEvery
	return m, true
}

// multipleAt gives the duration of "half-yearly", "bi-monthly" or "six-monthly" at word i, or "".
func (r reader) multipleAt(i int) string {
	single := howOften[r.At(i+1)]
	switch word := r.At(i); {
	case single == "":
		return ""
	case single == "P1Y" && (word == "half" || word == "semi" || word == "bi"):
		return "P6M"
	case single == "P1M" && word == "bi":
		return "P2M"
	}
	p, isUnit := period{}.in(strings.TrimSuffix(r.At(i+1), "ly"))
	count, end, isNumber := r.Number(i)
	isHyphenated := r.Words[i+1].Start == r.Words[i].End+1 && r.text[r.Words[i].End] == '-'
	if !isUnit || !isNumber || end != i+1 || !isHyphenated {
		return ""
	}
	p.count = count
	return p.duration()
}

// isRecurringTask is true of "An annual review must be made" and "shall be subject to annual review". The frequency's
// words are from start up to end.
func (r reader) isRecurringTask(start, end int) bool {
	if !tasks[strings.TrimSuffix(r.At(end), "s")] {
		return false
	}
	isSubject := (r.At(start-1) == "a" || r.At(start-1) == "an") && modals[r.At(end+1)] && r.At(end+2) == "be"
	return isSubject || (r.Ending(subjectTo, start) > 0 && r.Has(modals, start-6, start))
}

// isOrdered is true of a verb that a modal governs, and of an imperative.
func (r reader) isOrdered(verb int) bool {
	if r.At(verb) == "out" {
		verb--
	}
	return r.Has(modals, verb-4, verb) || (!r.IsWord(verb-1) && r.At(verb-1) != ",")
}

// repeatedPeriod reads "every month", "once in every two years" or "four times a year".
func (r reader) repeatedPeriod(i int) (match, bool) {
	times, next := r.timesAt(i)
	counted := next > i
	isQuota := r.At(i) == "per" && r.isQuota(i)
	if !counted && !isQuota && r.At(i) != "every" && r.At(i) != "each" {
		return match{}, false
	}
	length := r.Starting(eachWords, next)
	if length == 0 {
		return match{}, false
	}
	next += length
	if r.At(next) == "other" || r.At(next) == "alternate" {
		times /= 2
		next++
	}
	p, ok := r.periodAt(next)
	if !ok {
		p, ok = r.unitAfter(period{start: next, count: 1}, next)
	}
	if !ok {
		return match{}, false
	}
	m := match{start: i, end: p.end}
	// "The Minister shall, in each year, report"
	followsModal := r.At(i-1) != "of" && modals[r.At(i-2)] || r.At(i-2) == "," && modals[r.At(i-3)]
	if counted || followsModal || r.Ending(atLeast, i) > 0 || !notHowOften[r.At(i-1)] && !r.isSubject(m) {
		m.Relation = schemas.RelationEvery
		m.Duration = p.dividedBy(times).duration()
		m.BusinessDays = p.businessDays
	}
	return m, true
}

// isQuota is true of the "per" in "shall hold at least one meeting per year". i is that word.
func (r reader) isQuota(i int) bool {
	for at := i - 2; at > i-5; at-- {
		if r.At(at) == "one" && r.Ending(atLeast, at) > 0 && units[r.At(i-1)] == (unit{}) {
			return true
		}
	}
	return false
}

// isSubject is true in "each day is a separate offence" and "every day that it continues".
func (r reader) isSubject(m match) bool {
	return copulas[r.At(m.end)] || r.At(m.end) == "that" || (r.IsWord(m.end) && r.At(m.end+1) == "which")
}

func (r reader) timesAt(i int) (times float64, end int) {
	if times, ok := timesEach[r.At(i)]; ok {
		return times, i + 1
	}
	if r.At(i+1) == "times" {
		if times, end, ok := r.Number(i); ok && times >= 1 {
			return times, end + 1
		}
	}
	return 1, i
}

package timelimit

import (
	"cmp"

	"regstream/internal/page/annotate/prose"
	"regstream/schemas"
)

// What stands between a period and the word that governs it: "for [a further period of at least] five years".
var (
	lowerBounds = prose.PhrasesOf(`at least, not less than, no less than, minimum of, minimum, not be less than,
		not fewer than, no fewer than, not earlier than, no earlier than, no sooner than, not sooner than`)
	upperBounds = prose.PhrasesOf(`not more than, no more than, not exceeding, not to exceed, not exceed, up to, upto,
		maximum of, maximum, no longer than, not longer than, at most, not be more than, not be longer than,
		nor more than`)
	thresholds = prose.PhrasesOf("more than, less than, longer than, exceeding, in excess of")
	periodOf   = prose.PhrasesOf(`period of, periods of, term of, terms of, period, periods, term, duration of,
		time limit of, deadline of, timeframe of, time period of, time period, tenure of, tenure, tenor of, tenor,
		time frame of, timeline of`)
	endOf = prose.PhrasesOf(`end of, close of, expiry of, expiration of, lapse of, close of business on,
		close of business of, date that is, date which is, day that is`)
	leadWords = prose.SetOf(`a an the any such one further additional total same initial next first said reasonable
		another subsequent renewable that those these this prescribed single [ specified`)
)

// The words that govern a period.
var (
	deadlineWords = prose.PhrasesOf(`within, later than, no later than, not later than, not be later than,
		by no later than, by not later than, in no event later than, in no case later than, no later than within,
		no later than on, not later than on, at the latest, at the latest within, at the latest on, at the latest by,
		on or before, latest by, nor later than`)
	lengthWords = prose.PhrasesOf("for, until, till, ending, last, lasts, lasting")
	pointWords  = prose.PhrasesOf("by, before, prior to, after, upon, on, at")
	noticeOf    = prose.PhrasesOf("notice of, notice for, notice period of, notice period is")
	intervals   = prose.PhrasesOf("intervals of, intervals, interval of, frequency of")
)

// What follows a period.
var (
	ahead = prose.PhrasesOf("before, prior to, in advance of, in advance, ahead of, beforehand, immediately before")
	since = prose.PhrasesOf(`after, from, of, following, since, as from, as of, thereafter, beginning on, beginning with,
		beginning, beginning from, commencing on, commencing from, commencing with, commencing, starting on, starting from,
		starting with, starting, beginning on the day after, following that of, that begins on, counted from,
		calculated from, reckoned from, immediately after, immediately following, next following, subsequent to, upon`)
	lookingBack = prose.PhrasesOf("preceding, immediately preceding, ago, earlier, previous, ending on, ending with")
	possessive  = prose.SetOf("’ ' s")
	periodNouns = prose.PhrasesOf("period, time, time limit, deadline, timeframe, response period, time period")
	noticeKinds = prose.SetOf("prior written advance of")
	ages        = prose.PhrasesOf("of age, old, or older, or over, or younger")
)

// What the rest of the sentence says of a period.
var (
	prison     = prose.SetOf("punishable imprisonment imprisoned prison jail gaol incarceration custodial")
	experience = prose.SetOf("experience imprisonment community pay salary wages")
	extensions = prose.SetOf("extend extends extended extension prolong prolonged renew renewed postpone postponed")
	allows     = prose.SetOf("allow provide give given allowed")
	grants     = prose.PhrasesOf("entitled to, granted, break of, breaks of, leave of")
	// The perfect tense tells a qualifying period: "has worked for six months".
	perfect   = prose.SetOf("has have had having")
	condition = prose.SetOf("who where if when whose")
	repeats   = prose.SetOf("subsequent repeat repeated")
	offences  = prose.SetOf("conviction convictions offence offences offense offenses violations times occasions")
	horizons  = prose.SetOf("horizon holding stress")
	timeUnits = prose.SetOf("day days week weeks month months")
	nouns     = prose.SetOf("period term duration validity time tenure tenor timeframe")
	keeping   = prose.SetOf("keep kept retain retained preserve preserved store stored")
	expiring  = prose.SetOf("expire expires lapse lapses terminate terminates cease ceases")
	// A party is given one of these: "a grace period of".
	grantedPeriods = prose.SetOf("grace off transition transitional retention validity")
	// These say how long something has been so, and ask for nothing.
	lapsed = prose.SetOf("overdue due inactive dormant unclaimed outstanding unpaid arrears inoperative")
)

// setting is the words around a period.
type setting struct {
	lead         int  // where the words between the period and its governor start
	lower, upper bool // it is a least or a most
	threshold    bool // "more than"
	atEnd        bool // "the end of"
	named        bool // "a period of"
	opensRange   bool // a most follows this least
	tail         int  // the word after the period, or its range, and "period" or "’ time"
}

func (r reader) settingOf(p period) setting {
	s := setting{lead: p.start, tail: p.end}
	if second, ok := r.secondEnd(p.start, p.end); ok {
		s.opensRange = true
		s.tail = second.end
	}
	s.tail = r.Skip(possessive, s.tail)
	s.tail += r.Starting(periodNouns, s.tail)
	const longestLead = 14
	for s.lead > p.start-longestLead {
		lower, upper := r.Ending(lowerBounds, s.lead), r.Ending(upperBounds, s.lead)
		threshold, end, named := r.Ending(thresholds, s.lead), r.Ending(endOf, s.lead), r.Ending(periodOf, s.lead)
		length := max(lower, upper, threshold, end, named)
		if r.Ending(noticeOf, s.lead) > 0 || (length == 0 && !leadWords[r.At(s.lead-1)]) {
			break
		}
		s.lower = s.lower || lower > 0
		s.upper = s.upper || upper > 0
		s.threshold = s.threshold || threshold > max(lower, upper)
		s.atEnd = s.atEnd || end > 0
		s.named = s.named || named > 0
		s.lead -= max(length, 1)
	}
	if s.threshold && r.At(s.lead) != "less" && r.isDenied(s.lead) {
		s.threshold = false
		s.upper = true
	}
	return s
}

// periodLimit gives a period its relation and its trigger, if it is a time limit.
func (r reader) periodLimit(p period) match {
	s := r.settingOf(p)
	m := match{start: s.lead, end: p.end}
	if r.measuresSomethingElse(p, s) || r.isNamedEarlier(p, s) {
		return m
	}
	m.BusinessDays = p.businessDays
	if !p.garbled {
		m.Duration = p.duration()
	}
	link := r.afterAside(s.tail)
	if p.ordinal && r.At(link) == "of" && r.isCalendarUnit(link+1) {
		return r.dayOfEachPeriod(m, link)
	}
	relation, governor := r.relationOf(p, s, link)
	if relation == "" || governor == 0 && relation == schemas.RelationFor {
		relation = cmp.Or(r.inheritedRelation(s), relation)
	}
	m.Relation = relation
	m.start -= governor
	if length := max(r.Starting(ahead, link), r.Starting(since, link)); length > 0 && r.At(link) != "thereafter" {
		m.Trigger = r.trigger(link + length)
	}
	if m.Relation == schemas.RelationWithin && m.Trigger == nil {
		m.Trigger = r.earlierTrigger(m.start)
	}
	return m
}

// afterAside passes over ", excluding weekends," and "(or such longer time as may be allowed)".
func (r reader) afterAside(i int) int {
	const longestAside = 14
	closer := map[string]string{",": ",", "(": ")"}[r.At(i)]
	if closer == "" || (closer == "," && r.At(i+1) != "excluding" && r.At(i+1) != "or") {
		return i
	}
	for end := i + 1; end < i+longestAside; end++ {
		if r.At(end) == closer {
			return end + 1
		}
	}
	return i
}

// measuresSomethingElse is true of a prison term, an age, and a period that looks back.
func (r reader) measuresSomethingElse(p period, s setting) bool {
	if r.Starting(ages, p.end) > 0 || r.Starting(lookingBack, s.tail) > 0 || r.Has(experience, s.tail, s.tail+2) {
		return true
	}
	isDeadline := r.Ending(deadlineWords, s.lead) > 0
	return !isDeadline && r.Has(prison, r.SentenceStart(s.lead, 18), s.lead)
}

// isNamedEarlier is true of "the 30-day horizon", and of "the five-year period" where it only starts another limit.
func (r reader) isNamedEarlier(p period, s setting) bool {
	if horizons[r.At(p.end)] || horizons[r.At(p.end+1)] {
		return true
	}
	isAdjective := r.At(p.start-1) == "the" && r.At(p.end) == "period"
	return isAdjective && s.atEnd && timeUnits[r.At(s.lead-2)]
}

func (r reader) isNotice(s setting) bool {
	return r.At(r.Skip(noticeKinds, s.tail)) == "notice" || r.Ending(noticeOf, s.lead) > 0
}

// relationOf gives a period's relation or "", and how many words before its lead govern it. link is the word after it.
func (r reader) relationOf(p period, s setting, link int) (relation string, governor int) {
	isAhead := r.Starting(ahead, link) > 0
	isSince := r.Starting(since, link) > 0
	if length := r.Ending(deadlineWords, s.lead); length > 0 {
		switch {
		case r.isWindow(p, s, link):
			return "", 0
		case isAhead:
			return schemas.RelationBefore, length
		case s.opensRange, r.isBan(s.lead - length):
			return schemas.RelationFor, length
		}
		return schemas.RelationWithin, length
	}
	if length := r.Ending(intervals, s.lead); length > 0 {
		return schemas.RelationEvery, length
	}
	if r.isNotice(s) && !p.ordinal {
		return schemas.RelationBefore, 0
	}
	if length := r.Ending(lengthWords, s.lead); length > 0 {
		isLabel := (p.vague || p.ordinal || r.At(p.start-1) == "first") && !isSince && !s.named && !s.lower && !s.atEnd
		isPast := lapsed[r.At(s.lead-length-1)] || (r.At(s.lead-1) == "last" && r.At(s.lead-2) == "the")
		if isLabel || isPast || r.isQualifying(s.lead) {
			return "", 0
		}
		return schemas.RelationFor, length
	}
	if length := r.Ending(pointWords, s.lead); length > 0 {
		return r.relationOfPoint(p, s, link), length
	}
	if p.vague && !isAhead || p.ordinal && r.At(link) == "of" {
		return "", 0
	}
	return r.relationOfBarePeriod(s, link), 0
}

// isBan is true in "shall not resume work within six weeks", which says for how long. i is the period's governor.
func (r reader) isBan(i int) bool {
	const reach = 6
	for at := i - 1; at > i-reach && r.At(i) == "within" && r.IsWord(at); at-- {
		if r.At(at) == "not" && modals[r.At(at-1)] {
			return true
		}
	}
	return false
}

// isWindow is true of a period in which events are counted: "a second conviction within 3 years".
func (r reader) isWindow(p period, s setting, link int) bool {
	if r.At(s.lead-1) != "within" || r.Has(modals, s.lead-3, s.lead) {
		return false
	}
	if r.Has(repeats, s.lead-6, s.lead) || r.Has(offences, s.lead-2, s.lead) {
		return true
	}
	isAny := r.At(p.start-1) == "any" || r.At(p.start-1) == "same" && !s.named
	return isAny && r.Starting(since, link) == 0
}

// relationOfPoint is for a period after "by", "before", "after" or "on".
func (r reader) relationOfPoint(p period, s setting, link int) string {
	word := r.At(s.lead - 1)
	switch {
	case word == "by" && r.Has(extensions, r.SentenceStart(s.lead, 20), s.lead+8) && !p.ordinal:
		return schemas.RelationFor
	case r.Starting(ahead, link) > 0:
		return schemas.RelationBefore
	case r.Starting(since, link) > 0 && (r.At(link) != "of" || s.named || s.atEnd || p.ordinal) && !p.vague:
		return schemas.RelationWithin
	case p.vague:
		return ""
	case p.count == 0 && !r.isQualifying(s.lead): // "on the same day"
		return schemas.RelationWithin
	case s.atEnd, p.ordinal && p.businessDays, word == "after" && s.named && !s.lower:
		return schemas.RelationWithin
	case word == "after" && !s.lower && !p.ordinal && (r.isDuty(s.lead) || expiring[r.At(s.lead-2)]):
		return schemas.RelationWithin
	}
	return ""
}

// relationOfBarePeriod is for a period that no word governs: "30 days after", "is entitled to six weeks".
func (r reader) relationOfBarePeriod(s setting, link int) string {
	sentence := r.SentenceStart(s.lead, 25)
	isSince := r.Starting(since, link) > 0 && r.At(link) != "of"
	switch {
	case s.threshold:
		return ""
	case r.isTimeToAct(s, link):
		return schemas.RelationWithin
	case r.Starting(ahead, link) > 0 && r.At(s.lead-1) != "during" && r.At(s.lead-1) != "in":
		return schemas.RelationBefore
	case isSince && (s.lower || r.At(s.lead-1) == "during" || s.named && r.At(s.lead-1) == "to"):
		return schemas.RelationFor
	case isSince, r.At(s.tail-1) == "time":
		return schemas.RelationWithin
	case r.isQualifying(s.lead):
		return ""
	case allows[r.At(s.lead-1)] && r.Has(modals, s.lead-4, s.lead):
		return schemas.RelationWithin
	case s.upper, r.Ending(grants, s.lead) > 0:
		return schemas.RelationFor
	case s.named && (grantedPeriods[r.At(s.lead-1)] || r.At(s.lead-1) == "have" || r.isGiven(link)):
		return schemas.RelationFor
	case s.lower && r.Has(keeping, sentence, s.lead):
		return schemas.RelationFor
	case copulas[r.At(s.lead-1)] && r.Has(nouns, sentence, s.lead):
		return schemas.RelationFor
	}
	return ""
}

// isTimeToAct is true in "has 30 days to object", "shall reply in 30 days" and "shall reply at once, but not more than
// an hour of the request".
func (r reader) isTimeToAct(s setting, link int) bool {
	switch before := r.At(s.lead - 1); {
	case r.At(link) == "to" && (having[before] || allows[before]):
		return true
	case before == "in":
		isPlain := s.tail == link && r.Has(spans, link-1, link) && !r.Has(definite, s.lead, link)
		return isPlain && !s.lower && r.isDuty(s.lead)
	case before == "but":
		return s.upper && r.Starting(since, link) > 0
	}
	return false
}

var (
	having   = prose.SetOf("has have")
	spans    = prose.SetOf("hours days weeks months years")
	definite = prose.SetOf("the any such that those these this")
)

// isQualifying reports whether the verb before word i says what a party has done, and not what it must do.
func (r reader) isQualifying(i int) bool {
	const reach = 16
	for at := i - 1; at >= r.SentenceStart(i, reach); at-- {
		switch word := r.At(at); {
		case modals[word] || word == "entitled" || word == "to" && r.At(at+1) == "be":
			return false
		case perfect[word] && !modals[r.At(at-1)] && (r.At(at+1) == "been" || r.hasParticiple(at+1)):
			return true
		case condition[word] && r.At(at-1) != "(":
			return true
		}
	}
	return false
}

// isGiven is true of the words after "a trial period of 30 days" in "shall be allowed".
func (r reader) isGiven(i int) bool {
	verb := r.At(i + 2)
	return modals[r.At(i)] && r.At(i+1) == "be" && (allows[verb] || verb == "provided" || verb == "granted")
}

func (r reader) hasParticiple(i int) bool {
	return prose.IsParticiple(r.At(i)) || prose.IsParticiple(r.At(i+1))
}

var (
	whichUnit     = prose.SetOf("each every the a that next following succeeding calendar financial fiscal")
	calendarUnits = prose.SetOf("month quarter year week")
)

func (r reader) isCalendarUnit(i int) bool { return calendarUnits[r.At(r.Skip(whichUnit, i))] }

// dayOfEachPeriod reads "by the 15th day of each month", which is neither a period nor a date.
func (r reader) dayOfEachPeriod(m match, of int) match {
	length := r.Ending(byWords, m.start)
	if length == 0 {
		return m
	}
	limit := match{start: m.start - length, end: r.Skip(whichUnit, of+1) + 1}
	limit.Relation = schemas.RelationBy
	return limit
}

// Package timelimit finds by when, for how long and how often something must be done, with rules.
package timelimit

import (
	"regstream/internal/page/annotate/prose"
	"regstream/internal/text/tagging"
	"regstream/schemas"
)

type reader struct {
	prose.Words
	text         []rune
	jurisdiction string
}

// match is a mention of time, from word start up to word end. It is a time limit if it has a relation.
type match struct {
	schemas.TimeLimit
	start, end int
}

// Find gives a provision's deadlines, periods and frequencies, in order. jurisdiction, such as US, settles the order
// of day and month in 03/04/2027, and may be "".
func Find(text []rune, jurisdiction string) []schemas.TimeLimit {
	r := reader{prose.SplitFine(text), text, jurisdiction}
	var limits []schemas.TimeLimit
	taken := 0 // the word after the last limit
	for i := 0; i < len(r.Words); i++ {
		m, ok := r.mentionAt(i)
		if !ok {
			continue
		}
		i = m.end - 1
		if m.Relation == "" || r.isStruck(m.start) || (m.Relation == schemas.RelationPromptly && r.isDefinition()) {
			continue
		}
		m.Span = r.Span(max(m.start, taken), m.end)
		m.Text = tagging.Words(text, m.Span)
		m.Recurring = m.Relation == schemas.RelationEvery
		if m.Trigger != nil {
			m.Trigger.Text = tagging.Words(text, m.Trigger.Span)
		}
		limits = append(limits, m.TimeLimit)
		taken = m.end
	}
	return limits
}

var striking = prose.PhrasesOf("striking, striking out, deleting, omit, omitting")

// isStruck is true of the words that an amendment takes out, as in "by striking “within a week”". i is the first.
func (r reader) isStruck(i int) bool {
	mark := r.At(i - 1)
	if mark != "“" && mark != "‘" && mark != `"` {
		return false
	}
	return r.Ending(striking, i-1) > 0 || (r.At(i-2) == mark && r.Ending(striking, i-2) > 0)
}

var defines = prose.PhrasesOf("means a, means an, means any, means the, refers to")

// isDefinition is true of a text that says what a term is. Its adverbs describe, and hurry nobody.
func (r reader) isDefinition() bool {
	const reach = 10
	return r.HasPhrase(defines, 0, reach) && !r.Has(modals, 0, reach)
}

// mentionAt reads the mention whose own words start at i. It may start earlier, with words such as "within".
func (r reader) mentionAt(i int) (match, bool) {
	if m, ok := r.promptness(i); ok {
		return m, true
	}
	if m, ok := r.frequency(i); ok {
		return m, true
	}
	if d, ok := r.dateAt(i); ok {
		return r.dateLimit(d), true
	}
	if c, ok := r.closingAt(i); ok {
		if m, ok := r.closingLimit(c); ok {
			return m, true
		}
	}
	if p, ok := r.periodAt(i); ok {
		return r.periodLimit(p), true
	}
	if _, end, ok := r.Ordinal(i); ok && r.At(end) == "of" && r.isCalendarUnit(end+1) {
		return r.dayOfEachPeriod(match{start: r.withThe(i), end: end}, end), true
	}
	return match{}, false
}

var (
	modals     = prose.SetOf("shall must should may will required")
	copulas    = prose.SetOf("is are be was were been")
	promptness = prose.PhrasesOf(`immediately, promptly, forthwith, expeditiously, at once,
		with immediate effect, without delay, without any delay, without undue delay, without any undue delay,
		without unreasonable delay, without unnecessary delay, without further delay, with no delay,
		on a timely basis, on an immediate basis, on an urgent basis, in good time, at the earliest,
		within a reasonable time, within a reasonable period of time, within a short time, within reasonable time,
		within a reasonable timeframe, within a reasonable time frame, at the earliest opportunity, as soon as,
		as expeditiously as, as quickly as, as promptly as, as early as possible,
		at the earliest possible, without loss of time, without any loss of time, without any further delay,
		on timely basis, on immediate basis, on urgent basis, on a prompt basis, straight away, straightaway, right away,
		instantly, without undue or unreasonable delay, without avoidable delay, without unjustified delay,
		without any unnecessary delay, without any unreasonable delay, within a reasonable period,
		within the shortest possible time, in the shortest possible time, within shortest possible time,
		at the first opportunity, at the earliest practicable`)
	// A duty to act at once: "shall take immediate action".
	hasty       = prose.SetOf("immediate prompt")
	hastyActs   = prose.SetOf("take give provide initiate")
	quick       = prose.SetOf("timely prompt expeditious")
	manners     = prose.SetOf("manner fashion way")
	practicable = prose.PhrasesOf(`possible, practicable, feasible, practical, may be, it can`)
	// "The year immediately preceding" and "immediately due" only describe.
	describedAsImmediate = prose.SetOf(`preceding prior above below adjacent due applicable following succeeding
		adjoining previous senior superior opposite behind outside beneath`)
	sinceThen = prose.PhrasesOf("after, following, upon, on, once")
)

// promptness reads "without delay" and its like.
func (r reader) promptness(i int) (match, bool) {
	length := max(r.Starting(promptness, i), r.timelyManner(i))
	if r.hurriesAnAct(i) {
		length = 1
	}
	if length == 0 {
		return match{}, false
	}
	m := match{start: i, end: i + length}
	if r.asksNoHaste(m) {
		return m, true
	}
	if r.At(m.end-1) == "as" {
		rest := r.Skip(howSoon, m.end)
		if r.Starting(practicable, rest) == 0 {
			return r.asSoonAsEvent(m), true
		}
		m.end = rest + r.Starting(practicable, rest)
	}
	m.Relation = schemas.RelationPromptly
	next := r.Skip(comma, m.end)
	if length := r.Starting(sinceThen, next); length > 0 && (r.At(next) != "on" || next == m.end) {
		m.Trigger = r.trigger(next + length)
	}
	return m, true
}

var (
	howSoon    = prose.SetOf("it is reasonably practically administratively commercially technically")
	comma      = prose.SetOf(",")
	sinceWords = prose.SetOf("of on after from date stage")
	// What an amendment places "immediately after".
	textParts = prose.SetOf(`word words section subsection paragraph subparagraph definition regulation rule clause
		article item heading expression`)
)

// timelyManner gives the length of "in a timely manner" or "in a clear and timely manner" at word i, or 0.
func (r reader) timelyManner(i int) int {
	const longest = 8
	if r.At(i) != "in" {
		return 0
	}
	for end := i + 2; end < i+longest && r.At(end) != "in"; end++ {
		if manners[r.At(end)] && r.Has(quick, i, end) {
			return end + 1 - i
		}
	}
	return 0
}

// hurriesAnAct is true of the adjective in "shall give immediate notice", and of the adverb in "shall timely file".
func (r reader) hurriesAnAct(i int) bool {
	if r.At(i) == "timely" {
		return modals[r.At(i-1)]
	}
	return hasty[r.At(i)] && hastyActs[r.At(i-1)] && r.isOrdered(i-1)
}

// asksNoHaste is true of words of promptness that only describe, or that lead to a limit in figures.
func (r reader) asksNoHaste(m match) bool {
	switch r.At(m.end - 1) {
	case "immediately":
		return !r.isImmediateDuty(m.start)
	case "earliest":
		return r.isBound(m.end)
	case "period":
		_, _, isNumber := r.Number(m.end + 1)
		return isNumber || r.Starting(upperBounds, m.end) > 0
	}
	return false
}

// isBound is true after "at the earliest" where that sets a first day, and asks for no haste. i is the next word.
func (r reader) isBound(i int) bool {
	_, _, isNumber := r.Number(i)
	return isNumber || sinceWords[r.At(i)]
}

// asSoonAsEvent reads "as soon as the notice is received".
func (r reader) asSoonAsEvent(m match) match {
	if r.Has(modals, r.SentenceStart(m.start, 30), m.end+25) {
		m.Relation = schemas.RelationPromptly
		m.Trigger = r.trigger(m.end)
	}
	return m
}

func (r reader) isImmediateDuty(i int) bool {
	next := r.At(i + 1)
	switch {
	case next == "following":
		return modals[r.At(r.Skip(comma, i-1)-1)] || prose.IsParticiple(r.At(i-1))
	case describedAsImmediate[next]:
		return false
	case next == "before":
		return prose.IsParticiple(r.At(i-1)) && r.At(i-2) == "be"
	case next == "after":
		return !r.Has(textParts, i+2, i+4)
	}
	return true
}

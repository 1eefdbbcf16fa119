package timelimit

import (
	"strings"

	"regstream/internal/page/annotate/prose"
	"regstream/schemas"
)

// The lengths of a trigger, in words.
const (
	shortestTrigger = 4 // before a preposition can end it
	longestTrigger  = 16
)

var (
	articles = prose.SetOf("the a an")
	// These end a trigger wherever they come.
	triggerEnds = prose.PhrasesOf(`shall, must, should, may, unless, if, but, whichever, referred to, pursuant to,
		in accordance with, provided, described in, specified in, set out, mentioned in, required, except, or within,
		or such, or at, or on, or in, or by, or any, and in, and the, and to, and by, and shall, and it, where, when,
		in respect of, in order, as`)
	prepositions = prose.SetOf("to under in by for with from about at before after on upon that and or which")
	events       = prose.SetOf(`receipt receiving completion expiry termination becoming request discovery being
		notification`)
	// Early in a trigger, these go on with it: "application for review".
	namesKind   = prose.SetOf("for or from by on with which that")
	dayWords    = prose.SetOf("date day time")
	opensClause = prose.SetOf("which that the it they he she when")
	auxiliaries = prose.SetOf("is are was were has have had been be")
)

// trigger reads the event that starts at word i: "[the] date of receipt of the request".
func (r reader) trigger(i int) *schemas.Trigger {
	start := r.Skip(articles, i)
	if !r.IsWord(start) || r.Starting(triggerEnds, start) > 0 {
		return nil
	}
	if d, ok := r.dateAt(start); ok && d.year > 0 {
		return &schemas.Trigger{Span: r.Span(start, d.end)}
	}
	// In "the day on which the notice is served", the event is not named until its verb.
	needsVerb := dayWords[r.At(start)] && (opensClause[r.At(start+1)] || r.At(start+2) == "which")
	end := start + 1
	for ; end < start+longestTrigger; end++ {
		if r.isBracketedNumber(end) {
			end += 2
			continue
		}
		if r.endsTrigger(end) {
			break
		}
		word := r.At(end)
		if prepositions[word] && !needsVerb && (end-start >= shortestTrigger || !namesKind[word]) {
			break
		}
		if end > start+3 && !auxiliaries[word] && (prose.IsParticiple(word) || strings.HasSuffix(word, "s")) {
			needsVerb = false
		}
	}
	for end > start+1 && (prepositions[r.At(end-1)] || articles[r.At(end-1)] || r.At(end-1) == "of") {
		end--
	}
	return &schemas.Trigger{Span: r.Span(start, end)}
}

// earlierTrigger reads the event of "On receipt of a complaint, ... within one day". limit is the word "within".
func (r reader) earlierTrigger(limit int) *schemas.Trigger {
	for i := r.SentenceStart(limit, 40); i < limit; i++ {
		opensPhrase := !r.IsWord(i-1) || prose.StartsWithDigit(r.At(i-1))
		if opensPhrase && (r.At(i) == "on" || r.At(i) == "upon") && events[r.At(r.Skip(articles, i+1))] {
			return r.trigger(i + 1)
		}
	}
	return nil
}

func (r reader) isBracketedNumber(i int) bool { return r.At(i) == "(" && r.At(i+2) == ")" }

func (r reader) endsTrigger(i int) bool {
	if !r.IsWord(i) {
		return !possessive[r.At(i)] && r.At(i) != "/"
	}
	return r.Starting(triggerEnds, i) > 0 && r.Text(i) != "May"
}
